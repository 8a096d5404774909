//! Running a [`ClientSession`] on the desktop, with real transports, files and time.
//!
//! A [`Session`] carries out a [`SessionConfig`] on a thread of its own, so that a slow frame never
//! makes an input late. The window steers it and takes views. `client swarm` runs many bare
//! [`SessionDriver`]s instead.
//!
//! [`ClientSession`]: cubrace_game::session::ClientSession

mod config;
mod driver;
mod error;
mod event_printer;
mod image_consent;
mod launch;
mod level_cache;
mod replay_saver;
mod transport;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::sim::Buttons;
use cubrace_game::replica::{ButtonPress, PlayerCommand, Replica};
use cubrace_game::view::{FeedbackEvent, RaceView};
use tokio::sync::watch;

pub use config::{ServerTarget, SessionConfig};
pub use cubrace_game::session::{ConnectionState, SessionStatus};
pub use driver::{SessionDriver, SessionSinks, SharedSession};
pub use error::SessionError;
pub use transport::{AsyncTransport, QuicConnector, QuicTransport, TcpWebSocket, find_addresses};

use event_printer::EventPrinter;

type SessionThread = JoinHandle<Result<(), SessionError>>;

/// The handle of a session that runs on another thread.
pub struct Session {
    shared: Arc<SharedSession>,
    /// Set to true to make the session leave. Dropping it does that too.
    stop: watch::Sender<bool>,
    thread: SessionThread,
    printer: EventPrinter,
}

impl Session {
    pub fn start(config: SessionConfig, bundle: &'static AssetBundle) -> Self {
        Self::start_after(None, config, bundle)
    }

    /// Starts once `previous` has saved its files, freed its port and printed its last event. The
    /// caller does not wait for that.
    pub fn start_after(
        previous: Option<&mut ClosingSession>,
        config: SessionConfig,
        bundle: &'static AssetBundle,
    ) -> Self {
        let previous_closed = previous.and_then(|previous| previous.closed.take());
        let shared = SharedSession::new(config.client_session());
        let printer = EventPrinter::for_config(&config);
        let (stop, stop_receiver) = watch::channel(false);
        let thread_shared = shared.clone();
        let thread = thread::spawn(move || {
            if let Some(closed) = previous_closed {
                // Nothing is ever sent, so this returns when the channel closes.
                let _ = closed.recv();
            }
            let outcome = launch::run_blocking(config, bundle, &thread_shared, stop_receiver);
            thread_shared.lock().session.status.connection = ConnectionState::Ended;
            outcome
        });
        Self {
            shared,
            stop,
            thread,
            printer,
        }
    }

    /// Sets the movement keys that are held.
    pub fn set_held_buttons(&self, buttons: Buttons) {
        self.with_replica(|replica| replica.controls.buttons = buttons);
    }

    /// Turns the racer clockwise. It shows in the very next view.
    pub fn turn(&self, degrees: f64) {
        self.with_replica(|replica| replica.controls.turn(degrees));
    }

    pub fn set_opens_doors(&self, opens_doors: bool) {
        self.with_replica(|replica| replica.controls.opens_doors = opens_doors);
    }

    pub fn press(&self, press: ButtonPress) {
        self.with_replica(|replica| replica.controls.press = Some(press));
    }

    pub fn command(&self, command: PlayerCommand) {
        self.with_replica(|replica| replica.command(command));
    }

    /// Takes the events to play sounds and show notices for.
    pub fn take_feedback(&self) -> Vec<FeedbackEvent> {
        self.with_replica(Replica::take_feedback)
    }

    /// The race as it should be drawn now.
    pub fn view(&self) -> RaceView {
        let mut state = self.shared.lock();
        let now = self.shared.now();
        state.session.replica.advance(now);
        let mut view = state.session.replica.view(now);
        state.image_consent.show_in_solo_play(&mut view);
        view
    }

    pub fn status(&self) -> SessionStatus {
        self.shared.lock().session.status.clone()
    }

    /// As the host, makes this map the next to be raced.
    pub fn race_next(&self, map: PathBuf) {
        self.shared.lock().next_map = Some(map);
    }

    /// Records the host's consent to send these of [`SessionStatus::withheld_images`].
    pub fn share_images(&self, images: Vec<String>) {
        self.shared.lock().image_consent.agree_to(images);
    }

    /// Runs `work` on the replica. The ticks up to now are made first, so that a change counts from
    /// this moment and no earlier.
    fn with_replica<T>(&self, work: impl FnOnce(&mut Replica) -> T) -> T {
        let mut state = self.shared.lock();
        let replica = &mut state.session.replica;
        replica.advance(self.shared.now());
        work(replica)
    }

    /// Leaves, unless the session has ended already, and returns how it ended. Blocks.
    pub fn finish(self) -> Result<(), SessionError> {
        self.stop.send_replace(true);
        self.wait()
    }

    /// Leaves as [`Self::finish`] does, but returns at once: on a silent link, leaving takes seconds.
    pub fn finish_in_background(self) -> ClosingSession {
        let (closed_sender, closed) = mpsc::channel();
        let thread = thread::spawn(move || {
            let outcome = self.finish();
            drop(closed_sender);
            outcome
        });
        ClosingSession {
            thread,
            closed: Some(closed),
        }
    }

    /// Blocks until the session ends by itself, and returns how it ended.
    pub fn wait(self) -> Result<(), SessionError> {
        let outcome = join(self.thread);
        let summary = self.shared.lock().session.replica.summary();
        self.printer.print_end(summary);
        outcome
    }
}

/// A session that has been left, and is saying goodbye and saving its files on another thread.
pub struct ClosingSession {
    thread: SessionThread,
    /// A channel that closes when the thread ends. The session that follows takes it.
    closed: Option<mpsc::Receiver<()>>,
}

impl ClosingSession {
    pub fn has_closed(&self) -> bool {
        self.thread.is_finished()
    }

    /// Blocks until it has closed, and returns how it ended.
    pub fn wait(self) -> Result<(), SessionError> {
        join(self.thread)
    }
}

/// Waits for the thread, and passes on its panic if it had one.
fn join(thread: SessionThread) -> Result<(), SessionError> {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
