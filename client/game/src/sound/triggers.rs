//! Decides which sounds a race makes: those of its events, the countdown, and footsteps.

use cubrace_core::sim::RaceEvent;
use cubrace_render::scene::Pose;

use super::{Sound, SoundEffect, StereoGain};
use crate::view::{FeedbackEvent, RacePhase, RaceView};

/// Cells between footsteps.
const STRIDE: f64 = 1.9;
/// A move of this many cells between two frames is a portal or a respawn, and not walking.
const TELEPORT_DISTANCE: f64 = 1.0;

/// What must be remembered from frame to frame to trigger footsteps and the countdown's beeps.
#[derive(Default)]
pub struct SoundTriggers {
    last_position: [f64; 2],
    distance_since_step: f64,
    /// The number that the countdown showed.
    last_count: Option<u64>,
}

impl SoundTriggers {
    /// Takes in one frame and its `events`, and returns the sounds to start.
    pub fn update(
        &mut self,
        view: &RaceView,
        events: &[FeedbackEvent],
    ) -> impl Iterator<Item = Sound> {
        let listener = view.scene.camera.pose;
        let footstep = self.update_footsteps(listener.position);
        let beep = self.update_countdown(&view.phase);
        events
            .iter()
            .filter_map(move |event| sound_for(event, listener))
            .chain(footstep)
            .chain(beep)
    }

    /// Returns a footstep each time that the camera has moved a stride.
    fn update_footsteps(&mut self, position: [f64; 2]) -> Option<Sound> {
        let [x, y] = std::mem::replace(&mut self.last_position, position);
        let moved = (position[0] - x).hypot(position[1] - y);
        if moved < TELEPORT_DISTANCE {
            self.distance_since_step += moved;
        } else {
            self.distance_since_step = 0.0;
        }
        if self.distance_since_step < STRIDE {
            return None;
        }
        self.distance_since_step %= STRIDE;
        Some(SoundEffect::Footstep.into())
    }

    /// Returns a beep each time that the countdown shows a new number.
    fn update_countdown(&mut self, phase: &RacePhase) -> Option<Sound> {
        let count = match phase {
            RacePhase::Countdown { left } => Some(left.as_secs_f32().ceil() as u64),
            _ => None,
        };
        let is_new = count.is_some() && count != self.last_count;
        self.last_count = count;
        is_new.then_some(SoundEffect::CountdownBeep.into())
    }
}

/// The sound of `event`. None if it is silent, or too far from `listener` to hear.
fn sound_for(event: &FeedbackEvent, listener: Pose) -> Option<Sound> {
    let (effect, source) = match *event {
        FeedbackEvent::Go => (SoundEffect::Go, None),
        FeedbackEvent::Own(RaceEvent::Key(..)) => (SoundEffect::Key, None),
        FeedbackEvent::Own(RaceEvent::Locked(cell, _)) => (SoundEffect::Locked, Some(cell)),
        FeedbackEvent::Own(RaceEvent::Portal(_)) => (SoundEffect::Portal, None),
        FeedbackEvent::Own(RaceEvent::Checkpoint(..)) => (SoundEffect::Checkpoint, None),
        FeedbackEvent::Own(RaceEvent::Hit(_)) => (SoundEffect::Hit, None),
        FeedbackEvent::Own(RaceEvent::Respawn) => (SoundEffect::Respawn, None),
        FeedbackEvent::Own(RaceEvent::Finish(_)) => (SoundEffect::Finish, None),
        FeedbackEvent::GapToGhost(_) => return None,
        FeedbackEvent::DoorOpening(cell) => (SoundEffect::DoorOpening, Some(cell)),
        FeedbackEvent::DoorClosing(cell) => (SoundEffect::DoorClosing, Some(cell)),
        FeedbackEvent::LeverPulled(cell) => (SoundEffect::Lever, Some(cell)),
        FeedbackEvent::FireballLaunched(cell) => (SoundEffect::Launch, Some(cell)),
        FeedbackEvent::Chat => (SoundEffect::Chat, None),
        FeedbackEvent::Podium => (SoundEffect::Podium, None),
    };
    let gain = match source {
        Some(cell) => StereoGain::for_source(cell.centre().in_cells(), listener)?,
        None => StereoGain::FULL,
    };
    Some(Sound { effect, gain })
}
