//! Small SIMD operations on a vector of pixels, one in each lane. `x86.rs` and `wasm.rs` have
//! faster forms of some.

pub mod stream;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use fearless_simd::{prelude::*, u32x4};

use crate::filter::{Filter, with_weight_bits};
use crate::pixel::{FULL, OPAQUE, Tint};

/// The fewest pixels in one vector, in any instruction set.
pub const MIN_LANES: usize = 4;
/// The most pixels in one vector, in any instruction set.
pub const MAX_LANES: usize = 16;
/// The bytes in a cache line.
pub const CACHE_LINE: usize = 64;

/// The vector that starts at `values[at]`.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

/// Writes `vector` from `pixels[at]` on.
#[inline(always)]
pub fn store<S: Simd>(vector: S::u32s, pixels: &mut [u32], at: usize) {
    vector.store_slice(&mut pixels[at..at + S::u32s::LEN]);
}

/// A hint to fetch `pixels[at]` into the second-level cache. It need not exist.
#[inline(always)]
pub fn prefetch<S: Simd>(simd: S, pixels: &[u32], at: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        x86::prefetch(sse2, pixels.as_ptr().wrapping_add(at));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, pixels, at);
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_indices<S: Simd>(simd: S) -> S::i32s {
    load(
        simd,
        &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        0,
    )
}

/// The indices of the vectors that hold any of `columns`.
#[inline(always)]
pub fn vectors<S: Simd>(columns: &Range<usize>) -> Range<usize> {
    let start = columns.start / S::u32s::LEN;
    start..if columns.is_empty() {
        start
    } else {
        columns.end.div_ceil(S::u32s::LEN)
    }
}

/// The vectors that hold nothing but `columns`. It may end before it starts.
#[inline(always)]
pub fn whole_vectors<S: Simd>(columns: &Range<usize>) -> Range<usize> {
    columns.start.div_ceil(S::u32s::LEN)..columns.end / S::u32s::LEN
}

/// The lanes of the vector at `x` that are among `columns`.
#[inline(always)]
pub fn in_columns<S: Simd>(simd: S, x: usize, columns: &Range<usize>) -> S::mask32s {
    let xs = lane_indices(simd) + x as i32;
    xs.simd_ge(columns.start as i32) & xs.simd_lt(columns.end as i32)
}

/// A table lookup: gives each lane the lane of `table` that `indices` names.
#[inline(always)]
pub fn permute<S: Simd>(simd: S, table: S::u32s, indices: S::i32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(selected) = x86::permute(simd, table, indices) {
        return selected;
    }
    // Turns each lane's index into the indices of its four bytes.
    table.swizzle_dyn((indices * S::i32s::splat(simd, 0x0404_0404) + 0x0302_0100).to_bytes())
}

/// How many lanes [`permute_near`] can reach: half of a wide vector, which is quicker to load and,
/// with AVX2, to permute.
#[inline(always)]
pub const fn near_lanes<S: Simd>() -> usize {
    if S::u32s::LEN > 4 {
        S::u32s::LEN / 2
    } else {
        S::u32s::LEN
    }
}

/// As [`permute`] from the vector at `at`, for `indices` that are all under [`near_lanes`].
#[inline(always)]
pub fn permute_near<S: Simd>(simd: S, values: &[u32], at: usize, indices: S::i32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(selected) = x86::permute_near(simd, &values[at..at + near_lanes::<S>()], indices) {
        return selected;
    }
    permute(simd, load(simd, values, at), indices)
}

/// Takes the lanes of `then` where `values` is negative, and those of `otherwise` elsewhere.
#[inline(always)]
pub fn select_negative<S: Simd>(
    simd: S,
    values: S::i32s,
    then: S::u32s,
    otherwise: S::u32s,
) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(chosen) = x86::select_negative(simd, values, then, otherwise) {
        return chosen;
    }
    values
        .simd_lt(S::i32s::splat(simd, 0))
        .select(then, otherwise)
}

