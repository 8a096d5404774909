//! Billboards: sprites that always face the camera, scaled and clipped to the picture.

use std::ops::Range;

use cubrace_core::geometry::Cell;

use crate::atlas::{Atlas, FRACTION_BITS, Mip, ONE_TEXEL, Texture};
use crate::filter::Filter;
use crate::pixel::Shade;
use crate::projection::{Projection, first_pixel};

/// A sprite projected on to the picture.
#[derive(Clone, Debug)]
pub struct Billboard {
    pub depth: f32,
    /// The order in which it was added, which settles which of two at the same depth is in front.
    pub sequence: usize,
    pub mip: Mip,
    /// Whether `across` counts the mip's columns from its right.
    pub mirrored: bool,
    /// The mapping from the picture's columns to the texture's.
    pub across: TextureAxis,
    /// The mapping from the picture's rows to the texture's.
    pub down: TextureAxis,
    pub shade: Shade,
    /// Whether it is so near that it has begun to fade out.
    pub fading: bool,
    pub is_shadow: bool,
    /// The hole in it, if it is the ring of an open portal.
    pub opening: Option<PortalOpening>,
}

/// The rectangle of the picture that a texture is laid over, in pixels.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The `x` of its middle.
    pub x: f64,
    pub bottom: f64,
    pub width: f64,
    pub height: f64,
    /// Whether its left and right are swapped.
    pub mirrored: bool,
}

impl Billboard {
    /// Stretches a texture over `footprint`.
    pub fn new(
        atlas: &Atlas,
        projection: &Projection,
        texture: Texture,
        footprint: Footprint,
        depth: f64,
        shade: Shade,
    ) -> Self {
        let Footprint {
            x,
            bottom,
            width,
            height,
            mirrored,
        } = footprint;
        let texels_per_pixel =
            (f64::from(texture.width) / width).max(f64::from(texture.height) / height);
        let mip = atlas.mip(texture, texels_per_pixel as f32);
        let smooth = texture.smooth;
        let [left, right] = mip.visible_columns.map(u32::from);
        let [top, below] = mip.visible_rows.map(u32::from);
        Self {
            depth: depth as f32,
            sequence: 0,
            mip,
            mirrored,
            across: TextureAxis::new(x - width / 2.0, width, mip.width, smooth, projection.width)
                .trimmed(mirrored_if(mirrored, mip, left..right)),
            down: TextureAxis::new(
                bottom - height,
                height,
                mip.height,
                smooth,
                projection.height,
            )
            .trimmed(top..below),
            shade,
            fading: false,
            is_shadow: false,
            opening: None,
        }
    }

    /// Turns columns of its mip into those of `across`, or back again.
    #[inline]
    pub fn oriented(&self, columns: Range<u32>) -> Range<u32> {
        mirrored_if(self.mirrored, self.mip, columns)
    }

    /// The rows of its mip that give colour to `pixel_rows`, which must overlap its own.
    #[inline]
    pub fn texel_rows(&self, pixel_rows: Range<i32>) -> Range<u32> {
        let Range { start, end } = self.down.texels_in(pixel_rows);
        start..(end + self.down.filter.reach()).min(self.mip.height)
    }
}

#[inline]
fn mirrored_if(mirrored: bool, mip: Mip, columns: Range<u32>) -> Range<u32> {
    if mirrored {
        mip.width.saturating_sub(columns.end)..mip.width - columns.start
    } else {
        columns
    }
}

/// One axis of a texture, laid over a range of pixels.
#[derive(Clone, Debug)]
pub struct TextureAxis {
    /// The columns or rows of the picture that it covers.
    pub pixels: Range<i32>,
    /// The fixed-point texture coordinate of the first of those.
    first: i32,
    /// What each pixel adds to the coordinate: at most one texel.
    pub step: i32,
    pub filter: Filter,
}

