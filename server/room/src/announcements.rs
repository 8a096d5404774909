//! What members are told by reliable message as a race goes on.

use std::sync::Arc;

use cubrace_core::protocol::{
    KnockoutCut, LiveStandings, ServerMessage, TICKS_PER_INPUT_PACKET, TICKS_PER_SNAPSHOT,
    TimelineState,
};
use cubrace_core::standings::Placing;
use cubrace_core::time::{Tick, seconds};

use crate::race::ServerRace;
use crate::racer_slot::Presence;
use crate::room::Phase;
use crate::seat::Seat;
use crate::{Room, RoomOutput, Series};

/// Roster changes are batched, or a crowd joining would send every member a message for every other.
const ROSTER_INTERVAL_TICKS: u64 = seconds(1) / 6;
const STANDINGS_INTERVAL_TICKS: u64 = seconds(1);
const LEADERS_SHOWN: usize = 10;
/// How often spans are sent. Inputs, from which they come, arrive no more often.
const SPANS_INTERVAL_TICKS: u64 = TICKS_PER_INPUT_PACKET;
/// The least time between corrections of one timeline. A client goes on asking until one arrives, so
/// most of its requests are stale.
const TIMELINE_INTERVAL_TICKS: u64 = seconds(1) / 2;

impl Room {
    pub(crate) fn announce_roster_changes(&mut self) {
        if self.now.0.is_multiple_of(ROSTER_INTERVAL_TICKS)
            && let Some(changes) = self.roster.take_changes()
        {
            self.broadcast(changes);
        }
    }

    /// Once a second, sends the leaders and their own place to each member for whom those have changed.
    pub(crate) fn announce_live_standings(&mut self) {
        let Phase::Racing(race) = &self.phase else {
            return;
        };
        if self.now.since(race.start) % STANDINGS_INTERVAL_TICKS >= TICKS_PER_SNAPSHOT {
            return;
        }
        let placings = race.live_placings(self.course());
        let mut places = vec![0; placings.len()];
        for placing in &placings {
            places[placing.racer] = placing.place;
        }
        let top: Arc<[_]> = placings
            .iter()
            .take(LEADERS_SHOWN)
            .map(|placing| placing.with_racer(race.slots[placing.racer].participant.id))
            .collect();
        let series = &self.roster.series;
        let knockout = series
            .is_knockout()
            .then(|| knockout_places(series, race, &placings));
        for seat in self.roster.iter_mut() {
            // On the tick of the member's snapshot, the two share a packet.
            if !seat.has_turn(self.now, TICKS_PER_SNAPSHOT) {
                continue;
            }
            let id = seat.id;
            let standings = LiveStandings {
                top: top.clone(),
                own_place: seat.slot.map(|slot| places[slot]),
                racers: places.len() as u32,
                deadline: race.deadline,
                cut: knockout.as_ref().map(|(survivors, places)| KnockoutCut {
                    survivors: *survivors,
                    own_place: seat.slot.and_then(|slot| places[slot]),
                }),
            };
            if let Some(connection) = seat.connection_mut()
                && connection.knows_of_start
                && connection.last_standings != standings
            {
                connection.last_standings = standings.clone();
                self.output.push(RoomOutput::Message(
                    id,
                    ServerMessage::LiveStandings(standings),
                ));
            }
        }
    }
}

/// How many would go through a knockout's race if it ended now, and each slot's place among those who are
/// still in.
pub(crate) fn knockout_places(
    series: &Series,
    race: &ServerRace,
    placings: &[Placing],
) -> (u32, Vec<Option<u32>>) {
    let participants = race.participants();
    let mut series = series.clone();
    series.enter(&participants);
    let mut places = vec![None; participants.len()];
    for placing in series.rank_contenders(&participants, placings) {
        places[placing.racer] = Some(placing.place);
    }
    (series.survivors() as u32, places)
}

/// Tells a member that the race is on, once for each connection. One who has reconnected also gets the
/// events that they may have missed.
pub(crate) fn announce_start(race: &ServerRace, seat: &mut Seat, output: &mut Vec<RoomOutput>) {
    let Some(connection) = seat.connection_mut() else {
        return;
    };
    if !connection.has_level || connection.knows_of_start {
        return;
    }
    connection.knows_of_start = true;
    let mut send = |message| output.push(RoomOutput::Message(seat.id, message));
    send(ServerMessage::Started {
        racers: race.slots.len() as u32,
    });
    let Some(index) = seat.slot else { return };
    let slot = &race.slots[index];
    for &(tick, event) in &slot.recent_events {
        send(ServerMessage::Event(tick, event));
    }
    if let Some(time) = slot.timeline.racer.finish_time
        && let Some(place) = slot.place
    {
        send(ServerMessage::Placed { time, place });
    }
}

/// Sends a racer the spans that they lack and, if they need it, their timeline.
pub(crate) fn announce_timeline(
    race: &ServerRace,
    seat: &mut Seat,
    now: Tick,
    output: &mut Vec<RoomOutput>,
) {
    let id = seat.id;
    let are_spans_due = seat.has_turn(now, SPANS_INTERVAL_TICKS);
    let (Some(index), Some(connection)) = (seat.slot, seat.connection_mut()) else {
        return;
    };
    let slot = &race.slots[index];
    if !connection.has_level || slot.is_frozen || slot.presence == Presence::Out {
        return;
    }
    let is_timeline_due = match connection.timeline_sent {
        Some((stint, sent_at)) if stint == slot.stint => {
            connection.needs_timeline && now.since(sent_at) >= TIMELINE_INTERVAL_TICKS
        }
        _ => true,
    };
    // A timeline counts on the spans that it has seen, so those go first.
    let log = &race.spans.log;
    if (are_spans_due || is_timeline_due) && connection.spans_sent < log.count() {
        let first = std::mem::replace(&mut connection.spans_sent, log.count());
        let spans = log.spans()[usize::from(first)..].to_vec();
        output.push(RoomOutput::Message(
            id,
            ServerMessage::Spans { first, spans },
        ));
    }
    if is_timeline_due {
        connection.timeline_sent = Some((slot.stint, now));
        connection.needs_timeline = false;
        let state = Box::new(TimelineState {
            start: race.start,
            origin: slot.origin,
            stint: slot.stint,
            timeline: slot.timeline.clone(),
        });
        output.push(RoomOutput::Message(id, ServerMessage::Timeline(state)));
    }
}
