//! How tiles are drawn: their colours and images, which have no effect on the rules.

use serde::{Deserialize, Serialize};

/// How a tile is drawn. Keys, goals and the other objects add bundled art on top of this.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TileAppearance {
    /// The faces of a wall or a door as seen looking each way, indexed by `Compass`. A door without
    /// faces uses the bundled door of its colour.
    pub faces: Option<[Paint; 4]>,
    pub floor: Paint,
    /// The ceiling. The sky shows where there is none, and through transparent parts.
    pub ceiling: Option<Paint>,
    /// The frames of a sprite that stands here; empty for none.
    pub sprite: Vec<ImageId>,
    /// The colour of a light source in the middle of the cell.
    pub light: Option<Rgb>,
}

impl TileAppearance {
    /// Every image that the tile shows, with repeats.
    pub fn images(&self) -> impl Iterator<Item = ImageId> {
        let surfaces = self
            .faces
            .into_iter()
            .flatten()
            .chain([self.floor])
            .chain(self.ceiling);
        surfaces
            .filter_map(Paint::image)
            .chain(self.sprite.iter().copied())
    }
}

/// What covers a surface: a flat colour or an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Paint {
    Colour(Rgb),
    Image(ImageId),
}

impl Paint {
    /// The image, unless this is a flat colour.
    pub const fn image(self) -> Option<ImageId> {
        match self {
            Self::Image(id) => Some(id),
            Self::Colour(_) => None,
        }
    }
}

/// An index into a level's images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageId(pub u16);

/// A colour as red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const WHITE: Self = Self([255; 3]);

    /// The colour as a frame buffer holds it: `0x00RRGGBB`.
    pub const fn pixel(self) -> u32 {
        u32::from_be_bytes([0, self.0[0], self.0[1], self.0[2]])
    }
}
