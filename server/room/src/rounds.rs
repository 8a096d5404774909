//! Going from one round to the next: the results screen, the next map, restarts and edited maps.

use std::sync::Arc;

use cubrace_core::mode::{SeriesFormat, SeriesProgress};
use cubrace_core::protocol::{HostCommand, LobbyStatus, RoundInfo, ServerMessage};
use cubrace_core::time::Tick;

use crate::course::Course;
use crate::exploration::Exploration;
use crate::race::ServerRace;
use crate::room::Phase;
use crate::{PlaylistEntry, Room, RoomOutput, Series};

impl Room {
    /// The next map if it is known, and otherwise the current one.
    pub fn upcoming_map(&self) -> &PlaylistEntry {
        self.rotation.upcoming()
    }

    /// The answer to [`RoomOutput::LoadMap`]. None if no map of the playlist loads any more.
    pub fn map_loaded(&mut self, entry: Option<PlaylistEntry>) {
        if matches!(self.phase, Phase::Intermission { .. }) {
            self.rotation.end_load(entry);
        } else {
            self.rotation.discard_load();
        }
    }

    /// Ends the race as it stands, and goes on to this map. The playlist resumes after it.
    pub fn play_next(&mut self, entry: PlaylistEntry) {
        self.rotation.request(entry);
        self.apply_command(HostCommand::Skip);
    }

    /// The current map, if the room wants to hear when its files change.
    ///
    /// Solo play follows edits. With guests it is only so that images which the host agrees to send
    /// arrive before the race.
    pub fn watched_map(&self) -> Option<&PlaylistEntry> {
        let awaits_consent =
            matches!(self.phase, Phase::Lobby(_)) && self.course().withheld.is_some();
        (self.settings.lockstep || awaits_consent).then(|| self.rotation.current())
    }

    /// Takes [`Self::watched_map`] as it has been loaded again. Racers carry on from where they stand,
    /// if they still can. Once someone has finished, the race stands, and the edit shows on a restart.
    pub fn map_edited(&mut self, edited: PlaylistEntry) {
        if self
            .watched_map()
            .is_none_or(|watched| watched.source != edited.source)
        {
            return;
        }
        let phase = match &self.phase {
            Phase::Racing(race) if !race.has_finisher() => {
                let format = self.roster.series.format;
                Phase::Racing(Box::new(ServerRace::resuming(
                    self.now,
                    format,
                    race.bodies(),
                )))
            }
            Phase::Lobby(_) => Phase::Lobby(LobbyStatus::default()),
            _ => {
                self.rotation.defer_edit(edited.course);
                return;
            }
        };
        self.rotation.apply_edit(edited.course);
        self.open_round(phase);
    }

    /// Races the same map again. A time that has been set is saved first.
    pub(crate) fn restart(&mut self) {
        self.is_start_requested = true;
        self.rotation.request_repeat();
        match &self.phase {
            Phase::Racing(race) if race.has_finisher() => self.end_race(),
            Phase::Verifying(_) => {}
            _ => self.begin_intermission(0),
        }
    }

    pub(crate) fn begin_intermission(&mut self, ticks: u64) {
        self.phase = Phase::Intermission {
            until: self.now + ticks,
        };
        if let Some(position) = self.rotation.begin_load() {
            self.output.push(RoomOutput::LoadMap { position });
        }
    }

    pub(crate) fn tick_intermission(&mut self, until: Tick) {
        let mut racers = self.roster.connected_racers().peekable();
        let is_everyone_ready = racers.peek().is_some() && racers.all(|seat| seat.is_ready);
        let is_time_up = self.now >= until && !self.settings.lockstep;
        let is_over = self.is_start_requested || is_everyone_ready || is_time_up;
        drop(racers);
        if is_over {
            self.close_vote();
        }
        if self.rotation.take_repeat() || is_over && self.rotation.advance() {
            self.open_round(Phase::Lobby(LobbyStatus::default()));
        }
    }

    /// Begins a new series: at once in the lobby, and otherwise with the next round.
    pub(crate) fn request_series(&mut self, format: SeriesFormat) {
        self.next_format = Some(format);
        if matches!(self.phase, Phase::Lobby(_)) {
            self.open_round(Phase::Lobby(LobbyStatus::default()));
        }
    }

    /// Begins a series if one has been requested, or the last is over.
    pub(crate) fn begin_series_if_due(&mut self) {
        let series = &self.roster.series;
        let repeat = series.is_over.then_some(series.format);
        if let Some(format) = self.next_format.take().or(repeat) {
            self.roster.series = Series::new(format);
            self.roster.sync_with_series();
        }
    }

    /// Begins a round on the rotation's current map.
    pub(crate) fn open_round(&mut self, phase: Phase) {
        self.round.0 += 1;
        self.phase = phase;
        self.ready_since = None;
        self.vote = None;
        self.exploration = Exploration::default();
        self.begin_series_if_due();
        self.output.push(RoomOutput::RoundOpened);
        self.roster.begin_round();
        for id in self.roster.connected_ids() {
            self.send_round(id);
        }
    }

    /// Which race of its series the current round is.
    pub(crate) fn series_progress(&self) -> SeriesProgress {
        match (&self.phase, &self.last_results) {
            (Phase::Verifying(race), _) => race.scores.progress,
            (_, Some(results)) if results.round == self.round => results.series.progress,
            _ => self.roster.series.progress(),
        }
    }

    pub(crate) fn round_message(&self) -> ServerMessage {
        let Course {
            name,
            package,
            digest,
            par,
            ..
        } = &**self.course();
        ServerMessage::Round(Arc::new(RoundInfo {
            id: self.round,
            name: name.clone(),
            level: package.info(),
            course: *digest,
            par: *par,
            is_last: self.rotation.current().is_last,
            resumes: matches!(&self.phase, Phase::Racing(race) if race.is_resuming()),
            series: self.series_progress(),
        }))
    }
}
