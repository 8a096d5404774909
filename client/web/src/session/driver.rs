//! The [`Driver`] of a [`ClientSession`]: it carries out the session's requests, and feeds it events and
//! the time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use cubrace_core::protocol::Hello;
use cubrace_core::replay::Replay;
use cubrace_game::platform::{LaunchRequest, PlatformEvent, SessionFailure, SessionTarget};
use cubrace_game::replica::{ConfirmedEvent, GhostChoice, UnpackedLevel};
use cubrace_game::session::{
    ClientSession, ConnectionState, JsonEvent, LevelJobResult, SessionEnd, SessionRequest,
    SoloRoom, Transport, TransportEvent,
};
use wasm_bindgen_futures::spawn_local;

use super::remote::{self, RemoteLink};
use super::solo;
use crate::executor::{Inbox, WebExecutor};
use crate::options::UrlOptions;
use crate::storage::best_runs::BestRuns;
use crate::storage::{levels, replays, seat};
use crate::{bundle, page};

/// A page that has not been polled for this long was frozen, as on a locked phone.
const MIN_FREEZE: Duration = Duration::from_secs(5);
/// How long a page that is back keeps trying, while its phone finds the network again.
const RETURN_TIMEOUT: Duration = Duration::from_secs(30);

/// What carries the session's packets.
enum Link {
    /// A solo game's map is being loaded.
    Loading,
    Solo(Box<SoloRoom<BestRuns>>),
    Remote(Box<RemoteLink>),
}

/// What one of the session's tasks gives back.
enum TaskResult {
    RoomOpened(Result<Box<SoloRoom<BestRuns>>, SessionFailure>),
    /// A level from the solo room, whose art has come.
    LocalLevel(UnpackedLevel),
    LevelJob(LevelJobResult),
    /// No more art is on its way.
    ArtSettled,
}

/// Runs one session, over a WebSocket or a room in the page.
pub struct Driver {
    pub session: ClientSession,
    /// How it ended, once it has.
    pub outcome: Option<Result<(), SessionFailure>>,
    link: Link,
    hello: Hello,
    ghost: GhostChoice,
    options: UrlOptions,
    inbox: Inbox,
    task_results: Rc<RefCell<VecDeque<TaskResult>>>,
    /// Whether the app has left it, and so waits to hear that it has closed.
    is_left: bool,
    /// Whether the link was lost while the page was away, and is to be made again once it is shown.
    is_suspended: bool,
    polled_at: Duration,
    /// When the page was last hidden, or woke from being frozen.
    away_at: Option<Duration>,
}

impl Driver {
    pub fn start(request: &LaunchRequest, executor: &WebExecutor) -> Self {
        let options = executor.options.clone();
        let mut hello = Hello {
            colour: request.racer.colour,
            ..Hello::new(&request.racer.name, options.harness.pilot.driver())
        };
        if let SessionTarget::Remote(game) = &request.target {
            hello.room.clone_from(&options.room);
            hello.spectator = game.spectate || options.spectate;
            hello.token = seat::token_for(&hello);
        }
        let ghost = request.racer.ghost;
        let mut driver = Self {
            session: ClientSession::new(hello.clone(), ghost, options.harness.clone()),
            outcome: None,
            link: Link::Loading,
            hello,
            ghost,
            options,
            inbox: executor.inbox.clone(),
            task_results: Rc::default(),
            is_left: false,
            is_suspended: false,
            polled_at: page::now(),
            away_at: None,
        };
        match &request.target {
            SessionTarget::Local(game) => {
                let opening = solo::open(game.clone(), executor.files(), executor.inbox.clone());
                driver.spawn(async { TaskResult::RoomOpened(opening.await.map(Box::new)) });
            }
            SessionTarget::Remote(game) => {
                driver.link = Link::Remote(Box::new(RemoteLink::new(
                    executor.key.clone(),
                    game.password.clone(),
                )));
                driver.session.start(page::now());
                page::wake();
            }
        }
        driver
    }

    /// Does all that is due. Returns false once it has ended.
    pub fn poll(&mut self, now: Duration) -> bool {
        let is_hidden = page::is_hidden();
        if is_hidden || now > self.polled_at + MIN_FREEZE {
            self.away_at = Some(now);
        }
        self.polled_at = now;
        if self.is_suspended && !is_hidden {
            self.resume(now);
        }
        while let Some(result) = self.take_task_result() {
            self.finish_task(result, now);
        }
        match &mut self.link {
            Link::Loading => {}
            // A hidden page may never be shown again, so a finish is saved without waiting for the bots.
            Link::Solo(room) => {
                if is_hidden && self.session.replica.is_run_confirmed() {
                    room.shut_down();
                }
                room.advance(now);
            }
            Link::Remote(link) => link.advance(now),
        }
        self.exchange(now);
        if self.session.next_timeout().is_some_and(|due| due <= now) {
            let stats = self.transport().map(|transport| transport.stats());
            self.session.handle_timeout(now, stats.unwrap_or_default());
            self.exchange(now);
        }
        self.outcome.is_none()
    }

    pub fn leave(&mut self, now: Duration) {
        if let Link::Solo(room) = &mut self.link {
            room.shut_down();
        }
        self.exchange(now);
        self.is_left = true;
        if let Some(outcome) = self.outcome.clone() {
            // It ended before the app had noticed.
            self.inbox.send(PlatformEvent::SessionClosed(outcome));
        } else if std::mem::take(&mut self.is_suspended) {
            self.end(Ok(()));
        } else {
            self.session.leave(now);
            self.exchange(now);
        }
    }

