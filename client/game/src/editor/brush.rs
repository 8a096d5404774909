//! The [`Brush`] is the kind of tile that the tools paint, with its options.

use std::collections::HashMap;

use cubrace_core::geometry::Compass;
use cubrace_core::map::{FireAim, KeyColour};

use super::edited_map::EditedMap;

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
}

impl BrushKind {
    /// Each kind with its name.
    pub const ALL: [(Self, &str); 15] = [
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
    ];

    /// The folder of bundled art that suits it. None if it takes no image.
    pub fn art_folder(self) -> Option<&'static str> {
        match self {
            Self::Wall => Some("wall"),
            Self::Floor => Some("floor"),
            Self::Door => Some("door"),
            Self::Sprite | Self::Obstacle => Some("prop"),
            _ => None,
        }
    }
}

pub struct Brush {
    pub kind: BrushKind,
    /// A character that was picked from the grid. It is painted in place of `kind`.
    pub picked: Option<char>,
    pub colour: KeyColour,
    /// The way that the start faces, or that fire flies.
    pub aim: FireAim,
    pub is_harmless: bool,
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
    pub fn symbol(&self, map: &mut EditedMap) -> char {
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
        };
        if let Some(look) = self.looks.get(&self.kind) {
            let quote = if look.contains(' ') { "\"" } else { "" };
            declaration += &format!(" {quote}{look}{quote}");
        }
        map.symbol_for(&declaration, &preferred)
    }
}
