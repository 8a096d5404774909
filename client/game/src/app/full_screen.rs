//! Keeping the window and the `full_screen` setting in step. Either may change first.

use super::App;

#[derive(Default)]
pub struct FullScreenState {
    /// What the platform last reported.
    is_on: bool,
    /// What it was last asked for, or else reported. A request that it refuses is not made again.
    expected: bool,
}

impl App {
    /// Takes in whether the window fills the screen. If that has changed, the setting follows it.
    pub fn note_full_screen(&mut self, is_on: bool) {
        if self.full_screen.is_on != is_on {
            self.full_screen = FullScreenState {
                is_on,
                expected: is_on,
            };
            self.context.settings.full_screen = is_on;
            self.needs_drawing = true;
        }
    }

    /// Whether the window is now to go into full screen, or out of it. None if it is to stay as it is.
    pub fn take_full_screen_request(&mut self) -> Option<bool> {
        let wanted = self.context.settings.full_screen;
        let expected = std::mem::replace(&mut self.full_screen.expected, wanted);
        (wanted != expected && wanted != self.full_screen.is_on).then_some(wanted)
    }

    pub(super) fn toggle_full_screen(&mut self) {
        self.full_screen.expected = self.full_screen.is_on;
        self.context.settings.full_screen = !self.full_screen.is_on;
    }
}
