//! Going from one screen to another: into a race or a replay, and out again.

use std::path::PathBuf;
use std::time::Duration;

use cubrace_assets::TourChoice;
use cubrace_core::replay::Replay;
use cubrace_core::text::DEFAULT_NAME;
use cubrace_room::PlaylistItem;

use super::dialogs::{DialogAction, OpenDialog};
use super::play::{PlayExit, PlayScreen};
use super::replays::ReplayUse;
use super::{App, Screen};
use crate::menu::{DialogAnswer, Menu, MenuChoice};
use crate::platform::{
    LaunchRequest, LocalGame, PlatformRequest, RemoteGame, SessionFailure, SessionHandle,
    SessionTarget, is_replay,
};
use crate::replay_viewer::ReplayViewer;
use crate::settings::racer_name;

/// How long an error is on show before the app quits, when nobody is there to close it.
const UNATTENDED_ERROR_TIME: Duration = Duration::from_secs(2);

/// A session that has ended by itself, with an error.
pub(super) struct FailedSession {
    pub request: LaunchRequest,
    pub failure: SessionFailure,
}

impl App {
    pub(super) fn new_menu(&self) -> Menu {
        Menu::new(self.context.defaults.clone())
    }

    /// Does what the player chose in the menu.
    pub(super) fn choose(&mut self, choice: MenuChoice) {
        // A name that has only just been typed is to count.
        self.apply_settings();
        let default_password = self.context.defaults.password.clone();
        let solo = self.solo_game();
        let target = match choice {
            MenuChoice::Campaign(maps) => SessionTarget::Local(LocalGame {
                maps,
                is_campaign: true,
                ..solo
            }),
            MenuChoice::Solo { map, bots } => SessionTarget::Local(LocalGame {
                maps: vec![map],
                bots,
                ..solo
            }),
            MenuChoice::Host(mut game) => {
                let tour = game.load_options.tour;
                game.load_options = solo.load_options;
                if game.load_options.tour == TourChoice::Never {
                    game.load_options.tour = tour;
                }
                SessionTarget::Local(game)
            }
            MenuChoice::Join(address) if self.needs_name() => {
                self.dialog = Some(OpenDialog::ask_name(address));
                return;
            }
            MenuChoice::Join(address) => SessionTarget::Remote(RemoteGame {
                address,
                password: default_password,
                ..RemoteGame::default()
            }),
            MenuChoice::JoinOwnServer { spectate } => SessionTarget::Remote(RemoteGame {
                spectate,
                password: default_password,
                ..RemoteGame::default()
            }),
            MenuChoice::PickFiles(picker) => {
                self.requests.push(PlatformRequest::PickFiles(picker));
                return;
            }
            MenuChoice::OpenFile(path) => {
                self.open_dropped_file(path);
                return;
            }
            MenuChoice::Watch(path) => {
                self.open_replay(path, ReplayUse::Watch);
                return;
            }
            MenuChoice::RaceReplay(path) => {
                self.open_replay(path, ReplayUse::Race);
                return;
            }
            MenuChoice::Edit => {
                self.open_editor(None);
                return;
            }
            MenuChoice::Quit => {
                self.quit();
                return;
            }
        };
        self.start_session(target);
    }

    /// A solo game with the default options, and no maps yet.
    pub(super) fn solo_game(&self) -> LocalGame {
        let defaults = &self.context.defaults;
        LocalGame {
            load_options: self.context.load_options.clone(),
            password: defaults.password.clone(),
            format: defaults.format,
            offers_vote: defaults.offers_vote,
            ..LocalGame::default()
        }
    }

    /// Whether a guest would join with no name, and has not been asked for one.
    fn needs_name(&self) -> bool {
        self.context.racer.name == DEFAULT_NAME
            && !self.has_asked_name
            && !self.context.is_unattended
    }

    /// Watches or races a file that was dropped on the window. On the host's page, it is what to host.
    pub(super) fn open_dropped_file(&mut self, path: PathBuf) {
        if matches!(self.screen, Screen::Menu)
            && !is_replay(&path)
            && let Some(page) = self.menu.as_mut().and_then(Menu::host_page)
        {
            page.set_folder(path);
            return;
        }
        if self.warn_if_in_shared_game() {
            return;
        }
        if is_replay(&path) {
            self.open_replay(path, ReplayUse::Watch);
        } else {
            self.apply_settings();
            let maps = vec![PlaylistItem::Argument(path.clone().into())];
            self.open_own_map(
                path,
                LocalGame {
                    maps,
                    ..self.solo_game()
                },
            );
        }
    }

    /// Returns whether a shared game is on, which opening a file would end, and if so warns the player.
    pub(super) fn warn_if_in_shared_game(&mut self) -> bool {
        let is_shared = self.play_screen().is_some_and(|play| !play.is_solo());
        if is_shared {
            self.warn("Leave this game first, to open a file".into());
        }
        is_shared
    }

