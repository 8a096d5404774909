//! The texture atlas: one buffer that holds every [`Texture`] of a level as a chain of mipmaps.

use std::ops::Range;

use crate::lanes::MAX_LANES;
use crate::opacity::OpacityMask;
use crate::pixel::OPAQUE;

/// How many of a mip's first rows are repeated after its last, so that a sampler can read a few
/// rows on from any without wrapping.
pub const REPEATED_ROWS: usize = 3;
/// The fractional bits of a fixed-point texture coordinate.
pub const FRACTION_BITS: u32 = 20;
/// One texel as a fixed-point texture coordinate.
pub const ONE_TEXEL: i32 = 1 << FRACTION_BITS;

/// Premultiplied pixels in rows, on their way into the atlas.
#[derive(Clone)]
pub struct SourceImage {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u32>,
}

impl SourceImage {
    pub fn from_fn(width: usize, height: usize, pixel: impl Fn(usize, usize) -> u32) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self {
            width,
            height,
            pixels,
        }
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|&pixel| pixel >= OPAQUE)
    }

    pub fn cropped(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            pixels.extend_from_slice(&self.pixels[y * self.width..][columns.clone()]);
        }
        Self {
            width: columns.len(),
            height: rows.len(),
            pixels,
        }
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.at(y, x))
    }

    /// The next mipmap: a box filter over whole texels, with each side halved and rounded down.
    ///
    /// This is not `Bitmap::resized`, which works on straight alpha. These texels are
    /// premultiplied, so a plain integer mean is already alpha-weighted. Converting to straight
    /// alpha and back at every mip would add rounding error and time.
    pub fn halved(&self) -> Self {
        let width = (self.width / 2).max(1);
        let height = (self.height / 2).max(1);
        if self.width.is_multiple_of(2) && self.height.is_multiple_of(2) {
            return self.halved_evenly();
        }
        let sources = |at: usize, from: usize, to: usize| at * from / to..(at + 1) * from / to;
        Self::from_fn(width, height, |x, y| {
            self.mean(
                sources(x, self.width, width),
                sources(y, self.height, height),
            )
        })
    }

    /// [`Self::halved`] for the usual sides, which are even. It sums two channels at a time.
    fn halved_evenly(&self) -> Self {
        const ALTERNATE: u32 = 0x00ff_00ff;
        let mut pixels = Vec::with_capacity(self.pixels.len() / 4);
        for rows in self.pixels.chunks_exact(2 * self.width) {
            let (upper, lower) = rows.split_at(self.width);
            let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            pixels.extend(squares.map(|(&[a, b], &[c, d])| {
                let mean = |shift: u32| {
                    let part = |pixel: u32| pixel >> shift & ALTERNATE;
                    (part(a) + part(b) + part(c) + part(d) + 0x0002_0002) >> 2 & ALTERNATE
                };
                mean(0) | mean(8) << 8
            }));
        }
        Self {
            width: self.width / 2,
            height: self.height / 2,
            pixels,
        }
    }

    /// The mean of a rectangle of pixels, rounded to the nearest.
    fn mean(&self, columns: Range<usize>, rows: Range<usize>) -> u32 {
        let count = (columns.len() * rows.len()) as u32;
        let mut sums = [count / 2; 4];
        for y in rows {
            for x in columns.clone() {
                for (sum, channel) in sums.iter_mut().zip(self.at(x, y).to_le_bytes()) {
                    *sum += u32::from(channel);
                }
            }
        }
        u32::from_le_bytes(sums.map(|sum| (sum / count) as u8))
    }
}

/// A handle to a mipmap chain in the [`Atlas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// The index of its largest mip.
    finest: u32,
    /// The index of its smallest mip, which is one texel.
    coarsest: u32,
    pub width: u16,
    pub height: u16,
    /// Whether every texel is fully opaque.
    pub opaque: bool,
    /// Whether it is filtered where it is magnified. Otherwise its texels stay crisp.
    pub smooth: bool,
}

/// One size of a texture. Each row runs on into a repeat of its start, so that a whole vector can
/// be loaded from any texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mip {
    /// The index of its first texel in the atlas.
    start: u32,
    /// The index of its first row's [`OpacityMask`].
    first_row: u32,
    pub width: u32,
    pub height: u32,
    /// The start and end of the columns outside which it is transparent.
    pub visible_columns: [u16; 2],
    /// The same for its rows.
    pub visible_rows: [u16; 2],
}

