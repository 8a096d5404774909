//! [`LevelImages`] holds a map's images as they are loaded, and then joins them to it as a [`Level`].

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use cubrace_core::map::{ImageId, Level, LevelImage, Map, MapParts, Paint, limits};
use image::RgbaImage;

use crate::WithheldImages;
use crate::scale::{into_bitmap, shrink_to_fit};

/// The images of one map, which always fit a level's limit on pixels.
#[derive(Default)]
pub struct LevelImages {
    images: Vec<PendingImage>,
    /// For each [`ImageId`] that the parser gave out, an index into `images`. Several may share one.
    index_by_id: Vec<usize>,
    /// The images that may not leave this machine, by their index in `images`.
    private: HashMap<usize, PrivateImage>,
}

/// A [`LevelImage`] that may yet be scaled down.
enum PendingImage {
    Bundled(String),
    Decoded(RgbaImage),
}

/// An image that may not leave this machine.
pub struct PrivateImage {
    pub file: PathBuf,
    /// The name of the bundled art that guests and replays get instead.
    pub placeholder: &'static str,
}

impl LevelImages {
    /// Adds bundled art, and returns its index.
    pub fn add_bundled(&mut self, name: String) -> usize {
        self.images.push(PendingImage::Bundled(name));
        self.images.len() - 1
    }

    /// Adds an image, scales down as many as it takes to make room, and returns its index.
    pub fn add_decoded(&mut self, image: RgbaImage) -> usize {
        self.images.push(PendingImage::Decoded(image));
        self.shrink_to_pixel_limit();
        self.images.len() - 1
    }

    /// Records that the map's next [`ImageId`] means the image at `index`.
    pub fn add_reference(&mut self, index: usize) {
        self.index_by_id.push(index);
    }

    pub fn mark_private(&mut self, index: usize, private: PrivateImage) {
        self.private.insert(index, private);
    }

    /// Halves the largest image until they all fit.
    fn shrink_to_pixel_limit(&mut self) {
        let mut decoded = Vec::new();
        for image in &mut self.images {
            if let PendingImage::Decoded(image) = image {
                decoded.push(image);
            }
        }
        loop {
            let total: usize = decoded.iter().map(|image| image.pixels().len()).sum();
            if total <= limits::MAX_PIXELS {
                return;
            }
            let Some(largest) = decoded.iter_mut().max_by_key(|image| image.pixels().len()) else {
                return;
            };
            let half_side = largest.width().max(largest.height()) / 2;
            **largest = shrink_to_fit(mem::take(*largest).into(), half_side);
        }
    }

    /// The level that may leave this machine, and what was left out of it, if anything was.
    pub fn into_level(mut self, map: Map) -> (Level, Option<WithheldImages>) {
        let (map, used) = self.renumber(map);
        let mut slots: Vec<Option<PendingImage>> = self.images.into_iter().map(Some).collect();
        let mut images = Vec::new();
        for &index in &used {
            let image = slots[index].take().expect("an index is listed once");
            images.push(LevelImage::from(image));
        }
        if !used.iter().any(|index| self.private.contains_key(index)) {
            return (new_level(map, images), None);
        }

        let mut files = Vec::new();
        let mut public_images = Vec::new();
        for (index, image) in used.iter().zip(&images) {
            if let Some(private) = self.private.remove(index) {
                files.push(private.file);
                public_images.push(LevelImage::Bundled(private.placeholder.to_owned()));
            } else {
                public_images.push(image.clone());
            }
        }
        files.sort();
        files.dedup();
        let withheld = WithheldImages {
            level: Arc::new(new_level(map.clone(), images)),
            files,
        };
        (new_level(map, public_images), Some(withheld))
    }

    /// Numbers the images that the map uses, in the order of their first use, and returns their indices
    /// in that order. So a level is the same however its header was ordered or its paths were spelt.
    fn renumber(&self, map: Map) -> (Map, Vec<usize>) {
        let mut used = Vec::new();
        let mut new_ids = HashMap::new();
        let mut renumber = |id: &mut ImageId| {
            let index = self.index_by_id[usize::from(id.0)];
            *id = *new_ids.entry(index).or_insert_with(|| {
                used.push(index);
                ImageId(used.len() as u16 - 1)
            });
        };

        // The order is sprites, then each tile's surfaces, then the sky.
        let mut tiles = map.parts().tiles.clone();
        let mut sky = map.parts().sky;
        for tile in &mut tiles {
            for frame in &mut tile.appearance.sprite {
                renumber(frame);
            }
        }
        let mut paints = Vec::new();
        for tile in &mut tiles {
            paints.extend(tile.appearance.faces.iter_mut().flatten());
            paints.push(&mut tile.appearance.floor);
            paints.extend(&mut tile.appearance.ceiling);
        }
        paints.extend(&mut sky);
        for paint in paints {
            if let Paint::Image(id) = paint {
                renumber(id);
            }
        }

        // Making a map checks every cell again, so avoid it if nothing has changed.
        if tiles == map.parts().tiles && sky == map.parts().sky {
            return (map, used);
        }
        let parts = MapParts {
            tiles,
            sky,
            ..map.into_parts()
        };
        let map = Map::try_from(parts).expect("only image numbers have changed");
        (map, used)
    }
}

fn new_level(map: Map, images: Vec<LevelImage>) -> Level {
    Level::new(map, images).expect("the images were fitted to the limits")
}

impl From<PendingImage> for LevelImage {
    fn from(image: PendingImage) -> Self {
        match image {
            PendingImage::Bundled(name) => Self::Bundled(name),
            PendingImage::Decoded(image) => Self::Pixels(into_bitmap(image)),
        }
    }
}
