//! Decides which sounds a race makes: those of its events, the countdown, footsteps and boost.

use cubrace_core::map::Surface;
use cubrace_core::sim::{FULL_BOOST, RaceEvent};
use cubrace_render::scene::Pose;

use super::{Sound, SoundEffect, StereoGain};
use crate::view::{FeedbackEvent, PlayerRole, RacePhase, RaceView, cell_ahead};

/// Cells between footsteps.
const STRIDE: f64 = 1.9;
const STRIDE_IN_MUD: f64 = 1.0;
/// A smaller gain or loss of boost than this makes no sound.
const AUDIBLE_BOOST: u16 = FULL_BOOST / 10;
/// A move of this many cells between two frames is a portal or a respawn, and not walking.
const TELEPORT_DISTANCE: f64 = 1.0;

/// What must be remembered from frame to frame to trigger footsteps, boost and the countdown's beeps.
#[derive(Default)]
pub struct SoundTriggers {
    last_position: [f64; 2],
    distance_since_step: f64,
    last_surface: Option<Surface>,
    last_boost: u16,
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
        let [x, y] = std::mem::replace(&mut self.last_position, listener.position);
        let distance = (listener.position[0] - x).hypot(listener.position[1] - y);
        // None after a teleport.
        let moved = (distance < TELEPORT_DISTANCE).then_some(distance);
        let level = view.level.as_ref();
        let surface = level.and_then(|level| level.map().kind(cell_ahead(listener, 0.0)).surface());
        let has_stopped = matches!(view.role, PlayerRole::Finished { .. })
            || events.iter().any(|event| {
                matches!(
                    event,
                    FeedbackEvent::Own(
                        RaceEvent::Hit(_) | RaceEvent::Respawn | RaceEvent::Finish(_)
                    )
                )
            });
        let is_in_mud = [surface, self.last_surface].contains(&Some(Surface::Mud));
        let boost = self.update_boost(
            view.body.map_or(0, |body| body.boost),
            moved.is_some() && !has_stopped && !is_in_mud,
        );
        let footstep = self.update_footsteps(moved, surface);
        let beep = self.update_countdown(&view.phase);
        events
            .iter()
            .filter_map(move |event| sound_for(event, listener))
            .chain(footstep)
            .chain(boost)
            .chain(beep)
    }

    /// Returns a footstep each time that the camera has moved a stride, or on to ice or mud.
    fn update_footsteps(&mut self, moved: Option<f64>, surface: Option<Surface>) -> Option<Sound> {
        let (effect, stride) = match surface {
            Some(Surface::Ice) => (SoundEffect::IceStep, STRIDE),
            Some(Surface::Mud) => (SoundEffect::MudStep, STRIDE_IN_MUD),
            Some(Surface::Boost) | None => (SoundEffect::Footstep, STRIDE),
        };
        if surface != self.last_surface && effect != SoundEffect::Footstep {
            self.distance_since_step = stride;
        }
        self.last_surface = surface;
        self.distance_since_step = moved.map_or(0.0, |moved| self.distance_since_step + moved);
        if self.distance_since_step < stride {
            return None;
        }
        self.distance_since_step %= stride;
        Some(effect.into())
    }

    /// Returns a sound when boost is gained, or is all lost at once. `may_be_scrape` is false if
    /// something other than a wall could have taken it.
    fn update_boost(&mut self, boost: u16, may_be_scrape: bool) -> Option<Sound> {
        let before = std::mem::replace(&mut self.last_boost, boost);
        if boost.saturating_sub(before) > AUDIBLE_BOOST {
            return Some(SoundEffect::Boost.into());
        }
        if may_be_scrape && boost == 0 && before > AUDIBLE_BOOST {
            return Some(SoundEffect::Scrape.into());
        }
        None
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use cubrace_core::cub::sketch;
    use cubrace_core::map::Level;
    use cubrace_core::sim::Buttons;

    use super::SoundEffect::*;
    use super::*;
    use crate::editor::TestDrive;

    /// The sounds of a run along a corridor, without footsteps on plain floor or repeats.
    fn sounds_along(row: &str) -> Vec<SoundEffect> {
        let wall = "1".repeat(row.len());
        let legend = "TILE b boost 1,1,1\nTILE i ice 2,2,2\nTILE m mud 3,3,3";
        let map = sketch(&format!("{legend}\n{wall}\n{row}\n{wall}"));
        let mut drive = TestDrive::new(Arc::new(Level::new(map, Vec::new()).unwrap()), None);
        let mut triggers = SoundTriggers::default();
        let mut effects = Vec::new();
        for _ in 0..400 {
            let events = drive.advance(Duration::from_millis(16), Buttons::FORWARD);
            effects.extend(
                triggers
                    .update(&drive.view(), &events)
                    .map(|sound| sound.effect),
            );
        }
        effects.retain(|&effect| effect != Footstep);
        effects.dedup_by(|a, b| a == b && matches!(a, IceStep | MudStep));
        effects
    }

    #[test]
    fn each_surface_has_its_sound_and_only_a_wall_scrapes_a_boost_away() {
        assert_eq!(sounds_along("1Ebbbb00iii001"), [Boost, IceStep, Scrape]);
        assert_eq!(
            sounds_along("1Eb000mmm00b00G1"),
            [Boost, MudStep, Boost, Finish]
        );
        assert_eq!(sounds_along(&format!("1Eb{}1", "0".repeat(30))), [Boost]);
    }
}
