//! A level, as format 1 stores it.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tile::{Cell, Paint, Tile};
use crate::geometry::Heading;
use crate::map::{self as live, MapError, TileId};

#[derive(Serialize, Deserialize)]
pub(super) struct Level<'a> {
    map: Map<'a>,
    images: Vec<LevelImage<'a>>,
}

impl<'a> Level<'a> {
    pub fn from_live(level: &'a live::Level) -> Self {
        Self {
            map: Map::from_live(level.map()),
            images: level.images().iter().map(LevelImage::from_live).collect(),
        }
    }

    pub fn into_live(self) -> Result<live::Level, MapError> {
        let map = self.map.into_live()?;
        let images = self.images.into_iter().map(LevelImage::into_live).collect();
        live::Level::new(map, images)
    }
}

#[derive(Serialize, Deserialize)]
struct Map<'a> {
    title: Option<String>,
    author: Option<String>,
    width: u32,
    height: u32,
    cells: Grid<'a>,
    tiles: Vec<Tile>,
    start_cell: Cell,
    start_heading: u16,
    sky: Option<Paint>,
    goal_is_automatic: bool,
}

impl<'a> Map<'a> {
    fn from_live(map: &'a live::Map) -> Self {
        let live::MapParts {
            title,
            author,
            width,
            height,
            cells,
            tiles,
            start,
            sky,
            // Format 4 stores these two.
            ambient: _,
            fog: _,
            goal_is_automatic,
        } = map.parts();
        let live::SpawnPoint { cell, heading } = *start;
        Self {
            title: title.clone(),
            author: author.clone(),
            width: *width,
            height: *height,
            cells: Grid(Cow::Borrowed(cells)),
            tiles: tiles.iter().map(Tile::from_live).collect(),
            start_cell: Cell::from_live(cell),
            start_heading: heading.0,
            sky: sky.map(Paint::from_live),
            goal_is_automatic: *goal_is_automatic,
        }
    }

    fn into_live(self) -> Result<live::Map, MapError> {
        live::Map::try_from(live::MapParts {
            title: self.title,
            author: self.author,
            width: self.width,
            height: self.height,
            cells: self.cells.0.into_owned(),
            tiles: self.tiles.into_iter().map(Tile::into_live).collect(),
            start: live::SpawnPoint {
                cell: self.start_cell.into_live(),
                heading: Heading(self.start_heading),
            },
            sky: self.sky.map(Paint::into_live),
            ambient: None,
            fog: None,
            goal_is_automatic: self.goal_is_automatic,
        })
    }
}

/// The tile in each cell, stored as a sequence of `u16`.
struct Grid<'a>(Cow<'a, [TileId]>);

impl Serialize for Grid<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|id| -> u16 { id.0 }))
    }
}

impl<'de> Deserialize<'de> for Grid<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ids = Vec::<u16>::deserialize(deserializer)?;
        // The two types have one layout, so `collect` reuses the allocation.
        Ok(Self(Cow::Owned(ids.into_iter().map(TileId).collect())))
    }
}

#[derive(Serialize, Deserialize)]
enum LevelImage<'a> {
    Bundled(String),
    Pixels {
        width: u32,
        height: u32,
        #[serde(
            serialize_with = "serde_bytes::serialize",
            deserialize_with = "owned_bytes"
        )]
        rgba: Cow<'a, [u8]>,
    },
}

impl<'a> LevelImage<'a> {
    fn from_live(image: &'a live::LevelImage) -> Self {
        match image {
            live::LevelImage::Bundled(name) => Self::Bundled(name.clone()),
            live::LevelImage::Pixels(live::Bitmap {
                width,
                height,
                rgba,
            }) => Self::Pixels {
                width: *width,
                height: *height,
                rgba: Cow::Borrowed(rgba),
            },
        }
    }

    fn into_live(self) -> live::LevelImage {
        match self {
            Self::Bundled(name) => live::LevelImage::Bundled(name),
            Self::Pixels {
                width,
                height,
                rgba,
            } => live::LevelImage::Pixels(live::Bitmap {
                width,
                height,
                rgba: rgba.into_owned(),
            }),
        }
    }
}

fn owned_bytes<'de, 'a, D: Deserializer<'de>>(deserializer: D) -> Result<Cow<'a, [u8]>, D::Error> {
    serde_bytes::deserialize(deserializer).map(Cow::Owned)
}
