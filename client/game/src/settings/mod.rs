//! The player's [`Settings`], with the [`Bindings`] from keys to [`Control`]s, and their TOML file.

mod bindings;
mod bounded;
mod colour;
mod edit;
mod file;
pub mod gamepad;

#[cfg(test)]
mod tests;

use cubrace_core::map::Rgb;
use cubrace_core::text::{self, DEFAULT_NAME};
use cubrace_render::scene::DEFAULT_FOV;
use serde::{Deserialize, Deserializer, Serialize};

pub use bindings::{Bindings, Control};
pub use bounded::Bounded;
pub use file::{MAX_FILE_BYTES, SettingsError};

use crate::coach::LessonSet;
use crate::replica::GhostChoice;

/// All that the player can set. The fields' names are the keys of `settings.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: file::SettingsVersion,
    /// The racer's name, as it is being typed. [`racer_name`] makes it fit for a race.
    #[serde(deserialize_with = "deserialize_name")]
    pub name: String,
    /// The racer's colour. With none, the room picks one.
    #[serde(with = "colour")]
    pub colour: Option<Rgb>,
    /// Whose best run is shown as a ghost.
    pub ghost: GhostChoice,
    /// The mouse's sensitivity, in percent.
    pub sensitivity: Bounded<10, 500>,
    /// The horizontal field of view, in degrees.
    pub field_of_view: Bounded<40, 120>,
    /// The size at which the scene is rendered, in percent of the window's width and height.
    pub render_scale: Bounded<25, 100>,
    /// The most frames to draw in a second. With none, the display's rate.
    pub frame_cap: Option<Bounded<15, 500>>,
    /// The volume of sounds, in percent.
    pub volume: Bounded<0, 100>,
    /// Whether the zoom keys move forward and back instead.
    pub arrows_move: bool,
    /// Whether the window fills the screen. It is left out of the file while it is off, because the first
    /// release refuses a key that it does not know.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub full_screen: bool,
    /// Whether boost leaves the view as it is, with no widening and no streaks.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reduce_motion: bool,
    /// Whether the first race begins with the list of controls.
    #[serde(
        skip_serializing_if = "std::ops::Not::not",
        deserialize_with = "deserialize_flag"
    )]
    pub show_controls: bool,
    /// The hints that need not be shown again. The game adds to them by itself, so they are not in the file.
    #[serde(skip)]
    pub lessons_done: LessonSet,
    pub keys: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: file::SettingsVersion::CURRENT,
            name: DEFAULT_NAME.into(),
            colour: None,
            ghost: GhostChoice::default(),
            sensitivity: Bounded::clamped(100),
            field_of_view: Bounded::clamped(DEFAULT_FOV as i64),
            render_scale: Bounded::clamped(100),
            frame_cap: None,
            volume: Bounded::clamped(70),
            arrows_move: false,
            full_screen: false,
            reduce_motion: false,
            show_controls: false,
            lessons_done: LessonSet::default(),
            keys: Bindings::default(),
        }
    }
}

/// What was typed, as a name that a racer can have.
pub fn racer_name(typed: &str) -> String {
    let name = text::sanitise(typed, text::MAX_NAME_CHARS);
    if name.is_empty() {
        DEFAULT_NAME.into()
    } else {
        name
    }
}

/// Reads a bool. A browser's stored settings may have null for false.
fn deserialize_flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn deserialize_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|typed| racer_name(&typed))
}
