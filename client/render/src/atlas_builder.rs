//! Turns a level's paints and the bundled art into the textures of an [`Atlas`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::map::{ArtSource, Bitmap, ImageId, Level, LevelImage, Paint, Rgb};

use crate::atlas::{Atlas, SourceImage, Texture};
use crate::images::{
    colour_keyed, layered, placeholder, premultiplied, seamless, shadow, split_frames,
    with_dark_ends,
};
use crate::lanes::MAX_LANES;
use crate::pixel::OPAQUE;
use crate::racer_sheet;

/// The texel budget for a level's own images, which is over four of the largest walls. They are all
/// halved until they fit.
const MAX_TEXELS: usize = 5 << 20;

/// Where a texture's pixels come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    Transparent,
    Colour(Rgb),
    /// Bundled art, by name.
    Bundled(String),
    /// Two pieces of bundled art, by name: the second over the first.
    Layered(String, String),
    /// The round shadow under a racer or a prop.
    Shadow,
    /// An image that came with the level.
    Custom(ImageId),
}

/// How an image is stored in the atlas.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Layout {
    /// As it is.
    Rows,
    /// Transposed.
    Columns,
    /// Transposed, and darker towards the floor and the ceiling.
    LitWall,
    /// As a panorama that tiles sideways.
    Sky,
    /// As the frames of a sprite.
    Frames,
}

/// The frames of a sprite.
pub type Animation = Arc<[Texture]>;

/// A *flat*: the texture of a floor or a ceiling. It is stored both ways round, so that a scanline
/// in any direction can run mostly along the stored rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlatTexture {
    /// The image as it is.
    pub rows: Texture,
    /// The image transposed.
    pub columns: Texture,
}

/// Builds an [`Atlas`], storing each image once for each layout that is asked for.
pub struct AtlasBuilder<'a> {
    level: &'a Level,
    bundle: &'a dyn ArtSource,
    /// How many times the level's own images are halved.
    halvings: u32,
    is_lit: bool,
    atlas: Atlas,
    cache: TextureCache,
}

/// What an atlas holds, by where it came from.
#[derive(Default)]
pub struct TextureCache(HashMap<(TextureSource, Layout), Animation>);

impl<'a> AtlasBuilder<'a> {
    /// Adds to an atlas that is empty, or was built for a level with the same images.
    pub fn new(
        level: &'a Level,
        bundle: &'a dyn ArtSource,
        atlas: Atlas,
        cache: TextureCache,
    ) -> Self {
        let halvings = (0..)
            .find(|&halvings| texels_needed(level, halvings) <= MAX_TEXELS)
            .unwrap_or(0);
        Self {
            level,
            bundle,
            halvings,
            is_lit: level.map().parts().is_lit(),
            atlas,
            cache,
        }
    }

    pub fn finish(mut self) -> (Atlas, TextureCache) {
        self.atlas.shrink_to_fit();
        (self.atlas, self.cache)
    }

    pub fn source(&self, paint: Paint) -> TextureSource {
        match paint {
            Paint::Colour(colour) => TextureSource::Colour(colour),
            Paint::Image(id) => match &self.level.images()[usize::from(id.0)] {
                LevelImage::Bundled(name) => TextureSource::Bundled(name.clone()),
                LevelImage::Pixels(_) => TextureSource::Custom(id),
            },
        }
    }

    /// A wall's texture. It is transposed, so that a column of the wall is a row of the texture.
    pub fn wall(&mut self, source: TextureSource) -> Texture {
        let layout = if self.is_lit {
            Layout::LitWall
        } else {
            Layout::Columns
        };
        self.textures(source, layout)[0]
    }

    pub fn flat(&mut self, source: TextureSource) -> FlatTexture {
        FlatTexture {
            rows: self.textures(source.clone(), Layout::Rows)[0],
            columns: self.textures(source, Layout::Columns)[0],
        }
    }

    pub fn sky(&mut self, source: TextureSource) -> Texture {
        self.textures(source, Layout::Sky)[0]
    }

