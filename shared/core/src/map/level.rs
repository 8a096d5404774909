//! A [`Level`] is a map together with its images.

use serde::{Deserialize, Serialize};

use super::{Bitmap, ImageId, Map, MapError, limits};

/// Everything that a client needs to play a map: what a server sends, and a replay holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Map, Vec<LevelImage>)")]
pub struct Level {
    map: Map,
    images: Vec<LevelImage>,
}

/// One of a level's images.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LevelImage {
    /// The name of art that every build has, such as `wall/stone`.
    Bundled(String),
    /// An image that the level carries with it.
    Pixels(Bitmap),
}

impl Level {
    /// Checks that every image of the map is present, well formed and within the limits.
    pub fn new(map: Map, images: Vec<LevelImage>) -> Result<Self, MapError> {
        let is_missing = |id: ImageId| usize::from(id.0) >= images.len();
        if map.parts().images().any(is_missing) {
            return Err(MapError::BrokenReference);
        }
        check_images(&images)?;
        Ok(Self { map, images })
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub(crate) fn map_mut(&mut self) -> &mut Map {
        &mut self.map
    }

    /// The images, indexed by [`ImageId`].
    pub fn images(&self) -> &[LevelImage] {
        &self.images
    }
}

impl TryFrom<(Map, Vec<LevelImage>)> for Level {
    type Error = MapError;

    fn try_from((map, images): (Map, Vec<LevelImage>)) -> Result<Self, MapError> {
        Self::new(map, images)
    }
}

fn check_images(images: &[LevelImage]) -> Result<(), MapError> {
    if images.len() > limits::MAX_IMAGES {
        return Err(MapError::Images);
    }
    let sides = 1..=limits::MAX_IMAGE_SIDE;
    let mut pixels = 0;
    for image in images {
        let LevelImage::Pixels(bitmap) = image else {
            continue;
        };
        let sides_fit = sides.contains(&bitmap.width) && sides.contains(&bitmap.height);
        if !sides_fit || bitmap.rgba.len() != 4 * bitmap.pixel_count() {
            return Err(MapError::Images);
        }
        pixels += bitmap.pixel_count();
    }
    if pixels > limits::MAX_PIXELS {
        return Err(MapError::Images);
    }
    Ok(())
}
