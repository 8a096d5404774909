//! When a race starts.

use std::collections::HashSet;

use cubrace_core::protocol::{LobbyStatus, ServerMessage};
use cubrace_core::standings::DriverKind;
use cubrace_core::time::{Tick, seconds};

use crate::race::ServerRace;
use crate::room::Phase;
use crate::seat::Seat;
use crate::{Room, RoomOutput};

/// How long the first racer to be ready waits for the rest.
const READY_TIMEOUT_TICKS: u64 = seconds(30);
/// The same, while anyone's download is getting somewhere.
const DOWNLOAD_TIMEOUT_TICKS: u64 = seconds(90);
/// The counts in the lobby's status go out no more often than this, or a crowd arriving would send
/// every member a message for every other.
const COUNTS_INTERVAL_TICKS: u64 = seconds(1) / 6;
/// Time for word of the start to cross a good link. Whoever hears of it later starts behind the
/// race's clock, and loses nothing.
const MIN_COUNTDOWN_TICKS: u64 = seconds(1) / 4;
/// The countdown of a solo restart: almost instant, but with time to get a finger back on the keys.
const SOLO_RESTART_TICKS: u64 = seconds(1) / 2;

impl Room {
    /// Starts the countdown if it is time. Otherwise tells everyone of any change since `announced`.
    pub(crate) fn tick_lobby(&mut self, announced: LobbyStatus) {
        let racers = || self.roster.connected_racers();
        let present = racers().count();
        let loaded = racers().filter(|seat| seat.has_level()).count();
        let ready = racers()
            .filter(|seat| seat.has_level() && seat.is_ready)
            .count();
        let downloading = racers()
            .filter_map(Seat::connection)
            .filter(|connection| {
                !connection.has_level && connection.download.is_progressing(self.now)
            })
            .count();
        let bots = self.roster.iter().filter(|seat| seat.is_bot()).count();
        let missing = self.settings.min_racers.saturating_sub(loaded + bots);

        let is_open = !self.is_held && missing == 0;
        let deadline = self.update_lobby_deadline(is_open && ready > 0, downloading > 0);
        let is_time_up = deadline.is_some_and(|deadline| self.now >= deadline);
        // Someone alone need not say that they are ready.
        let is_agreed = is_open
            && loaded == present
            && (ready == present || present == 1)
            && !self.awaits_contenders();
        let is_requested = self.is_start_requested && (loaded > 0 || present == 0);
        // Bots race only for someone, who may be a spectator.
        let can_race = loaded + bots > 0 && self.roster.iter().any(Seat::has_level);
        if can_race && (is_agreed || is_requested || is_time_up) {
            self.start_countdown();
            return;
        }

        let status = LobbyStatus {
            is_held: self.is_held,
            racers_missing: missing as u32,
            downloading: downloading as u32,
            deadline,
        };
        let is_due =
            status.is_held != announced.is_held || self.now.0.is_multiple_of(COUNTS_INTERVAL_TICKS);
        if is_due && status != announced {
            self.phase = Phase::Lobby(status);
            self.broadcast(ServerMessage::Lobby(status));
        }
    }

    /// Whether anyone who was in a resumed series has yet to come back. After a restart, the first to
    /// reconnect must not race without the rest.
    fn awaits_contenders(&self) -> bool {
        if !self.is_resuming_series {
            return false;
        }
        let present: HashSet<_> = self
            .roster
            .connected_racers()
            .map(|seat| seat.entrant)
            .collect();
        self.roster.series.contenders().any(|(id, entrant)| {
            let was_in_last_race = entrant.recent_places[0].is_some();
            entrant.profile.driver == DriverKind::Person
                && was_in_last_race
                && !present.contains(id)
        })
    }

    /// Starts or stops the ready timer, and returns when the lobby stops waiting.
    fn update_lobby_deadline(
        &mut self,
        is_anyone_ready: bool,
        is_anyone_downloading: bool,
    ) -> Option<Tick> {
        if !is_anyone_ready {
            self.ready_since = None;
            return None;
        }
        let ready_since = *self.ready_since.get_or_insert(self.now);
        let timeout = if is_anyone_downloading {
            DOWNLOAD_TIMEOUT_TICKS
        } else {
            READY_TIMEOUT_TICKS
        };
        Some(ready_since + timeout)
    }

    fn start_countdown(&mut self) {
        let countdown = self.settings.countdown_ticks;
        let is_requested = std::mem::take(&mut self.is_start_requested);
        let wait = if !self.settings.lockstep {
            countdown.max(MIN_COUNTDOWN_TICKS)
        } else if is_requested {
            countdown.min(SOLO_RESTART_TICKS)
        } else {
            countdown
        };
        if !self.settings.lockstep
            && let Some(position) = self.rotation.begin_preload()
        {
            self.output.push(RoomOutput::PreloadMap { position });
        }
        self.is_resuming_series = false;
        let race = ServerRace::starting_at(self.now + wait, self.roster.series.format);
        self.phase = Phase::Racing(Box::new(race));
        self.tick_race();
    }
}
