//! x86-64 forms of the operations whose portable forms take several times as many instructions.
//!
//! Each returns None if it has no form for the instruction set `S`. That is known at compile time,
//! so the test costs nothing.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, Avx512, Level, kernel, prelude::*, u32x4, u32x8, u32x16};

kernel!(
    #[inline(always)]
    pub fn prefetch(sse2: Sse2, pixel: *const u32) {
        _mm_prefetch::<_MM_HINT_T1>(pixel.cast());
    }
);

kernel!(
    #[inline(always)]
    pub fn store_fence(sse2: Sse2) {
        _mm_sfence();
    }
);

/// Returns whether it stored `vector`.
///
/// # Safety
///
/// As for [`super::stream::store`].
#[inline(always)]
#[allow(unsafe_code, reason = "there is no safe streaming store")]
pub unsafe fn stream<S: Simd>(vector: S::u32s, pixels: &mut [u32]) -> bool {
    let Level::Avx512(x86) = vector.token().level() else {
        return false;
    };
    let line = pixels[..S::u32s::LEN].as_mut_ptr().cast();
    // SAFETY: `x86` shows that the processor has AVX-512, and `line` has room for the vector. The
    // caller vouches for its alignment and for the fence.
    unsafe { _mm512_stream_si512(line, to_avx512::<S>(x86, vector)) };
    true
}

kernel!(
    #[inline(always)]
    fn permute_8(avx2: Avx2, table: __m256i, indices: __m256i) -> __m256i {
        _mm256_permutevar8x32_epi32(table, indices)
    }
);

kernel!(
    #[inline(always)]
    fn permute_16(avx512: Avx512, table: __m512i, indices: __m512i) -> __m512i {
        _mm512_permutexvar_epi32(indices, table)
    }
);

#[inline(always)]
pub fn permute<S: Simd>(simd: S, table: S::u32s, indices: S::i32s) -> Option<S::u32s> {
    match simd.level() {
        Level::Avx2(x86) => {
            let table = to_avx2::<S>(x86, table);
            let indices = to_avx2::<S>(x86, indices.cast_unsigned());
            Some(from_avx2(simd, x86, permute_8(x86, table, indices)))
        }
        Level::Avx512(x86) => {
            let table = to_avx512::<S>(x86, table);
            let indices = to_avx512::<S>(x86, indices.cast_unsigned());
            Some(from_avx512(simd, x86, permute_16(x86, table, indices)))
        }
        _ => None,
    }
}

// Each half of a vector is transposed by itself, because AVX2 is slow to move lanes between halves.
kernel!(
    #[inline(always)]
    fn transpose_8(avx2: Avx2, quads: [__m128i; 8]) -> [__m256i; 4] {
        let a = _mm256_setr_m128i(quads[0], quads[4]);
        let b = _mm256_setr_m128i(quads[1], quads[5]);
        let c = _mm256_setr_m128i(quads[2], quads[6]);
        let d = _mm256_setr_m128i(quads[3], quads[7]);
        let ab_low = _mm256_unpacklo_epi32(a, b);
        let ab_high = _mm256_unpackhi_epi32(a, b);
        let cd_low = _mm256_unpacklo_epi32(c, d);
        let cd_high = _mm256_unpackhi_epi32(c, d);
        [
            _mm256_unpacklo_epi64(ab_low, cd_low),
            _mm256_unpackhi_epi64(ab_low, cd_low),
            _mm256_unpacklo_epi64(ab_high, cd_high),
            _mm256_unpackhi_epi64(ab_high, cd_high),
        ]
    }
);

