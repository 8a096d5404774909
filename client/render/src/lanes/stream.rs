//! Streaming (non-temporal) stores, which write to memory without going through the cache.
//!
//! They are quick only for whole cache lines, so only AVX-512, whose vector is one, has them here.

use fearless_simd::prelude::*;

#[cfg(target_arch = "x86_64")]
use super::x86;

/// Whether the instruction set `S` has streaming stores.
#[inline(always)]
pub const fn is_available<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && size_of::<S::u32s>() == super::CACHE_LINE
}

/// Writes `vector` to `pixels`, which are one vector, with a streaming store if there is one.
///
/// # Safety
///
/// `pixels` must start on a cache line, and must not be read or written again until this thread
/// has called [`fence`].
#[inline(always)]
#[allow(unsafe_code, reason = "there is no safe streaming store")]
pub unsafe fn store<S: Simd>(vector: S::u32s, pixels: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: its conditions are this function's.
    if unsafe { x86::stream::<S>(vector, pixels) } {
        return;
    }
    vector.store_slice(pixels);
}

/// Orders this thread's streaming stores before whatever it does next.
#[inline(always)]
pub fn fence<S: Simd>(simd: S) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        x86::store_fence(sse2);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = simd;
}
