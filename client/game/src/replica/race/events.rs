//! The player's own race events. Each is usually seen twice, once predicted and once confirmed, and
//! must give feedback only once.

use std::collections::VecDeque;
use std::mem::discriminant;

use cubrace_core::sim::RaceEvent;
use cubrace_core::time::{Tick, seconds};

use super::ClientRace;
use crate::replica::Controls;
use crate::view::FeedbackEvent;

const MAX_RECENT_EVENTS: usize = 64;
/// A confirmed event this many ticks from a predicted one of its kind is a different event.
const MATCH_TOLERANCE: u64 = seconds(1);

/// The latest events with their ticks, oldest first.
#[derive(Default)]
pub struct RecentEvents(VecDeque<(Tick, RaceEvent)>);

impl RecentEvents {
    fn push(&mut self, tick: Tick, event: RaceEvent) {
        if self.0.len() == MAX_RECENT_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back((tick, event));
    }

    fn contains(&self, tick: Tick, event: RaceEvent) -> bool {
        self.0.contains(&(tick, event))
    }

    /// Whether it has an event of the same kind at about the same time.
    fn contains_similar(&self, tick: Tick, event: RaceEvent) -> bool {
        self.0.iter().any(|(known_tick, known)| {
            discriminant(known) == discriminant(&event)
                && known_tick.0.abs_diff(tick.0) < MATCH_TOLERANCE
        })
    }

    /// The tick after the latest event's.
    pub fn end_tick(&self) -> Tick {
        self.0.back().map_or(Tick(0), |&(tick, _)| tick + 1)
    }
}

impl ClientRace {
    /// Takes an event from the server. Returns false if it is a repeat.
    pub fn confirm_event(
        &mut self,
        tick: Tick,
        event: RaceEvent,
        controls: &mut Controls,
        feedback: &mut Vec<FeedbackEvent>,
    ) -> bool {
        if self.confirmed_events.contains(tick, event) {
            return false;
        }
        self.confirmed_events.push(tick, event);
        if matches!(event, RaceEvent::Key(..)) {
            self.keys_taken += 1;
        }
        if !self.shown_events.contains_similar(tick, event) {
            self.show_event(tick, event, controls, feedback);
        }
        true
    }

    /// Gives the player feedback for an event, and turns them round if it respawns them.
    pub(super) fn show_event(
        &mut self,
        tick: Tick,
        event: RaceEvent,
        controls: &mut Controls,
        feedback: &mut Vec<FeedbackEvent>,
    ) {
        self.shown_events.push(tick, event);
        feedback.push(FeedbackEvent::Own(event));
        match event {
            RaceEvent::Hit(_) | RaceEvent::Respawn => {
                if let Some(prediction) = &self.prediction {
                    controls.look = prediction.racer().respawn.heading.degrees();
                }
            }
            RaceEvent::Checkpoint(cell, split) => {
                if let Some(ghost) = self.run.ghost()
                    && let Some(prediction) = &self.prediction
                    && let Some(gap) = ghost.gap_at(cell, prediction.racer().flags, split)
                {
                    feedback.push(FeedbackEvent::GapToGhost(gap));
                }
            }
            _ => {}
        }
    }
}
