//! The levels, ghosts, art and web client that a binary carries, so that it runs from any folder.

use std::borrow::Cow;

use cubrace_core::map::{ArtSource, Bitmap};
use include_dir::Dir;

use crate::scale::into_bitmap;

/// The files that come with the program.
pub struct AssetBundle {
    /// The levels, as `.cub` files.
    pub maps: Dir<'static>,
    pub textures: &'static dyn ArtFiles,
    /// The levels' searched runs, as `.replay` files. A browser fetches them instead.
    pub ghosts: Dir<'static>,
    /// The browser client, for a server to hand out.
    pub web: Dir<'static>,
}

/// The bundled art as PNG files, by names such as `wall/stone`.
pub trait ArtFiles: Sync {
    /// The name of every file.
    fn names(&self) -> Vec<String>;

    fn contains(&self, name: &str) -> bool;

    /// A file's bytes. A browser starts to fetch one when it is first asked for, and gives None until
    /// it has come.
    fn png(&self, name: &str) -> Option<Cow<'_, [u8]>>;
}

/// Embedded art, in a folder for each kind.
impl ArtFiles for Dir<'static> {
    fn names(&self) -> Vec<String> {
        let files = self.dirs().flat_map(Dir::files);
        let names = files.filter_map(|file| file.path().to_str()?.strip_suffix(".png"));
        names.map(str::to_owned).collect()
    }

    fn contains(&self, name: &str) -> bool {
        self.png(name).is_some()
    }

    fn png(&self, name: &str) -> Option<Cow<'_, [u8]>> {
        Some(self.get_file(format!("{name}.png"))?.contents().into())
    }
}

impl AssetBundle {
    /// A bundle with no files.
    pub const EMPTY: Self = Self {
        maps: Dir::new("", &[]),
        textures: &Dir::new("", &[]),
        ghosts: Dir::new("", &[]),
        web: Dir::new("", &[]),
    };

    /// Decodes the bundled art of this name.
    pub fn art(&self, name: &str) -> Option<Bitmap> {
        let bytes = self.textures.png(name)?;
        let image = crate::decode_image(std::io::Cursor::new(&bytes[..]))
            .ok()?
            .image
            .into_rgba8();
        Some(into_bitmap(image))
    }

    /// Whether this art is yet to arrive. Asking starts its download.
    pub fn is_art_pending(&self, name: &str) -> bool {
        self.textures.contains(name) && self.textures.png(name).is_none()
    }
}

impl ArtSource for AssetBundle {
    fn art(&self, name: &str) -> Option<Bitmap> {
        AssetBundle::art(self, name)
    }
}
