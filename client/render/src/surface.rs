//! A [`DrawTarget`] alpha-blends into a frame's pixels, within a clip rectangle. The UI draws with it.
//!
//! The loops are written for the auto-vectoriser. `dispatch!` compiles each for every SIMD level,
//! which works only if all that it calls is `#[inline(always)]`.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

/// How many pixels are blended at once. A mask's rows are padded to a multiple of this.
const BATCH: usize = 8;

/// A colour with an opacity.
#[derive(Clone, Copy)]
pub struct BlendColour {
    /// `0xRRGGBB`.
    pub rgb: u32,
    /// From 0 to [`Self::OPAQUE`].
    pub alpha: u32,
}

impl BlendColour {
    /// Full opacity. It is 256 so that blending divides with a shift.
    pub const OPAQUE: u32 = 256;
}

/// Rows of `0xAARRGGBB`, with straight alpha.
#[derive(Clone, Copy)]
pub struct ArgbImage<'a> {
    pub pixels: &'a [u32],
    pub width: usize,
}

impl ArgbImage<'_> {
    fn height(self) -> usize {
        self.pixels.len() / self.width.max(1)
    }
}

/// A rectangle of whole pixels, which may be empty. `right` and `bottom` are exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl PixelRect {
    pub fn new(left: i32, top: i32, width: usize, height: usize) -> Self {
        Self {
            left,
            top,
            right: left.saturating_add(width as i32),
            bottom: top.saturating_add(height as i32),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// `[width, height]`, neither below zero.
    pub fn size(self) -> [usize; 2] {
        [
            self.right.saturating_sub(self.left),
            self.bottom.saturating_sub(self.top),
        ]
        .map(|side| side.max(0) as usize)
    }

    /// The rows that it covers. There are none if it has no width.
    pub fn rows(self) -> Range<i32> {
        if self.is_empty() {
            0..0
        } else {
            self.top..self.bottom
        }
    }
}

/// An alpha mask: how much of each pixel a glyph or a disc covers, from 0 to 255.
#[derive(Default)]
pub struct Mask {
    width: usize,
    height: usize,
    coverage: Vec<u8>,
}

impl Mask {
    pub fn new(width: usize, height: usize, coverage: impl Fn(usize, usize) -> u8) -> Self {
        let padded = width.next_multiple_of(BATCH);
        let mut values = vec![0; padded * height];
        for y in 0..height {
            for x in 0..width {
                values[y * padded + x] = coverage(x, y);
            }
        }
        Self {
            width: padded,
            height,
            coverage: values,
        }
    }
}

/// A frame's pixels, as `0xRRGGBB` in rows.
pub struct DrawTarget<'a> {
    pixels: &'a mut [u32],
    width: usize,
    /// The area that drawing is limited to.
    pub clip: PixelRect,
    simd: Level,
}

impl<'a> DrawTarget<'a> {
    /// A surface `width` pixels wide. With no pixels, it draws nothing.
    pub fn new(pixels: &'a mut [u32], width: usize, simd: Level) -> Self {
        let clip = PixelRect::new(0, 0, width, pixels.len() / width.max(1));
        Self {
            pixels,
            width,
            clip,
            simd,
        }
    }

    pub fn fill(&mut self, area: PixelRect, colour: BlendColour) {
        dispatch!(self.simd, _ => self.fill_rows(area.intersection(self.clip), colour));
    }

    /// Draws `colour` through a mask placed at `[left, top]`, clipped to `window`.
    pub fn draw_mask(
        &mut self,
        mask: &Mask,
        [left, top]: [i32; 2],
        window: PixelRect,
        colour: BlendColour,
    ) {
        let area = PixelRect::new(left, top, mask.width, mask.height)
            .intersection(window)
            .intersection(self.clip);
        dispatch!(self.simd, _ => self.draw_mask_rows(mask, [left, top], area, colour));
    }

    /// Draws `picture` unscaled, with its corner at `[left, top]`.
    pub fn blit(&mut self, picture: ArgbImage, [left, top]: [i32; 2], opacity: f32) {
        let area =
            PixelRect::new(left, top, picture.width, picture.height()).intersection(self.clip);
        let opacity = (opacity.clamp(0.0, 1.0) * BlendColour::OPAQUE as f32) as u32;
        dispatch!(self.simd, _ => self.blit_rows(picture, [left, top], area, opacity));
    }

    /// Blends `colour` into each pixel by `coverage`, which is given the pixel's centre and is
    /// clamped to 0 to 1.
    pub fn shade(
        &mut self,
        area: PixelRect,
        colour: BlendColour,
        coverage: impl Fn(f32, f32) -> f32,
    ) {
        dispatch!(self.simd, _ => self.shade_rows(area.intersection(self.clip), colour, &coverage));
    }

