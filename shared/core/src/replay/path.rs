//! The racing lines that racers took, for drawing on a map of the results.

use serde::{Deserialize, Serialize};

use super::{Recording, TrackPlayback};
use crate::geometry::{CELL, Point};
use crate::map::Map;

/// A move of this much in one tick is a portal or a respawn. The fastest racer covers half of it.
const JUMP: i32 = CELL / 2;
/// How far the racer may stray from a straight line before the path takes another point.
const TOLERANCE: i32 = CELL / 64;

/// The way that one racer went, to within a thirty-second of a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RacerPath {
    /// Points to join with straight lines. A new segment starts at each portal and respawn.
    pub segments: Vec<Vec<Point>>,
}

impl RacerPath {
    /// No line of a segment is this long.
    pub const MAX_LINE: i32 = 3 * CELL;
    /// The most points that are worth drawing: some minutes of running.
    pub const MAX_POINTS: usize = 4000;
}

/// Makes a [`RacerPath`] of a racer's position in each tick. It keeps only the points at which they
/// turn, by the Reumann-Witkam algorithm.
#[derive(Clone, Debug)]
pub struct PathBuilder {
    pub path: RacerPath,
    /// The direction in which the newest line set out.
    direction: Point,
    points_left: usize,
}

impl PathBuilder {
    /// The path is cut off after `max_points`.
    pub fn new(max_points: usize) -> Self {
        Self {
            path: RacerPath::default(),
            direction: Point::ZERO,
            points_left: max_points,
        }
    }

    /// Adds the racer's position in the next tick.
    pub fn add(&mut self, point: Point) {
        if self.points_left == 0 {
            return;
        }
        if let Some(segment) = self.path.segments.last_mut()
            && let Some(&tip) = segment.last()
            && (point - tip).is_shorter_than(JUMP)
        {
            if point == tip {
                return;
            }
            if let [.., start, end] = &mut segment[..]
                && self.direction.dot(point - tip) > 0
                && is_along(self.direction, point - *start)
            {
                *end = point;
                return;
            }
            self.direction = point - tip;
            segment.push(point);
        } else {
            self.path.segments.push(vec![point]);
        }
        self.points_left -= 1;
    }
}

/// Whether a line that set out in `direction` can be drawn on to `offset` from its start.
fn is_along(direction: Point, offset: Point) -> bool {
    let tolerance = i64::from(TOLERANCE) * i64::from(direction.length());
    direction.cross(offset).abs() <= tolerance && offset.is_shorter_than(RacerPath::MAX_LINE)
}

impl Recording {
    /// The path of one racer's timeline, cut off after `max_points`.
    pub fn path(&self, map: &Map, racer: usize, max_points: usize) -> RacerPath {
        let mut builder = PathBuilder::new(max_points);
        let mut playback = TrackPlayback::new(map, racer);
        let track = &self.racers[racer].track;
        builder.add(playback.timeline.racer.body.position);
        for _ in 0..track.present_ticks().min(self.length.0) {
            playback.skip_absence(map, track);
            playback.step(map, self, drop, drop);
            builder.add(playback.timeline.racer.body.position);
        }
        builder.path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance_to_line(point: Point, line: &[Point]) -> f64 {
        let along = line[1] - line[0];
        let share =
            ((point - line[0]).dot(along) as f64 / along.length_squared() as f64).clamp(0.0, 1.0);
        let nearest = line[0] + along.scaled((share * 1e6) as i32, 1_000_000);
        f64::from((point - nearest).length()) / f64::from(CELL)
    }

    #[test]
    fn a_weaving_run_that_turns_back_is_kept_to_a_thirty_second_of_a_cell_in_few_points() {
        let position = |tick: i32| {
            let x = f64::from(tick.min(800 - tick)) * 0.11;
            let [x, y] = [x, (x / 3.0).sin()].map(|cells| (cells * f64::from(CELL)) as i32);
            Point::new(x, y)
        };
        let mut builder = PathBuilder::new(RacerPath::MAX_POINTS);
        (0..600).map(position).for_each(|point| builder.add(point));
        let [segment] = &builder.path.segments[..] else {
            panic!("the run has no jump");
        };
        assert!(segment.len() < 150 && segment.contains(&position(400)));
        for point in (0..600).map(position) {
            let mut lines = segment.windows(2);
            assert!(lines.any(|line| distance_to_line(point, line) <= 1.0 / 32.0));
        }
    }
}
