//! The levels, ghosts, art and web client that are built into both programs.

use cubrace_assets::bundle::AssetBundle;
use include_dir::include_dir;

pub static BUNDLE: AssetBundle = AssetBundle {
    maps: include_dir!("$CARGO_MANIFEST_DIR/maps"),
    textures: &include_dir!("$CARGO_MANIFEST_DIR/textures"),
    ghosts: include_dir!("$CARGO_MANIFEST_DIR/ghosts"),
    web: include_dir!("$CARGO_MANIFEST_DIR/web"),
};
