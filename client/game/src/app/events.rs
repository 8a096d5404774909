//! What the app does with each of the platform's answers.

use std::path::PathBuf;
use std::time::Duration;

use cubrace_core::text::capitalise;

use super::dialogs::OpenDialog;
use super::{App, Screen};
use crate::platform::{PlatformEvent, SessionFailure};
use crate::ui::Colour;

impl App {
    /// Takes in the answer to a request.
    pub fn handle_event(&mut self, event: PlatformEvent, now: Duration) {
        self.pass_time(now);
        match event {
            PlatformEvent::SessionClosed(outcome) => self.on_session_closed(outcome),
            PlatformEvent::NotSaved(error) | PlatformEvent::NotOpened(error) => self.warn(error),
            PlatformEvent::ArtArrived => {
                self.viewport.awaits_art = false;
                if let Some(editing) = &mut self.editing {
                    editing.viewport.awaits_art = false;
                }
                self.needs_drawing = true;
            }
            PlatformEvent::FilesOpened(files) => self.on_files_opened(files),
            PlatformEvent::ScreenshotSaved(outcome) => {
                self.is_saving_screenshot = false;
                self.on_file_saved(outcome);
            }
            PlatformEvent::Editor(event) => self.on_editor_event(event),
            PlatformEvent::LightBaked(baked) => self.on_light_baked(baked),
            PlatformEvent::CopySaved(outcome) => self.on_file_saved(outcome),
            PlatformEvent::MapRead { path, source } => self.on_map_read(&path, source),
            PlatformEvent::ReplayOpened { path, replay } => self.on_replay_opened(&path, replay),
            PlatformEvent::GhostOpened(replay) => self.on_ghost_opened(replay),
            PlatformEvent::CampaignLoaded(_)
            | PlatformEvent::BestTimesRead(_)
            | PlatformEvent::FolderListed(_)
            | PlatformEvent::LanSearched(_)
            | PlatformEvent::ReplaysListed(_)
            | PlatformEvent::ReplaysSummarised(_) => self.pass_to_menu(event),
        }
    }

    fn pass_to_menu(&mut self, event: PlatformEvent) {
        let Some(menu) = &mut self.menu else {
            return;
        };
        let outcome = menu.receive(event);
        self.needs_drawing |= menu.has_changed();
        if let Err(error) = outcome {
            self.warn(error);
        }
    }

    /// Tells of a late failure, such as a replay that was not saved, on whichever screen is up by now.
    fn on_session_closed(&mut self, outcome: Result<(), SessionFailure>) {
        self.closing_sessions -= 1;
        // The menu may now read the times that the session saved.
        self.needs_drawing = true;
        let Err(failure) = outcome else {
            return;
        };
        let text = capitalise(&failure);
        if self.menu.is_some() && self.dialog.is_none() && matches!(self.screen, Screen::Menu) {
            self.dialog = Some(OpenDialog::message("The game ended with an error", text));
        } else {
            self.warn(text);
        }
        if self.menu.is_none() {
            self.failure.get_or_insert(failure);
        }
    }

    fn on_file_saved(&mut self, outcome: Result<String, String>) {
        self.needs_drawing = true;
        match outcome {
            Ok(location) => {
                let text = format!("Saved {location}");
                self.notices.show(text, Colour::MINT, self.now);
            }
            Err(error) => self.warn(error),
        }
    }

    /// Opens the one map or replay that a page was given, or else lists them.
    fn on_files_opened(&mut self, files: Result<Vec<PathBuf>, String>) {
        self.needs_drawing = true;
        if self.warn_if_in_shared_game() {
            return;
        }
        match files {
            Ok(mut files) if files.len() == 1 => self.open_dropped_file(files.remove(0)),
            Ok(files) => {
                self.close_screen();
                if let Some(menu) = &mut self.menu {
                    menu.open_files(files);
                }
            }
            Err(error) => {
                self.dialog = Some(OpenDialog::message("Nothing to open", capitalise(error)))
            }
        }
    }
}
