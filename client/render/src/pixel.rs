//! Arithmetic on `0xAARRGGBB` pixels with premultiplied alpha.

use cubrace_core::map::Rgb;

/// The alpha bits of a pixel. Any pixel that is at least this is opaque.
pub const OPAQUE: u32 = 0xff00_0000;
/// The factor that leaves a channel as it is.
pub const FULL: u32 = 256;

/// A factor from 0 to [`FULL`] for each channel, paired so that one multiplication serves two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint {
    /// Red's factor in the high 16 bits, and blue's in the low.
    pub red_blue: u32,
    /// Alpha's factor in the high 16 bits, and green's in the low.
    pub alpha_green: u32,
}

impl Tint {
    /// A tint that darkens to `light`, and leaves alpha alone.
    pub const fn light(light: u32) -> Self {
        Self {
            red_blue: light << 16 | light,
            alpha_green: FULL << 16 | light,
        }
    }

    /// A tint that multiplies by `colour`, darkens to `light`, and fades to `opacity` (from 0 to
    /// 1).
    pub fn new(colour: Rgb, light: u32, opacity: f64) -> Self {
        let alpha = (opacity * f64::from(FULL)) as u32;
        let [red, green, blue] = colour
            .0
            .map(|channel| u32::from(channel) * light * alpha / (255 * FULL));
        Self {
            red_blue: red << 16 | blue,
            alpha_green: alpha << 16 | green,
        }
    }

    #[inline]
    pub fn is_opaque(self) -> bool {
        self.alpha_green >> 16 == FULL
    }

    /// The same tint, but clearing alpha, since a frame's pixels have none.
    #[inline]
    pub fn for_frame(self) -> Self {
        Self {
            alpha_green: self.alpha_green & 0xffff,
            ..self
        }
    }

    #[inline]
    pub fn apply(self, pixel: u32) -> u32 {
        let channel =
            |shift: u32, factor: u32| ((pixel >> shift & 0xff) * (factor & 0xffff) / FULL) << shift;
        channel(24, self.alpha_green >> 16)
            | channel(16, self.red_blue >> 16)
            | channel(8, self.alpha_green)
            | channel(0, self.red_blue)
    }
}

/// What turns a texel into a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shade {
    pub tint: Tint,
    /// Only on a lit map. There the tinted colour is doubled, so that light can brighten as well as
    /// darken, and this is added.
    pub fog: Option<u32>,
}

impl Shade {
    /// A shade that only tints.
    pub const fn unlit(tint: Tint) -> Self {
        Self { tint, fog: None }
    }
}

/// Packs straight RGBA into a premultiplied pixel.
#[inline]
pub fn premultiplied(rgba: [u8; 4]) -> u32 {
    let straight = u32::from_le_bytes(rgba);
    let alpha = straight >> 24;
    // Multiplies two channels by alpha, and divides them by 255 to the nearest.
    let weighted = |pair: u32| {
        let product = (pair & 0x00ff_00ff) * alpha + 0x0080_0080;
        (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
    };
    alpha << 24 | (weighted(straight >> 8) & 0xff) << 8 | weighted(straight).rotate_left(16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn premultiplying_rounds_to_the_nearest() {
        for (value, alpha) in (0..=255).flat_map(|value| (0..=255).map(move |alpha| (value, alpha)))
        {
            let colours = [value, 255 - value, value / 2];
            let [red, green, blue] = colours
                .map(|colour: u8| (f64::from(colour) * f64::from(alpha) / 255.0).round() as u8);
            assert_eq!(
                super::premultiplied([colours[0], colours[1], colours[2], alpha]),
                u32::from_be_bytes([alpha, red, green, blue])
            );
        }
    }
}
