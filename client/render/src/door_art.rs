//! The bundled art of a door, which suits the walls beside it.

use cubrace_core::geometry::Cell;
use cubrace_core::map::{KeyColour, Level, TileKind};

use crate::atlas_builder::{TextureSource, bundled_name};

/// The leaf and the jambs of a door.
pub struct DoorArt {
    pub leaf: TextureSource,
    pub jamb: TextureSource,
}

impl DoorArt {
    /// The art for the door in `cell`. It shows its colour only if the map has a key for it.
    pub fn new(level: &Level, cell: Cell, colour: KeyColour) -> Self {
        let lock = level.map().key_colours().contains(colour).then_some(colour);
        let theme = cell
            .neighbours()
            .into_iter()
            .find_map(|cell| wall_theme(level, cell));
        let leaf = match (theme, lock) {
            (Some(theme), Some(lock)) => {
                TextureSource::Layered(format!("door/{theme}"), format!("lock/{lock}"))
            }
            (Some(theme), None) => TextureSource::Bundled(format!("door/{theme}")),
            (None, Some(lock)) => TextureSource::Bundled(format!("door/{lock}")),
            (None, None) => TextureSource::Bundled("door/plain".into()),
        };
        let jamb = theme.map_or_else(
            || "door/frame".into(),
            |theme| format!("door/{theme}-frame"),
        );
        Self {
            leaf,
            jamb: TextureSource::Bundled(jamb),
        }
    }
}

/// The theme of the wall in `cell`, if it is bundled art: `stone` for `wall/stone-mark`.
fn wall_theme(level: &Level, cell: Cell) -> Option<&str> {
    let wall = level
        .map()
        .tile(cell)
        .filter(|tile| tile.kind == TileKind::Wall)?;
    let name = bundled_name(level, wall.appearance.faces?[0].image()?)?;
    name.strip_prefix("wall/")?.split('-').next()
}
