//! Who is in a room.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use cubrace_core::autopilot::BotSkill;
use cubrace_core::digest::Digest;
use cubrace_core::map::Rgb;
use cubrace_core::names;
use cubrace_core::protocol::{RacerId, ReconnectToken, ServerMessage};
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::text::{self, MAX_NAME_CHARS};

use crate::seat::{Occupant, Seat};
use crate::series::{EntrantId, Series};

/// The colours of those who choose none. Neighbours in the list are far apart in hue.
const DEFAULT_COLOURS: [[u8; 3]; 10] = [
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

/// The bots' names. Past the last they come round again, with numbers.
const BOT_NAMES: [&str; 24] = [
    "Sprocket", "Gasket", "Rivet", "Dynamo", "Bobbin", "Ratchet", "Gimbal", "Piston", "Widget",
    "Grommet", "Spindle", "Flywheel", "Tappet", "Cog", "Shim", "Solenoid", "Dowel", "Pulley",
    "Camshaft", "Turbine", "Washer", "Valve", "Axle", "Magneto",
];

/// A room's seats and series, and what has changed since everyone was last told.
pub(crate) struct Roster {
    seats: BTreeMap<RacerId, Seat>,
    last_id: RacerId,
    /// Ids that were freed in this round. They are still in its standings, so they are not reused.
    retired: BTreeSet<RacerId>,
    /// The seats to include in the next announcement.
    changed: BTreeSet<RacerId>,
    pub series: Series,
}

impl Roster {
    pub fn new(bots: usize, series: Series) -> Self {
        let mut roster = Self {
            seats: BTreeMap::new(),
            last_id: RacerId::default(),
            retired: BTreeSet::new(),
            changed: BTreeSet::new(),
            series,
        };
        for (index, skill) in (0..bots).zip(BotSkill::ALL.into_iter().cycle()) {
            let name = BOT_NAMES[index % BOT_NAMES.len()];
            // The bots' records are stored under these keys.
            let key = Digest::of(format!("Bot {}", index + 1).as_bytes());
            roster.add(name, None, DriverKind::Bot, key, Occupant::Bot(skill));
        }
        roster
    }

    /// Adds a seat, with any points that its key has in this series.
    pub fn add(
        &mut self,
        name: &str,
        colour: Option<Rgb>,
        driver: DriverKind,
        key: Digest,
        occupant: Occupant,
    ) -> &mut Seat {
        let id = self.unused_id();
        let default_colour =
            DEFAULT_COLOURS[usize::from(id.0.wrapping_sub(1)) % DEFAULT_COLOURS.len()];
        let profile = RacerProfile {
            name: self.unused_name(name),
            colour: colour.unwrap_or(Rgb(default_colour)),
            driver,
        };
        self.last_id = id;
        self.changed.insert(id);
        let entrant = self.entrant_for(key, &names::normalise_name(name));
        let mut seat = Seat::new(id, profile, entrant, occupant);
        seat.points = self.series.points_of(entrant);
        seat.is_out = self.series.is_out(entrant);
        self.seats.entry(id).or_insert(seat)
    }

    /// A newcomer's id in the series. If several clients have their key, the name tells them apart.
    fn entrant_for(&self, key: Digest, name: &str) -> EntrantId {
        // After a crash, a racer may be back in a new seat before the old one is freed.
        let is_their_old_seat = |seat: &Seat| seat.is_away() && seat.profile.name == name;
        let taken: HashSet<u16> = self
            .iter()
            .filter(|seat| seat.key() == key && !seat.is_spectator && !is_their_old_seat(seat))
            .map(|seat| seat.entrant.number)
            .collect();
        let mut entrants = self.series.entrants_with(key);
        if let Some((&id, _)) = entrants
            .find(|(id, entrant)| entrant.profile.name == name && !taken.contains(&id.number))
        {
            return id;
        }
        let number = (0..=u16::MAX).find(|number| !taken.contains(number));
        EntrantId {
            key,
            number: number.unwrap_or_default(),
        }
    }

    fn unused_id(&self) -> RacerId {
        (1..=u16::MAX)
            .map(|step| RacerId(self.last_id.0.wrapping_add(step)))
            .find(|id| !self.seats.contains_key(id) && !self.retired.contains(id))
            .expect("a room and a race hold far fewer than there are ids")
    }

    /// The name, with a number after it if it looks like another member's.
    fn unused_name(&self, wanted: &str) -> String {
        let wanted = names::normalise_name(wanted);
        let taken: HashSet<&String> = self.iter().flat_map(|seat| &seat.name_skeletons).collect();
        let mut name = wanted.clone();
        let mut number = 1;
        while names::skeletons(&name)
            .iter()
            .any(|skeleton| taken.contains(skeleton))
        {
            number += 1;
            let suffix = format!(" {number}");
            name = text::sanitise(&wanted, MAX_NAME_CHARS - suffix.len()) + &suffix;
        }
        name
    }

    /// Removes a seat. Its points stay with its key.
    pub fn remove(&mut self, id: RacerId) -> Option<Seat> {
        let seat = self.seats.remove(&id)?;
        self.changed.insert(id);
        if seat.slot.is_some() {
            self.retired.insert(id);
        }
        Some(seat)
    }

    /// Lets the id of someone who left be given out again, once the race has forgotten them.
    pub fn release_id(&mut self, id: RacerId) {
        self.retired.remove(&id);
    }

    pub fn seat_owned_by(&self, key: Digest, token: ReconnectToken) -> Option<RacerId> {
        self.iter()
            .find(|seat| seat.token == Some(token) && seat.key() == key)
            .map(|seat| seat.id)
    }

    pub fn get(&self, id: RacerId) -> Option<&Seat> {
        self.seats.get(&id)
    }

    /// A seat, for a change that the other members need not hear of.
    pub fn get_mut(&mut self, id: RacerId) -> Option<&mut Seat> {
        self.seats.get_mut(&id)
    }

    /// A seat, for a change that goes out with the next announcement.
    pub fn edit_and_announce(&mut self, id: RacerId) -> Option<&mut Seat> {
        let seat = self.seats.get_mut(&id)?;
        self.changed.insert(id);
        Some(seat)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Seat> {
        self.seats.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut()
    }

    /// Those who are connected, and not spectators.
    pub fn connected_racers(&self) -> impl Iterator<Item = &Seat> {
        self.iter()
            .filter(|seat| seat.connection().is_some() && !seat.is_spectator)
    }

    pub fn connected_ids(&self) -> Vec<RacerId> {
        self.iter()
            .filter(|seat| seat.connection().is_some())
            .map(|seat| seat.id)
            .collect()
    }

    /// Whether any member is not a bot.
    pub fn has_guests(&self) -> bool {
        self.iter().any(|seat| !seat.is_bot())
    }

    pub fn begin_round(&mut self) {
        self.retired.clear();
        for seat in self.iter_mut() {
            seat.slot = None;
            seat.watching = None;
            seat.vote = None;
            if let Some(connection) = seat.connection_mut() {
                connection.begin_round();
            }
        }
    }

    pub fn clear_ready_marks(&mut self) {
        for seat in self.seats.values_mut() {
            if seat.is_ready && !seat.is_bot() {
                seat.is_ready = false;
                self.changed.insert(seat.id);
            }
        }
    }

    /// Copies each seat's points and knockout state from the series, for the next announcement.
    pub fn sync_with_series(&mut self) {
        for seat in self.seats.values_mut() {
            let points = self.series.points_of(seat.entrant);
            let is_out = self.series.is_out(seat.entrant);
            if seat.points != points || seat.is_out != is_out {
                seat.points = points;
                seat.is_out = is_out;
                self.changed.insert(seat.id);
            }
        }
    }

    /// The message that lists every member, for someone who has just connected.
    pub fn full_roster(&self) -> ServerMessage {
        ServerMessage::Roster {
            changed: self.iter().map(Seat::to_member).collect(),
            left: [].into(),
        }
    }

    /// The message that lists the changes since the last call. None if there are none.
    pub fn take_changes(&mut self) -> Option<ServerMessage> {
        if self.changed.is_empty() {
            return None;
        }
        let ids = std::mem::take(&mut self.changed);
        Some(ServerMessage::Roster {
            changed: ids
                .iter()
                .filter_map(|id| self.seats.get(id))
                .map(Seat::to_member)
                .collect(),
            left: ids
                .iter()
                .filter(|id| !self.seats.contains_key(id))
                .copied()
                .collect(),
        })
    }
}
