//! The controls that the search may use, which are those that a person could.

use cubrace_core::geometry::Heading;
use cubrace_core::map::{Map, TileKind};
use cubrace_core::sim::{Body, Buttons, Input, OneShotAction, Timeline, door_in_reach};
use cubrace_core::time::TICKS_PER_SECOND;

/// How long a decision is held: a tenth of a second.
pub const HOLD_TICKS: u64 = 6;
/// The most that the view turns in a tick: a full turn in a second.
const MAX_TURN: i16 = (4 * Heading::QUARTER as u64 / TICKS_PER_SECOND) as i16;
/// The turns that are tried each way, in percent of [`MAX_TURN`].
const TURN_PERCENTS: [i32; 4] = [6, 20, 50, 100];

/// Buttons, and a steady turn of the mouse.
#[derive(Clone, Copy)]
pub struct Decision {
    pub buttons: Buttons,
    /// Clockwise, in each tick.
    pub turn: i16,
}

impl Decision {
    /// What is worth trying for a racer who should go `wanted_turn` from the way that they face.
    pub fn options(wanted_turn: i16) -> Vec<Self> {
        let turning_by = |buttons, turn: i16| Self {
            buttons,
            turn: (turn / HOLD_TICKS as i16).clamp(-MAX_TURN, MAX_TURN),
        };
        let mut options = vec![
            turning_by(Buttons::FORWARD, 0),
            turning_by(Buttons::FORWARD, wanted_turn),
            turning_by(Buttons::NONE, wanted_turn),
        ];
        for percent in TURN_PERCENTS {
            let turn = (i32::from(MAX_TURN) * percent / 100) as i16;
            options.extend([turn, -turn].map(|turn| Self {
                buttons: Buttons::FORWARD,
                turn,
            }));
        }
        // The other keys change direction at once, while the view catches up.
        let side = if wanted_turn < 0 {
            Buttons::LEFT
        } else {
            Buttons::RIGHT
        };
        let by_eighths = [
            Buttons::FORWARD | side,
            side,
            Buttons::BACK | side,
            Buttons::BACK,
        ];
        let eighths = usize::from(wanted_turn.unsigned_abs() / Heading::EIGHTH as u16).min(3);
        for &buttons in &by_eighths[eighths.saturating_sub(1)..=eighths] {
            options.extend([turning_by(buttons, 0), turning_by(buttons, wanted_turn)]);
        }
        options
    }

    /// The input for the next tick. It opens any door that comes within reach.
    pub fn input(self, map: &Map, timeline: &Timeline) -> Input {
        let Timeline { world, racer, .. } = timeline;
        let heading = racer.body.heading.turned(self.turn);
        let needs_opening = |&cell: &_| {
            matches!(map.kind(cell), TileKind::Door(colour) if map.can_open_door(colour, racer.keys))
                && world.doors.wants_opening(cell, world.tick)
        };
        let door = door_in_reach(
            map,
            &Body {
                heading,
                ..racer.body
            },
        )
        .filter(needs_opening);
        Input {
            action: door.map(|_| OneShotAction::Open),
            ..Input::holding(self.buttons, heading)
        }
    }
}
