//! Starting and closing the app's sessions, and converting between its types and this crate's.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::sim::Buttons;
use cubrace_game::platform::{
    FailureKind, LaunchRequest, LocalGame, SessionFailure, SessionHandle, SessionTarget,
};
use cubrace_game::replica::{ButtonPress, PlayerCommand};
use cubrace_game::session::SessionStatus;
use cubrace_game::view::{FeedbackEvent, RaceView};

use crate::session::{ClosingSession, ServerTarget, Session, SessionConfig, SessionError};

/// The sessions that have been left but have not closed yet, oldest first.
type ClosingQueue = Rc<RefCell<VecDeque<ClosingSession>>>;

/// Starts sessions, and keeps those that the app has left until they have closed.
pub struct SessionLauncher {
    /// The command line's configuration, which supplies every option that a request lacks.
    base_config: SessionConfig,
    bundle: &'static AssetBundle,
    closing: ClosingQueue,
}

impl SessionLauncher {
    pub fn new(base_config: SessionConfig, bundle: &'static AssetBundle) -> Self {
        Self {
            base_config,
            bundle,
            closing: ClosingQueue::default(),
        }
    }

    pub fn start(&self, request: &LaunchRequest) -> Box<dyn SessionHandle> {
        let config = session_config(request, &self.base_config);
        let server_label = config.target.label();
        let mut closing = self.closing.borrow_mut();
        Box::new(AppSession {
            session: Session::start_after(closing.back_mut(), config, self.bundle),
            server_label,
            closing: self.closing.clone(),
        })
    }

    pub fn has_closing(&self) -> bool {
        !self.closing.borrow().is_empty()
    }

    /// How the oldest closing session ended, if it has closed by now.
    pub fn take_closed(&self) -> Option<Result<(), SessionFailure>> {
        let mut closing = self.closing.borrow_mut();
        let closed = closing.pop_front_if(|session| session.has_closed())?;
        Some(closed.wait().map_err(session_failure))
    }

    /// Blocks until every session that was left has closed, and returns the first error.
    pub fn wait_for_closing(&self) -> Result<(), SessionError> {
        let mut outcome = Ok(());
        for session in self.closing.take() {
            outcome = outcome.and(session.wait());
        }
        outcome
    }
}

/// A [`Session`] as the app holds it.
struct AppSession {
    session: Session,
    server_label: String,
    /// Where the session goes when the app leaves it.
    closing: ClosingQueue,
}

impl SessionHandle for AppSession {
    fn set_held_buttons(&self, buttons: Buttons) {
        self.session.set_held_buttons(buttons);
    }

    fn turn(&self, degrees: f64) {
        self.session.turn(degrees);
    }

    fn set_opens_doors(&self, opens_doors: bool) {
        self.session.set_opens_doors(opens_doors);
    }

    fn press(&self, press: ButtonPress) {
        self.session.press(press);
    }

    fn command(&self, command: PlayerCommand) {
        self.session.command(command);
    }

    fn view(&self) -> RaceView {
        self.session.view()
    }

    fn status(&self) -> SessionStatus {
        self.session.status()
    }

    fn take_feedback(&self) -> Vec<FeedbackEvent> {
        self.session.take_feedback()
    }

    fn share_images(&self, images: Vec<String>) {
        self.session.share_images(images);
    }

    fn race_next(&self, map: PathBuf) {
        self.session.race_next(map);
    }

    fn server_label(&self) -> String {
        self.server_label.clone()
    }

    fn leave(self: Box<Self>) {
        let session = self.session.finish_in_background();
        self.closing.borrow_mut().push_back(session);
    }

    fn into_outcome(self: Box<Self>) -> Result<(), SessionFailure> {
        // The session's thread has done its work, so joining it takes no time.
        self.session.finish().map_err(session_failure)
    }
}

/// The game that the command line asks for, in the app's terms.
pub fn session_target(config: &SessionConfig) -> SessionTarget {
    match &config.target {
        ServerTarget::Local {
            maps,
            load_options,
            server_config,
            serves_lan,
        } => SessionTarget::Local(LocalGame {
            maps: maps.clone(),
            name: config.game_name.clone(),
            format: server_config.format,
            offers_vote: server_config.offers_vote,
            bots: server_config.bots,
            load_options: load_options.clone(),
            is_hosted: *serves_lan,
            password: config.host_password.clone(),
            // With no maps, a solo server races the campaign.
            is_campaign: !serves_lan && maps.is_empty(),
            holds_lobby: config.holds_lobby,
            opens_board: false,
            accepts_warnings: true,
        }),
        ServerTarget::Remote(remote) => SessionTarget::Remote(remote.clone()),
    }
}

/// `base` with the game and the racer that the app asks for.
fn session_config(request: &LaunchRequest, base: &SessionConfig) -> SessionConfig {
    let mut config = base.clone();
    config.name = request.racer.name.clone();
    config.colour = request.racer.colour;
    config.ghost = request.racer.ghost;
    match request.target.clone() {
        SessionTarget::Local(game) => {
            let mut server_config = match config.target {
                ServerTarget::Local { server_config, .. } => server_config,
                ServerTarget::Remote(_) => Box::default(),
            };
            server_config.bots = game.bots;
            server_config.format = game.format;
            server_config.offers_vote = game.offers_vote;
            config.game_name = game.name;
            config.host_password = game.password;
            config.target = ServerTarget::Local {
                maps: game.maps,
                load_options: game.load_options,
                server_config,
                serves_lan: game.is_hosted,
            };
        }
        SessionTarget::Remote(game) => config.target = ServerTarget::Remote(game),
    }
    config
}

fn session_failure(error: SessionError) -> SessionFailure {
    let message = error.to_string();
    let kind = match error {
        SessionError::Map(error) => FailureKind::from_map(&error),
        SessionError::IdentityChanged { address, was, now } => {
            FailureKind::IdentityChanged { address, was, now }
        }
        SessionError::Disconnected { address, why } => FailureKind::Disconnected {
            address,
            reason: why,
        },
        _ => FailureKind::Other,
    };
    SessionFailure { kind, message }
}