impl TextureAxis {
    /// Stretches `texels` over `length` pixels from `start`, clipped to the pixels under `limit`.
    fn new(start: f64, length: f64, texels: u32, smooth: bool, limit: usize) -> Self {
        let pixels = first_pixel(start).max(0)..first_pixel(start + length).min(limit as i32);
        let filter = Filter::new(smooth, texels as f32 / length as f32);
        // Slightly short, so that rounding never carries the last pixel past the texture.
        let step =
            (f64::from(filter.span(texels)) / length * 0.999_999).min(1.0) * f64::from(ONE_TEXEL);
        Self {
            first: ((f64::from(pixels.start) + 0.5 - start) * step) as i32,
            step: step as i32,
            filter,
            pixels,
        }
    }

    /// Drops the pixels that show none of `texels`.
    fn trimmed(self, texels: Range<u32>) -> Self {
        let pixels = self.touching(texels);
        Self {
            first: self.at(pixels.start),
            pixels,
            ..self
        }
    }

    /// The fixed-point texture coordinate at `pixel`.
    #[inline]
    pub fn at(&self, pixel: i32) -> i32 {
        self.first
            .wrapping_add((pixel - self.pixels.start).wrapping_mul(self.step))
    }

    /// Those of its pixels that may take colour from `texels`.
    #[inline]
    pub fn touching(&self, texels: Range<u32>) -> Range<i32> {
        let start = texels.start.saturating_sub(self.filter.reach());
        self.first_showing(start)..self.first_showing(texels.end)
    }

    /// Those of its pixels that take colour from nothing but `texels`, which is not empty.
    #[inline]
    pub fn within(&self, texels: Range<u32>) -> Range<i32> {
        self.first_showing(texels.start)..self.first_showing(texels.end - self.filter.reach())
    }

    /// The first of its pixels that shows `texel` or a later one, or else the end of them.
    #[inline]
    pub fn first_showing(&self, texel: u32) -> i32 {
        // The distance divided by the step, rounded up. With a step of zero it is never reached.
        let pixels = match (texel << FRACTION_BITS).saturating_sub(self.first as u32) {
            0 => 0,
            ahead => (ahead - 1)
                .checked_div(self.step as u32)
                .map_or(u32::MAX, |short| short + 1),
        };
        self.pixels.start + pixels.min(self.pixels.len() as u32) as i32
    }

    /// The texels that it shows within `pixels`, which must overlap its own.
    #[inline]
    pub fn texels_in(&self, pixels: Range<i32>) -> Range<u32> {
        let texel = |pixel: i32| (self.at(pixel) >> FRACTION_BITS) as u32;
        texel(pixels.start.max(self.pixels.start))..texel(pixels.end.min(self.pixels.end) - 1) + 1
    }
}

/// The ellipse inside an open portal's ring, which shows the far side.
#[derive(Clone, Copy, Debug)]
pub struct PortalOpening {
    /// The portal's own cell.
    pub from: Cell,
    /// The cell that it leads to.
    pub to: Cell,
    /// The picture's `x` at its middle.
    pub x: f64,
    /// The side of its billboard, in pixels.
    pub size: f64,
}

impl PortalOpening {
    /// The ellipse's radii, as shares of `size`.
    const HALF_WIDTH: f64 = 0.36;
    const HALF_HEIGHT: f64 = 0.46;

    /// The columns that it covers, which may lie outside the picture.
    pub fn columns(&self) -> Range<i32> {
        let half_width = Self::HALF_WIDTH * self.size;
        first_pixel(self.x - half_width)..first_pixel(self.x + half_width)
    }

    /// Its height in column `x`, centred on the horizon.
    pub fn rows(&self, x: usize) -> i32 {
        let offset = (x as f64 + 0.5 - self.x) / (Self::HALF_WIDTH * self.size);
        2 * ((1.0 - offset * offset).max(0.0).sqrt() * Self::HALF_HEIGHT * self.size + 0.5) as i32
    }
}
