//! Bilinear filtering, which smooths bundled art where it is magnified.
//!
//! The way from one texel to the next is divided into 2, 4 or 8 steps: enough that a step is about
//! a pixel wide. A *weight* says how many of them have been taken. With so few, a mix is a rounded
//! average for each bit of the weight, which is one instruction for a whole vector of pixels.

/// The most bits in a weight.
pub const MAX_WEIGHT_BITS: u32 = 3;
/// What a weight is a fraction of.
pub const WHOLE_WEIGHT: f32 = (1_u32 << 31) as f32;
/// For each bit of a weight, the most texels that a pixel may move for that bit to be used.
pub const MAX_STEPS: [f32; MAX_WEIGHT_BITS as usize] = [3.0 / 7.0, 2.0 / 7.0, 1.0 / 8.0];

/// How finely one axis of a texture is filtered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filter {
    /// The bits in a weight. With none, a pixel shows the nearest texel.
    pub bits: u32,
}

impl Filter {
    pub const NEAREST: Self = Self { bits: 0 };

    /// The filter for a texture that is `smooth`, or else crisp, at this magnification.
    pub fn new(smooth: bool, texels_per_pixel: f32) -> Self {
        let bits = MAX_STEPS.iter().filter(|&&max| texels_per_pixel <= max);
        Self {
            bits: if smooth { bits.count() as u32 } else { 0 },
        }
    }

    /// The bits that its weights have.
    #[inline(always)]
    pub const fn mask(self) -> i32 {
        i32::MAX & !(i32::MAX >> self.bits)
    }

    /// How many texels past its own a pixel may take colour from.
    #[inline(always)]
    pub fn reach(self) -> u32 {
        self.bits.min(1)
    }

    /// The length of one step, in texels.
    #[inline(always)]
    pub fn step(self) -> f32 {
        1.0 / (1 << self.bits) as f32
    }

    /// How far the texture coordinate goes over an image of so many texels. It ends one step into
    /// the last, so that nothing from beyond the image is mixed in.
    #[inline(always)]
    pub fn span(self, texels: u32) -> f32 {
        texels as f32 - 1.0 + self.step()
    }
}

/// Evaluates `$body` with the bits of `$filter` as the constant `$bits`, so that it is compiled
/// once for each count of them.
macro_rules! with_weight_bits {
    ($filter:expr, $bits:ident => $body:expr) => {
        match $filter.bits {
            0 => {
                const $bits: u32 = 0;
                $body
            }
            1 => {
                const $bits: u32 = 1;
                $body
            }
            2 => {
                const $bits: u32 = 2;
                $body
            }
            _ => {
                const $bits: u32 = $crate::filter::MAX_WEIGHT_BITS;
                $body
            }
        }
    };
}
pub(crate) use with_weight_bits;
