//! [`ImageLoader`] finds a map's images, decodes them, and scales them down to what a level may carry.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use cubrace_core::cub::{ART_PREFIX, ImageRef, ImageRole};
use cubrace_core::map::{Bitmap, limits};
use image::{DynamicImage, RgbaImage};

use crate::bundle::AssetBundle;
use crate::decode::decode_file;
use crate::image_search::FoundImage;
use crate::level_images::{LevelImages, PrivateImage};
use crate::scale::{into_bitmap, shrink_to_fit};
use crate::{
    DecodedImage, Diagnostics, ImageLoadError, ImageSource, LoadIssue, LoadOptions, printable_path,
};

/// The longest side that is kept of any image but a sky. A wall seldom covers more of the screen than
/// this, whereas a sky goes all the way round.
const MAX_TEXTURE_SIDE: u32 = 512;
/// How many pixels are decoded for one map: eight of the largest images. It bounds the time that small
/// files of huge pictures can take.
const MAX_DECODED_PIXELS: u64 = 1 << 29;

/// Loads the images of one map.
pub struct ImageLoader<'a, Source> {
    source: &'a mut Source,
    options: &'a LoadOptions,
    bundle: &'a AssetBundle,
    images: LevelImages,
    /// The index in `images` of each file that has been decoded, by the longest side that was kept.
    index_by_file: HashMap<(PathBuf, u32), usize>,
    /// The pixels in all the files that have been decoded, before any scaling.
    decoded_pixels: u64,
}

impl<'a, Source: ImageSource> ImageLoader<'a, Source> {
    pub fn new(source: &'a mut Source, options: &'a LoadOptions, bundle: &'a AssetBundle) -> Self {
        Self {
            source,
            options,
            bundle,
            images: LevelImages::default(),
            index_by_file: HashMap::new(),
            decoded_pixels: 0,
        }
    }

    /// Loads every image that the map refers to. One that fails is reported, and gets a placeholder.
    pub fn load_all(
        mut self,
        references: &[ImageRef],
        diagnostics: &mut Diagnostics,
    ) -> LevelImages {
        for reference in references {
            let index = match self.load(reference, diagnostics) {
                Ok(index) => index,
                Err(issue) => {
                    if let LoadIssue::BadImage(_, ImageLoadError::Unreadable(error)) = &issue {
                        self.source.note_read_error(error);
                    }
                    diagnostics.add(reference.location, issue);
                    let placeholder = placeholder_art(reference.role);
                    self.images.add_bundled(placeholder.to_owned())
                }
            };
            self.images.add_reference(index);
        }
        self.images
    }

    /// Loads bundled art or a file, and returns its index in `images`.
    fn load(
        &mut self,
        reference: &ImageRef,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, LoadIssue> {
        let written = reference.path.as_str();
        let Some(name) = art_name(written) else {
            return self.load_file(reference, diagnostics);
        };
        if !self.bundle.textures.contains(&name) {
            return Err(LoadIssue::NoSuchArt(written.into()));
        }
        Ok(self.images.add_bundled(name))
    }

    fn load_file(
        &mut self,
        reference: &ImageRef,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, LoadIssue> {
        let written = reference.path.as_str();
        let FoundImage { file, is_guess } = self.source.find(written)?;
        if is_guess {
            diagnostics.add(
                reference.location,
                LoadIssue::ImageElsewhere {
                    path: written.into(),
                    found: printable_path(&file),
                },
            );
        }
        let max_side = if reference.role == ImageRole::Sky {
            limits::MAX_IMAGE_SIDE
        } else {
            MAX_TEXTURE_SIDE
        };
        if let Some(&index) = self.index_by_file.get(&(file.clone(), max_side)) {
            return Ok(index);
        }

        let decoded = self
            .decode(&file)
            .map_err(|error| LoadIssue::BadImage(written.into(), error))?;
        if decoded.is_incomplete {
            diagnostics.add(
                reference.location,
                LoadIssue::IncompleteImage(written.into()),
            );
        }
        let may_share = self.may_share(&file, decoded.is_jpeg);
        let index = self.images.add_decoded(fit(decoded, max_side));
        if !may_share {
            let private = PrivateImage {
                file: file.clone(),
                placeholder: placeholder_art(reference.role),
            };
            self.images.mark_private(index, private);
        }
        self.index_by_file.insert((file, max_side), index);
        Ok(index)
    }

    fn decode(&mut self, file: &Path) -> Result<DecodedImage, ImageLoadError> {
        if self.decoded_pixels >= MAX_DECODED_PIXELS {
            return Err(ImageLoadError::TooManyPixels);
        }
        let decoded = decode_file(file, self.source.open(file)?)?;
        let [width, height] = decoded.original_size;
        self.decoded_pixels += u64::from(width) * u64::from(height);
        Ok(decoded)
    }

    /// Whether the image may leave this machine, by the user's consent or by the source's own rule.
    fn may_share(&self, file: &Path, is_jpeg: bool) -> bool {
        let options = self.options;
        let has_consent =
            options.share_images || options.shared_files.iter().any(|shared| shared == file);
        has_consent || self.source.may_share(file, is_jpeg)
    }
}

/// Decodes an image file by itself, at the size that a level keeps of a wall.
pub fn decode_texture(file: &Path, bytes: &[u8]) -> Result<Bitmap, ImageLoadError> {
    let decoded = decode_file(file, Cursor::new(bytes))?;
    let image = fit(decoded, MAX_TEXTURE_SIDE);
    Ok(into_bitmap(image))
}

/// The image within `max_side`, and the right way up.
fn fit(decoded: DecodedImage, max_side: u32) -> RgbaImage {
    let mut image = DynamicImage::from(shrink_to_fit(decoded.image, max_side));
    image.apply_orientation(decoded.orientation);
    image.into_rgba8()
}

/// The name in a path such as `art:wall/stone`. None if the path is a file's.
pub fn art_name(written: &str) -> Option<String> {
    let lower_case = written.to_ascii_lowercase();
    let name = lower_case.strip_prefix(ART_PREFIX)?;
    Some(name.replace('\\', "/"))
}

/// The bundled art that stands in for an image that is unusable or withheld.
pub fn placeholder_art(role: ImageRole) -> &'static str {
    match role {
        ImageRole::Sprite => "prop/barrel",
        ImageRole::Floor => "floor/stone",
        ImageRole::Wall => "wall/stone",
        ImageRole::Sky => "sky/day",
    }
}
