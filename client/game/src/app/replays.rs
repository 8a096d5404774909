//! Opening a replay, to watch it or to race against it.

use std::path::{Path, PathBuf};

use cubrace_core::replay::Replay;
use cubrace_core::text::capitalise;
use cubrace_room::PlaylistItem;

use super::dialogs::OpenDialog;
use super::{App, Screen};
use crate::pace::{ReplayGhost, course_of};
use crate::platform::{LaunchRequest, LocalGame, PlatformRequest, RacerOptions, SessionTarget};

/// What a replay is being read for.
#[derive(Clone, Copy)]
pub enum ReplayUse {
    Watch,
    Race,
}

impl App {
    pub(super) fn open_replay(&mut self, path: PathBuf, purpose: ReplayUse) {
        self.opening_replay = Some((path.clone(), purpose));
        self.requests.push(PlatformRequest::OpenReplay(path));
    }

    pub(super) fn on_replay_opened(&mut self, path: &Path, replay: Result<Replay, String>) {
        let Some((_, purpose)) = self.opening_replay.take_if(|(opening, _)| opening == path) else {
            return;
        };
        self.needs_drawing = true;
        match (replay, purpose) {
            (Ok(replay), ReplayUse::Watch) => self.show_replay(replay),
            (Ok(replay), ReplayUse::Race) => self.race_replay(&replay, None),
            (Err(error), _) => {
                let title = "That replay does not open";
                self.dialog = Some(OpenDialog::message(title, capitalise(error)));
            }
        }
    }

    /// Races the run that is being watched.
    pub(super) fn race_watched_replay(&mut self) {
        if let Screen::Watch(viewer) = &self.screen {
            self.race_replay(&viewer.replay().clone(), Some(viewer.followed_racer()));
        }
    }

    /// Starts a solo game on a replay's own level, against the ghost of [`ReplayGhost::new`].
    fn race_replay(&mut self, replay: &Replay, racer: Option<usize>) {
        let ghost = match ReplayGhost::new(replay, racer) {
            Ok(ghost) => ghost,
            Err(error) => {
                let title = "That replay cannot be raced";
                self.dialog = Some(OpenDialog::message(title, capitalise(error)));
                return;
            }
        };
        self.apply_settings();
        self.request_session(LaunchRequest {
            target: SessionTarget::Local(LocalGame {
                maps: vec![PlaylistItem::Loaded(course_of(replay))],
                ..self.solo_game()
            }),
            racer: RacerOptions {
                replay_ghost: Some(ghost),
                ..self.context.racer.clone()
            },
        });
    }

    /// Takes in a bundled level's searched run.
    pub(super) fn on_ghost_opened(&mut self, replay: Result<Replay, String>) {
        let ghost = replay
            .and_then(|replay| ReplayGhost::new(&replay, None).map_err(|error| error.to_string()));
        match (ghost, self.play_screen()) {
            (Ok(ghost), Some(play)) => play.race_searched_run(ghost.named("Platinum ghost")),
            (Err(error), Some(_)) => {
                self.warn(format!("The Platinum ghost does not open: {error}"))
            }
            (_, None) => {}
        }
    }
}
