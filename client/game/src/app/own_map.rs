//! The way into a race on the player's own map: its text is read, and a [`MapSheet`] asks what needs asking.

use std::path::{Path, PathBuf};

use cubrace_assets::TourChoice;
use cubrace_room::PlaylistItem;

use super::App;
use super::navigation::FailedSession;
use crate::menu::{MapSheet, SheetAction};
use crate::platform::{FailureKind, LocalGame, MapSource, PlatformRequest, SessionTarget};

/// A map that is on its way to being raced.
pub(super) struct OwnMap {
    path: PathBuf,
    game: LocalGame,
    /// The session that was refused for lack of answers. None if the map was dropped or picked.
    failed_session: Option<FailedSession>,
    /// None until the map has been read.
    pub sheet: Option<Box<MapSheet>>,
}

impl App {
    pub fn has_map_sheet(&self) -> bool {
        self.own_map.as_ref().is_some_and(|own| own.sheet.is_some())
    }

    /// Races a map that was dropped or picked. `game` has it as its one map.
    pub(super) fn open_own_map(&mut self, path: PathBuf, game: LocalGame) {
        if self.context.is_unattended {
            self.start_session(SessionTarget::Local(game));
        } else {
            self.read_own_map(path, game, None);
        }
    }

    /// Shows why a session failed, unless its one map only needs the player's answers.
    pub(super) fn ask_about_map_or_fail(&mut self, failed: FailedSession) {
        if let FailureKind::Map {
            lacks_only_meanings: true,
            ..
        } = failed.failure.kind
            && let SessionTarget::Local(game) = &failed.request.target
            && let [PlaylistItem::Argument(path)] = &game.maps[..]
            && !self.context.is_unattended
        {
            self.read_own_map(path.into(), game.clone(), Some(failed));
        } else {
            self.show_failure(failed);
        }
    }

    fn read_own_map(
        &mut self,
        path: PathBuf,
        game: LocalGame,
        failed_session: Option<FailedSession>,
    ) {
        self.close_screen();
        self.requests.push(PlatformRequest::ReadMap(path.clone()));
        self.own_map = Some(OwnMap {
            path,
            game,
            failed_session,
            sheet: None,
        });
    }

    pub(super) fn on_map_read(&mut self, path: &Path, source: Option<MapSource>) {
        let Some(mut own) = self
            .own_map
            .take_if(|own| own.path == path && own.sheet.is_none())
        else {
            return;
        };
        self.needs_drawing = true;
        let sheet = source.and_then(|source| {
            MapSheet::new(own.path.clone(), source, own.game.load_options.clone())
        });
        let Some(sheet) = sheet else {
            match own.failed_session {
                Some(failed) => self.show_failure(failed),
                None => self.start_session(SessionTarget::Local(own.game)),
            }
            return;
        };
        // Whoever names a map on the command line is asked only once.
        if !sheet.has_a_question() || (own.failed_session.is_some() && sheet.was_answered) {
            own.game.load_options = sheet.load_options();
            if own.failed_session.is_some() && sheet.answers.is_tour {
                own.game.load_options.tour = TourChoice::Always;
            }
            self.start_session(SessionTarget::Local(own.game));
        } else {
            own.sheet = Some(Box::new(sheet));
            self.own_map = Some(own);
        }
    }

    pub(super) fn handle_sheet_action(&mut self, action: SheetAction) {
        let Some(OwnMap {
            sheet: Some(sheet),
            game,
            failed_session,
            ..
        }) = &mut self.own_map
        else {
            return;
        };
        match action {
            SheetAction::Race(tour) => {
                sheet.answers.is_tour = tour == TourChoice::Always;
                self.requests.push(PlatformRequest::SaveAnswers {
                    key: sheet.answers_key.clone(),
                    answers: sheet.answers.clone(),
                });
                let mut game = game.clone();
                game.load_options = sheet.load_options();
                game.load_options.tour = tour;
                self.start_session(SessionTarget::Local(game));
            }
            SheetAction::SaveCopy => {
                self.requests.push(PlatformRequest::SaveMapCopy {
                    original: sheet.path.clone(),
                    text: sheet.text_with_answers(),
                });
            }
            SheetAction::Back => {
                if self.menu.is_none() {
                    self.failure = failed_session.take().map(|failed| failed.failure);
                    self.quit();
                }
                self.own_map = None;
            }
        }
    }
}
