//! A frame as a JPEG. The encoder is generic, so it is optimised as the crate that calls it is, and
//! runs twice as fast from here as from one that is built for size.

use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder};

use crate::frame::Frame;

impl Frame<'_> {
    /// Encodes the frame, at a `quality` from 1 to 100.
    ///
    /// # Panics
    ///
    /// If a side is 0 pixels long, or over 65,535.
    pub fn to_jpeg(&self, quality: u8) -> Vec<u8> {
        let [width, height] = [self.width, self.height]
            .map(|side| u16::try_from(side).expect("the frame fits a JPEG"));
        let bgra: Vec<[u8; 4]> = self.pixels.iter().copied().map(u32::to_le_bytes).collect();
        let mut jpeg = Vec::new();
        let mut encoder = Encoder::new(&mut jpeg, quality);
        encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
        encoder
            .encode(bgra.as_flattened(), width, height, ColorType::Bgra)
            .expect("the frame is not empty");
        jpeg
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_of_any_size_keeps_its_colours_and_their_places() {
        let [width, height] = [51, 37];
        let (top, bottom) = (0xd0_60_20, 0x10_80_e0);
        let mut pixels = vec![top; width * height];
        pixels[width * 18..].fill(bottom);
        let frame = Frame {
            pixels: &mut pixels,
            width,
            height,
        };

        let decoded = cubrace_assets::decode_texture("a.jpg".as_ref(), &frame.to_jpeg(78)).unwrap();

        assert_eq!([decoded.width, decoded.height], [51, 37]);
        for (x, y, colour) in [(0, 0, top), (50, 0, top), (0, 36, bottom), (50, 36, bottom)] {
            let [_, expected @ ..] = colour.to_be_bytes();
            for (got, expected) in decoded.pixel(x, y).into_iter().zip(expected) {
                assert!(
                    got.abs_diff(expected) <= 4,
                    "{got} for {expected} at {x}, {y}"
                );
            }
        }
    }
}