kernel!(
    #[inline(always)]
    fn transpose_16(avx512: Avx512, quads: [__m128i; 16]) -> [__m512i; 4] {
        let mut rows = [_mm512_setzero_si512(); 4];
        for (first, row) in rows.iter_mut().enumerate() {
            let low = _mm256_setr_m128i(quads[first], quads[first + 4]);
            let high = _mm256_setr_m128i(quads[first + 8], quads[first + 12]);
            *row = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
        }
        let [a, b, c, d] = rows;
        let ab_low = _mm512_unpacklo_epi32(a, b);
        let ab_high = _mm512_unpackhi_epi32(a, b);
        let cd_low = _mm512_unpacklo_epi32(c, d);
        let cd_high = _mm512_unpackhi_epi32(c, d);
        [
            _mm512_unpacklo_epi64(ab_low, cd_low),
            _mm512_unpackhi_epi64(ab_low, cd_low),
            _mm512_unpacklo_epi64(ab_high, cd_high),
            _mm512_unpackhi_epi64(ab_high, cd_high),
        ]
    }
);

#[inline(always)]
pub fn transposed<S: Simd>(
    simd: S,
    load_four: &impl Fn(usize) -> u32x4<S>,
) -> Option<[S::u32s; 4]> {
    let mut vectors = [S::u32s::splat(simd, 0); 4];
    match simd.level() {
        Level::Avx2(x86) => {
            let transposed = transpose_8(x86, quads(x86, load_four));
            for (vector, transposed) in vectors.iter_mut().zip(transposed) {
                *vector = from_avx2(simd, x86, transposed);
            }
        }
        Level::Avx512(x86) => {
            let transposed = transpose_16(x86, quads(x86, load_four));
            for (vector, transposed) in vectors.iter_mut().zip(transposed) {
                *vector = from_avx512(simd, x86, transposed);
            }
        }
        _ => return None,
    }
    Some(vectors)
}

/// The four values of each of `LANES` lanes, in x86's type.
#[inline(always)]
fn quads<S: Simd, X86: Simd, const LANES: usize>(
    x86: X86,
    load_four: &impl Fn(usize) -> u32x4<S>,
) -> [__m128i; LANES] {
    let mut quads = [u32x4::splat(x86, 0).into(); LANES];
    for (lane, quad) in quads.iter_mut().enumerate() {
        *quad = u32x4::from_slice(x86, load_four(lane).as_slice()).into();
    }
    quads
}

kernel!(
    #[inline(always)]
    fn blend_by_sign(avx2: Avx2, signs: __m256i, then: __m256i, otherwise: __m256i) -> __m256i {
        let then = _mm256_castsi256_ps(then);
        let otherwise = _mm256_castsi256_ps(otherwise);
        _mm256_castps_si256(_mm256_blendv_ps(
            otherwise,
            then,
            _mm256_castsi256_ps(signs),
        ))
    }
);

#[inline(always)]
pub fn select_negative<S: Simd>(
    simd: S,
    values: S::i32s,
    then: S::u32s,
    otherwise: S::u32s,
) -> Option<S::u32s> {
    let Level::Avx2(x86) = simd.level() else {
        return None;
    };
    let chosen = blend_by_sign(
        x86,
        to_avx2::<S>(x86, values.cast_unsigned()),
        to_avx2::<S>(x86, then),
        to_avx2::<S>(x86, otherwise),
    );
    Some(from_avx2(simd, x86, chosen))
}

kernel!(
    #[inline(always)]
    fn permute_4(avx2: Avx2, table: __m128i, indices: __m256i) -> __m256i {
        let in_both_halves = _mm256_castsi256_ps(_mm256_broadcastsi128_si256(table));
        _mm256_castps_si256(_mm256_permutevar_ps(in_both_halves, indices))
    }
);

kernel!(
    #[inline(always)]
    fn permute_8_to_16(avx512: Avx512, table: __m256i, indices: __m512i) -> __m512i {
        _mm512_permutexvar_epi32(indices, _mm512_zextsi256_si512(table))
    }
);

