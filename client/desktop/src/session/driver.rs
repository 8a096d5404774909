//! The event loop of a [`ClientSession`]: it carries out the session's requests, and feeds it events
//! and the time. It decides nothing itself.

use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use cubrace_game::session::{
    ClientSession, LevelJob, LevelJobResult, LevelStore, SessionEnd, SessionRequest, TransportEvent,
};
use parking_lot::{Mutex, MutexGuard};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use tracing::warn;

use super::SessionError;
use super::event_printer::EventPrinter;
use super::image_consent::ImageConsent;
use super::level_cache::LevelCache;
use super::replay_saver::ReplaySaver;
use super::transport::AsyncTransport;

/// A session and its clock, shared between its driver and whoever shows or measures it.
pub struct SharedSession {
    epoch: Instant,
    state: Mutex<SessionState>,
}

/// What the lock of a [`SharedSession`] guards.
pub struct SessionState {
    pub session: ClientSession,
    pub image_consent: ImageConsent,
    /// A map that the host wants raced next, until the server has been told.
    pub next_map: Option<PathBuf>,
}

impl SharedSession {
    pub fn new(session: ClientSession) -> Arc<Self> {
        let state = SessionState {
            session,
            image_consent: ImageConsent::default(),
            next_map: None,
        };
        Arc::new(Self {
            epoch: Instant::now(),
            state: Mutex::new(state),
        })
    }

    /// The session's time. Read it with the lock held, so that the session never sees it go back.
    pub fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    pub fn lock(&self) -> MutexGuard<'_, SessionState> {
        self.state.lock()
    }
}

/// What a driver does with a session's levels, events and replays. The default keeps and prints nothing.
#[derive(Default)]
pub struct SessionSinks {
    pub level_cache: Option<LevelCache>,
    pub printer: EventPrinter,
    pub replay_saver: ReplaySaver,
}

/// Runs one session over one transport.
pub struct SessionDriver<T> {
    shared: Arc<SharedSession>,
    transport: T,
    sinks: SessionSinks,
    level_jobs: JoinSet<LevelJobResult>,
}

/// What the loop woke for.
enum Wakeup {
    Start,
    Event(TransportEvent),
    Timeout,
    LevelJob(LevelJobResult),
    Stop,
}

impl<T: AsyncTransport> SessionDriver<T> {
    pub fn new(shared: Arc<SharedSession>, transport: T, sinks: SessionSinks) -> Self {
        Self {
            shared,
            transport,
            sinks,
            level_jobs: JoinSet::new(),
        }
    }

    /// Runs until the session has ended and its files are saved. `stop` makes it leave.
    pub async fn run(mut self, stop: impl Future<Output = ()>) -> Result<(), SessionError> {
        let end = self.event_loop(stop).await;
        self.transport.flush().await;
        let outcome = self.outcome_of(end);
        let saved = self.sinks.replay_saver.finish().await;
        outcome.and(saved)
    }

    async fn event_loop(&mut self, stop: impl Future<Output = ()>) -> SessionEnd {
        let mut stop = pin!(stop);
        let mut has_stopped = false;
        // One timer and one buffer serve for the whole session, so a packet costs neither.
        let mut timer = pin!(sleep_until(self.shared.epoch));
        let mut requests = Vec::new();
        let mut wakeup = Wakeup::Start;
        loop {
            let timeout = self.update_session(wakeup, &mut requests);
            // The lock is not held here, because printing and saving can block.
            for request in requests.drain(..) {
                if let Some(end) = self.carry_out(request) {
                    return end;
                }
            }
            if let Some(timeout) = timeout
                && timeout != timer.deadline()
            {
                timer.as_mut().reset(timeout);
            }
            wakeup = tokio::select! {
                event = self.transport.next_event() => Wakeup::Event(event),
                () = &mut timer, if timeout.is_some() => Wakeup::Timeout,
                Some(result) = self.level_jobs.join_next(), if !self.level_jobs.is_empty() => {
                    Wakeup::LevelJob(result.expect("preparing a level does not panic"))
                }
                () = &mut stop, if !has_stopped => {
                    has_stopped = true;
                    Wakeup::Stop
                }
            };
        }
    }

    /// Tells the session what happened, and collects its requests. Returns its next timeout.
    fn update_session(
        &self,
        wakeup: Wakeup,
        requests: &mut Vec<SessionRequest>,
    ) -> Option<Instant> {
        let mut state = self.shared.lock();
        let now = self.shared.now();
        // A local level must not be drawn before it is known which images go with it.
        if let Wakeup::Timeout | Wakeup::Event(TransportEvent::LocalLevel(_)) = wakeup {
            self.transport.update_host_state(&mut state);
        }
        let session = &mut state.session;
        match wakeup {
            Wakeup::Start => session.start(now),
            Wakeup::Event(event) => session.handle_event(event, now),
            Wakeup::Timeout => session.handle_timeout(now, self.transport.stats()),
            Wakeup::LevelJob(result) => session.handle_level_job(result),
            Wakeup::Stop => session.leave(now),
        }
        requests.extend(session.take_requests(now));
        Some(self.shared.epoch + session.next_timeout()?)
    }

    /// Carries out one request. Returns how the session ended, if that is what it says.
    fn carry_out(&mut self, request: SessionRequest) -> Option<SessionEnd> {
        match request {
            SessionRequest::Transport(request) => self.transport.carry_out(request),
            SessionRequest::RunLevelJob(job) => self.spawn_level_job(job),
            SessionRequest::Report(event) => self.sinks.printer.print(&event),
            SessionRequest::SaveRecording(replay) => self.sinks.replay_saver.save_recording(replay),
            SessionRequest::SavePersonalBest(replay) => {
                self.sinks.replay_saver.save_personal_best(replay);
            }
            SessionRequest::Reconnecting => {
                let address = self.transport.server_label();
                warn!("the link to {address} is down; reconnecting");
            }
            SessionRequest::Ended(end) => return Some(end),
        }
        None
    }

    fn spawn_level_job(&mut self, job: LevelJob) {
        let cache = self.sinks.level_cache.clone();
        self.level_jobs
            .spawn_blocking(move || job.run(cache.as_ref().map(|cache| cache as &dyn LevelStore)));
    }

    fn outcome_of(&mut self, end: SessionEnd) -> Result<(), SessionError> {
        let address = self.transport.server_label().to_owned();
        match end {
            SessionEnd::Left => Ok(()),
            SessionEnd::ConnectFailed => Err(self.transport.take_connect_error()),
            SessionEnd::Lost => Err(SessionError::Lost { address }),
            SessionEnd::Disconnected(why) => Err(SessionError::Disconnected { address, why }),
            SessionEnd::ProtocolError(cause) => Err(SessionError::Protocol { address, cause }),
        }
    }
}
