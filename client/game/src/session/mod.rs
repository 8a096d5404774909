//! A [`ClientSession`] is one stay on one server, from the first connection to leaving.
//!
//! It sits above the [`Replica`], and holds every policy that does not depend on the platform: when
//! to reconnect and when to give up, how to get a level, how often to send, and, in its harness,
//! what an unattended client does.
//!
//! It is sans-I/O. A platform's driver calls [`ClientSession::start`], and then loops:
//!
//! 1. Carry out each of [`ClientSession::take_requests`]. Stop at [`SessionRequest::Ended`].
//! 2. Wait for an event from the [`Transport`], for a [`LevelJob`] to finish, or for the time that
//!    [`ClientSession::next_timeout`] gives, and pass it to the matching `handle_` method.
//!
//! Times are durations since any fixed moment.

mod download;
mod harness;
mod level_job;
mod reconnect;
mod request;
mod solo_room;
mod status;
mod transport;
mod web_socket;

use std::time::Duration;

use cubrace_core::protocol::{ClientMessage, Hello, ServerMessage};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::TICKS_PER_SECOND;

pub use harness::{HarnessOptions, JsonEvent, Pilot, Script, ScriptError};
pub use level_job::{LevelJob, LevelJobResult, LevelStore};
pub use request::{SessionEnd, SessionRequest};
pub use solo_room::{BestRunStore, SoloRoom};
pub use status::{ConnectionState, SessionStats, SessionStatus};
pub use transport::{ConnectFailure, Transport, TransportEvent, TransportRequest, TransportStats};
pub use web_socket::{SocketCommand, WebSocketError, WebSocketTransport};

use crate::replica::{ConfirmedEvent, GhostChoice, Replica, ReplicaOutput};
use download::{DownloadStep, LevelDownloader};
use harness::Harness;
use reconnect::ReconnectPolicy;

/// How long to wait for the server to acknowledge that the player is leaving.
const LEAVE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    NotStarted,
    /// Spacing out attempts to connect.
    WaitingToConnect {
        until: Duration,
    },
    Connecting,
    Connected {
        next_send: Duration,
    },
    /// Waiting for the server to acknowledge `Leave`.
    Leaving {
        deadline: Duration,
    },
    Ended,
}

/// The client's side of a stay on a server. See the [module](self) for how to drive it.
pub struct ClientSession {
    /// The copy of the room, to steer and to take views of.
    pub replica: Replica,
    pub status: SessionStatus,
    pub stats: SessionStats,
    /// The request to join. Its reconnect token is that of an earlier session, such as before a reload.
    hello: Hello,
    phase: Phase,
    reconnect: ReconnectPolicy,
    downloader: LevelDownloader,
    harness: Harness,
    /// When `stats` last sampled the transport.
    sampled_at: Duration,
    /// The bytes that the connection had received by then.
    sampled_bytes: u64,
    requests: Vec<SessionRequest>,
}

impl ClientSession {
    pub fn new(hello: Hello, ghost: GhostChoice, options: HarnessOptions) -> Self {
        let needs_route = options.pilot.driver() == DriverKind::Autopilot;
        Self {
            replica: Replica::new(options.pilot.input_provider(), ghost),
            status: SessionStatus::default(),
            stats: SessionStats::default(),
            phase: Phase::NotStarted,
            reconnect: ReconnectPolicy::default(),
            downloader: LevelDownloader::new(needs_route),
            harness: Harness::new(options, hello.wants_recordings),
            hello,
            sampled_at: Duration::ZERO,
            sampled_bytes: 0,
            requests: Vec::new(),
        }
    }

    /// Makes the first connection. The time allowed for it counts from `now`.
    pub fn start(&mut self, now: Duration) {
        if self.phase == Phase::NotStarted {
            self.schedule_connect(now);
        }
    }

    /// Gives up the seat, which the server would hold if the connection were just dropped, and ends.
    pub fn leave(&mut self, now: Duration) {
        match self.phase {
            Phase::Connected { .. } => {
                self.request(TransportRequest::SendReliable(ClientMessage::Leave));
                self.phase = Phase::Leaving {
                    deadline: now + LEAVE_TIMEOUT,
                };
            }
            Phase::Leaving { .. } | Phase::Ended => {}
            Phase::NotStarted | Phase::WaitingToConnect { .. } | Phase::Connecting => {
                self.end(SessionEnd::Left);
            }
        }
    }

    /// Takes the requests that are waiting, in order. They include whatever the player's commands
    /// to the replica have caused.
    pub fn take_requests(&mut self, now: Duration) -> impl Iterator<Item = SessionRequest> {
        self.forward_replica_outputs(now);
        self.requests.drain(..)
    }

    /// When to call [`Self::handle_timeout`] next. It may change after any other call.
    pub fn next_timeout(&self) -> Option<Duration> {
        match self.phase {
            Phase::WaitingToConnect { until } => Some(until),
            Phase::Connected { next_send } => Some(next_send),
            Phase::Leaving { deadline } => Some(deadline),
            Phase::NotStarted | Phase::Connecting | Phase::Ended => None,
        }
    }