    /// Passes events in and requests out, until there are no more of either.
    fn exchange(&mut self, now: Duration) {
        loop {
            let requests: Vec<_> = self.session.take_requests(now).collect();
            for request in requests {
                self.carry_out(request);
            }
            let event = match &mut self.link {
                Link::Loading => None,
                Link::Solo(room) => room.poll_event(),
                Link::Remote(link) => link.poll_event(),
            };
            match event {
                None => return,
                Some(TransportEvent::LocalLevel(level)) => self.spawn(async {
                    bundle::fetch_art(&level.level).await;
                    TaskResult::LocalLevel(level)
                }),
                Some(event) => self.session.handle_event(event, now),
            }
        }
    }

    fn transport(&mut self) -> Option<&mut dyn Transport> {
        match &mut self.link {
            Link::Loading => None,
            Link::Solo(room) => Some(&mut **room),
            Link::Remote(link) => Some(&mut link.transport),
        }
    }

    fn carry_out(&mut self, request: SessionRequest) {
        match request {
            SessionRequest::Transport(request) => {
                if let Some(transport) = self.transport() {
                    transport.carry_out(request);
                }
            }
            SessionRequest::RunLevelJob(job) => {
                self.spawn(async { TaskResult::LevelJob(levels::run_job(job).await) })
            }
            SessionRequest::Report(event) => self.report(&event),
            SessionRequest::SavePersonalBest(replay) => self.inbox.spawn(save_best(replay)),
            SessionRequest::SaveRecording(_) | SessionRequest::Reconnecting => {}
            SessionRequest::Ended(SessionEnd::Lost | SessionEnd::ConnectFailed)
                if self.should_try_again() =>
            {
                self.is_suspended = true;
            }
            SessionRequest::Ended(end) => {
                let mut error = None;
                if let Link::Remote(link) = &self.link {
                    error = link.transport.error().cloned();
                    if remote::gives_up_seat(&end) {
                        seat::forget();
                    }
                }
                self.end(remote::outcome_of(end, error));
            }
        }
    }

    fn report(&mut self, event: &ConfirmedEvent) {
        if let (ConfirmedEvent::Joined { name, .. }, Link::Remote(link)) = (event, &self.link)
            && let Some(token) = self.session.replica.reconnect_token()
        {
            self.hello.token = Some(token);
            seat::remember(&self.hello, token, link.password.clone());
            seat::remember_name(name);
        }
        self.print(event.into());
    }

    fn print(&self, event: JsonEvent) {
        if self.options.json {
            page::print(&page::to_json(&event));
        }
    }

    /// Whether a game that does not answer may only seem gone, because the page is away or just back.
    fn should_try_again(&self) -> bool {
        let got_no_answer =
            matches!(&self.link, Link::Remote(link) if link.transport.error().is_none());
        got_no_answer
            && self
                .away_at
                .is_some_and(|at| self.polled_at < at + RETURN_TIMEOUT)
    }

    /// Starts a new session in place of a suspended one. The seat has expired by now, but the server keeps
    /// the points under the browser's key.
    fn resume(&mut self, now: Duration) {
        self.is_suspended = false;
        let controls = self.session.replica.controls;
        self.session =
            ClientSession::new(self.hello.clone(), self.ghost, self.options.harness.clone());
        self.session.replica.controls = controls;
        self.session.start(now);
    }

    fn end(&mut self, outcome: Result<(), SessionFailure>) {
        self.print(self.session.replica.summary().into());
        self.session.status.connection = ConnectionState::Ended;
        if self.is_left {
            self.inbox
                .send(PlatformEvent::SessionClosed(outcome.clone()));
        }
        self.outcome = Some(outcome);
    }

    fn spawn(&self, task: impl Future<Output = TaskResult> + 'static) {
        let results = self.task_results.clone();
        spawn_local(async move {
            let result = task.await;
            results.borrow_mut().push_back(result);
            page::wake();
        });
    }

    fn take_task_result(&self) -> Option<TaskResult> {
        if self.outcome.is_some() {
            return None;
        }
        self.task_results.borrow_mut().pop_front()
    }

    fn finish_task(&mut self, result: TaskResult, now: Duration) {
        match result {
            TaskResult::RoomOpened(Ok(room)) => {
                self.link = Link::Solo(room);
                self.session.start(now);
            }
            TaskResult::RoomOpened(Err(failure)) => self.end(Err(failure)),
            TaskResult::LocalLevel(level) => self
                .session
                .handle_event(TransportEvent::LocalLevel(level), now),
            TaskResult::LevelJob(result) => {
                if let Some(level) = result.level().cloned() {
                    self.session.replica.awaits_art = true;
                    self.spawn(async move {
                        bundle::fetch_art(&level).await;
                        TaskResult::ArtSettled
                    });
                }
                self.session.handle_level_job(result);
            }
            TaskResult::ArtSettled => self.session.replica.awaits_art = false,
        }
    }
}

async fn save_best(replay: Replay) -> Option<PlatformEvent> {
    let cause = replays::save(replay).await.err()?;
    Some(PlatformEvent::NotSaved(format!(
        "The replay of your best was not saved: {cause}"
    )))
}
