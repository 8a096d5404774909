//! Turns a level's paints and the bundled art into the textures of an [`Atlas`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::map::{ArtSource, Bitmap, ImageId, Level, LevelImage, Paint, Rgb, limits};

use crate::atlas::{Atlas, SourceImage, Texture};
use crate::lanes::MAX_LANES;
use crate::pixel::{self, OPAQUE};

/// The texel budget for a level's own images, which is over four of the largest walls. They are all
/// halved until they fit.
const MAX_TEXELS: usize = 5 << 20;
/// An image this many times as wide as it is high was made to go all the way round.
pub const PANORAMA_ASPECT: usize = 4;

/// Where a texture's pixels come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    Transparent,
    Colour(Rgb),
    /// Bundled art, by name.
    Bundled(String),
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
        self.textures(source, Layout::Columns)[0]
    }

    pub fn flat(&mut self, source: TextureSource) -> FlatTexture {
        FlatTexture {
            rows: self.textures(source.clone(), Layout::Rows)[0],
            columns: self.wall(source),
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
            (TextureSource::Bundled(name), Layout::Frames) => {
                let rows = if name == RACER_SHEET {
                    RACER_STRIDES
                } else {
                    1
                };
                split_frames(&image, rows)
            }
            _ => vec![image],
        };
        let textures: Animation = images
            .into_iter()
            .map(|image| self.atlas.add(image))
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
            TextureSource::Bundled(name) => match self.bundle.art(name) {
                Some(bitmap) => premultiplied(&bitmap),
                None => placeholder(),
            },
            TextureSource::Custom(id) => match &self.level.images()[usize::from(id.0)] {
                LevelImage::Pixels(bitmap) => self.load_custom(bitmap, layout),
                LevelImage::Bundled(_) => placeholder(),
            },
        }
    }

    /// Prepares one of the level's own images. All but the sky are shrunk to fit the budget.
    fn load_custom(&self, bitmap: &Bitmap, layout: Layout) -> SourceImage {
        let bitmap = match layout {
            Layout::Sky => return seamless(premultiplied(bitmap)),
            Layout::Frames => colour_keyed(bitmap),
            Layout::Rows | Layout::Columns => Cow::Borrowed(bitmap),
        };
        if self.halvings == 0 {
            return premultiplied(&bitmap);
        }
        let width = (bitmap.width >> self.halvings).max(1);
        let height = (bitmap.height >> self.halvings).max(1);
        premultiplied(&bitmap.resized(width, height))
    }
}

/// The racer's sprite sheet, which has a column for each side and a row for each stride.
pub const RACER_SHEET: &str = "sprite/racer";
/// The directions from which a racer can be seen.
pub const RACER_SIDES: usize = 8;
/// The frames of the running animation.
pub const RACER_STRIDES: usize = 4;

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

/// Makes a sky tile sideways by putting its mirror image beside it, unless it is a panorama.
fn seamless(sky: SourceImage) -> SourceImage {
    if sky.width >= PANORAMA_ASPECT * sky.height {
        return sky;
    }
    SourceImage::from_fn(2 * sky.width, sky.height, |x, y| {
        sky.at(x.min(2 * sky.width - 1 - x), y)
    })
}

fn premultiplied(bitmap: &Bitmap) -> SourceImage {
    let (rgba, _) = bitmap.rgba.as_chunks();
    let pixels = rgba.iter().copied().map(pixel::premultiplied).collect();
    SourceImage {
        width: bitmap.width as usize,
        height: bitmap.height as usize,
        pixels,
    }
}

/// Stands in for art that only a newer build has.
fn placeholder() -> SourceImage {
    const COLOURS: [u32; 2] = [0x9a_5c9a, 0x4a_4452];
    SourceImage::from_fn(64, 64, |x, y| OPAQUE | COLOURS[(x / 16 + y / 16) % 2])
}

/// Cuts a sprite sheet with so many `rows` into its square frames.
fn split_frames(sheet: &SourceImage, rows: usize) -> Vec<SourceImage> {
    let side = (sheet.height / rows).min(sheet.width);
    let columns = sheet.width / side;
    let frame = |index: usize| {
        let left = index % columns * side;
        let top = index / columns * side;
        SourceImage::from_fn(side, side, |x, y| sheet.at(left + x, top + y))
    };
    (0..columns * rows)
        .take(limits::MAX_SPRITE_FRAMES)
        .map(frame)
        .collect()
}

/// Makes pure black transparent in a sprite that has no transparency, as classic cub3d does.
fn colour_keyed(sprite: &Bitmap) -> Cow<'_, Bitmap> {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let (pixels, _) = sprite.rgba.as_chunks::<4>();
    if pixels.iter().any(|&[.., alpha]| alpha < 255) {
        return Cow::Borrowed(sprite);
    }
    let mut keyed = sprite.clone();
    let (pixels, _) = keyed.rgba.as_chunks_mut();
    for pixel in pixels {
        if *pixel == BLACK {
            *pixel = [0; 4];
        }
    }
    Cow::Owned(keyed)
}