    /// A sprite's frames. Bundled sprites are sheets of square frames, in reading order.
    pub fn sprite(&mut self, source: TextureSource) -> Animation {
        self.textures(source, Layout::Frames)
    }

    /// The textures of `source` in `layout`, which are added to the atlas on first use.
    fn textures(&mut self, source: TextureSource, layout: Layout) -> Animation {
        let key = (source, layout);
        if let Some(textures) = self.cache.0.get(&key) {
            return textures.clone();
        }
        let (source, _) = &key;
        let image = self.load(source, layout);
        let images = match (source, layout) {
            (_, Layout::Columns) => vec![image.transposed()],
            (_, Layout::LitWall) => vec![with_dark_ends(&image).transposed()],
            (TextureSource::Bundled(name), Layout::Frames) if name == racer_sheet::NAME => {
                racer_sheet::frames(&image)
            }
            (TextureSource::Bundled(_), Layout::Frames) => split_frames(&image),
            _ => vec![image],
        };
        let smooth = match source {
            TextureSource::Transparent | TextureSource::Custom(_) => false,
            TextureSource::Colour(_) => layout == Layout::LitWall,
            TextureSource::Bundled(_) | TextureSource::Layered(..) | TextureSource::Shadow => true,
        };
        let textures: Animation = images
            .into_iter()
            .map(|image| self.atlas.add(image, smooth))
            .collect();
        self.cache.0.insert(key, textures.clone());
        textures
    }

    fn load(&self, source: &TextureSource, layout: Layout) -> SourceImage {
        match source {
            TextureSource::Transparent => SourceImage::from_fn(1, 1, |_, _| 0),
            TextureSource::Colour(colour) => {
                SourceImage::from_fn(1, 1, |_, _| OPAQUE | colour.pixel())
            }
            TextureSource::Bundled(name) => self.load_bundled(name),
            TextureSource::Layered(back, front) => {
                layered(self.load_bundled(back), &self.load_bundled(front))
            }
            TextureSource::Shadow => shadow(),
            TextureSource::Custom(id) => match &self.level.images()[usize::from(id.0)] {
                LevelImage::Pixels(bitmap) => self.load_custom(bitmap, layout),
                LevelImage::Bundled(_) => placeholder(),
            },
        }
    }

    fn load_bundled(&self, name: &str) -> SourceImage {
        let bitmap = self.bundle.art(name);
        bitmap.as_ref().map_or_else(placeholder, premultiplied)
    }

    /// Prepares one of the level's own images. All but the sky are shrunk to fit the budget.
    fn load_custom(&self, bitmap: &Bitmap, layout: Layout) -> SourceImage {
        let bitmap = match layout {
            Layout::Sky => return seamless(premultiplied(bitmap)),
            Layout::Frames => colour_keyed(bitmap),
            Layout::Rows | Layout::Columns | Layout::LitWall => Cow::Borrowed(bitmap),
        };
        if self.halvings == 0 {
            return premultiplied(&bitmap);
        }
        let width = (bitmap.width >> self.halvings).max(1);
        let height = (bitmap.height >> self.halvings).max(1);
        premultiplied(&bitmap.resized(width, height))
    }
}

/// The name of one of a level's images, if it is bundled art.
pub fn bundled_name(level: &Level, image: ImageId) -> Option<&str> {
    match &level.images()[usize::from(image.0)] {
        LevelImage::Bundled(name) => Some(name),
        LevelImage::Pixels(_) => None,
    }
}

/// An estimate of the texels that the level's own images take after so many halvings.
fn texels_needed(level: &Level, halvings: u32) -> usize {
    // The rows of every mip are padded, which is most of the cost of a narrow image.
    let padded = |side: u32| (side >> halvings) as usize + 2 * MAX_LANES;
    let texels = level.images().iter().map(|image| match image {
        LevelImage::Pixels(bitmap) => padded(bitmap.width) * padded(bitmap.height),
        LevelImage::Bundled(_) => 0,
    });
    texels.sum()
}
