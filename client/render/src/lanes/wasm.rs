//! WebAssembly forms of the operations whose portable forms take several times as many
//! instructions.

use std::arch::wasm32::u8x16_avgr;

use fearless_simd::{prelude::*, u32x4};

#[inline(always)]
pub fn average<S: Simd>(simd: S, a: S::u32s, b: S::u32s) -> Option<S::u32s> {
    let wasm = simd.level().as_wasm_simd128()?;
    let mean = u8x16_avgr(
        u32x4::from_slice(wasm, a.as_slice()).into(),
        u32x4::from_slice(wasm, b.as_slice()).into(),
    );
    Some(S::u32s::from_slice(
        simd,
        u32x4::simd_from(wasm, mean).as_slice(),
    ))
}
