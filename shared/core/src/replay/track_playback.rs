//! Runs one racer's timeline again from their track.

use super::track::TrackCursor;
use super::{InputTrack, Recording};
use crate::geometry::Cell;
use crate::map::Map;
use crate::sim::{RaceEvent, SpanLog, Timeline, TimelineInput};
use crate::time::Millis;

/// The playback of one racer's track.
#[derive(Clone, Debug)]
pub struct TrackPlayback {
    pub timeline: Timeline,
    /// Whether the racer was on the course in the last step.
    pub(super) is_present: bool,
    cursor: TrackCursor,
    /// The position in the racer's [`SeenCount`](super::SeenCount)s.
    next_count: usize,
}

impl TrackPlayback {
    /// The racer with this index, on the start line.
    pub fn new(map: &Map, index: usize) -> Self {
        Self {
            timeline: Timeline::at_start(map, index as u16),
            is_present: false,
            cursor: TrackCursor::default(),
            next_count: 0,
        }
    }

    /// Simulates a track with nobody else on the course, and returns its time if it finishes.
    pub fn run_alone(
        map: &Map,
        track: &InputTrack,
        mut on_event: impl FnMut(RaceEvent),
    ) -> Option<Millis> {
        let mut playback = Self::new(map, 0);
        for _ in 0..track.present_ticks() {
            playback.skip_absence(map, track);
            playback.step_alone(map, track, &mut on_event);
        }
        playback.timeline.racer.finish_time
    }

    /// Passes the ticks until the racer's next input all at once, however late they joined.
    pub(super) fn skip_absence(&mut self, map: &Map, track: &InputTrack) {
        let ticks = track.skip_absence(&mut self.cursor);
        if ticks > 0 {
            self.timeline.skip_to(map, self.timeline.tick() + ticks);
        }
    }

    /// Advances one tick of a track, with nobody else on the course.
    pub fn step_alone(&mut self, map: &Map, track: &InputTrack, on_event: impl FnMut(RaceEvent)) {
        match track.read(&mut self.cursor) {
            Some(input) => self.timeline.step_alone(map, input, on_event),
            None => self.timeline.skip_to(map, self.timeline.tick() + 1),
        }
    }

    /// Advances one tick of a recording, with the spans that the racer had seen. `on_use` is given
    /// each door that they open and each lever that they pull.
    pub(super) fn step(
        &mut self,
        map: &Map,
        recording: &Recording,
        on_event: impl FnMut(RaceEvent),
        on_use: impl FnMut(Cell),
    ) {
        let racer = &recording.racers[usize::from(self.timeline.index)];
        let tick = self.timeline.tick();
        let input = racer.track.read(&mut self.cursor);
        self.is_present = input.is_some();
        let Some(input) = input else {
            self.timeline.skip_to(map, tick + 1);
            return;
        };
        let mut spans_seen = self.timeline.spans_seen;
        if let Some(next) = racer.seen.get(self.next_count)
            && u64::from(next.tick) <= tick.0
        {
            spans_seen = next.spans;
            self.next_count += 1;
        }
        let no_spans = SpanLog::default();
        let log = recording.spans.as_ref().unwrap_or(&no_spans);
        let input = TimelineInput { input, spans_seen };
        let used = self.timeline.step(map, log, input, on_event);
        used.into_iter().flatten().for_each(on_use);
    }
}
