//! Small operations on a vector of pixels, one in each lane.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::render::pixel::{FULL, OPAQUE, Tint};

#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::u32s, pixels: &mut [u32], at: usize) {
    vector.store_slice(&mut pixels[at..at + S::u32s::LEN]);
}

/// A hint that `pixels[at]` will soon be wanted. It need not exist.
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
pub fn ordinals<S: Simd>(simd: S) -> S::i32s {
    load(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], 0)
}

/// The vectors that hold `columns`.
#[inline(always)]
pub fn vectors<S: Simd>(columns: &Range<usize>) -> Range<usize> {
    let start = columns.start / S::u32s::LEN;
    start..if columns.is_empty() { start } else { columns.end.div_ceil(S::u32s::LEN) }
}

/// The lanes of the vector at `x` that are among `columns`.
#[inline(always)]
pub fn among<S: Simd>(simd: S, x: usize, columns: &Range<usize>) -> S::mask32s {
    let xs = ordinals(simd) + x as i32;
    xs.simd_ge(columns.start as i32) & xs.simd_lt(columns.end as i32)
}

/// Gives each lane the lane of `table` that `picks` names.
#[inline(always)]
pub fn pick<S: Simd>(simd: S, table: S::u32s, picks: S::i32s) -> S::u32s {
    #[cfg(target_arch = "x86_64")]
    if let Some(picked) = x86::pick(simd, table, picks) {
        return picked;
    }
    table.swizzle_dyn((picks * S::i32s::splat(simd, 0x0404_0404) + 0x0302_0100).to_bytes())
}

/// A [`Tint`] for each lane.
#[derive(Clone, Copy)]
pub struct Tints<S: Simd> {
    red_blue: S::u16s,
    alpha_green: S::u16s,
}

impl<S: Simd> Tints<S> {
    #[inline(always)]
    pub fn splat(simd: S, tint: Tint) -> Self {
        Self {
            red_blue: S::u32s::splat(simd, tint.red_blue).bitcast(),
            alpha_green: S::u32s::splat(simd, tint.alpha_green).bitcast(),
        }
    }

    /// Lanes that are not `shown` become transparent.
    #[inline(always)]
    pub fn only(simd: S, shown: S::mask32s, tint: Tint) -> Self {
        let shown = shown.to_vector().cast_unsigned();
        let factors = Self::splat(simd, tint);
        Self {
            red_blue: factors.red_blue & shown.bitcast::<S::u16s>(),
            alpha_green: factors.alpha_green & shown.bitcast::<S::u16s>(),
        }
    }

    /// Darkens, and clears alpha as a frame wants it.
    #[inline(always)]
    pub fn finishing(light: S::u32s) -> Self {
        Self { red_blue: (light << 16 | light).bitcast(), alpha_green: light.bitcast() }
    }

    #[inline(always)]
    pub fn apply(self, pixels: S::u32s) -> S::u32s {
        let pairs: S::u16s = pixels.bitcast();
        (((pairs & 0xff) * self.red_blue) >> 8 | ((pairs >> 8) * self.alpha_green) & 0xff00).bitcast()
    }
}

/// `front`, with `back` showing through it.
#[inline(always)]
pub fn over<S: Simd>(simd: S, front: S::u32s, back: S::u32s) -> S::u32s {
    let clearness = S::u32s::splat(simd, FULL) - (front >> 24);
    let both = (clearness << 16 | clearness).bitcast();
    front + Tints::<S> { red_blue: both, alpha_green: both }.apply(back)
}

/// Lays `front` over the finished pixels at `at`.
#[inline(always)]
pub fn blend<S: Simd>(simd: S, front: S::u32s, pixels: &mut [u32], at: usize) {
    store::<S>(over(simd, front, load(simd, pixels, at)) & !OPAQUE, pixels, at);
}

/// What x86 does in one instruction, where the portable form takes several.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256i, __m512i, _MM_HINT_T0, _mm_prefetch, _mm256_permutevar8x32_epi32, _mm512_permutexvar_epi32,
    };

    use fearless_simd::{Level, i32x8, i32x16, kernel, prelude::*, u32x8, u32x16};

    kernel!(
        #[inline(always)]
        pub fn prefetch(sse2: Sse2, pixel: *const u32) {
            _mm_prefetch::<_MM_HINT_T0>(pixel.cast());
        }
    );

    kernel!(
        #[inline(always)]
        fn pick_of_8(avx2: Avx2, table: __m256i, picks: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(table, picks)
        }
    );

    kernel!(
        #[inline(always)]
        fn pick_of_16(avx512: Avx512, table: __m512i, picks: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(picks, table)
        }
    );

    #[inline(always)]
    pub fn pick<S: Simd>(simd: S, table: S::u32s, picks: S::i32s) -> Option<S::u32s> {
        let (table, picks) = (table.as_slice(), picks.as_slice());
        match simd.level() {
            Level::Avx2(x86) => {
                let picked = pick_of_8(
                    x86,
                    u32x8::from_slice(x86, table).into(),
                    i32x8::from_slice(x86, picks).into(),
                );
                Some(S::u32s::from_slice(simd, u32x8::simd_from(x86, picked).as_slice()))
            }
            Level::Avx512(x86) => {
                let picked = pick_of_16(
                    x86,
                    u32x16::from_slice(x86, table).into(),
                    i32x16::from_slice(x86, picks).into(),
                );
                Some(S::u32s::from_slice(simd, u32x16::simd_from(x86, picked).as_slice()))
            }
            _ => None,
        }
    }
}