#[inline(always)]
pub fn permute_near<S: Simd>(simd: S, table: &[u32], indices: S::i32s) -> Option<S::u32s> {
    match simd.level() {
        Level::Avx2(x86) => {
            let table = u32x4::from_slice(x86, table).into();
            let indices = to_avx2::<S>(x86, indices.cast_unsigned());
            Some(from_avx2(simd, x86, permute_4(x86, table, indices)))
        }
        Level::Avx512(x86) => {
            let table = u32x8::from_slice(x86, table).into();
            let indices = to_avx512::<S>(x86, indices.cast_unsigned());
            Some(from_avx512(simd, x86, permute_8_to_16(x86, table, indices)))
        }
        _ => None,
    }
}

kernel!(
    #[inline(always)]
    fn average_4(sse2: Sse2, a: __m128i, b: __m128i) -> __m128i {
        _mm_avg_epu8(a, b)
    }
);

kernel!(
    #[inline(always)]
    fn average_8(avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
        _mm256_avg_epu8(a, b)
    }
);

kernel!(
    #[inline(always)]
    fn average_16(avx512: Avx512, a: __m512i, b: __m512i) -> __m512i {
        _mm512_avg_epu8(a, b)
    }
);

#[inline(always)]
pub fn average<S: Simd>(simd: S, a: S::u32s, b: S::u32s) -> Option<S::u32s> {
    if let Level::Avx2(x86) = simd.level() {
        let mean = average_8(x86, to_avx2::<S>(x86, a), to_avx2::<S>(x86, b));
        return Some(from_avx2(simd, x86, mean));
    }
    if let Level::Avx512(x86) = simd.level() {
        let mean = average_16(x86, to_avx512::<S>(x86, a), to_avx512::<S>(x86, b));
        return Some(from_avx512(simd, x86, mean));
    }
    let x86 = simd.level().as_sse2()?;
    let mean = average_4(
        x86,
        u32x4::from_slice(x86, a.as_slice()).into(),
        u32x4::from_slice(x86, b.as_slice()).into(),
    );
    Some(S::u32s::from_slice(
        simd,
        u32x4::simd_from(x86, mean).as_slice(),
    ))
}

kernel!(
    #[inline(always)]
    fn high_bytes_16(avx512: Avx512, low: __m512i, high: __m512i) -> __m512i {
        const EVEN_BYTES: u64 = 0x5555_5555_5555_5555;
        let next_byte = _mm512_set4_epi32(0x0f0f_0d0d, 0x0b0b_0909, 0x0707_0505, 0x0303_0101);
        _mm512_mask_shuffle_epi8(high, EVEN_BYTES, low, next_byte)
    }
);

#[inline(always)]
pub fn high_bytes<S: Simd>(low: S::u16s, high: S::u16s) -> Option<S::u16s> {
    let simd = low.token();
    let Level::Avx512(x86) = simd.level() else {
        return None;
    };
    let low = to_avx512::<S>(x86, low.bitcast());
    let high = to_avx512::<S>(x86, high.bitcast());
    Some(from_avx512(simd, x86, high_bytes_16(x86, low, high)).bitcast())
}

/// Converts a portable vector to AVX2's type. It costs nothing, since `S` is [`Avx2`] here.
#[inline(always)]
fn to_avx2<S: Simd>(x86: Avx2, vector: S::u32s) -> __m256i {
    u32x8::from_slice(x86, vector.as_slice()).into()
}

/// The inverse of [`to_avx2`].
#[inline(always)]
fn from_avx2<S: Simd>(simd: S, x86: Avx2, vector: __m256i) -> S::u32s {
    S::u32s::from_slice(simd, u32x8::simd_from(x86, vector).as_slice())
}

/// [`to_avx2`] for AVX-512.
#[inline(always)]
fn to_avx512<S: Simd>(x86: Avx512, vector: S::u32s) -> __m512i {
    u32x16::from_slice(x86, vector.as_slice()).into()
}

/// The inverse of [`to_avx512`].
#[inline(always)]
fn from_avx512<S: Simd>(simd: S, x86: Avx512, vector: __m512i) -> S::u32s {
    S::u32s::from_slice(simd, u32x16::simd_from(x86, vector).as_slice())
}
