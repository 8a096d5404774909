//! The kernel that lights a row of floor or ceiling, whose texels are already in the band.

use fearless_simd::prelude::*;

use crate::lanes::{self, Shades, Tints};
use crate::light::{Light, ScanlineLight};

/// Interpolates a scanline's light between its nodes.
pub struct RowLight<'a> {
    light: ScanlineLight<'a>,
    /// The index of the last node to have started a stretch, its light and that of the next. A
    /// row's spans come from the left, so most nodes are looked up only once.
    held: Option<(usize, Light, Light)>,
}

impl<'a> RowLight<'a> {
    #[inline(always)]
    pub fn new(light: ScanlineLight<'a>) -> Self {
        Self { light, held: None }
    }

    /// Replaces each vector of `pixels`, which start at column `start`. `paint` is told its column,
    /// its shade and what it held.
    #[inline(always)]
    pub fn map<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        mut pixels: &mut [u32],
        mut paint: impl FnMut(usize, Shades<S>, S::u32s) -> S::u32s,
    ) {
        let bits = self.light.spacing_bits;
        let pairs = |value: u32| -> S::u16s { S::u32s::splat(simd, value).bitcast() };
        // Shares of the way from one node to the next are out of 256.
        let lane_shares: S::u16s = (lanes::lane_indices(simd) * (0x1_0001 << (8 - bits))).bitcast();
        let vector_share = S::u16s::splat(simd, (S::u32s::LEN << (8 - bits)) as u16);
        let fog = S::u32s::splat(simd, self.light.fog);
        let mut x = start;
        while !pixels.is_empty() {
            let (from, to) = self.nodes(x >> bits);
            let past_node = x & ((1 << bits) - 1);
            let length = pixels.len().min((1 << bits) - past_node);
            let stretch;
            (stretch, pixels) = pixels.split_at_mut(length);

            // The factors with eight fractional bits, and what each vector adds to them.
            let shares = lane_shares + (past_node << (8 - bits)) as u16;
            let ramp = |from: u32, to: u32| {
                let change = pairs(to) - pairs(from);
                ((pairs(from) << 8) + change * shares, change * vector_share)
            };
            let (mut red_blue, red_blue_step) = ramp(from.tint().red_blue, to.tint().red_blue);
            let (mut green, green_step) = ramp(from.tint().alpha_green, to.tint().alpha_green);
            for vector in stretch.chunks_exact_mut(S::u32s::LEN) {
                let shades = Shades {
                    tints: Tints::new((red_blue >> 8).bitcast(), (green >> 8).bitcast()),
                    fog: Some(fog),
                };
                paint(x, shades, S::u32s::from_slice(simd, vector)).store_slice(vector);
                red_blue += red_blue_step;
                green += green_step;
                x += S::u32s::LEN;
            }
        }
    }

    /// The light at a node and at the next.
    #[inline(always)]
    fn nodes(&mut self, index: usize) -> (Light, Light) {
        let from = match self.held {
            Some((held, from, to)) if held == index => return (from, to),
            Some((held, _, to)) if held + 1 == index => to,
            _ => self.light.node(index),
        };
        let to = self.light.node(index + 1);
        self.held = Some((index, from, to));
        (from, to)
    }
}
