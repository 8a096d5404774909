//! A room as it looks from outside: to an admin, and on the board.

use std::cmp::Reverse;
use std::sync::Arc;

use cubrace_core::digest::Digest;
use cubrace_core::geometry::{Cell, Heading, Point};
use cubrace_core::mode::SeriesProgress;
use cubrace_core::protocol::{Ballot, RacerId, RoundId, Snapshot};
use cubrace_core::sim::{Racer, World};
use cubrace_core::standings::{Placing, RacerProfile};
use cubrace_core::time::{Millis, Tick};
use serde::Serialize;

use crate::announcements::knockout_places;
use crate::course::Course;
use crate::race::ServerRace;
use crate::racer_slot::RacerSlot;
use crate::room::Phase;
use crate::seat::Seat;
use crate::{Participant, Room};

/// A room at one moment, as the board shows it.
pub struct RoomOverview {
    pub course: Arc<Course>,
    pub round: RoundId,
    pub stage: RoomStage,
    pub progress: SeriesProgress,
    /// During a race, its racers, best first. Otherwise those who are in the room, by their points.
    pub field: Vec<FieldRow>,
    /// During a knockout's race, how many go through.
    pub survivors: Option<u32>,
    /// The vote that is open, with its count.
    pub vote: Option<(Arc<Ballot>, [u32; Ballot::MAX_OPTIONS])>,
}

/// One racer in a [`RoomOverview`].
pub struct FieldRow {
    pub id: RacerId,
    pub profile: RacerProfile,
    /// None outside a race.
    pub place: Option<u32>,
    pub time: Option<Millis>,
    /// How many of a tour's flags they have taken.
    pub flags: u8,
    /// Their points in the series.
    pub points: u32,
    pub attendance: Attendance,
    pub is_ready: bool,
    /// Whether they race on unranked in a knockout.
    pub is_out: bool,
    /// Whether they would be knocked out, if the race ended now.
    pub is_below_cut: bool,
    /// Where they are, if they are on the course.
    pub pose: Option<(Point, Heading)>,
}

/// Whether a racer is still in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Attendance {
    Here,
    /// Their connection is down, and their seat is being kept.
    Away,
    Left,
}

/// What one racer sees.
pub struct RacerView {
    pub pose: (Point, Heading),
    /// The tick of their timeline that `pose` is from. The rest may be a few ticks newer.
    pub tick: Tick,
    pub racer: Racer,
    pub world: World,
    /// Their nearest rivals.
    pub rivals: Vec<(RacerProfile, Point, Heading)>,
}

/// Where a room is in its round, as the board's JSON gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "stage", rename_all = "lowercase")]
pub enum RoomStage {
    Lobby {
        held: bool,
        racers_missing: u32,
    },
    Countdown {
        left_ms: Millis,
    },
    Race {
        clock_ms: Millis,
        left_ms: Option<Millis>,
    },
    Results,
}

/// A member who is not a bot, as an admin sees them.
pub struct GuestInfo {
    pub id: RacerId,
    pub profile: RacerProfile,
    /// The fingerprint of their identity.
    pub key: Digest,
    pub is_spectator: bool,
    /// Whether their connection is down, and their seat is being kept.
    pub is_away: bool,
    pub is_muted: bool,
}

impl Room {
    pub fn guests(&self) -> impl Iterator<Item = GuestInfo> {
        self.roster
            .iter()
            .filter(|seat| !seat.is_bot())
            .map(|seat| GuestInfo {
                id: seat.id,
                profile: seat.profile.clone(),
                key: seat.key(),
                is_spectator: seat.is_spectator,
                is_away: seat.is_away(),
                is_muted: seat.is_muted,
            })
    }

    pub fn overview(&self) -> RoomOverview {
        let (field, survivors) = match &self.phase {
            Phase::Racing(race) if race.has_started => self.field_in(race),
            _ => (self.field_by_points(), None),
        };
        RoomOverview {
            course: self.course().clone(),
            round: self.round,
            stage: self.stage(),
            progress: self.series_progress(),
            field,
            survivors,
            vote: self
                .vote
                .as_ref()
                .map(|vote| (vote.ballot.clone(), vote.count)),
        }
    }

    /// The cells that racers have entered in this round, in order.
    pub fn explored_cells(&self) -> &[Cell] {
        &self.exploration.cells
    }