impl Mip {
    /// The texels from the start of one row to the start of the next.
    #[inline]
    pub fn stride(self) -> usize {
        self.width as usize + MAX_LANES
    }

    /// Where a row starts in [`Atlas::texels`].
    #[inline]
    pub fn row(self, y: u32) -> usize {
        self.start as usize + y as usize * self.stride()
    }
}

/// The texels of every texture in a level, with the layout of each mip.
pub struct Atlas {
    texels: Vec<u32>,
    mips: Vec<Mip>,
    /// One for each row of each mip.
    masks: Vec<OpacityMask>,
}

impl Atlas {
    pub fn new() -> Self {
        // A margin for loads that start a little before an image.
        Self {
            texels: vec![0; MAX_LANES],
            mips: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// Stores an image and its mipmaps.
    pub fn add(&mut self, mut image: SourceImage, smooth: bool) -> Texture {
        let width = image.width as u16;
        let height = image.height as u16;
        let opaque = image.is_opaque();
        let finest = self.mips.len() as u32;
        self.add_mip(&image, opaque);
        while image.pixels.len() > 1 {
            image = image.halved();
            self.add_mip(&image, opaque);
        }
        Texture {
            finest,
            coarsest: self.mips.len() as u32 - 1,
            width,
            height,
            opaque,
            smooth,
        }
    }

    fn add_mip(&mut self, image: &SourceImage, opaque: bool) {
        let start = self.texels.len() as u32;
        let first_row = self.masks.len() as u32;
        // The bounding box of the visible texels, which starts inside out.
        let mut left = image.width as u16;
        let mut right = 0;
        let mut top = image.height as u16;
        let mut bottom = 0;
        let rows = image.pixels.chunks(image.width);
        let is_visible = |&texel: &u32| texel != 0;
        for (y, row) in (0..).zip(rows.clone()) {
            self.add_row(row);
            let first = row.iter().position(is_visible).unwrap_or(0);
            let end = row.iter().rposition(is_visible).map_or(0, |last| last + 1);
            self.masks.push(if opaque {
                OpacityMask::opaque(row.len())
            } else {
                OpacityMask::of(row, first..end)
            });
            if first < end {
                left = left.min(first as u16);
                right = right.max(end as u16);
                top = top.min(y);
                bottom = y + 1;
            }
        }
        for row in rows.cycle().take(REPEATED_ROWS) {
            self.add_row(row);
        }
        self.mips.push(Mip {
            start,
            first_row,
            width: image.width as u32,
            height: image.height as u32,
            visible_columns: [left, right],
            visible_rows: [top, bottom],
        });
    }

    /// Stores a row, and a repeat of its start.
    fn add_row(&mut self, row: &[u32]) {
        self.texels.extend_from_slice(row);
        match row.get(..MAX_LANES) {
            Some(start) => self.texels.extend_from_slice(start),
            None => self.texels.extend(row.iter().cycle().take(MAX_LANES)),
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.texels.shrink_to_fit();
    }

    /// The finest mip that moves at most one texel a pixel, where the texture itself would move
    /// `texels_per_pixel`. So nothing shimmers, and neighbouring pixels come from one load.
    #[inline]
    pub fn mip(&self, texture: Texture, texels_per_pixel: f32) -> Mip {
        const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        // The base-2 logarithm, rounded up and at least zero, read from the float's exponent.
        let above_one = texels_per_pixel.to_bits().saturating_sub(1.0_f32.to_bits());
        let halvings = above_one.div_ceil(1 << MANTISSA_BITS);
        self.mips[(texture.finest + halvings).min(texture.coarsest) as usize]
    }

    /// The mean of a texture's texels, which is its smallest mip.
    #[inline]
    pub fn mean(&self, texture: Texture) -> u32 {
        self.texels[self.mips[texture.coarsest as usize].row(0)]
    }

    /// A texture's mipmaps, finest first.
    #[inline]
    pub fn mips(&self, texture: Texture) -> &[Mip] {
        &self.mips[texture.finest as usize..=texture.coarsest as usize]
    }

    #[inline]
    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// The combined opacity mask of some rows of a mip.
    #[inline(always)]
    pub fn mask(&self, mip: Mip, rows: Range<u32>) -> OpacityMask {
        let masks = &self.masks[(mip.first_row + rows.start) as usize..][..rows.len()];
        masks.iter().fold(OpacityMask::NO_ROWS, OpacityMask::merge)
    }
}
