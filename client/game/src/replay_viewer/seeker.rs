//! Random access to a replay.
//!
//! A replay holds only inputs, so a tick is reached by simulating up to it. Keyframes, which are
//! copies of the whole race, are saved on the first pass, and a seek starts from the last one
//! before its target.

use cubrace_core::geometry::{CELL, Point};
use cubrace_core::replay::{Playback, Replay};
use cubrace_core::sim::{Body, RaceEvent};
use cubrace_core::time::Tick;

/// How many keyframes are spread over a replay.
const KEYFRAME_COUNT: u64 = 64;
/// The budget for one frame, in ticks times racers. A long seek takes several frames, so that the
/// window stays responsive.
const MAX_RACER_STEPS_PER_FRAME: usize = 60_000;
/// How far a racer moves before their trail takes another point.
const TRAIL_SPACING: i32 = CELL / 3;
/// Points in all the trails together.
const MAX_TRAIL_POINTS: usize = 1 << 20;

/// A replay's simulation, which can be moved to any tick, and the racers' trails.
pub struct ReplaySeeker {
    pub replay: Replay,
    /// The race at the current tick.
    pub playback: Playback,
    /// Each racer's body a tick ago, for interpolation.
    pub previous_bodies: Vec<Body>,
    keyframes: Vec<Playback>,
    /// For each racer, where they were and when, up to `furthest_tick`.
    trails: Vec<Vec<(Tick, Point)>>,
    /// The latest tick that has ever been simulated.
    furthest_tick: Tick,
}

impl ReplaySeeker {
    pub fn new(replay: Replay) -> Self {
        let map = replay.level.map();
        let racers = replay.recording.racers.len();
        let playback = Playback::new(map, &replay.recording);
        Self {
            previous_bodies: vec![Body::standing(map.start()); racers],
            keyframes: vec![playback.clone()],
            trails: vec![vec![(Tick(0), map.start().cell.centre())]; racers],
            furthest_tick: Tick(0),
            playback,
            replay,
        }
    }

    pub fn tick(&self) -> Tick {
        self.playback.tick()
    }

    /// Simulates up to `tick`, or as far towards it as one frame's budget allows. `on_event` is
    /// given each event with its racer's index.
    pub fn run_towards(&mut self, tick: Tick, mut on_event: impl FnMut(usize, RaceEvent)) {
        // The keyframe is strictly earlier, so that a step follows and sets `previous_bodies`.
        let earlier = self
            .keyframes
            .partition_point(|keyframe| keyframe.tick() < tick);
        let keyframe = &self.keyframes[earlier.saturating_sub(1)];
        if tick < self.tick() || keyframe.tick() > self.tick() {
            self.playback.clone_from(keyframe);
            self.save_previous_bodies();
        }
        let max_ticks = (MAX_RACER_STEPS_PER_FRAME / self.previous_bodies.len()) as u64;
        for _ in 0..tick.since(self.tick()).min(max_ticks) {
            self.save_previous_bodies();
            self.playback.step(
                self.replay.level.map(),
                &self.replay.recording,
                &mut on_event,
            );
            if self.tick() > self.furthest_tick {
                self.record_new_tick();
            }
        }
    }

    /// The last `max_points` points that a racer has passed by now.
    pub fn trail(&self, racer: usize, max_points: usize) -> impl Iterator<Item = Point> {
        let end = self.trails[racer].partition_point(|&(tick, _)| tick <= self.tick());
        self.trails[racer][end.saturating_sub(max_points)..end]
            .iter()
            .map(|&(_, point)| point)
    }

    fn save_previous_bodies(&mut self) {
        for (body, racer) in self.previous_bodies.iter_mut().zip(self.playback.racers()) {
            *body = racer.body;
        }
    }

    /// Extends the keyframes and the trails, on reaching a tick for the first time.
    fn record_new_tick(&mut self) {
        self.furthest_tick = self.tick();
        let interval = self
            .replay
            .recording
            .length
            .0
            .div_ceil(KEYFRAME_COUNT)
            .max(1);
        if self.furthest_tick.0.is_multiple_of(interval) {
            self.keyframes.push(self.playback.clone());
        }
        let max_points = MAX_TRAIL_POINTS / self.trails.len();
        for (trail, racer) in self.trails.iter_mut().zip(self.playback.racers()) {
            let point = racer.body.position;
            let is_new =
                |&(_, last): &(Tick, Point)| !(point - last).is_shorter_than(TRAIL_SPACING);
            if trail.len() < max_points && trail.last().is_none_or(is_new) {
                trail.push((self.furthest_tick, point));
            }
        }
    }
}