    /// What a racer sees. None unless they are in a race.
    pub fn view_of(&self, id: RacerId) -> Option<RacerView> {
        let Phase::Racing(race) = &self.phase else {
            return None;
        };
        let own = &race.slots[self.roster.get(id)?.slot?];
        let pose = own.playout.pose();

        let is_rival = |slot: &&RacerSlot| slot.is_visible() && slot.participant.id != id;
        let mut rivals: Vec<&RacerSlot> = race.slots.iter().filter(is_rival).collect();
        rivals.sort_by_cached_key(|slot| (slot.playout.pose().0 - pose.0).length_squared());
        rivals.truncate(Snapshot::MAX_RIVALS);
        let shown = |slot: &RacerSlot| {
            let (position, heading) = slot.playout.pose();
            (slot.participant.profile.clone(), position, heading)
        };
        Some(RacerView {
            pose,
            tick: own.shown_tick(),
            racer: own.timeline.racer.clone(),
            world: own.timeline.world.clone(),
            rivals: rivals.into_iter().map(shown).collect(),
        })
    }

    fn stage(&self) -> RoomStage {
        let time_between = |from: Tick, to: Tick| Millis::from_tick(Tick(to.since(from)));
        match &self.phase {
            Phase::Lobby(status) => RoomStage::Lobby {
                held: status.is_held,
                racers_missing: status.racers_missing,
            },
            Phase::Racing(race) if !race.has_started => RoomStage::Countdown {
                left_ms: time_between(self.now, race.start),
            },
            Phase::Racing(race) => RoomStage::Race {
                clock_ms: Millis::from_tick(race.limit()),
                left_ms: race
                    .deadline
                    .map(|deadline| time_between(race.limit(), deadline)),
            },
            Phase::Verifying(_) | Phase::Intermission { .. } => RoomStage::Results,
        }
    }

    /// The race's racers, and how many go through if it is a knockout.
    fn field_in(&self, race: &ServerRace) -> (Vec<FieldRow>, Option<u32>) {
        let placings = race.live_placings(self.course());
        let series = &self.roster.series;
        let knockout = series
            .is_knockout()
            .then(|| knockout_places(series, race, &placings));
        let row = |placing: &Placing| {
            let slot = &race.slots[placing.racer];
            let is_below_cut = knockout
                .as_ref()
                .is_some_and(|(survivors, places)| places[placing.racer] > Some(*survivors));
            FieldRow {
                place: Some(placing.place),
                time: placing.time,
                flags: slot.timeline.racer.flags,
                is_below_cut,
                pose: slot.is_visible().then(|| slot.playout.pose()),
                ..self.participant_row(&slot.participant)
            }
        };
        let is_listed = |placing: &&Placing| !race.slots[placing.racer].participant.is_banned;
        let field = placings.iter().filter(is_listed).map(row).collect();
        (field, knockout.map(|(survivors, _)| survivors))
    }

    fn participant_row(&self, participant: &Participant) -> FieldRow {
        match self.roster.get(participant.id) {
            Some(seat) => seat_row(seat),
            None => FieldRow {
                points: self.roster.series.points_of(participant.entrant),
                is_out: self.roster.series.is_out(participant.entrant),
                ..FieldRow::absent(participant.id, participant.profile.clone())
            },
        }
    }

    fn field_by_points(&self) -> Vec<FieldRow> {
        let racers = self.roster.iter().filter(|seat| !seat.is_spectator);
        let mut field: Vec<FieldRow> = racers.map(seat_row).collect();
        field.sort_by_key(|row| (row.is_out, Reverse(row.points)));
        field
    }
}

impl FieldRow {
    fn absent(id: RacerId, profile: RacerProfile) -> Self {
        Self {
            id,
            profile,
            place: None,
            time: None,
            flags: 0,
            points: 0,
            attendance: Attendance::Left,
            is_ready: false,
            is_out: false,
            is_below_cut: false,
            pose: None,
        }
    }
}

fn seat_row(seat: &Seat) -> FieldRow {
    FieldRow {
        points: seat.points,
        attendance: if seat.is_away() {
            Attendance::Away
        } else {
            Attendance::Here
        },
        is_ready: seat.is_ready,
        is_out: seat.is_out,
        ..FieldRow::absent(seat.id, seat.profile.clone())
    }
}
