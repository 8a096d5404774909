//! Turns a loaded map into files that give the same race anywhere, with no options.

use std::io::Cursor;
use std::path::PathBuf;

use cubrace_core::cub::{self, ART_PREFIX};
use cubrace_core::map::{Bitmap, ImageId, Level, LevelImage};
use image::{ExtendedColorType, ImageFormat};

use crate::bundle::AssetBundle;
use crate::file_set::FileSet;
use crate::{LoadError, LoadOptions};

/// A file's path within the pack's folder, and its contents.
pub type PackedFile = (PathBuf, Vec<u8>);

/// Why a map cannot be packed.
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("the packed map would not open:\n{0}")]
    Refused(LoadError),
    #[error("the packed map would be another course")]
    OtherCourse,
}

/// The map as `STEM.cub`, and then its own images. They are written afresh from their pixels, so no file's
/// metadata goes with them.
pub fn pack(stem: &str, level: &Level, bundle: &AssetBundle) -> Result<Vec<PackedFile>, PackError> {
    let path_of = |id: ImageId| match &level.images()[usize::from(id.0)] {
        LevelImage::Bundled(name) => format!("{ART_PREFIX}{name}"),
        LevelImage::Pixels(_) => format!("images/{}.png", id.0 + 1),
    };
    let text = cub::write(level.map(), path_of);
    let mut files = vec![(PathBuf::from(format!("{stem}.cub")), text.into_bytes())];
    for (id, image) in (0..).map(ImageId).zip(level.images()) {
        if let LevelImage::Pixels(bitmap) = image {
            files.push((path_of(id).into(), encode_png(bitmap)));
        }
    }

    let mut set = FileSet::new(files.iter().map(|(path, _)| path.clone()));
    for (path, contents) in &files {
        set.supply(path.clone(), Ok(contents.clone()));
    }
    let reloaded = set
        .load(&files[0].0, &LoadOptions::default(), bundle)
        .map_err(PackError::Refused)?;
    if reloaded.level.map().course_hash() != level.map().course_hash() {
        return Err(PackError::OtherCourse);
    }
    Ok(files)
}

fn encode_png(bitmap: &Bitmap) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut png,
        &bitmap.rgba,
        bitmap.width,
        bitmap.height,
        ExtendedColorType::Rgba8,
        ImageFormat::Png,
    )
    .expect("memory takes any PNG");
    png.into_inner()
}
