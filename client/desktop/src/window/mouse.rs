//! The [`Mouse`] is captured for looking round, as far as the platform allows.

use winit::window::CursorGrabMode;

/// The longest plausible motion, in counts. The tablet of a virtual machine or a remote desktop
/// reports where it is, from 0 to 32,767 or more, and winit passes that on as a motion. No hand moves
/// a mouse this far between two reports.
const MAX_MOTION: f64 = 4000.0;

/// The ways to hold the pointer, best first. X11 cannot lock it, and macOS cannot confine it. Windows
/// locks it wherever it is, even outside the window, but confines a hidden one to the window's centre.
pub fn grab_modes(is_windows: bool) -> &'static [CursorGrabMode] {
    if is_windows {
        &[CursorGrabMode::Confined]
    } else {
        &[CursorGrabMode::Locked, CursorGrabMode::Confined]
    }
}

#[derive(Default)]
pub struct Mouse {
    /// How the pointer is held, or None while it is free. With `Some(CursorGrabMode::None)` the mouse
    /// steers, though the pointer could not be held.
    capture: Option<CursorGrabMode>,
    /// Whether each motion is reported twice while the pointer is confined, as on X11.
    duplicates_when_confined: bool,
    /// The last motion, until its duplicate has come.
    expected_duplicate: Option<(f64, f64)>,
    /// Whether to drop the next motion.
    skips_next_motion: bool,
    /// The part of a notch that a touchpad has scrolled so far.
    wheel_remainder: f64,
}

impl Mouse {
    pub fn new(is_x11: bool) -> Self {
        Self {
            duplicates_when_confined: is_x11,
            ..Self::default()
        }
    }

    pub fn is_captured(&self) -> bool {
        self.capture.is_some()
    }

    /// Whether the mouse steers, but nothing keeps the pointer in the window.
    pub fn has_failed_grab(&self) -> bool {
        self.capture == Some(CursorGrabMode::None)
    }

    /// Drops the next motion. After the pointer is moved by the game, that may include the way there.
    pub fn skip_next_motion(&mut self) {
        self.skips_next_motion = true;
    }

    /// Tries `grab` with each of `modes`, until one is granted.
    pub fn capture(
        &mut self,
        modes: &[CursorGrabMode],
        mut grab: impl FnMut(CursorGrabMode) -> bool,
    ) {
        let granted = modes.iter().copied().find(|&mode| grab(mode));
        self.capture = Some(granted.unwrap_or(CursorGrabMode::None));
    }

    pub fn release(&mut self) {
        self.capture = None;
        self.expected_duplicate = None;
    }

    /// How far a raw motion turns the view, in counts to the right.
    pub fn look(&mut self, motion: (f64, f64)) -> Option<f64> {
        if std::mem::take(&mut self.skips_next_motion) || motion.0.hypot(motion.1) > MAX_MOTION {
            return None;
        }
        if self.capture? == CursorGrabMode::Confined && self.duplicates_when_confined {
            if self.expected_duplicate.take() == Some(motion) {
                return None;
            }
            self.expected_duplicate = Some(motion);
        }
        Some(motion.0)
    }

    /// Adds to the scrolling so far, and returns the whole notches that have built up.
    pub fn scroll(&mut self, notches: f64) -> i32 {
        let total = self.wheel_remainder + notches;
        self.wheel_remainder = total.fract();
        total as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn_with(is_x11: bool, supported: Option<CursorGrabMode>, motions: &[f64]) -> f64 {
        let mut mouse = Mouse::new(is_x11);
        assert_eq!(mouse.look((5.0, 0.0)), None, "a free mouse does not steer");
        mouse.capture(grab_modes(false), |mode| Some(mode) == supported);
        motions
            .iter()
            .filter_map(|&across| mouse.look((across, 0.0)))
            .sum()
    }

    #[test]
    fn the_mouse_steers_whether_it_can_be_locked_confined_or_neither() {
        for supported in [
            Some(CursorGrabMode::Locked),
            Some(CursorGrabMode::Confined),
            None,
        ] {
            assert_eq!(turn_with(false, supported, &[3.0, 3.0, 4.0]), 10.0);
        }
    }

    #[test]
    fn windows_confines_the_pointer_though_it_could_lock_it() {
        let mut mouse = Mouse::new(false);
        mouse.capture(grab_modes(true), |_| true);
        assert_eq!(mouse.capture, Some(CursorGrabMode::Confined));
        assert_eq!(
            [3.0, 3.0].map(|across| mouse.look((across, 0.0))),
            [Some(3.0); 2]
        );
    }

    #[test]
    fn a_tablets_position_does_not_spin_the_view() {
        assert_eq!(
            turn_with(false, Some(CursorGrabMode::Locked), &[16_384.0, 3.0]),
            3.0
        );
    }

    #[test]
    fn x11s_duplicate_of_each_motion_is_dropped() {
        assert_eq!(
            turn_with(
                true,
                Some(CursorGrabMode::Confined),
                &[3.0, 3.0, 3.0, 3.0, 4.0, 4.0]
            ),
            10.0
        );
        assert_eq!(turn_with(true, None, &[3.0, 3.0, 4.0]), 10.0);
    }
}
