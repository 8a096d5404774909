//! A [`GhostRun`] is an earlier run to race against, simulated once from its inputs and kept tick by tick.

use std::sync::Arc;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{CircuitSet, KeySet, Map, Rgb, TileKind};
use cubrace_core::protocol::GhostRecording;
use cubrace_core::replay::{PathBuilder, Playback, RacerPath, Recording};
use cubrace_core::sim::RaceEvent;
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::{Millis, Tick};
use cubrace_render::scene::{Entity, EntityKind};

use super::RunSample;
use crate::replica::interpolate_pose;

const GHOST_COLOUR: Rgb = Rgb([190, 230, 255]);

/// An earlier run, tick by tick. A ghost has a race to itself, so it opens no door for the player.
#[derive(Debug, PartialEq, Eq)]
pub struct GhostRun {
    pub name: Arc<str>,
    time: Millis,
    /// The ghost after each number of ticks, from none up to its finish.
    pub(super) samples: Vec<GhostSample>,
    /// Each checkpoint and flag that it passed, with the flags that it then had, and its time.
    checkpoints: Vec<(Cell, u8, Millis)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct GhostSample {
    pub state: RunSample,
    /// The keys of the doors that it has yet to go through.
    keys_needed: KeySet,
    /// The circuits of its next portal, if it has one of them live.
    circuits_needed: CircuitSet,
}

impl GhostSample {
    /// Whether a racer has done what the ghost had done by then, as far as the rest of its run needs.
    pub fn is_same_stage(&self, own: RunSample) -> bool {
        own.flags == self.state.flags
            && (own.keys.bits() ^ self.state.keys.bits()) & self.keys_needed.bits() == 0
            && own.live_circuits.opens_portal(self.circuits_needed)
    }
}

impl GhostRun {
    /// The ghost that a server has sent. None as for [`Self::simulate`].
    pub fn from_server(map: &Map, ghost: &GhostRecording) -> Option<Self> {
        let profile = RacerProfile {
            name: ghost.name.clone(),
            colour: GHOST_COLOUR,
            driver: DriverKind::Person,
        };
        let recording = Recording::solo(profile, ghost.track.clone(), ghost.time);
        Self::simulate(map, &recording, 0, ghost.time)
    }

    /// One racer of a recording, with whatever their rivals opened for them. None unless they really do reach
    /// the goal in `time`, and that is short enough for a ghost.
    pub(super) fn simulate(
        map: &Map,
        recording: &Recording,
        racer: usize,
        time: Millis,
    ) -> Option<Self> {
        if time > GhostRecording::MAX_TIME {
            return None;
        }
        let mut run = Self {
            name: format!("{}'s ghost", recording.racers[racer].profile.name).into(),
            time,
            samples: Vec::new(),
            checkpoints: Vec::new(),
        };
        let mut playback = Playback::new(map, recording);
        // The portal that each step went into, if any.
        let mut portals = Vec::new();
        for _ in 0..=(time.to_ticks() + 1).min(recording.length.0) {
            run.samples.push(GhostSample {
                state: RunSample::of(playback.racer(racer), playback.world(racer)),
                keys_needed: KeySet::EMPTY,
                circuits_needed: CircuitSet::EMPTY,
            });
            if let Some(finish) = playback.racer(racer).finish_time {
                run.fill_in_requirements(map, &portals);
                return (finish == time).then_some(run);
            }
            let mut portal = None;
            let mut checkpoint = None;
            playback.step(map, recording, |index, event| match event {
                RaceEvent::Portal(cell) if index == racer => portal = Some(cell),
                RaceEvent::Checkpoint(cell, split) if index == racer => {
                    checkpoint = Some((cell, split))
                }
                _ => {}
            });
            portals.push(portal);
            if let Some((cell, split)) = checkpoint {
                run.checkpoints
                    .push((cell, playback.racer(racer).flags, split));
            }
        }
        None
    }

    /// Works back from the finish, to give each sample the keys and circuits that the rest of the run needs.
    fn fill_in_requirements(&mut self, map: &Map, portals: &[Option<Cell>]) {
        let mut keys = KeySet::EMPTY;
        let mut circuits = CircuitSet::EMPTY;
        for (sample, portal) in self.samples.iter_mut().zip(portals).rev() {
            if let TileKind::Door(colour) = map.kind(sample.state.position.cell()) {
                keys = keys.with(colour);
            }
            if let Some(TileKind::Portal { opened_by, .. }) = portal.map(|cell| map.kind(cell)) {
                circuits = opened_by;
            }
            sample.keys_needed = keys;
            if sample.state.live_circuits.opens_portal(circuits) {
                sample.circuits_needed = circuits;
            }
        }
    }

    /// Its finishing time.
    pub fn time(&self) -> Millis {
        self.time
    }

    /// How many milliseconds `split` is behind the ghost, at a checkpoint that the ghost passes too. `flags`
    /// tells the laps of a tour apart.
    pub fn gap_at(&self, checkpoint: Cell, flags: u8, split: Millis) -> Option<i64> {
        let mut passed = self.checkpoints.iter();
        let (.., ghost_split) =
            passed.find(|&&(cell, flags_then, _)| cell == checkpoint && flags_then == flags)?;
        Some(split.0.wrapping_sub(ghost_split.0) as i64)
    }

    pub(super) fn path(&self) -> RacerPath {
        let mut builder = PathBuilder::new(RacerPath::MAX_POINTS);
        for sample in &self.samples {
            builder.add(sample.state.position);
        }
        builder.path
    }

    /// The ghost as it is drawn, `fraction` of the way through the step that ends at `tick`. None once it has finished.
    pub fn entity(&self, tick: Tick, fraction: f64) -> Option<Entity> {
        if tick.0.saturating_add(1) >= self.samples.len() as u64 {
            return None;
        }
        let ends = [tick.saturating_sub(1), tick].map(|tick| {
            let state = self.samples[tick.0 as usize].state;
            (state.position, state.heading)
        });
        let interpolated = interpolate_pose(ends, 1, fraction);
        Some(Entity {
            pose: interpolated.pose,
            kind: EntityKind::Racer {
                name: self.name.clone(),
                colour: GHOST_COLOUR,
                running: interpolated.running,
                ghost: true,
            },
        })
    }
}
