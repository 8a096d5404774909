use serde::{Deserialize, Serialize};

use super::{Bitmap, InvalidMap, Map, limits};

/// Everything that a client needs to play a map: what a server sends, and a replay holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(Map, Vec<Image>)")]
pub struct Level {
    map: Map,
    images: Vec<Image>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Image {
    /// Art that every build has, such as `wall/stone`, is only named.
    Bundled(String),
    Pixels(Bitmap),
}

impl Level {
    pub fn new(map: Map, images: Vec<Image>) -> Result<Self, InvalidMap> {
        if map.parts().images().any(|id| usize::from(id.0) >= images.len()) {
            return Err(InvalidMap::BrokenReference);
        }
        let bitmaps = || {
            images.iter().filter_map(|image| match image {
                Image::Pixels(bitmap) => Some(bitmap),
                Image::Bundled(_) => None,
            })
        };
        let is_sound = |bitmap: &Bitmap| {
            [bitmap.width, bitmap.height].iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side))
                && bitmap.rgba.len() == 4 * bitmap.pixel_count()
        };
        if images.len() > limits::IMAGES
            || !bitmaps().all(is_sound)
            || bitmaps().map(Bitmap::pixel_count).sum::<usize>() > limits::PIXELS
        {
            return Err(InvalidMap::Images);
        }
        Ok(Self { map, images })
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Indexed by `ImageId`.
    pub fn images(&self) -> &[Image] {
        &self.images
    }
}

impl TryFrom<(Map, Vec<Image>)> for Level {
    type Error = InvalidMap;

    fn try_from((map, images): (Map, Vec<Image>)) -> Result<Self, InvalidMap> {
        Self::new(map, images)
    }
}
