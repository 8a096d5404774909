//! The [`Control`]s, and the [`Bindings`] of keys to them.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::ui::KeyCode;

/// Something that a key does. The settings file names these, so a variant keeps its serialised name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    ZoomIn,
    ZoomOut,
    /// Open or close a door, or pull a lever.
    Use,
    Walk,
    Respawn,
    Restart,
    Standings,
    Ready,
    Chat,
    Settings,
    /// The debug view that draws only the row that the rays measure.
    SingleRow,
    /// The debug view that draws a frame one ray at a time.
    RayByRay,
    /// Slow down the ray-by-ray view, or a replay.
    Slower,
    Faster,
    /// Show or hide the list of controls.
    Help,
    /// Show or hide the performance overlay.
    #[serde(rename = "figures")]
    PerfOverlay,
    FullScreen,
    Screenshot,
    Leave,
}

impl Control {
    /// Each control with its default key, and its name in the menu.
    pub const ALL: [(Self, KeyCode, &'static str); 25] = [
        (Self::Forward, KeyCode::KeyW, "Forward"),
        (Self::Back, KeyCode::KeyS, "Back"),
        (Self::Left, KeyCode::KeyA, "Step left"),
        (Self::Right, KeyCode::KeyD, "Step right"),
        (Self::TurnLeft, KeyCode::ArrowLeft, "Turn left"),
        (Self::TurnRight, KeyCode::ArrowRight, "Turn right"),
        (Self::ZoomIn, KeyCode::ArrowUp, "Zoom in"),
        (Self::ZoomOut, KeyCode::ArrowDown, "Zoom out"),
        (Self::Use, KeyCode::Space, "Use a door"),
        (Self::Walk, KeyCode::ShiftLeft, "Walk"),
        (Self::Respawn, KeyCode::KeyR, "Respawn (hold)"),
        (Self::Restart, KeyCode::Backspace, "Restart"),
        (Self::Standings, KeyCode::Tab, "Map and standings"),
        (Self::Ready, KeyCode::Enter, "Ready"),
        (Self::Chat, KeyCode::KeyT, "Chat"),
        (Self::Settings, KeyCode::KeyP, "Settings"),
        (Self::SingleRow, KeyCode::KeyX, "Single row"),
        (Self::RayByRay, KeyCode::KeyM, "Ray by ray"),
        (Self::Slower, KeyCode::BracketLeft, "Slower"),
        (Self::Faster, KeyCode::BracketRight, "Faster"),
        (Self::Help, KeyCode::F1, "Show the controls"),
        (Self::PerfOverlay, KeyCode::F3, "Frame figures"),
        (Self::FullScreen, KeyCode::F11, "Full screen"),
        (Self::Screenshot, KeyCode::F12, "Screenshot"),
        (Self::Leave, KeyCode::Escape, "Leave"),
    ];
}

/// The key of each control. Every control has one physical key, and no two share one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bindings(BTreeMap<Control, KeyCode>);

impl Default for Bindings {
    fn default() -> Self {
        Self(
            Control::ALL
                .iter()
                .map(|&(control, key, _)| (control, key))
                .collect(),
        )
    }
}

impl Bindings {
    pub fn key(&self, control: Control) -> KeyCode {
        self.0[&control]
    }

    /// The control that a key works. A key that a keyboard has two of stands in for its twin, unless
    /// it is bound itself.
    pub fn control(&self, key: KeyCode) -> Option<Control> {
        self.owner(key).or_else(|| match key {
            KeyCode::ShiftRight => self.owner(KeyCode::ShiftLeft),
            KeyCode::ControlRight => self.owner(KeyCode::ControlLeft),
            KeyCode::NumpadEnter => self.owner(KeyCode::Enter),
            _ => None,
        })
    }

    /// Gives `key` to `control`. A control that had that key takes the other's old one, so that none
    /// is ever left without.
    pub fn bind(&mut self, control: Control, key: KeyCode) {
        if let Some(owner) = self.owner(key) {
            self.0.insert(owner, self.key(control));
        }
        self.0.insert(control, key);
    }

    /// The control that is bound to exactly this key.
    fn owner(&self, key: KeyCode) -> Option<Control> {
        self.0
            .iter()
            .find(|(_, bound)| **bound == key)
            .map(|(&control, _)| control)
    }
}

/// A key as the file names it, with a short error for an unknown name.
struct NamedKey(KeyCode);

impl<'de> Deserialize<'de> for NamedKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde's own error would list all two hundred names.
        let name = String::deserialize(deserializer)?;
        match KeyCode::from_name(&name) {
            Some(key) => Ok(Self(key)),
            None => Err(D::Error::custom(format!(
                "{name:?} is not a key. They are named like KeyE, Digit1, Space, ArrowUp and ShiftLeft"
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Bindings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bindings = Self::default();
        let mut owners = BTreeMap::new();
        for (control, NamedKey(key)) in BTreeMap::<Control, NamedKey>::deserialize(deserializer)? {
            if let Some(other) = owners.insert(key, control) {
                return Err(D::Error::custom(format!(
                    "{key:?} is given to both {other:?} and {control:?}"
                )));
            }
            bindings.bind(control, key);
        }
        Ok(bindings)
    }
}
