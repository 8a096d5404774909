//! Building the [`RaceView`] that the player is shown from what a replica knows.

use std::time::Duration;

use cubrace_core::geometry::Heading;
use cubrace_core::map::{Map, Rgb};
use cubrace_core::protocol::RacerId;
use cubrace_core::sim::{Body, door_in_reach};
use cubrace_core::time::{Millis, Tick, ticks_to_duration};
use cubrace_render::scene::{Entity, EntityKind, Pose, Scene};

use super::Replica;
use super::interpolation::{InterpolatedPose, interpolate_pose};
use super::prediction::Prediction;
use super::race::ClientRace;
use crate::view::{NetworkStats, PlayerRole, RacePhase, RaceView};

impl Replica {
    /// The room as the player should see it. Call [`Replica::advance`] first, with the same time.
    pub fn view(&self, now: Duration) -> RaceView {
        let mut view = RaceView {
            welcome: self.welcome.clone(),
            members: self.members.clone(),
            chat: self.chat.clone(),
            offers_vote: self.offers_vote,
            network: self.network_stats(now),
            ..RaceView::default()
        };
        let Some(race) = &self.race else { return view };
        view.round = Some(race.round.clone());
        let level = match (&race.level, &self.last_level) {
            (Some(level), _) => level,
            // While an edited map loads, the old one stays on the screen.
            (None, Some(before_the_edit)) if race.resume_at.is_some() => &before_the_edit.level,
            (None, _) => return view,
        };

        view.level = Some(level.clone());
        view.phase = self.phase(race, now);
        view.standings = race.standings.clone();
        if race.is_time_attack() {
            view.best_time = race.best_time;
        }
        view.is_retry = race.origin > Tick(0);
        view.vote = race.vote.clone();
        view.ghost_time = race.run.ghost().map(|ghost| ghost.time());
        view.run_report = race.run_report.clone();
        if let Some(deadline) = race.standings.deadline {
            view.time_left = Some(ticks_to_duration(
                deadline.since(race.origin) as f64 - race.own_time,
            ));
        }
        view.clock = clock_reading(race.own_time);
        view.scene = Scene::at_start(level.map());
        view.scene.camera.pose.heading = self.controls.look;
        if let Some(body) = race.resume_at {
            view.scene.camera.pose.position = body.position.in_cells();
        }
        self.show_racers(race, level.map(), &mut view);

        // Animations go on through the lobby and the countdown, when the race's clock does not.
        let animation_time = if race.own_time > 0.0 && race.results.is_none() {
            ticks_to_duration(race.own_time)
        } else {
            now
        };
        view.scene.seconds = animation_time.as_secs_f64();
        view
    }

    fn network_stats(&self, now: Duration) -> NetworkStats {
        let prediction = self.race.as_ref().and_then(ClientRace::active_prediction);
        let pending_ticks = prediction.map_or(0, Prediction::pending_ticks);
        NetworkStats {
            unconfirmed: ticks_to_duration(pending_ticks as f64),
            corrections: self.total_corrections(),
            ..self.clock.network_stats(now)
        }
    }

    fn phase(&self, race: &ClientRace, now: Duration) -> RacePhase {
        if let Some(results) = &race.results {
            return RacePhase::Results(results.clone());
        }
        if race.own_time >= 0.0 || race.resume_at.is_some() {
            return RacePhase::Racing;
        }
        if race.own_time.is_finite() {
            return RacePhase::Countdown {
                left: ticks_to_duration(-race.own_time),
            };
        }
        let room_tick = self.clock.interpolation_tick(now);
        let deadline = race.lobby.deadline;
        RacePhase::Lobby {
            held: race.lobby.is_held,
            racers_missing: race.lobby.racers_missing,
            downloading: race.lobby.downloading,
            starts_in: deadline.map(|deadline| ticks_to_duration(deadline.0 as f64 - room_tick)),
        }
    }

