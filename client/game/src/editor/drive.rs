//! A [`TestDrive`] runs the simulation on the map that is being edited. It has no room, so it starts at once,
//! and leaves no record or replay.

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::geometry::{Cell, Heading};
use cubrace_core::map::{Level, SpawnPoint};
use cubrace_core::sim::{Body, Buttons, Input, OneShotAction, RaceEvent, Timeline, door_in_reach};
use cubrace_core::time::{Millis, TICKS_PER_SECOND};
use cubrace_render::scene::Scene;

use crate::replica::interpolation::interpolate_pose;
use crate::view::{FeedbackEvent, PlayerRole, RacePhase, RaceView};

/// One run on the edited map.
pub struct TestDrive {
    level: Arc<Level>,
    timeline: Timeline,
    previous_body: Body,
    /// The time since it began, in ticks.
    time: f64,
    /// Degrees clockwise from north.
    heading: f64,
    action: Option<OneShotAction>,
}

impl TestDrive {
    /// Begins at the start, or at a cell and facing so many degrees, if a racer can stand there.
    pub fn new(level: Arc<Level>, from: Option<(Cell, f64)>) -> Self {
        let mut timeline = Timeline::at_start(level.map(), 0);
        if let Some((cell, degrees)) = from {
            let racer = &mut timeline.racer;
            racer.move_to(
                level.map(),
                Body::standing(SpawnPoint {
                    cell,
                    heading: Heading::from_degrees(degrees),
                }),
            );
            racer.respawn = SpawnPoint {
                cell: racer.body.position.cell(),
                heading: racer.body.heading,
            };
        }
        let body = timeline.racer.body;
        Self {
            level,
            timeline,
            previous_body: body,
            time: 0.0,
            heading: body.heading.degrees(),
            action: None,
        }
    }

    pub fn turn(&mut self, degrees: f64) {
        self.heading += degrees;
    }

    pub fn use_door(&mut self) {
        let Timeline { world, racer, .. } = &self.timeline;
        let closes = door_in_reach(self.level.map(), &racer.body)
            .is_some_and(|door| !world.doors.wants_opening(door, world.tick));
        self.action = Some(if closes {
            OneShotAction::Close
        } else {
            OneShotAction::Open
        });
    }

    pub fn respawn(&mut self) {
        self.action = Some(OneShotAction::Respawn);
    }

    /// Runs the ticks that fall in the `elapsed` time, and returns what happened in them.
    pub fn advance(&mut self, elapsed: Duration, buttons: Buttons) -> Vec<FeedbackEvent> {
        let mut events = Vec::new();
        self.time += elapsed.as_secs_f64() * TICKS_PER_SECOND as f64;
        while (self.timeline.tick().0 as f64) < self.time {
            self.previous_body = self.timeline.racer.body;
            let input = Input {
                heading: Heading::from_degrees(self.heading),
                buttons,
                action: self.action.take(),
            };
            self.timeline.step_alone(self.level.map(), input, |event| {
                events.push(FeedbackEvent::Own(event))
            });
            if matches!(
                events.last(),
                Some(FeedbackEvent::Own(RaceEvent::Hit(_) | RaceEvent::Respawn))
            ) {
                self.heading = self.timeline.racer.body.heading.degrees();
            }
        }
        events
    }

    pub fn view(&self) -> RaceView {
        let Timeline { world, racer, .. } = &self.timeline;
        let map = self.level.map();
        let fraction = (self.time + 1.0 - world.tick.0 as f64).clamp(0.0, 1.0);
        let mut scene = Scene {
            seconds: self.time / TICKS_PER_SECOND as f64,
            ..Scene::default()
        };
        let ends = [self.previous_body, racer.body].map(|body| (body.position, body.heading));
        scene.camera.pose = interpolate_pose(ends, 1, fraction).pose;
        scene.camera.pose.heading = self.heading;
        scene.add_racer_state(racer, fraction);
        let mut view = RaceView {
            level: Some(self.level.clone()),
            phase: RacePhase::Racing,
            scene,
            role: racer
                .finish_time
                .map_or(PlayerRole::Racing, |time| PlayerRole::Finished {
                    time,
                    place: None,
                }),
            clock: racer.finish_time.unwrap_or(Millis::from_tick(world.tick)),
            keys: racer.keys,
            body: Some(racer.body),
            door_in_reach: door_in_reach(map, &racer.body),
            ..RaceView::default()
        };
        view.show_world(world, self.time);
        view
    }
}
