//! Samples the sky. Every row of the picture uses the same columns of the texture, so they are
//! worked out once a frame. A row of the texture is stretched over them once for all the rows of a
//! band that show it.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::atlas::Mip;
use crate::filter::{Filter, with_weight_bits};
use crate::lanes::{self, MAX_LANES, load, permute};
use crate::level::RenderLevel;
use crate::pixel::OPAQUE;
use crate::projection::Projection;
use crate::sky::Sky;

/// The mapping from the picture's columns to those of the sky's texture.
#[derive(Default)]
pub struct SkyColumns {
    /// The width and the focal length for which `bearings` hold.
    bearings_key: (usize, f64),
    /// Each column's angle from the line of sight. It is cached, as each takes an arctangent.
    bearings: Vec<u32>,
    mip: Option<Mip>,
    filter: Filter,
    /// The texture's column for each of the picture's.
    columns: Vec<i32>,
    /// The weight of the column after that.
    weights: Vec<i32>,
}

impl SkyColumns {
    /// Recalculates the columns for this frame's camera.
    pub fn update(&mut self, level: &RenderLevel, projection: &Projection) {
        let Some(sky) = &level.sky else { return };
        if self.bearings_key != (projection.width, projection.focal) {
            self.bearings_key = (projection.width, projection.focal);
            self.bearings.clear();
            let padded_width = projection.width.next_multiple_of(MAX_LANES);
            self.bearings
                .extend((0..padded_width).map(|x| Sky::bearing(projection, x)));
            self.columns.resize(padded_width, 0);
            self.weights.resize(padded_width, 0);
        }
        let mip = sky.mip(&level.atlas, projection);
        let heading = Sky::heading(projection);
        self.mip = Some(mip);
        self.filter = sky.filter(projection);
        let outputs = self.columns.iter_mut().zip(&mut self.weights);
        for ((column, weight), bearing) in outputs.zip(&self.bearings) {
            let found = sky.column(mip, self.filter, bearing.wrapping_add(heading));
            (*column, *weight) = (found.0 as i32, found.1);
        }
    }

    /// Stretches a row of `texels` over the columns in `run` of `pixels`, without alpha.
    #[inline(always)]
    fn stretch<S: Simd>(
        &self,
        simd: S,
        texels: &[u32],
        width: i32,
        run: Range<usize>,
        pixels: &mut [u32],
    ) {
        for x in run.step_by(S::u32s::LEN) {
            let first = self.columns[x];
            let offsets = load::<S, S::i32s>(simd, &self.columns, x) - first;
            // A lane that has wrapped round has a negative offset. Adding the width takes it into
            // the row's padding, which repeats its start.
            let indices = offsets + (offsets >> 31 & width);
            let left = permute(simd, load(simd, texels, first as usize), indices);
            let right = permute(simd, load(simd, texels, first as usize + 1), indices);
            let weights = load(simd, &self.weights, x);
            let mixed = lanes::mix_with(simd, self.filter, left, right, weights);
            lanes::store::<S>(mixed & !OPAQUE, pixels, x);
        }
    }
}

/// The last two rows of the sky's texture to be stretched over a run of columns.
#[derive(Default)]
pub struct StretchedSky {
    run: Range<usize>,
    /// An even row and an odd one, each with its number.
    rows: [(Option<u32>, Vec<u32>); 2],
}

impl StretchedSky {
    /// Makes room for so many columns.
    pub fn resize(&mut self, width: usize) {
        for (_, pixels) in &mut self.rows {
            pixels.resize(width, 0);
        }
    }

    /// Forgets its rows, and goes on to another run of whole vectors.
    #[inline(always)]
    pub fn start_run(&mut self, run: Range<usize>) {
        self.run = run;
        self.rows[0].0 = None;
        self.rows[1].0 = None;
    }

    /// The sky in row `y` of the picture, if the level has one.
    #[inline(always)]
    pub fn row<S: Simd>(
        &mut self,
        simd: S,
        columns: &SkyColumns,
        level: &RenderLevel,
        projection: &Projection,
        y: i32,
    ) -> Option<SkyRow<'_, S>> {
        let mip = columns.mip?;
        let (upper, weight) = level.sky.as_ref()?.row(mip, columns.filter, projection, y);
        let lower = upper + u32::from(weight != 0);
        for row in upper..lower + 1 {
            let (held, pixels) = &mut self.rows[row as usize % 2];
            if held.replace(row) != Some(row) {
                let texels = &level.atlas.texels()[mip.row(row)..];
                columns.stretch(simd, texels, mip.width as i32, self.run.clone(), pixels);
            }
        }
        Some(SkyRow {
            simd,
            upper: &self.rows[upper as usize % 2].1,
            lower: &self.rows[lower as usize % 2].1,
            filter: columns.filter,
            weights: S::i32s::splat(simd, weight),
        })
    }
}

/// The sky in one row of the picture.
#[derive(Clone, Copy)]
pub struct SkyRow<'a, S: Simd> {
    simd: S,
    upper: &'a [u32],
    lower: &'a [u32],
    filter: Filter,
    weights: S::i32s,
}

impl<S: Simd> SkyRow<'_, S> {
    /// The vector of pixels at column `x`, without alpha.
    #[inline(always)]
    pub fn sample(&self, x: usize) -> S::u32s {
        let upper = load(self.simd, self.upper, x);
        let lower = load(self.simd, self.lower, x);
        lanes::mix_with(self.simd, self.filter, upper, lower, self.weights)
    }

    /// Fills `pixels`, which start at column `x`, with [`Self::sample`].
    #[inline(always)]
    pub fn fill(self, x: usize, pixels: &mut [u32]) {
        let Self { simd, weights, .. } = self;
        let upper = self.upper[x..].chunks_exact(S::u32s::LEN);
        let lower = self.lower[x..].chunks_exact(S::u32s::LEN);
        let vectors = pixels.chunks_exact_mut(S::u32s::LEN).zip(upper.zip(lower));
        with_weight_bits!(self.filter, BITS => for (vector, (upper, lower)) in vectors {
            let (upper, lower) = (load(simd, upper, 0), load(simd, lower, 0));
            lanes::mix::<S, BITS>(simd, upper, lower, weights).store_slice(vector);
        })
    }
}
