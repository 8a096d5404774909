//! The harness for a client that nobody attends: `--autopilot`, `--script`, `--headless`, `--races`
//! and `--json`.
//!
//! It gives the replica its inputs and watches what the replica confirms. From that it decides when
//! to say "ready" and when the session is done.

mod json;
mod pilot;
mod script;

use std::time::Duration;

use cubrace_core::protocol::RaceResults;

pub use json::JsonEvent;
pub use pilot::Pilot;
pub use script::{Script, ScriptError};

use crate::replica::{PlayerCommand, Replica};

/// How long a program in a window stays on the results, for whoever is looking on.
const RESULTS_DELAY: Duration = Duration::from_secs(4);

/// Who drives, and for how long. The default is a person, who stays until they leave.
#[derive(Clone, Debug, Default)]
pub struct HarnessOptions {
    pub pilot: Pilot,
    /// Whether there is no window, and so nobody to say "ready".
    pub headless: bool,
    /// How many races to run in or spectate before leaving.
    pub races: Option<u32>,
}

pub struct Harness {
    options: HarnessOptions,
    /// Whether replays were asked for. They come with a race's results.
    wants_recordings: bool,
    /// When to say "ready" for a pilot that cannot press Enter.
    ready_at: Option<Duration>,
    races_run: u32,
    is_done: bool,
}

impl Harness {
    pub fn new(options: HarnessOptions, wants_recordings: bool) -> Self {
        Self {
            options,
            wants_recordings,
            ready_at: None,
            races_run: 0,
            is_done: false,
        }
    }

    /// Whether the script, or the races that were asked for, are over.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    fn is_unattended(&self) -> bool {
        self.options.headless || !matches!(self.options.pilot, Pilot::Person)
    }

    fn is_scripted(&self) -> bool {
        matches!(self.options.pilot, Pilot::Script(_))
    }

    /// Call it when the replica has told the server that its level is loaded.
    pub fn on_loaded(&mut self, replica: &Replica, now: Duration) {
        if self.is_unattended() && !replica.has_results() {
            self.ready_at = Some(now);
        }
    }

    pub fn on_results(&mut self, results: &RaceResults, replica: &Replica, now: Duration) {
        let own_id = replica.own_id();
        let took_part = results.standings.iter().any(|line| Some(line.id) == own_id);
        if took_part || replica.is_spectator() {
            self.races_run += 1;
        }
        self.is_done = match self.options.races {
            Some(races) => self.races_run >= races,
            None => took_part && self.is_scripted(),
        };
        if self.options.headless {
            self.ready_at = Some(now);
        } else if self.is_unattended() {
            self.ready_at = Some(now + RESULTS_DELAY);
        }
    }

    pub fn send_ready_if_due(&mut self, replica: &mut Replica, now: Duration) {
        if self.ready_at.is_some_and(|ready_at| ready_at <= now) {
            self.ready_at = None;
            replica.command(PlayerCommand::Ready(true));
        }
    }

    /// Ends a script once the server has confirmed all of it. If there are results to wait for, the
    /// racer retires instead, so that they come.
    pub fn end_script_if_confirmed(&mut self, replica: &mut Replica) {
        if self.is_done || !self.is_scripted() || !replica.is_run_confirmed() {
            return;
        }
        let needs_results = self.options.races.is_some() || self.wants_recordings;
        if !needs_results {
            self.is_done = true;
        } else if replica.is_racing() {
            replica.command(PlayerCommand::GiveUp);
        }
    }
}
