//! The sky, whose every row shows the same [`SkyColumns`].

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{load, pick, store};
use crate::render::atlas::WIDEST_VECTOR;
use crate::render::eye::Eye;
use crate::render::pixel::OPAQUE;
use crate::render::sky::Sky;
use crate::render::stage::Stage;

#[derive(Default)]
pub struct SkyColumns {
    /// The width and the focal length for which `bearings` hold.
    lens: (usize, f64),
    bearings: Vec<u32>,
    /// The texture's column for each of the picture's.
    columns: Vec<i32>,
}

impl SkyColumns {
    pub fn aim(&mut self, stage: &Stage, eye: &Eye) {
        let Some(sky) = &stage.sky else { return };
        if self.lens != (eye.width, eye.focal) {
            self.lens = (eye.width, eye.focal);
            self.bearings.clear();
            self.bearings
                .extend((0..eye.width.next_multiple_of(WIDEST_VECTOR)).map(|x| Sky::bearing(eye, x)));
        }
        let (mip, heading) = (sky.mip(&stage.atlas, eye), Sky::heading(eye));
        self.columns.clear();
        self.columns.extend(
            self.bearings.iter().map(|bearing| sky.column(mip, bearing.wrapping_add(heading)) as i32),
        );
    }

    /// Paints whole vectors of row `y`, if the stage has a sky.
    #[inline(always)]
    pub(super) fn paint<S: Simd>(
        &self,
        simd: S,
        stage: &Stage,
        eye: &Eye,
        y: i32,
        run: Range<usize>,
        row: &mut [u32],
    ) {
        let Some(sky) = &stage.sky else { return };
        let mip = sky.mip(&stage.atlas, eye);
        let texels = &stage.atlas.texels()[mip.row(sky.row(mip, eye, y))..];
        for x in run.step_by(S::u32s::LEN) {
            let first = self.columns[x];
            let onward = load::<S, S::i32s>(simd, &self.columns, x) - first;
            let picks = onward + (onward >> 31 & mip.width as i32);
            store::<S>(pick(simd, load(simd, texels, first as usize), picks) & !OPAQUE, row, x);
        }
    }
}
