//! What a racer does in one tick.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use crate::geometry::Heading;

/// A racer's controls for one tick. It is never a position, so it cannot be used to cheat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub heading: Heading,
    pub buttons: Buttons,
    pub action: Option<OneShotAction>,
}

impl Input {
    /// An input with no button held.
    pub const fn standing(heading: Heading) -> Self {
        Self::holding(Buttons::NONE, heading)
    }

    /// An input with these buttons held, and no press.
    pub const fn holding(buttons: Buttons, heading: Heading) -> Self {
        Self {
            heading,
            buttons,
            action: None,
        }
    }
}

/// A press, which acts once. Opening and closing are separate, so that a press never undoes a rival's
/// opening that came just before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OneShotAction {
    Open,
    Close,
    Respawn,
}

/// The movement keys that are held, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(u8);

impl Buttons {
    pub const NONE: Self = Self(0);
    pub const FORWARD: Self = Self(1);
    pub const BACK: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    pub const WALK: Self = Self(16);

    /// The buttons of a stored input. Each one's bit is part of the replay format.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn has(self, button: Self) -> bool {
        self.0 & button.0 != 0
    }

    /// Which way the buttons push, as a turn from the racer's heading.
    pub(super) fn bearing(self) -> Option<i16> {
        let axis = |plus, minus| i16::from(self.has(plus)) - i16::from(self.has(minus));
        match (
            axis(Self::FORWARD, Self::BACK),
            axis(Self::RIGHT, Self::LEFT),
        ) {
            (0, 0) => None,
            (-1, 0) => Some(i16::MIN),
            // One, two or three eighths of a turn, for forwards, sideways and backwards.
            (ahead, right) => Some(right * (2 - ahead) * Heading::EIGHTH),
        }
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
