//! Snapshot interpolation: everyone else is shown a little in the past, between two snapshots.
//! How far in the past is `RIVAL_DELAY_TICKS` and `ClockSync::interpolation_delay` together.

use std::collections::VecDeque;

use cubrace_core::geometry::{Heading, Point};
use cubrace_core::protocol::{MAX_CATCH_UP_SPEED, RaceSnapshot, RacerId, WatchedRacer};
use cubrace_core::sim::{MAX_SPEED, TOP_SPEED};
use cubrace_render::scene::Pose;

/// A second of snapshots.
const MAX_SNAPSHOTS: usize = 30;
/// How many ticks to extrapolate past the newest snapshot: enough for one more that is lost, and
/// too few to carry anyone into a wall.
const MAX_EXTRAPOLATION: f64 = 2.0;

/// The latest snapshots of a race, in the order of their ticks.
#[derive(Default)]
pub struct SnapshotBuffer(VecDeque<RaceSnapshot>);

impl SnapshotBuffer {
    pub fn add(&mut self, snapshot: RaceSnapshot) {
        match self
            .0
            .binary_search_by_key(&snapshot.tick, |known| known.tick)
        {
            Ok(index) => self.0[index] = snapshot,
            Err(index) => self.0.insert(index, snapshot),
        }
        if self.0.len() > MAX_SNAPSHOTS {
            self.0.pop_front();
        }
    }

    pub fn newest(&self) -> Option<&RaceSnapshot> {
        self.0.back()
    }

    /// The two snapshots around `tick`. Past the newest, everyone carries on as they were for a
    /// moment, and then stands still.
    pub fn frame_at(&self, tick: f64) -> Option<InterpolationFrame<'_>> {
        let last_index = self.0.len().checked_sub(1)?;
        let first_later = self.0.partition_point(|known| known.tick.0 as f64 <= tick);
        let to_index = first_later.min(last_index);
        let from = &self.0[to_index.saturating_sub(1)];
        let to = &self.0[to_index];
        let ticks = to.tick.since(from.tick);
        let elapsed = (tick - from.tick.0 as f64).clamp(0.0, ticks as f64 + MAX_EXTRAPOLATION);
        Some(InterpolationFrame {
            from,
            to,
            ticks,
            fraction: elapsed / ticks.max(1) as f64,
        })
    }
}

/// A moment between two snapshots.
pub struct InterpolationFrame<'a> {
    from: &'a RaceSnapshot,
    pub to: &'a RaceSnapshot,
    /// The ticks between the two.
    ticks: u64,
    /// How far from one to the other the moment is. Over 1, it extrapolates.
    fraction: f64,
}

impl InterpolationFrame<'_> {
    /// The rival whose point of view the snapshots have, if any.
    pub fn watched(&self) -> Option<(&WatchedRacer, InterpolatedPose)> {
        let to = self.to.watched.as_deref()?;
        let from = self.from.watched.as_deref();
        let from = from.filter(|from| from.id == to.id).unwrap_or(to);
        let ends = [from, to].map(|watched| (watched.position, watched.heading));
        Some((to, interpolate_pose(ends, self.ticks, self.fraction)))
    }

    pub fn rivals(&self) -> impl Iterator<Item = (RacerId, InterpolatedPose)> {
        self.to.rivals.iter().map(|to| {
            let earlier = self.from.rivals.iter().find(|from| from.id == to.id);
            let from = earlier.unwrap_or(to);
            let ends = [from, to].map(|rival| (rival.position(), rival.heading()));
            (to.id, interpolate_pose(ends, self.ticks, self.fraction))
        })
    }
}

/// A racer's pose between two known ones.
#[derive(Clone, Copy)]
pub struct InterpolatedPose {
    pub pose: Pose,
    /// Whether they move fast enough to be drawn running.
    pub running: bool,
}

/// Interpolates `fraction` of the way between two poses that are `ticks` apart.
///
/// A move that nobody could have run in that time, even catching up, was a portal or a respawn, and
/// is shown as a jump.
pub fn interpolate_pose(
    ends: [(Point, Heading); 2],
    ticks: u64,
    fraction: f64,
) -> InterpolatedPose {
    let [(from_position, from_heading), (to_position, to_heading)] = ends;
    let [from_x, from_y] = from_position.in_cells();
    let [to_x, to_y] = to_position.in_cells();
    let distance = (to_x - from_x).hypot(to_y - from_y);
    let distance_at = |speed| Point::new(speed, 0).in_cells()[0] * ticks as f64;
    let is_jump = distance > distance_at(MAX_CATCH_UP_SPEED as i32 * MAX_SPEED + TOP_SPEED / 2);
    let fraction = if is_jump { 1.0 } else { fraction };
    let turn_degrees = f64::from(from_heading.turn_to(to_heading)) * Heading(1).degrees();
    let pose = Pose {
        position: [
            from_x + (to_x - from_x) * fraction,
            from_y + (to_y - from_y) * fraction,
        ],
        heading: from_heading.degrees() + turn_degrees * fraction,
    };
    InterpolatedPose {
        pose,
        running: distance > distance_at(TOP_SPEED) / 10.0,
    }
}
