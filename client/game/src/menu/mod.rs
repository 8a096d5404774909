//! Every screen that has buttons. The [`Menu`] is the pages outside a race, and gives a
//! [`MenuChoice`]. Those in [`race`] are laid over a race, and a [`Dialog`] over anything.
//!
//! They are immediate-mode: one `show` function both draws a page and answers an input event.

mod dialog;
mod ending;
mod files;
mod folder_picker;
mod format_rows;
mod home;
mod host;
mod join;
mod lan;
mod levels;
mod map_sheet;
pub mod page_layout;
pub mod race;
mod replays;
mod settings_page;
mod setup;

#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use cubrace_core::map::Level;
use cubrace_room::PlaylistItem;

pub use dialog::{Dialog, DialogAnswer};
pub use map_sheet::{MapSheet, SheetAction};
pub use setup::SetupDefaults;

use crate::campaign::Campaign;
use crate::platform::{FilePicker, LocalGame, PlatformEvent, PlatformRequest};
use crate::settings::Settings;
use crate::ui::{Canvas, Focus, Form, KeyCode, KeyNames, UiEvent};
use files::FilesPage;
use host::HostPage;
use lan::LanPage;
use replays::ReplaysPage;
use settings_page::SettingsPage;
use setup::MazeSetupPage;

/// What the player wants to do next.
#[derive(Clone, Debug, PartialEq)]
pub enum MenuChoice {
    /// Race these levels alone, and then see the ending.
    Campaign(Vec<PlaylistItem>),
    Solo {
        map: PlaylistItem,
        bots: usize,
    },
    Host(LocalGame),
    /// Join the game at this address.
    Join(String),
    /// Watch this replay.
    Watch(PathBuf),
    /// Race the fastest run in this replay.
    RaceReplay(PathBuf),
    /// In a browser, join the game that the page came from.
    JoinOwnServer {
        spectate: bool,
    },
    PickFiles(FilePicker),
    /// Race or watch one of the files that were picked.
    OpenFile(PathBuf),
    /// Open the map editor.
    Edit,
    Quit,
}

enum Page {
    Home,
    Join,
    Files,
    Levels { page: usize },
    Maze(MazeSetupPage),
    Lan,
    Host(HostPage),
    Replays(ReplaysPage),
    Settings(SettingsPage),
    Ending,
}

/// What a page asks the menu to do.
enum PageAction {
    Open(Page),
    Choose(MenuChoice),
    /// Play from the first level that has not been finished.
    ContinueCampaign,
}

/// The pages outside a race.
pub struct Menu {
    page: Page,
    focus: Focus,
    /// The focus that the home page had when it was left, to come back to.
    home_focus: Focus,
    campaign: Campaign,
    /// The page of LAN games. It is kept while closed, because the home page lists games too.
    lan: LanPage,
    /// The page of given files. It is kept while closed, so that the player can go on to another of them.
    files: FilesPage,
    defaults: SetupDefaults,
    /// Whether "Continue" has been pressed, and waits for the best times that say where.
    is_continue_pending: bool,
    /// Whether anything new has come from the platform since the last poll.
    has_changed: bool,
}

impl Menu {
    /// A menu with no levels or games. It asks for them when it is polled.
    pub fn new(defaults: SetupDefaults) -> Self {
        let is_invited = defaults.platform.game_name().is_some();
        Self {
            page: if is_invited { Page::Join } else { Page::Home },
            files: FilesPage::default(),
            focus: Focus::default(),
            home_focus: Focus::default(),
            campaign: Campaign::default(),
            lan: LanPage::default(),
            defaults,
            is_continue_pending: false,
            has_changed: false,
        }
    }

    /// The level that is seen behind the pages: the next to be played, or the last.
    pub fn backdrop(&self) -> Option<&Arc<Level>> {
        if !self.campaign.has_read_best_times {
            return None;
        }
        let level = match self.campaign.first_unfinished() {
            Some(index) => &self.campaign.levels[index],
            None => self.campaign.levels.last()?,
        };
        Some(&level.course.level)
    }

    /// Asks for whatever the page needs and lacks. Returns whether there is anything new to show.
    pub fn poll(&mut self, requests: &mut Vec<PlatformRequest>) -> bool {
        // A guest downloads and loads nothing that they do not look at.
        if !matches!(self.page, Page::Join) {
            self.campaign.request_levels(requests);
        }
        let is_desktop = !self.defaults.platform.is_browser();
        let lists_games = is_desktop && matches!(self.page, Page::Home | Page::Lan);
        self.lan.set_searching(lists_games, requests);
        if let Page::Replays(replays) = &mut self.page {
            replays.request_missing(requests);
        }
        if let Page::Host(HostPage {
            picker: Some(picker),
            ..
        }) = &mut self.page
        {
            requests.extend(picker.take_request());
        }
        std::mem::take(&mut self.has_changed)
    }

