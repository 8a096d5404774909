use std::collections::{BTreeMap, BTreeSet, HashSet};

use cubrace_shared::autopilot::Skill;
use cubrace_shared::digest::Digest;
use cubrace_shared::map::Rgb;
use cubrace_shared::protocol::{RacerId, ServerMessage};
use cubrace_shared::standings::{Driver, Profile};
use cubrace_shared::text::{self, DEFAULT_NAME, NAME_LIMIT};

use super::seat::{Occupant, Seat};

/// For those who choose none. Neighbours in the list are far apart in hue.
const COLOURS: [[u8; 3]; 10] = [
    [255, 96, 84],
    [84, 168, 255],
    [255, 212, 72],
    [104, 224, 120],
    [200, 128, 255],
    [255, 156, 64],
    [80, 228, 224],
    [255, 128, 196],
    [188, 236, 84],
    [148, 148, 255],
];

/// Who is in a room, and what has changed about them since everyone was last told.
#[derive(Default)]
pub(super) struct Roster {
    seats: BTreeMap<RacerId, Seat>,
    last_id: RacerId,
    /// Freed in this round, and so still in its standings.
    retired: BTreeSet<RacerId>,
    changed: BTreeSet<RacerId>,
}

impl Roster {
    pub fn with_bots(count: usize) -> Self {
        let mut roster = Self::default();
        for (number, skill) in (1..=count).zip(Skill::ALL.into_iter().cycle()) {
            let name = format!("Bot {number}");
            roster.add(&name, None, Driver::Bot, Digest::of(name.as_bytes()), Occupant::Bot(skill));
        }
        roster
    }

    pub fn add(
        &mut self,
        name: &str,
        colour: Option<Rgb>,
        driver: Driver,
        key: Digest,
        occupant: Occupant,
    ) -> &mut Seat {
        let mut candidates = (1..=u16::MAX).map(|step| RacerId(self.last_id.0.wrapping_add(step)));
        let id = candidates.find(|id| !self.seats.contains_key(id) && !self.retired.contains(id));
        let id = id.expect("a room and a race hold far fewer than there are ids");
        let colour = colour.unwrap_or(Rgb(COLOURS[usize::from(id.0.wrapping_sub(1)) % COLOURS.len()]));
        let profile = Profile { name: self.unused_name(name), colour, driver };
        self.last_id = id;
        self.changed.insert(id);
        self.seats.entry(id).or_insert(Seat::new(id, profile, key, occupant))
    }

    fn unused_name(&self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { DEFAULT_NAME } else { wanted };
        let taken: HashSet<String> = self.iter().map(|seat| seat.profile.name.to_lowercase()).collect();
        let mut name = text::plain(wanted, NAME_LIMIT);
        for number in 2.. {
            if !taken.contains(&name.to_lowercase()) {
                break;
            }
            let suffix = format!(" {number}");
            name = text::plain(wanted, NAME_LIMIT - suffix.len()) + &suffix;
        }
        name
    }

    pub fn remove(&mut self, id: RacerId) -> Option<Seat> {
        let seat = self.seats.remove(&id)?;
        self.changed.insert(id);
        if seat.runner.is_some() {
            self.retired.insert(id);
        }
        Some(seat)
    }

    pub fn get(&self, id: RacerId) -> Option<&Seat> {
        self.seats.get(&id)
    }

    /// For changes that the other members need not hear of.
    pub fn get_mut(&mut self, id: RacerId) -> Option<&mut Seat> {
        self.seats.get_mut(&id)
    }

    /// For changes that they must.
    pub fn change(&mut self, id: RacerId) -> Option<&mut Seat> {
        self.seats.get_mut(&id).inspect(|_| _ = self.changed.insert(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut()
    }

    pub fn linked_racers(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.iter().filter(|seat| seat.link().is_some() && !seat.spectator)
    }

    pub fn linked_ids(&self) -> Vec<RacerId> {
        self.iter().filter(|seat| seat.link().is_some()).map(|seat| seat.id).collect()
    }

    /// Everyone but the bots.
    pub fn guests(&self) -> usize {
        self.iter().filter(|seat| !seat.is_bot()).count()
    }

    pub fn begin_round(&mut self) {
        self.retired.clear();
        for seat in self.iter_mut() {
            (seat.runner, seat.watching) = (None, None);
            if let Some(link) = seat.link_mut() {
                link.begin_round();
            }
        }
    }

    pub fn clear_ready_marks(&mut self) {
        for seat in self.seats.values_mut().filter(|seat| seat.ready && !seat.is_bot()) {
            seat.ready = false;
            self.changed.insert(seat.id);
        }
    }

    pub fn clear_points(&mut self) {
        for seat in self.seats.values_mut().filter(|seat| seat.points > 0) {
            seat.points = 0;
            self.changed.insert(seat.id);
        }
    }

    pub fn everyone(&self) -> ServerMessage {
        ServerMessage::Roster { changed: self.iter().map(Seat::member).collect(), left: [].into() }
    }

    pub fn take_changes(&mut self) -> Option<ServerMessage> {
        let ids = Some(std::mem::take(&mut self.changed)).filter(|ids| !ids.is_empty())?;
        Some(ServerMessage::Roster {
            changed: ids.iter().filter_map(|id| self.seats.get(id)).map(Seat::member).collect(),
            left: ids.iter().filter(|id| !self.seats.contains_key(id)).copied().collect(),
        })
    }
}
