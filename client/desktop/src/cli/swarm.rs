//! `client swarm`: many autopilots, each the same client as a person's, on a connection of its own.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use cubrace_core::autopilot::BotSkill;
use cubrace_core::protocol::Hello;
use cubrace_core::standings::DriverKind;
use cubrace_game::platform::RemoteGame;
use cubrace_game::replica::GhostChoice;
use cubrace_game::session::{ClientSession, HarnessOptions, Pilot, SessionStats};
use cubrace_native::net::Identity;
use cubrace_native::password::PasswordArgs;
use cubrace_native::program;
use cubrace_service::cli::server_args::{count_parser, parse_seconds};
use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tracing::warn;

use crate::session::{
    AsyncTransport, QuicConnector, QuicTransport, SessionDriver, SessionError, SessionSinks,
    SharedSession, TcpWebSocket, find_addresses,
};

/// The time between one racer's start and the next. Real guests do not all arrive in the same
/// millisecond, and their packets are not in step.
const ARRIVAL_INTERVAL: Duration = Duration::from_millis(2);

#[derive(clap::Args)]
pub struct SwarmArgs {
    /// The server. Its identity is not checked
    #[arg(value_name = "HOST[:PORT]")]
    address: String,
    /// How many autopilots
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = count_parser(1, 4096))]
    racers: usize,
    /// How long they stay
    #[arg(long, value_name = "S", default_value = "30", value_parser = parse_seconds)]
    seconds: Duration,
    /// How many rooms to spread them over
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_parser(1, 64))]
    rooms: usize,
    /// Connect by WebSocket, as browsers do
    #[arg(long)]
    websocket: bool,
    /// Give them mixed skill: they lose their way and dawdle, and so spread out as people do
    #[arg(long)]
    mixed: bool,
    #[command(flatten)]
    password: PasswordArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// How one racer's session went.
struct RacerOutcome {
    stats: SessionStats,
    error: Option<SessionError>,
}

impl RacerOutcome {
    /// Whether it joined, and then lost its connection at least once.
    fn was_dropped(&self) -> bool {
        self.stats.joined && (self.error.is_some() || self.stats.connections_lost > 0)
    }
}

impl SwarmArgs {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // Each racer has a socket, and the default limit is as low as 256.
        if let Err(error) = rlimit::increase_nofile_limit(self.racers as u64 * 4 + 64) {
            warn!("there may not be a socket for every racer: {error}");
        }
        let outcomes = program::new_runtime()?.block_on(self.run_racers())?;
        let summary = summarise(&outcomes);
        let has_any_joined = outcomes.iter().any(|outcome| outcome.stats.joined);
        let mut errors: Vec<_> = outcomes
            .into_iter()
            .filter_map(|outcome| outcome.error)
            .collect();
        if !has_any_joined {
            if let Some(error) = errors.pop() {
                return Err(error.into());
            }
            anyhow::bail!(
                "cannot connect to {}: nothing answered in the time given",
                self.address
            );
        }
        if let Some(first) = errors.first() {
            warn!("{} racers failed. The first: {first}", errors.len());
        }
        self.print(&summary);
        Ok(ExitCode::SUCCESS)
    }

    /// Runs every racer until the time is up. The outcomes are in the order in which they ended.
    async fn run_racers(&self) -> anyhow::Result<Vec<RacerOutcome>> {
        let addresses = find_addresses(&self.address)?;
        let remote = RemoteGame {
            address: self.address.clone(),
            password: self.password.read()?,
            ..RemoteGame::default()
        };
        let end = Instant::now() + self.seconds;
        let mut racers = JoinSet::new();
        for index in 0..self.racers {
            let shared = SharedSession::new(self.client_session(index));
            if self.websocket {
                let transport = TcpWebSocket::new(remote.clone(), addresses.clone());
                racers.spawn(run_racer(shared, transport, end));
            } else {
                let connector = QuicConnector::new(
                    remote.clone(),
                    addresses.clone(),
                    Identity::ephemeral(),
                    None,
                );
                racers.spawn(run_racer(shared, QuicTransport::new(connector), end));
            }
            sleep(ARRIVAL_INTERVAL).await;
        }
        Ok(racers.join_all().await)
    }

    fn client_session(&self, index: usize) -> ClientSession {
        let room = match index % self.rooms {
            // The server's default room.
            0 => String::new(),
            room => format!("swarm-{room}"),
        };
        let hello = Hello {
            room,
            ..Hello::new(&format!("Swarm {}", index + 1), DriverKind::Autopilot)
        };
        let pilot = if self.mixed {
            Pilot::Fallible {
                skill: BotSkill::ALL[index % BotSkill::ALL.len()],
                seed: index as u64,
            }
        } else {
            Pilot::Autopilot
        };
        let options = HarnessOptions {
            pilot,
            headless: true,
            races: None,
        };
        ClientSession::new(hello, GhostChoice::default(), options)
    }

    fn print(&self, summary: &serde_json::Value) {
        if self.json {
            program::print_line(summary);
        } else if let Some(fields) = summary.as_object() {
            for (name, value) in fields {
                program::print_line(format_args!("{name:20} {value}"));
            }
        }
    }
}

async fn run_racer(
    shared: Arc<SharedSession>,
    transport: impl AsyncTransport,
    end: Instant,
) -> RacerOutcome {
    let driver = SessionDriver::new(shared.clone(), transport, SessionSinks::default());
    let error = driver.run(sleep_until(end)).await.err();
    let stats = shared.lock().session.stats;
    RacerOutcome { stats, error }
}

fn summarise(outcomes: &[RacerOutcome]) -> serde_json::Value {
    let all_stats = || outcomes.iter().map(|outcome| &outcome.stats);
    let raced: Vec<_> = all_stats()
        .filter(|stats| stats.snapshots > 0 && !stats.racing_time.is_zero())
        .collect();
    // The mean over those who raced, to one decimal place.
    let mean = |measure: fn(&SessionStats) -> f64| {
        let sum: f64 = raced.iter().copied().map(measure).sum();
        (sum / raced.len().max(1) as f64 * 10.0).round() / 10.0
    };
    json!({
        "connected": all_stats().filter(|stats| stats.joined).count(),
        "dropped": outcomes.iter().filter(|outcome| outcome.was_dropped()).count(),
        "failed": outcomes.iter().filter(|outcome| outcome.error.is_some()).count(),
        "finishes": all_stats().map(|stats| stats.finishes).sum::<u32>(),
        "snapshots_per_s": mean(|stats| stats.snapshots as f64 / stats.racing_time.as_secs_f64()),
        "others_per_snapshot": mean(|stats| stats.rivals as f64 / stats.snapshots as f64),
        "bytes_in_per_s": mean(|stats| stats.bytes_received as f64 / stats.racing_time.as_secs_f64()),
    })
}
