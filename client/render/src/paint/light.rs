//! Interpolates the light along a row of floor or ceiling, a vector at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{self, Shades, Tints, load};
use crate::light::ScanlineLight;

/// The tints along a row, which are worked out once for all the rows that share its light.
#[derive(Default)]
pub struct RowTints {
    /// For each vector of columns, a vector of red and blue factors, and then one of green.
    factors: Vec<u32>,
    /// The columns that are up to date.
    known: Range<usize>,
}

impl RowTints {
    /// Makes room for so many columns.
    pub fn resize(&mut self, width: usize) {
        self.factors.resize(2 * width, 0);
    }

    /// Forgets the tints, before a row that has another light.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.known = 0..0;
    }

    /// A function that gives the shades of each vector in `columns` in turn.
    #[inline(always)]
    pub fn shades<S: Simd>(
        &mut self,
        simd: S,
        light: &ScanlineLight,
        columns: Range<usize>,
    ) -> impl FnMut() -> Shades<S> {
        if !(self.known.start..=self.known.end).contains(&columns.start) {
            self.known = columns.start..columns.start;
        }
        if self.known.end < columns.end {
            for_each_vector(
                simd,
                light,
                self.known.end..columns.end,
                #[inline(always)]
                |x, red_blue, green| {
                    let pair = &mut self.factors[2 * x..2 * (x + S::u32s::LEN)];
                    lanes::store::<S>(red_blue, pair, 0);
                    lanes::store::<S>(green, pair, S::u32s::LEN);
                },
            );
            self.known.end = columns.end;
        }
        let fog = Some(S::u32s::splat(simd, light.fog));
        let mut pairs =
            self.factors[2 * columns.start..2 * columns.end].chunks_exact(2 * S::u32s::LEN);
        #[inline(always)]
        move || {
            let pair = pairs.next().expect("there is a pair for each vector");
            let tints = Tints::new(load(simd, pair, 0), load(simd, pair, S::u32s::LEN));
            Shades { tints, fog }
        }
    }
}

/// Calls `paint` with the first column of each vector in `columns`, and the two parts of its
/// [`Tints`].
#[inline(always)]
pub fn for_each_vector<S: Simd>(
    simd: S,
    light: &ScanlineLight,
    columns: Range<usize>,
    mut paint: impl FnMut(usize, S::u32s, S::u32s),
) {
    let bits = light.spacing_bits;
    let pairs = |value: u32| -> S::u16s { S::u32s::splat(simd, value).bitcast() };
    // Shares of the way from one node to the next are out of 256.
    let lane_shares: S::u16s = (lanes::lane_indices(simd) * (0x1_0001 << (8 - bits))).bitcast();
    let vector_share = S::u16s::splat(simd, (S::u32s::LEN << (8 - bits)) as u16);
    let mut x = columns.start;
    let mut to = light.node(x >> bits).tint();
    while x < columns.end {
        let next_node = (x >> bits) + 1;
        let from = std::mem::replace(&mut to, light.node(next_node).tint());
        // The factors with eight fractional bits, and what each vector adds to them.
        let shares = lane_shares + (x << (8 - bits) & 0xff) as u16;
        let ramp = |from: u32, to: u32| {
            let change = pairs(to) - pairs(from);
            ((pairs(from) << 8) + change * shares, change * vector_share)
        };
        let (mut red_blue, red_blue_step) = ramp(from.red_blue, to.red_blue);
        let (mut green, green_step) = ramp(from.alpha_green, to.alpha_green);
        while x < columns.end.min(next_node << bits) {
            paint(x, (red_blue >> 8).bitcast(), (green >> 8).bitcast());
            red_blue += red_blue_step;
            green += green_step;
            x += S::u32s::LEN;
        }
    }
}
