//! What the page first shows, going by its URL and by any seat that the tab had.

use std::rc::Rc;

use cubrace_assets::{LoadOptions, TourChoice};
use cubrace_core::standings::DriverKind;
use cubrace_game::app::{App, AppConfig, InitialScreen};
use cubrace_game::platform::{LocalGame, PlatformKind, RacerOptions, RemoteGame, SessionTarget};
use cubrace_game::settings::racer_name;
use cubrace_game::ui::{InputDevice, KeyNames, Typeface};
use cubrace_room::PlaylistItem;

use crate::bundle::{BUNDLE, searched_time};
use crate::options::{UrlOptions, is_set};
use crate::page;
use crate::storage::{seat, settings};

pub fn new_app(options: &UrlOptions, typeface: Typeface) -> App {
    let settings = settings::load();
    let game = page::game_name();
    let seat = seat::of_this_tab().filter(|seat| seat.room == options.room);
    let driver = options.harness.pilot.driver();
    let name = options
        .name
        .as_ref()
        .or(seat.as_ref().map(|seat| &seat.name));

    let load_options = LoadOptions {
        tour: if is_set("tour") {
            TourChoice::Always
        } else {
            TourChoice::Never
        },
        ..LoadOptions::default()
    };
    let screen = if let Some(map) = &options.solo {
        InitialScreen::Play(SessionTarget::Local(LocalGame {
            load_options: load_options.clone(),
            ..solo_game(map)
        }))
    } else if game.is_some() && (name.is_some() || driver != DriverKind::Person) {
        InitialScreen::Play(SessionTarget::Remote(RemoteGame {
            spectate: seat.as_ref().is_some_and(|seat| seat.spectate),
            password: seat.as_ref().and_then(|seat| seat.password.clone()),
            ..RemoteGame::default()
        }))
    } else {
        InitialScreen::Menu
    };

    let mut key_names = KeyNames::default();
    if page::has_touch_screen() {
        key_names.device = InputDevice::Touch;
    }
    let config = AppConfig {
        platform: PlatformKind::Browser { game },
        bundle: &BUNDLE,
        typeface,
        key_names,
        racer: RacerOptions {
            name: racer_name(name.unwrap_or(&settings.name)),
            colour: settings.colour,
            ghost: settings.ghost,
            replay_ghost: None,
        },
        settings,
        driver,
        is_unattended: driver != DriverKind::Person,
        password: None,
        bots: 0,
        format: Default::default(),
        offers_vote: false,
        load_options,
        fresh_seed: page::fresh_seed,
        searched_times: Rc::new(searched_time),
        profiling_clock: page::now,
    };
    App::new(screen, config, page::now())
}

/// The solo game on the map of this name, or the campaign if it is empty.
fn solo_game(map: &str) -> LocalGame {
    if map.is_empty() {
        return LocalGame {
            is_campaign: true,
            ..LocalGame::default()
        };
    }
    LocalGame {
        maps: vec![PlaylistItem::Argument(map.into())],
        ..LocalGame::default()
    }
}