/// The mean of each channel, rounded up.
#[inline(always)]
pub fn average<S: Simd>(simd: S, a: S::u32s, b: S::u32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(mean) = x86::average(simd, a, b) {
        return mean;
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if let Some(mean) = wasm::average(simd, a, b) {
        return mean;
    }
    (a | b) - ((a ^ b) >> 1 & S::u32s::splat(simd, 0x7f7f_7f7f))
}

/// Goes from `from` towards `to` by `weights` of at most `BITS` bits, as `filter.rs` describes.
#[inline(always)]
pub fn mix<S: Simd, const BITS: u32>(
    simd: S,
    from: S::u32s,
    to: S::u32s,
    weights: S::i32s,
) -> S::u32s {
    let mut mixed = from;
    for bit in 0..BITS {
        let side = select_negative(simd, weights << (BITS - bit), to, from);
        mixed = average(simd, mixed, side);
    }
    mixed
}

/// [`mix`] for weights from a filter that is not known at compile time.
#[inline(always)]
pub fn mix_with<S: Simd>(
    simd: S,
    filter: Filter,
    from: S::u32s,
    to: S::u32s,
    weights: S::i32s,
) -> S::u32s {
    with_weight_bits!(filter, BITS => mix::<S, BITS>(simd, from, to, weights))
}

/// Adds each channel, up to 255.
#[inline(always)]
fn saturating_add<S: Simd>(a: S::u32s, b: S::u32s) -> S::u32s {
    a.bitcast::<S::u8s>()
        .saturating_add(b.bitcast::<S::u8s>())
        .bitcast()
}

/// Takes the high byte of each value, from `low` for the low byte and from `high` for the high one.
#[inline(always)]
fn high_bytes<S: Simd>(low: S::u16s, high: S::u16s) -> S::u16s {
    #[cfg(target_arch = "x86_64")]
    if let Some(pairs) = x86::high_bytes::<S>(low, high) {
        return pairs;
    }
    low >> 8 | high & 0xff00
}

/// Loads four values for each lane, and returns every lane's first, every lane's second, and so on.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, load_four: impl Fn(usize) -> u32x4<S>) -> [S::u32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(transposed) = x86::transposed(simd, &load_four) {
        return transposed;
    }
    let lanes = S::u32s::LEN;
    let mut quads = [[0; 4]; MAX_LANES];
    for (lane, quad) in quads[..lanes].iter_mut().enumerate() {
        load_four(lane).store_slice(quad);
    }
    let quads = quads.as_flattened();
    let a: S::u32s = load(simd, quads, 0);
    let b: S::u32s = load(simd, quads, lanes);
    let c: S::u32s = load(simd, quads, 2 * lanes);
    let d: S::u32s = load(simd, quads, 3 * lanes);
    let (even_low, odd_low) = a.deinterleave(b);
    let (even_high, odd_high) = c.deinterleave(d);
    let (first, third) = even_low.deinterleave(even_high);
    let (second, fourth) = odd_low.deinterleave(odd_high);
    [first, second, third, fourth]
}

/// A [`Tint`] for each lane.
#[derive(Clone, Copy)]
pub struct Tints<S: Simd> {
    red_blue: S::u16s,
    alpha_green: S::u16s,
}

impl<S: Simd> Tints<S> {
    /// From each lane's [`Tint::red_blue`] and [`Tint::alpha_green`].
    #[inline(always)]
    pub fn new(red_blue: S::u32s, alpha_green: S::u32s) -> Self {
        Self {
            red_blue: red_blue.bitcast(),
            alpha_green: alpha_green.bitcast(),
        }
    }

    #[inline(always)]
    pub fn splat(simd: S, tint: Tint) -> Self {
        Self {
            red_blue: S::u32s::splat(simd, tint.red_blue).bitcast(),
            alpha_green: S::u32s::splat(simd, tint.alpha_green).bitcast(),
        }
    }

    /// `tint` in the lanes that are `shown`. It makes the others transparent.
    #[inline(always)]
    pub fn masked(simd: S, shown: S::mask32s, tint: Tint) -> Self {
        let shown = shown.to_vector().cast_unsigned();
        let factors = Self::splat(simd, tint);
        Self {
            red_blue: factors.red_blue & shown.bitcast::<S::u16s>(),
            alpha_green: factors.alpha_green & shown.bitcast::<S::u16s>(),
        }
    }