    pub(super) fn handle_exit(&mut self, exit: PlayExit) {
        match exit {
            PlayExit::Leave => self.leave_or_ask(),
            PlayExit::Confirm(command) => {
                if let Screen::Play(play) = &mut self.screen {
                    play.release_all_keys();
                    self.dialog = OpenDialog::confirm_command(command, &play.view);
                }
            }
            PlayExit::Edit => self.open_editor(None),
            PlayExit::ReviewImages => self.review_withheld_images(),
            PlayExit::Ending => {
                let mut menu = self.menu.take().unwrap_or_else(|| self.new_menu());
                menu.open_ending();
                self.menu = Some(menu);
                self.leave_screen();
            }
        }
    }

    /// Closes the dialog, and acts on its answer.
    pub(super) fn handle_answer(&mut self, answer: DialogAnswer) {
        let action = self.dialog.take().map(|open| open.on_yes);
        match (answer, action) {
            (DialogAnswer::Yes(_), Some(DialogAction::Leave)) => self.leave_screen(),
            (DialogAnswer::Yes(_), Some(DialogAction::Command(command))) => {
                if let Screen::Play(play) = &mut self.screen {
                    play.handle_menu_action(command.into());
                }
            }
            (DialogAnswer::Yes(name), Some(DialogAction::JoinUnderName(address))) => {
                self.has_asked_name = true;
                self.context.settings.name = racer_name(&name.unwrap_or_default());
                self.choose(MenuChoice::Join(address));
            }
            (DialogAnswer::Yes(_), Some(DialogAction::Reload)) => {
                self.requests.push(PlatformRequest::Reload)
            }
            (DialogAnswer::Yes(_), Some(DialogAction::ShareImages(images))) => {
                if let Some(play) = self.play_screen() {
                    play.share_images(images);
                }
            }
            (DialogAnswer::Yes(password), Some(DialogAction::Retry(mut request))) => {
                if password.is_some()
                    && let SessionTarget::Remote(game) = &mut request.target
                {
                    game.password = password;
                }
                self.request_session(*request);
            }
            // Nothing is left on the screen.
            _ if self.menu.is_none()
                && !self.is_editing()
                && matches!(self.screen, Screen::Menu) =>
            {
                self.quit()
            }
            _ => {}
        }
    }

    /// Ends the race or the replay, and goes back to the menu. With no menu, it quits.
    pub(super) fn leave_screen(&mut self) {
        if let Some(failed) = self.close_screen() {
            self.ask_about_map_or_fail(failed);
        } else if self.menu.is_none() && !self.is_editing() {
            self.quit();
        }
    }

    /// Closes the race or the replay, and any dialog. A session that is still running is left, and
    /// closes in the background.
    pub(super) fn close_screen(&mut self) -> Option<FailedSession> {
        self.dialog = None;
        self.opening_replay = None;
        self.own_map = None;
        self.needs_drawing = true;
        self.viewport.clear();
        let Screen::Play(play) = std::mem::replace(&mut self.screen, Screen::Menu) else {
            return None;
        };
        self.announced_images.clear();
        let has_ended = play.has_ended();
        let (request, session) = play.into_session();
        if has_ended {
            let failure = session.into_outcome().err()?;
            return Some(FailedSession { request, failure });
        }
        session.leave();
        self.closing_sessions += 1;
        None
    }

    pub(super) fn start_session(&mut self, target: SessionTarget) {
        // After a solo race the menu shows its home page, not the invitation to the page's game.
        if let (SessionTarget::Local(_), Some(menu)) = (&target, &mut self.menu) {
            menu.leave_join_page();
        }
        let racer = self.context.racer.clone();
        self.request_session(LaunchRequest { target, racer });
    }

    /// Shows the session that the platform has started for `request`.
    pub fn attach_session(&mut self, request: LaunchRequest, session: Box<dyn SessionHandle>) {
        let play = PlayScreen::new(session, request, &self.context, self.now);
        self.show(Screen::Play(Box::new(play)));
    }

    pub(super) fn show_replay(&mut self, replay: Replay) {
        self.show(Screen::Watch(Box::new(ReplayViewer::new(replay))));
    }

    fn show(&mut self, screen: Screen) {
        self.close_screen();
        if let Some(menu) = &mut self.menu {
            menu.suspend(&mut self.requests);
        }
        self.screen = screen;
        self.failure = None;
        self.quits_at = None;
    }

    pub(super) fn request_session(&mut self, request: LaunchRequest) {
        // The old session is left first, so that the new one can wait for it to free its port.
        self.close_screen();
        self.requests.push(PlatformRequest::StartSession(request));
    }

    fn leave_or_ask(&mut self) {
        if let Screen::Play(play) = &mut self.screen
            && let Some(dialog) = OpenDialog::confirm_leaving(play, self.context.is_unattended)
        {
            play.release_all_keys();
            self.dialog = Some(dialog);
        } else {
            self.leave_screen();
        }
    }

    pub(super) fn show_failure(&mut self, FailedSession { request, failure }: FailedSession) {
        self.dialog = Some(OpenDialog::explain_failure(request, &failure));
        if self.menu.is_none() {
            let is_unattended = self.context.is_unattended;
            self.quits_at = is_unattended.then_some(self.now + UNATTENDED_ERROR_TIME);
            self.failure = Some(failure);
        }
    }

    pub(super) fn quit(&mut self) {
        self.quits_at = Some(self.now);
    }
}