    /// Does what has fallen due by `now`, if anything has.
    pub fn handle_timeout(&mut self, now: Duration, transport: TransportStats) {
        match self.phase {
            Phase::WaitingToConnect { until } if until <= now => self.connect(now),
            Phase::Connected { next_send } if next_send <= now => {
                self.phase = Phase::Connected {
                    next_send: next_send_after(next_send, now, self.replica.ticks_per_packet(now)),
                };
                self.send_inputs(now, transport.level_bytes_received);
                self.sample_transport(now, transport);
            }
            Phase::Leaving { deadline } if deadline <= now => self.end(SessionEnd::Left),
            _ => {}
        }
    }

    pub fn handle_event(&mut self, event: TransportEvent, now: Duration) {
        match self.phase {
            Phase::Connecting => self.handle_while_connecting(event, now),
            Phase::Connected { .. } => self.handle_while_connected(event, now),
            Phase::Leaving { .. } => self.handle_while_leaving(event),
            Phase::NotStarted | Phase::WaitingToConnect { .. } | Phase::Ended => {}
        }
    }

    /// Takes the result of [`SessionRequest::RunLevelJob`].
    pub fn handle_level_job(&mut self, result: LevelJobResult) {
        if matches!(self.phase, Phase::Leaving { .. } | Phase::Ended) {
            return;
        }
        let step = self.downloader.finish_job(result);
        self.continue_download(step);
    }

    fn handle_while_connecting(&mut self, event: TransportEvent, now: Duration) {
        match event {
            TransportEvent::Connected => {
                self.replica.reset_connection();
                // A download does not outlast its connection.
                self.downloader.stop();
                self.sampled_at = now;
                self.sampled_bytes = 0;
                self.phase = Phase::Connected { next_send: now };
            }
            TransportEvent::ConnectFailed(ConnectFailure::NoAnswer) => self.schedule_connect(now),
            TransportEvent::ConnectFailed(ConnectFailure::Refused(reason)) => {
                self.end(SessionEnd::Disconnected(reason));
            }
            TransportEvent::ConnectFailed(ConnectFailure::Fatal) => {
                self.end(SessionEnd::ConnectFailed);
            }
            _ => {}
        }
    }

    fn handle_while_connected(&mut self, event: TransportEvent, now: Duration) {
        match event {
            TransportEvent::Message(message) => self.receive_message(message, now),
            TransportEvent::Datagram(bytes) => self.receive_datagram(&bytes, now),
            TransportEvent::LevelBytes { claimed, package } => {
                let step = self.downloader.receive_package(claimed, package);
                self.continue_download(step);
            }
            TransportEvent::LocalLevel(level) => {
                let step = self.downloader.receive_unpacked(level);
                self.continue_download(step);
            }
            TransportEvent::ConnectionLost => self.on_connection_lost(now),
            TransportEvent::Malformed(cause) => self.end(SessionEnd::ProtocolError(cause)),
            TransportEvent::Connected | TransportEvent::ConnectFailed(_) => {}
        }
    }

    fn handle_while_leaving(&mut self, event: TransportEvent) {
        if matches!(
            event,
            TransportEvent::Message(ServerMessage::Disconnect(_))
                | TransportEvent::ConnectionLost
                | TransportEvent::Malformed(_)
        ) {
            self.end(SessionEnd::Left);
        }
    }

    /// Connects now, or as soon as the policy allows.
    fn schedule_connect(&mut self, now: Duration) {
        let until = self.reconnect.schedule_attempt(now);
        if until <= now {
            self.connect(now);
        } else {
            self.phase = Phase::WaitingToConnect { until };
        }
    }

    fn connect(&mut self, now: Duration) {
        let Some(timeout) = self.reconnect.begin_attempt(now) else {
            if self.reconnect.has_joined() {
                self.end(SessionEnd::Lost);
            } else {
                self.end(SessionEnd::ConnectFailed);
            }
            return;
        };
        let hello = Hello {
            token: self.replica.reconnect_token().or(self.hello.token),
            ..self.hello.clone()
        };
        self.request(TransportRequest::Connect { hello, timeout });
        self.phase = Phase::Connecting;
    }

    fn on_connection_lost(&mut self, now: Duration) {
        self.request(TransportRequest::Close);
        self.requests.push(SessionRequest::Reconnecting);
        self.stats.connections_lost += 1;
        self.status.connection = ConnectionState::Reconnecting;
        self.schedule_connect(now);
    }

    fn end(&mut self, end: SessionEnd) {
        self.request(TransportRequest::Close);
        self.requests.push(SessionRequest::Ended(end));
        self.phase = Phase::Ended;
    }

    fn request(&mut self, request: TransportRequest) {
        self.requests.push(SessionRequest::Transport(request));
    }

    fn is_connected(&self) -> bool {
        matches!(self.phase, Phase::Connected { .. })
    }