    /// Adds the rivals, and puts the camera on the player's racer or on the one being watched.
    fn show_racers(&self, race: &ClientRace, map: &Map, view: &mut RaceView) {
        let frame = race.snapshots.frame_at(race.rival_time);
        // Snapshots end with the race, which would leave rivals standing just short of the goal.
        if let Some(frame) = &frame
            && race.results.is_none()
        {
            let rivals = frame.rivals().map(|(id, pose)| self.rival_entity(id, pose));
            view.scene.entities.extend(rivals);
        }

        if let Some(frame) = &frame
            && let Some((watched, interpolated)) = frame.watched()
        {
            // One whose inputs are late is shown farther in the past than the rest.
            let time = race.rival_time - frame.to.tick.since(watched.world.tick) as f64;
            view.role = PlayerRole::Watching(watched.id);
            view.scene.camera.pose = interpolated.pose;
            view.keys = watched.keys;
            view.scene.flags_taken = watched.flags;
            view.clock = clock_reading(time);
            view.show_world(&watched.world, time);
        } else if let Some(prediction) = &race.prediction {
            self.show_own_racer(race, prediction, map, view);
        } else if self.is_spectator() {
            view.role = PlayerRole::Waiting;
        }
    }

    fn show_own_racer(
        &self,
        race: &ClientRace,
        prediction: &Prediction,
        map: &Map,
        view: &mut RaceView,
    ) {
        let racer = prediction.racer();
        // How far the clock is through the tick that was predicted last.
        let fraction = (race.own_time + 1.0 - prediction.tick().0 as f64).clamp(0.0, 1.0);
        let mut pose = smoothed_pose(prediction, map, fraction);
        if self.input.uses_controls() {
            pose.heading = self.controls.look;
        }
        view.scene.camera.pose = pose;
        if let Some(ghost) = race.run.ghost() {
            view.scene
                .entities
                .extend(ghost.entity(prediction.tick(), fraction));
        }
        view.ghost_gap = race.run.gap();
        view.last_split = race.run.splits().next_back();
        view.scene.add_racer_state(racer, fraction);
        let world_time = prediction.tick().0 as f64 - 1.0 + fraction;
        view.show_world(&prediction.predicted.world, world_time);
        view.keys = racer.keys;
        view.body = Some(racer.body);
        let body_as_shown = Body {
            heading: Heading::from_degrees(pose.heading),
            ..racer.body
        };
        view.door_in_reach = door_in_reach(map, &body_as_shown);

        let (finish_time, place) = match race.placed {
            Some((time, place)) => (Some(time), Some(place)),
            None => (racer.finish_time, None),
        };
        if let Some(time) = finish_time {
            view.clock = time;
            view.role = PlayerRole::Finished { time, place };
        } else if race.has_given_up {
            view.role = PlayerRole::Waiting;
        }
    }

    fn rival_entity(&self, id: RacerId, interpolated: InterpolatedPose) -> Entity {
        // A snapshot can show a racer before the roster does.
        let (name, colour) = match self.members.get(&id) {
            Some(member) => (member.profile.name.as_str(), member.profile.colour),
            None => ("", Rgb::WHITE),
        };
        Entity {
            pose: interpolated.pose,
            kind: EntityKind::Racer {
                name: name.into(),
                colour,
                running: interpolated.running,
                ghost: false,
            },
        }
    }
}

/// The predicted racer's pose between their last two ticks, with any correction smoothed.
fn smoothed_pose(prediction: &Prediction, map: &Map, fraction: f64) -> Pose {
    let bodies = [prediction.previous_body, prediction.racer().body];
    let ends = [0, 1].map(|end| {
        let body = bodies[end];
        let smoothed = body.position + prediction.smoothing_offsets[end];
        // Smoothing must not put the camera inside a wall.
        if map.kind(smoothed.cell()).is_obstacle() {
            (body.position, body.heading)
        } else {
            (smoothed, body.heading)
        }
    });
    interpolate_pose(ends, 1, fraction).pose
}

fn clock_reading(ticks: f64) -> Millis {
    Millis(ticks_to_duration(ticks).as_millis() as u64)
}