    /// Asks for the best times, unless that has been done since the menu was last suspended.
    pub fn request_best_times(&mut self, requests: &mut Vec<PlatformRequest>) {
        self.campaign.request_best_times(requests);
    }

    /// Takes in the answer to one of the menu's requests. An error is for the player to see.
    pub fn receive(&mut self, event: PlatformEvent) -> Result<(), String> {
        if let PlatformEvent::LanSearched(games) = event {
            self.has_changed |= self.lan.set_games(games);
            return Ok(());
        }
        self.has_changed = true;
        match (event, &mut self.page) {
            (PlatformEvent::CampaignLoaded(courses), _) => self
                .campaign
                .set_levels(courses, &self.defaults.searched_times),
            (PlatformEvent::BestTimesRead(times), _) => self.campaign.receive_best_times(times)?,
            (
                PlatformEvent::FolderListed(listing),
                Page::Host(HostPage {
                    picker: Some(picker),
                    ..
                }),
            ) => picker.receive(listing),
            (PlatformEvent::ReplaysListed(paths), Page::Replays(page)) => page.set_paths(paths),
            (PlatformEvent::ReplaysSummarised(summaries), Page::Replays(page)) => {
                page.add_summaries(summaries);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether anything new has come from the platform since the last poll.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// A choice that had to wait for the best times, once they have come.
    pub fn take_choice(&mut self) -> Option<MenuChoice> {
        if !self.is_continue_pending || self.campaign.awaits_best_times() {
            return None;
        }
        self.is_continue_pending = false;
        let first = self.campaign.first_unfinished().unwrap_or(0);
        Some(MenuChoice::Campaign(self.campaign.playlist_from(first)))
    }

    /// Stops the menu's background work, because another screen is taking the window.
    pub fn suspend(&mut self, requests: &mut Vec<PlatformRequest>) {
        self.lan.set_searching(false, requests);
        self.campaign.invalidate_best_times();
        self.is_continue_pending = false;
    }

    pub fn leave_join_page(&mut self) {
        if matches!(self.page, Page::Join) {
            self.open(Page::Home);
        }
    }

    /// Opens the list of the maps and replays that a page was given.
    pub fn open_files(&mut self, files: Vec<PathBuf>) {
        self.files = FilesPage::new(files);
        self.open(Page::Files);
    }

    /// The host's page, if it is open.
    pub fn host_page(&mut self) -> Option<&mut HostPage> {
        match &mut self.page {
            Page::Host(page) => Some(page),
            _ => None,
        }
    }

    /// Opens the host's page, with this map to be raced as it is.
    pub fn open_host_page(&mut self, map: PathBuf) {
        self.open(Page::Host(HostPage::for_map(&self.defaults, map)));
    }

    pub fn open_ending(&mut self) {
        self.open(Page::Ending);
    }

    /// Whether the next key is to be bound to a control.
    pub fn is_binding(&self) -> bool {
        matches!(&self.page, Page::Settings(page) if page.is_binding())
    }

    /// Whether keys go to a text field.
    pub fn is_typing(&self) -> bool {
        self.focus.is_on_text_field()
    }

    /// Draws the page, and answers `event` if there is one.
    pub fn show(
        &mut self,
        canvas: &mut Canvas,
        event: Option<UiEvent>,
        settings: &mut Settings,
        key_names: &KeyNames,
    ) -> Option<MenuChoice> {
        let campaign = &self.campaign;
        let action = Form::run(canvas, &mut self.focus, event, |form| {
            let action = match &mut self.page {
                Page::Home => home::show(form, campaign, &self.lan.games, &self.defaults),
                Page::Join => join::show(
                    form,
                    self.defaults.platform.game_name().unwrap_or_default(),
                    settings,
                ),
                Page::Files => self.files.show(form),
                Page::Levels { page } => levels::show(form, campaign, page),
                Page::Maze(setup) => setup.show(form, &self.defaults),
                Page::Lan => self.lan.show(form, settings),
                Page::Host(setup) => setup.show(form, campaign, settings),
                Page::Replays(page) => page.show(form),
                Page::Settings(page) => page.show(form, settings, key_names),
                Page::Ending => ending::show(form, campaign),
            };
            let back = match self.page {
                Page::Home if !self.defaults.platform.is_browser() => {
                    PageAction::Choose(MenuChoice::Quit)
                }
                _ => PageAction::Open(Page::Home),
            };
            action.or(form.take_key(KeyCode::Escape).then_some(back))
        });
        match action? {
            PageAction::Choose(choice) => return Some(choice),
            PageAction::Open(page) => self.open(page),
            PageAction::ContinueCampaign => self.is_continue_pending = true,
        }
        self.take_choice()
    }

    fn open(&mut self, page: Page) {
        self.is_continue_pending = false;
        if matches!(self.page, Page::Home) {
            self.home_focus = self.focus;
        }
        self.focus = match page {
            Page::Home => self.home_focus,
            _ => Focus::default(),
        };
        self.page = page;
    }
}
