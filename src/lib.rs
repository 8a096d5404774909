//! The levels and art that are built into both programs.

use cubrace_server::bundle::Bundle;
use include_dir::include_dir;

pub static BUNDLE: Bundle = Bundle {
    maps: include_dir!("$CARGO_MANIFEST_DIR/maps"),
    textures: include_dir!("$CARGO_MANIFEST_DIR/textures"),
};
