//! Where the inputs of the player's racer come from.

use cubrace_core::geometry::{Cell, Heading};
use cubrace_core::map::{Map, TileKind};
use cubrace_core::sim::{Body, Buttons, Input, OneShotAction, Racer, World, door_in_reach};

use super::{ButtonPress, Controls, UnpackedLevel};

/// A source of one input for each tick: a person, or a program in their place.
pub trait InputProvider: Send {
    /// Starts afresh. It is called when a round's level is loaded, and for each try in time attack.
    fn start_race(&mut self, _level: &UnpackedLevel) {}

    /// The input for the next tick.
    fn next_input(&mut self, context: &InputContext, controls: &mut Controls) -> Input;

    /// Whether it steers by [`Controls::look`], so that the camera can follow that between ticks.
    fn uses_controls(&self) -> bool {
        false
    }

    /// Whether it has given its last input of this race. See `Replica::is_run_confirmed`.
    fn is_exhausted(&self) -> bool {
        false
    }

    /// Whether it goes again by itself, after a finish in time attack.
    fn retries(&self) -> bool {
        false
    }

    /// Whether it wants the racer to retire from this race.
    fn has_given_up(&self) -> bool {
        false
    }
}

/// The predicted state that the next input applies to.
pub struct InputContext<'a> {
    pub map: &'a Map,
    pub world: &'a World,
    pub racer: &'a Racer,
    /// Whether anyone else in the room is a racer.
    pub has_rivals: bool,
}

impl InputContext<'_> {
    /// The input that comes of holding and pressing these keys.
    pub fn input_from_keys(
        &self,
        buttons: Buttons,
        heading: Heading,
        press: Option<ButtonPress>,
    ) -> Input {
        let action = match press {
            Some(ButtonPress::Respawn) => Some(OneShotAction::Respawn),
            Some(ButtonPress::Use) => self.door_action(heading),
            None => None,
        };
        Input {
            heading,
            buttons,
            action,
        }
    }

    /// The door that the racer could reach, if they faced this way.
    fn door_towards(&self, heading: Heading) -> Option<Cell> {
        let body = Body {
            heading,
            ..self.racer.body
        };
        door_in_reach(self.map, &body)
    }

    /// Whether the door in reach is shut or shutting, and the racer has any key that it needs.
    fn faces_door_to_open(&self, heading: Heading) -> bool {
        let Some(door) = self.door_towards(heading) else {
            return false;
        };
        let TileKind::Door(colour) = self.map.kind(door) else {
            return false;
        };
        self.world.doors.wants_opening(door, self.world.tick)
            && self.map.can_open_door(colour, self.racer.keys)
    }

    /// Opens or closes the door in reach, as the racer sees it. Among rivals it only ever opens,
    /// or a racer would shut a door in their own face that a rival had just opened.
    fn door_action(&self, heading: Heading) -> Option<OneShotAction> {
        let door = self.door_towards(heading)?;
        if self.has_rivals || self.world.doors.wants_opening(door, self.world.tick) {
            Some(OneShotAction::Open)
        } else {
            Some(OneShotAction::Close)
        }
    }
}

/// A person, who drives with the [`Controls`].
pub struct PlayerInput;

impl InputProvider for PlayerInput {
    fn next_input(&mut self, context: &InputContext, controls: &mut Controls) -> Input {
        let heading = Heading::from_degrees(controls.look);
        let mut press = controls.press.take();
        if controls.opens_doors
            && controls.buttons.has(Buttons::FORWARD)
            && context.faces_door_to_open(heading)
        {
            press = press.or(Some(ButtonPress::Use));
        }
        context.input_from_keys(controls.buttons, heading, press)
    }

    fn uses_controls(&self) -> bool {
        true
    }
}
