//! The [`AppContext`] holds what outlasts any one screen. It begins as the platform's [`AppConfig`].

use std::time::Duration;

use cubrace_assets::LoadOptions;
use cubrace_assets::bundle::AssetBundle;
use cubrace_core::mode::SeriesFormat;
use cubrace_core::standings::DriverKind;

use crate::medal::SearchedTimes;
use crate::menu::SetupDefaults;
use crate::platform::{PlatformKind, PlatformRequest, RacerOptions};
use crate::settings::{Settings, racer_name};
use crate::ui::{ControlLabels, KeyNames, Typeface};

/// What the platform tells the app when it starts.
pub struct AppConfig {
    pub platform: PlatformKind,
    pub bundle: &'static AssetBundle,
    pub typeface: Typeface,
    /// The settings as they are stored.
    pub settings: Settings,
    pub key_names: KeyNames,
    /// The racer's options. They may differ from the settings, and stand until the same setting is changed in
    /// the menu.
    pub racer: RacerOptions,
    /// Who steers the racer in the platform's sessions.
    pub driver: DriverKind,
    /// Whether a program is running the game, so that nobody may be there to answer a dialog.
    pub is_unattended: bool,
    /// The default password, both for hosting and for joining.
    pub password: Option<String>,
    /// The default number of bots in a local game.
    pub bots: usize,
    /// The default format of a local game, and whether it has a vote.
    pub format: SeriesFormat,
    pub offers_vote: bool,
    /// How maps are read, before the player has said anything about one.
    pub load_options: LoadOptions,
    /// Gives a random seed for a maze.
    pub fresh_seed: fn() -> u64,
    pub searched_times: SearchedTimes,
    /// Gives the time since any fixed moment. Only the renderer reads it, to time its own stages.
    pub profiling_clock: fn() -> Duration,
}

/// The settings and defaults that every screen shares.
pub struct AppContext {
    pub bundle: &'static AssetBundle,
    pub settings: Settings,
    /// The settings when they were last applied and sent to be saved.
    applied_settings: Settings,
    pub key_names: KeyNames,
    /// The racer that the next session is to have.
    pub racer: RacerOptions,
    /// Whether a person steers, and not the autopilot or a script.
    pub is_person: bool,
    /// Whether nobody may be there to answer a dialog.
    pub is_unattended: bool,
    /// How maps are read, before the player has said anything about one.
    pub load_options: LoadOptions,
    pub defaults: SetupDefaults,
}

impl AppContext {
    pub fn new(config: AppConfig) -> Self {
        Self {
            bundle: config.bundle,
            applied_settings: config.settings.clone(),
            settings: config.settings,
            key_names: config.key_names,
            racer: config.racer,
            is_person: config.driver == DriverKind::Person,
            is_unattended: config.is_unattended,
            load_options: config.load_options,
            defaults: SetupDefaults {
                platform: config.platform,
                password: config.password,
                bots: config.bots,
                format: config.format,
                offers_vote: config.offers_vote,
                fresh_seed: config.fresh_seed,
                searched_times: config.searched_times,
            },
        }
    }

    pub fn control_labels(&self) -> ControlLabels<'_> {
        ControlLabels {
            bindings: &self.settings.keys,
            names: &self.key_names,
        }
    }

    /// If the settings have changed, passes the changes on to the racer and asks for a save.
    pub fn apply_settings(&mut self, requests: &mut Vec<PlatformRequest>) {
        let new = &self.settings;
        let old = &self.applied_settings;
        if new == old {
            return;
        }
        if new.name != old.name {
            self.racer.name = racer_name(&new.name);
        }
        if new.colour != old.colour {
            self.racer.colour = new.colour;
        }
        if new.ghost != old.ghost {
            self.racer.ghost = new.ghost;
        }
        requests.push(PlatformRequest::SaveSettings(new.clone()));
        self.applied_settings = new.clone();
    }
}