    /// The same tints, which must clear alpha, but leaving it alone.
    #[inline(always)]
    pub fn keeping_alpha(self) -> Self {
        Self {
            alpha_green: (self.alpha_green.bitcast::<S::u32s>() | FULL << 16).bitcast(),
            ..self
        }
    }

    /// Multiplies each channel by its factor, as [`Tint::apply`] does.
    #[inline(always)]
    pub fn apply(self, pixels: S::u32s) -> S::u32s {
        let pairs: S::u16s = pixels.bitcast();
        let red_blue = (pairs & 0xff) * self.red_blue;
        let alpha_green = (pairs >> 8) * self.alpha_green;
        high_bytes::<S>(red_blue, alpha_green).bitcast()
    }
}

/// A [`Shade`](crate::pixel::Shade) for each lane.
#[derive(Clone, Copy)]
pub struct Shades<S: Simd> {
    pub tints: Tints<S>,
    pub fog: Option<S::u32s>,
}

impl<S: Simd> Shades<S> {
    /// Shades texels that nothing shows through, with tints that clear alpha.
    #[inline(always)]
    pub fn apply_opaque(self, texels: S::u32s) -> S::u32s {
        let tinted = self.tints.apply(texels);
        match self.fog {
            Some(fog) => saturating_add::<S>(saturating_add::<S>(tinted, tinted), fog),
            None => tinted,
        }
    }

    /// Shades texels that are to be blended. Each takes as much of the fog as it is opaque.
    #[inline(always)]
    pub fn apply(self, texels: S::u32s) -> S::u32s {
        let tinted = self.tints.apply(texels);
        let Some(fog) = self.fog else {
            return tinted;
        };
        let cover = (tinted >> 24) + (tinted >> 31);
        let fog = Tints::<S>::new(cover << 16 | cover, cover).apply(fog);
        saturating_add::<S>(saturating_add::<S>(tinted, tinted & !OPAQUE), fog)
    }

    /// A quicker [`Self::apply`], in which a texel takes all of the fog if it is over half opaque,
    /// and otherwise none.
    #[inline(always)]
    pub fn apply_to_sprite(self, simd: S, texels: S::u32s) -> S::u32s {
        let tinted = self.tints.apply(texels);
        let Some(fog) = self.fog else {
            return tinted;
        };
        let fog = select_negative(simd, texels.bitcast(), fog, S::u32s::splat(simd, 0));
        saturating_add::<S>(saturating_add::<S>(tinted, tinted & !OPAQUE), fog)
    }

    /// See [`Tints::keeping_alpha`].
    #[inline(always)]
    pub fn keeping_alpha(self) -> Self {
        Self {
            tints: self.tints.keeping_alpha(),
            ..self
        }
    }
}

/// Premultiplied pixels, prepared for blending over many rows.
#[derive(Clone, Copy)]
pub struct BlendLayer<S: Simd> {
    colours: S::u32s,
    /// How much of what is behind shows through, in each half of each lane.
    transparency: S::u16s,
}

impl<S: Simd> BlendLayer<S> {
    #[inline(always)]
    pub fn new(simd: S, pixels: S::u32s) -> Self {
        // The index of each pixel's alpha, among the 16 bytes that hold it, in all its bytes.
        let alpha_bytes = (lane_indices(simd) & 3) * 0x0404_0404 + 0x0303_0303;
        let alphas = pixels.swizzle_dyn_within_blocks(alpha_bytes.to_bytes());
        Self {
            colours: pixels & !OPAQUE,
            transparency: S::u16s::splat(simd, FULL as u16) - (alphas.bitcast::<S::u16s>() & 0xff),
        }
    }

    /// The Porter-Duff "over" operator. `behind` has no alpha, and nor has the result.
    #[inline(always)]
    pub fn over(self, behind: S::u32s) -> S::u32s {
        let fade = Tints::<S> {
            red_blue: self.transparency,
            alpha_green: self.transparency,
        };
        saturating_add::<S>(self.colours, fade.apply(behind))
    }
}