    fn receive_message(&mut self, message: ServerMessage, now: Duration) {
        self.replica.receive(message);
        self.status.connection = ConnectionState::Online;
        if self.replica.reconnect_token().is_some() {
            self.stats.joined = true;
            self.reconnect.on_joined();
        }
        self.after_receiving(now);
    }

    fn receive_datagram(&mut self, bytes: &[u8], now: Duration) {
        match self.replica.receive_datagram(bytes, now) {
            Ok(Some(rivals)) => {
                self.stats.snapshots += 1;
                self.stats.rivals += rivals as u64;
            }
            Ok(None) => {}
            Err(error) => self.end(SessionEnd::ProtocolError(error.to_string())),
        }
        self.after_receiving(now);
    }

    /// Acts on whatever a message or a snapshot has changed, before the next is received.
    fn after_receiving(&mut self, now: Duration) {
        self.forward_replica_outputs(now);
        if self.is_connected() {
            self.harness.end_script_if_confirmed(&mut self.replica);
            if self.harness.is_done() {
                self.leave(now);
            }
        }
    }

    fn send_inputs(&mut self, now: Duration, downloaded_bytes: usize) {
        self.replica.advance(now);
        if self.replica.announce_loaded() {
            self.harness.on_loaded(&self.replica, now);
        }
        self.harness.send_ready_if_due(&mut self.replica, now);
        self.replica.send_inputs(now, downloaded_bytes);
    }

    fn sample_transport(&mut self, now: Duration, transport: TransportStats) {
        self.replica.set_min_round_trip(transport.min_round_trip);
        if !transport.is_local {
            self.status.download_progress =
                self.downloader.progress(transport.level_bytes_received);
        }
        if self.replica.is_racing() {
            self.stats.racing_time += now - self.sampled_at;
            // The count is back at zero if the connection is lost and that event has yet to be handled.
            self.stats.bytes_received +=
                transport.bytes_received.saturating_sub(self.sampled_bytes);
        }
        self.sampled_at = now;
        self.sampled_bytes = transport.bytes_received;
    }

    /// Turns the replica's outputs into requests. While there is no connection they stay queued, so
    /// a command given during an outage is sent after it.
    fn forward_replica_outputs(&mut self, now: Duration) {
        while self.is_connected()
            && let Some(output) = self.replica.poll_output()
        {
            match output {
                ReplicaOutput::Send(message) => {
                    self.request(TransportRequest::SendReliable(message));
                }
                ReplicaOutput::Datagram(bytes) => {
                    self.request(TransportRequest::SendDatagram(bytes));
                }
                ReplicaOutput::WantLevel(level) => {
                    self.downloader.want(level);
                    self.continue_download(None);
                }
                ReplicaOutput::CancelLevel => self.downloader.stop(),
                ReplicaOutput::Report(event) => self.report(event, now),
                ReplicaOutput::SaveRecording(replay) => {
                    self.requests.push(SessionRequest::SaveRecording(replay));
                }
                ReplicaOutput::SavePersonalBest(replay) => {
                    self.requests.push(SessionRequest::SavePersonalBest(replay));
                }
                ReplicaOutput::Disconnected(reason) if reconnect::is_final(reason) => {
                    self.end(SessionEnd::Disconnected(reason));
                }
                ReplicaOutput::Disconnected(_) => self.on_connection_lost(now),
            }
        }
    }

    fn report(&mut self, event: ConfirmedEvent, now: Duration) {
        match &event {
            ConfirmedEvent::Finish { .. } => self.stats.finishes += 1,
            ConfirmedEvent::Results(results) => {
                self.harness.on_results(results, &self.replica, now);
            }
            _ => {}
        }
        self.requests.push(SessionRequest::Report(event));
    }

    /// Takes the downloader's next step, and starts its next job if it has one.
    fn continue_download(&mut self, step: Option<DownloadStep>) {
        match step {
            // Without a connection there is no need: the server announces the round again.
            Some(DownloadStep::Fetch(digest)) if self.is_connected() => {
                self.request(TransportRequest::SendReliable(ClientMessage::FetchLevel(
                    digest,
                )));
            }
            Some(DownloadStep::Ready {
                level,
                downloaded_bytes,
            }) => self.replica.load_level(level, downloaded_bytes),
            Some(DownloadStep::GiveUp(cause)) => self.end(SessionEnd::ProtocolError(cause)),
            Some(DownloadStep::Fetch(_)) | None => {}
        }
        if let Some(job) = self.downloader.start_job() {
            self.requests.push(SessionRequest::RunLevelJob(job));
        }
    }
}

/// The first send time after `now`, in steps of so many ticks from `due`. Sends that were missed are
/// skipped.
fn next_send_after(due: Duration, now: Duration, ticks: u64) -> Duration {
    let interval = Duration::from_nanos(1_000_000_000 * ticks / TICKS_PER_SECOND);
    let late_by = (now - due).as_nanos() % interval.as_nanos();
    now + interval - Duration::from_nanos(late_by as u64)
}
