//! The [`Autopilot`] drives a racer to the goal with ordinary inputs. It sets the [`par`] time,
//! drives tests and load, and with a few wrong turns thrown in it is a [`Bot`].

mod bot;
mod dodge;
mod follower;

#[cfg(test)]
mod tests;

pub use bot::{Bot, Skill};

use crate::map::Map;
use crate::sim::{Action, Input, Race, Racer, World};
use crate::solver::{Origin, Route, search};
use crate::time::{Millis, seconds};
use dodge::Dodger;
use follower::Follower;

/// So many searches, each as costly as checking the map, mean that it is not going to get through.
const MOST_REPLANS: u32 = 60;

#[derive(Clone, Debug)]
pub struct Autopilot {
    follower: Follower,
    dodger: Dodger,
    replans: u32,
    /// After a hit it runs the old route again. Bots do, because a search would hold up their room's tick.
    retraces: bool,
}

impl Autopilot {
    pub fn new(route: Route) -> Self {
        Self { follower: Follower::new(route), dodger: Dodger::default(), replans: 0, retraces: false }
    }

    pub fn has_given_up(&self) -> bool {
        self.replans > MOST_REPLANS
    }

    /// The input for the next tick. Call it once a tick.
    pub fn drive(&mut self, map: &Map, world: &World, racer: &Racer) -> Input {
        let standing = Input::standing(racer.body.heading);
        if racer.finish.is_some() || self.has_given_up() {
            return standing;
        }
        let before = self.follower.clone();
        if let Some(planned) = self.follower.drive(map, world, racer) {
            return self.dodger.overrule(map, world, racer, &before).unwrap_or(planned);
        }
        self.replans += 1;
        self.dodger = Dodger::after_a_setback();
        if self.retraces && racer.immune > 0 && self.follower.retrace_from(racer.body.position.cell()) {
            return standing;
        }
        match search(map, Origin::of(racer, world)) {
            Ok(route) => {
                self.follower = Follower::new(route);
                standing
            }
            Err(_) => Input { action: Some(Action::Respawn), ..standing },
        }
    }
}

/// The autopilot's time, if it gets there.
pub fn par(map: &Map, route: &Route) -> Option<Millis> {
    let patience = seconds(300) + seconds(route.steps().len() as u64);
    let (mut race, mut autopilot) = (Race::alone(map), Autopilot::new(route.clone()));
    while race.racers[0].finish.is_none() && race.world.tick.0 < patience && !autopilot.has_given_up() {
        let input = autopilot.drive(map, &race.world, &race.racers[0]);
        race.step_alone(map, input, drop);
    }
    race.racers[0].finish
}
