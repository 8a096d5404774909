//! What each member is shown of the race, thirty times a second.
//!
//! This is the server's interest management: a snapshot holds only the rivals who are nearest.

use std::cell::OnceCell;

use cubrace_core::geometry::Point;
use cubrace_core::protocol::{
    RaceSnapshot, RacerId, RivalSnapshot, Snapshot, TICKS_PER_SNAPSHOT, WatchedRacer,
};
use cubrace_core::sim::World;
use cubrace_core::time::Tick;

use crate::kd_tree::KdTree;
use crate::race::ServerRace;
use crate::racer_slot::RacerSlot;
use crate::room::Phase;
use crate::seat::Seat;
use crate::{Room, RoomOutput};

/// How often a member's nearest rivals are chosen afresh, in a crowd: twice a second.
const NEAREST_INTERVAL_TICKS: u64 = 15 * TICKS_PER_SNAPSHOT;

impl Room {
    /// Sends this tick's snapshots. Half the members are served on each tick, which evens out the load.
    pub(crate) fn send_snapshots(&mut self) {
        let builder = match &self.phase {
            Phase::Racing(race) => Some(SnapshotBuilder::new(race)),
            _ => None,
        };
        for seat in self.roster.iter_mut() {
            if !seat.has_turn(self.now, TICKS_PER_SNAPSHOT) {
                continue;
            }
            let race = match &builder {
                Some(builder) if seat.has_level() => builder.build_for(seat, self.now),
                _ => None,
            };
            let id = seat.id;
            let Some(connection) = seat.connection_mut() else {
                continue;
            };
            connection.snapshots_sent = connection.snapshots_sent.wrapping_add(1);
            let snapshot = Snapshot {
                tick: self.now,
                sequence: connection.snapshots_sent,
                input_ack: connection.input_ack(self.now),
                round: self.round,
                race,
            };
            self.output.push(RoomOutput::Datagram(
                id,
                connection.snapshot_writer.write(snapshot),
            ));
        }
    }
}

/// One tick of a race, ready to be seen from anyone's point of view.
struct SnapshotBuilder<'a> {
    race: &'a ServerRace,
    /// Each slot's racer as they are shown, if they are.
    shown: Vec<Option<RivalSnapshot>>,
    shown_count: usize,
    /// The slots of those who are shown, by where. It is built when it is first needed.
    tree: OnceCell<KdTree>,
}

impl<'a> SnapshotBuilder<'a> {
    fn new(race: &'a ServerRace) -> Self {
        let show = |slot: &RacerSlot| {
            let (position, heading) = slot.is_visible().then(|| slot.playout.pose())?;
            Some(RivalSnapshot::new(slot.participant.id, position, heading))
        };
        let shown: Vec<_> = race.slots.iter().map(show).collect();
        Self {
            race,
            shown_count: shown.iter().flatten().count(),
            shown,
            tree: OnceCell::new(),
        }
    }

    /// The slot through whose eyes a member sees. Nobody sees through another's while still racing.
    fn subject_for(&self, seat: &Seat) -> Option<usize> {
        if let Some(own) = seat.slot {
            let slot = &self.race.slots[own];
            let stays_at_goal = slot.timeline.has_finished() && seat.watching.is_none();
            if slot.can_still_finish() || stays_at_goal {
                return Some(own);
            }
        }
        let find = |wanted: Option<RacerId>| {
            let is_wanted = |shown: RivalSnapshot| wanted.is_none_or(|id| shown.id == id);
            let mut shown = self.shown.iter();
            shown.position(|shown| shown.is_some_and(is_wanted))
        };
        find(seat.watching).or_else(|| find(None)).or(seat.slot)
    }

    /// A member's view of the race. It updates their nearest rivals. None if they are not connected.
    fn build_for(&self, seat: &mut Seat, now: Tick) -> Option<RaceSnapshot> {
        let slots = &self.race.slots;
        let subject = self.subject_for(seat);
        let watched = if subject == seat.slot { None } else { subject };
        let confirmation = seat.slot.and_then(|own| slots[own].confirmation());
        let is_due = seat.has_turn(now, NEAREST_INTERVAL_TICKS);

        let nearest = &mut seat.connection_mut()?.nearest_rivals;
        nearest.retain(|&index| self.shown[index].is_some() && Some(index) != subject);
        let is_subject_shown = subject.is_some_and(|index| self.shown[index].is_some());
        let others = self.shown_count - usize::from(is_subject_shown);
        let is_short = nearest.len() < others.min(Snapshot::MAX_RIVALS);
        if is_short || is_due && others > Snapshot::MAX_RIVALS {
            self.choose_nearest(subject, watched.is_some(), nearest);
        }
        let mut rivals = Vec::with_capacity(nearest.len());
        rivals.extend(nearest.iter().filter_map(|&index| self.shown[index]));
        Some(RaceSnapshot {
            start: self.race.start,
            tick: self.race.shown_tick,
            confirmation,
            watched: watched.map(|index| Box::new(watched_racer(&slots[index]))),
            rivals,
        })
    }

    /// Fills `nearest` with the slots of the subject's nearest rivals, in order of id.
    fn choose_nearest(&self, subject: Option<usize>, is_watched: bool, nearest: &mut Vec<usize>) {
        let slots = &self.race.slots;
        let eye = match subject {
            Some(index) if is_watched => slots[index].playout.pose().0,
            Some(index) => slots[index].timeline.racer.body.position,
            None => Point::ZERO,
        };
        let tree = self.tree.get_or_init(|| {
            let shown = self.shown.iter().zip(0..);
            let item = |(rival, index): (&Option<RivalSnapshot>, usize)| {
                Some((rival.as_ref()?.position(), index))
            };
            KdTree::new(shown.filter_map(item).collect())
        });
        nearest.clear();
        nearest.extend(tree.nearest(eye, Snapshot::MAX_RIVALS, subject));
        nearest.sort_unstable_by_key(|&index| self.shown[index].map(|rival| rival.id));
    }
}

fn watched_racer(slot: &RacerSlot) -> WatchedRacer {
    let (position, heading) = slot.playout.pose();
    let world = &slot.timeline.world;
    let mut doors: Vec<_> = world.doors.iter().collect();
    doors.sort_unstable_by_key(|(cell, _)| (cell.centre() - position).length_squared());
    doors.truncate(Snapshot::MAX_DOORS);
    WatchedRacer {
        id: slot.participant.id,
        position,
        heading,
        keys: slot.timeline.racer.keys,
        flags: slot.timeline.racer.flags,
        world: World {
            tick: slot.shown_tick(),
            doors: doors.into_iter().collect(),
            levers: world.levers,
        },
    }
}
