//! Any bytes give an error that is safe to print, or a whole image.

#![no_main]

use std::path::Path;

use cubrace_core::xpm;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(bitmap) = xpm::decode(bytes) {
        assert!(xpm::is_xpm(bytes));
        assert_eq!(bitmap.rgba.len(), 4 * bitmap.pixel_count());
    }
    // Under this name, what has no other format's signature is read as a TGA.
    match cubrace_assets::decode_texture(Path::new("wall.tga"), bytes) {
        Ok(bitmap) => assert_eq!(bitmap.rgba.len(), 4 * bitmap.pixel_count()),
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