    #[inline]
    pub fn blend_pixel(&mut self, x: i32, y: i32, colour: BlendColour) {
        let PixelRect {
            left,
            top,
            right,
            bottom,
        } = self.clip;
        if (left..right).contains(&x) && (top..bottom).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = blend(*pixel, colour.rgb, colour.alpha);
        }
    }

    /// Fills `area` with square tiles `side` pixels wide, whose tile (0, 0) begins at `origin`.
    /// It costs no more than the pixels do, however small the tiles.
    pub fn fill_tiles(
        &mut self,
        area: PixelRect,
        origin: [f64; 2],
        side: f64,
        colour: impl Fn(i32, i32) -> u32,
    ) {
        let area = area.intersection(self.clip);
        let tile_at =
            |pixel: i32, axis: usize| ((f64::from(pixel) + 0.5 - origin[axis]) / side).floor();
        // Each column of tiles that shows, and its pixels within a row.
        let mut runs = Vec::new();
        let mut left = area.left;
        while left < area.right {
            let column = tile_at(left, 0);
            let edge = ((column + 1.0) * side + origin[0] - 0.5).ceil() as i32;
            let right = edge.clamp(left + 1, area.right);
            runs.push((
                column as i32,
                (left - area.left) as usize..(right - area.left) as usize,
            ));
            left = right;
        }
        let mut last_row = None;
        for y in area.rows() {
            let row = tile_at(y, 1) as i32;
            if last_row == Some(row) {
                // Within one row of tiles, each row of pixels is a copy of the one above.
                let above = self.row_range(area, y - 1);
                let here = self.row_range(area, y);
                self.pixels.copy_within(above, here.start);
                continue;
            }
            last_row = Some(row);
            let pixels = self.row(area, y);
            for (column, run) in &runs {
                let colour = colour(*column, row);
                match &mut pixels[run.clone()] {
                    [pixel] => *pixel = colour,
                    several => several.fill(colour),
                }
            }
        }
    }

    /// The indices of the pixels of `area` in row `y`.
    #[inline(always)]
    fn row_range(&self, area: PixelRect, y: i32) -> Range<usize> {
        let start = y as usize * self.width;
        start + area.left as usize..start + area.right as usize
    }

    #[inline(always)]
    fn row(&mut self, area: PixelRect, y: i32) -> &mut [u32] {
        let range = self.row_range(area, y);
        &mut self.pixels[range]
    }

    #[inline(always)]
    fn fill_rows(&mut self, area: PixelRect, BlendColour { rgb, alpha }: BlendColour) {
        for y in area.rows() {
            let row = self.row(area, y);
            if alpha == BlendColour::OPAQUE {
                row.fill(rgb);
            } else {
                for pixel in row {
                    *pixel = blend(*pixel, rgb, alpha);
                }
            }
        }
    }

    #[inline(always)]
    fn draw_mask_rows(
        &mut self,
        mask: &Mask,
        [left, top]: [i32; 2],
        area: PixelRect,
        BlendColour { rgb, alpha }: BlendColour,
    ) {
        // Adding the top bit stretches 0..=255 to 0..=256.
        let weight = |coverage: u8| ((u32::from(coverage) + u32::from(coverage >> 7)) * alpha) >> 8;
        for y in area.rows() {
            let coverages =
                &mask.coverage[(y - top) as usize * mask.width + (area.left - left) as usize..];
            let (batches, rest) = self.row(area, y).as_chunks_mut::<BATCH>();
            for (pixel, &coverage) in rest.iter_mut().zip(&coverages[batches.len() * BATCH..]) {
                *pixel = blend(*pixel, rgb, weight(coverage));
            }
            for (batch, &coverages) in batches.iter_mut().zip(coverages.as_chunks::<BATCH>().0) {
                for lane in 0..BATCH {
                    batch[lane] = blend(batch[lane], rgb, weight(coverages[lane]));
                }
            }
        }
    }

    #[inline(always)]
    fn blit_rows(
        &mut self,
        picture: ArgbImage,
        [left, top]: [i32; 2],
        area: PixelRect,
        opacity: u32,
    ) {
        for y in area.rows() {
            let source =
                &picture.pixels[(y - top) as usize * picture.width + (area.left - left) as usize..];
            for (pixel, &over) in self.row(area, y).iter_mut().zip(source) {
                // Adding the top bit stretches 0..=255 to 0..=256.
                let alpha = (over >> 24) + (over >> 31);
                *pixel = blend(*pixel, over, (alpha * opacity) >> 8);
            }
        }
    }

    #[inline(always)]
    fn shade_rows(
        &mut self,
        area: PixelRect,
        colour: BlendColour,
        coverage: &impl Fn(f32, f32) -> f32,
    ) {
        for y in area.rows() {
            for (pixel, x) in self.row(area, y).iter_mut().zip(area.left..area.right) {
                let alpha = (colour.alpha as f32
                    * coverage(x as f32 + 0.5, y as f32 + 0.5).clamp(0.0, 1.0))
                    as u32;
                *pixel = blend(*pixel, colour.rgb, alpha);
            }
        }
    }
}

/// Alpha-blends `over` onto `under`. Red and blue are far enough apart to share a multiplication.
#[inline(always)]
fn blend(under: u32, over: u32, alpha: u32) -> u32 {
    let channels = |mask: u32| {
        (((over & mask) * alpha + (under & mask) * (BlendColour::OPAQUE - alpha)) >> 8) & mask
    };
    channels(0xff_00ff) | channels(0x00_ff00)
}
