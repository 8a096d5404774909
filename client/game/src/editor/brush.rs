//! The [`Brush`] is the kind of tile that the tools paint, with its options.

use std::collections::HashMap;

use cubrace_core::geometry::Compass;
use cubrace_core::map::{FireAim, KeyColour, Surface};

use super::edited_map::EditedMap;

/// The colours that are offered for a light. The first is a lamp's.
pub const LIGHT_COLOURS: &[&str] = &[
    "255,200,120",
    "255,245,225",
    "255,130,50",
    "255,70,60",
    "255,90,220",
    "110,140,255",
    "90,230,255",
    "120,255,140",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BrushKind {
    Wall,
    Floor,
    Outside,
    Start,
    Goal,
    Checkpoint,
    Key,
    Door,
    Portal,
    Lever,
    Firepit,
    Fireball,
    Sprite,
    Obstacle,
    Wanderer,
    Light,
    Surface(Surface),
}

impl BrushKind {
    /// Each kind with its name.
    pub const ALL: [(Self, &str); 19] = [
        (Self::Wall, "Wall"),
        (Self::Floor, "Floor"),
        (Self::Outside, "Outside"),
        (Self::Start, "Start"),
        (Self::Goal, "Goal"),
        (Self::Checkpoint, "Checkpoint"),
        (Self::Key, "Key"),
        (Self::Door, "Door"),
        (Self::Portal, "Portal"),
        (Self::Lever, "Lever"),
        (Self::Firepit, "Firepit"),
        (Self::Fireball, "Fireball"),
        (Self::Sprite, "Sprite"),
        (Self::Obstacle, "Obstacle"),
        (Self::Wanderer, "Wanderer"),
        (Self::Light, "Light"),
        (Self::Surface(Surface::Boost), "Boost"),
        (Self::Surface(Surface::Ice), "Ice"),
        (Self::Surface(Surface::Mud), "Mud"),
    ];

    /// The folder of bundled art that suits it. None if it takes no image.
    pub fn art_folder(self) -> Option<&'static str> {
        match self {
            Self::Wall => Some("wall"),
            Self::Floor | Self::Surface(_) => Some("floor"),
            Self::Door => Some("door"),
            Self::Sprite | Self::Obstacle | Self::Light => Some("prop"),
            _ => None,
        }
    }
}

/// What the tools paint.
pub struct Brush {
    pub kind: BrushKind,
    /// A character that was picked from the grid. It is painted in place of `kind`.
    pub picked: Option<char>,
    pub colour: KeyColour,
    /// The way that the start faces, or that fire flies.
    pub aim: FireAim,
    pub is_harmless: bool,
    /// A light's colour, as a map writes it.
    pub light_colour: String,
    /// The image or colour that has been chosen for each kind, as a map writes it.
    pub looks: HashMap<BrushKind, String>,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            kind: BrushKind::Wall,
            picked: None,
            colour: KeyColour::Gold,
            aim: FireAim::Straight(Compass::East),
            is_harmless: false,
            light_colour: LIGHT_COLOURS[0].into(),
            looks: HashMap::new(),
        }
    }
}

impl Brush {
    /// Whether it places one thing at a click, whatever the tool.
    pub fn is_single(&self) -> bool {
        self.picked.is_none()
            && matches!(
                self.kind,
                BrushKind::Start | BrushKind::Portal | BrushKind::Lever
            )
    }

    /// The character to paint, which is declared in `map` if need be. Each portal and lever gets a new one.
    pub fn find_or_declare_symbol(&self, map: &mut EditedMap) -> char {
        if let Some(symbol) = self.picked {
            return symbol;
        }
        let colour = self.colour.name();
        let (heading, aim) = match self.aim {
            FireAim::Straight(side) => (side.name(), side.name()),
            FireAim::Homing => ("east", "homing"),
        };
        let fire = |kind: &str| {
            format!(
                "{kind} {aim}{}",
                if self.is_harmless { " harmless" } else { "" }
            )
        };
        let (mut declaration, preferred) = match self.kind {
            // Until they are wired, a portal leads to itself and a lever names a wall.
            BrushKind::Portal => {
                return map.new_symbol("()<>[]{}", |symbol| format!("portal {symbol}"));
            }
            BrushKind::Lever => return map.new_symbol("!+?", |_| "lever 1".into()),
            BrushKind::Wall => ("wall".into(), String::new()),
            BrushKind::Floor => ("floor".into(), ",_~".into()),
            BrushKind::Outside => ("nothing".into(), String::new()),
            BrushKind::Start => (format!("start {heading}"), String::new()),
            BrushKind::Goal => ("goal".into(), "X".into()),
            BrushKind::Checkpoint => ("checkpoint".into(), "c".into()),
            BrushKind::Key => (format!("key {colour}"), colour[..1].into()),
            BrushKind::Door => (format!("door {colour}"), colour[..1].to_uppercase()),
            BrushKind::Firepit => (fire("firepit"), "=:;".into()),
            BrushKind::Fireball => (fire("fireball"), "*%".into()),
            BrushKind::Sprite => ("sprite".into(), "ijkl".into()),
            BrushKind::Obstacle => ("solid".into(), "mquv".into()),
            BrushKind::Wanderer => ("wanderer".into(), "$".into()),
            BrushKind::Light => (format!("light {}", self.light_colour), "L".into()),
            BrushKind::Surface(surface) => (surface.name().into(), surface.name()[..1].into()),
        };
        if let Some(look) = self.looks.get(&self.kind) {
            let quote = if look.contains(' ') { "\"" } else { "" };
            declaration += &format!(" {quote}{look}{quote}");
        }
        map.find_or_declare(&declaration, &preferred)
    }
}
