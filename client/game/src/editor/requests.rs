//! What the editor asks of its platform, and the answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cubrace_assets::decode_texture;
use cubrace_assets::file_set::zip_archive;
use cubrace_core::digest::Digest;
use cubrace_core::map::Bitmap;

use super::check::{CheckJob, MapVerdict};
use super::draft::MapDraft;

/// Something that the editor needs the platform to do.
pub enum EditorRequest {
    /// Answered by [`EditorEvent::FileRead`].
    ReadFile(PathBuf),
    /// Find the images that `map` names by these paths. Each is answered by [`EditorEvent::ImageRead`].
    ReadImages {
        map: Option<PathBuf>,
        written: Vec<String>,
    },
    /// Read an image that the author has given, for use in `map`. Answered by [`EditorEvent::ImageAdded`].
    AddImage { map: Option<PathBuf>, file: PathBuf },
    /// In a browser, ask the author for files. Any that they give come as [`EditorEvent::FilesGiven`].
    PickFiles { is_folder: bool },
    /// Run this on another thread if there is one. Answered by [`EditorEvent::Checked`].
    Check(CheckJob),
    /// Answered by [`EditorEvent::Saved`].
    Save(SaveJob),
    /// Answered by [`EditorEvent::DraftsRead`].
    ReadDrafts,
    /// Only a failure is answered, with [`EditorEvent::DraftNotSaved`].
    SaveDraft(MapDraft),
    /// Delete the draft with this id, after any save of it.
    DeleteDraft(u64),
}

/// The platform's answer to an [`EditorRequest`].
pub enum EditorEvent {
    /// The contents are None if there is no such file yet.
    FileRead {
        path: PathBuf,
        contents: Result<Option<Vec<u8>>, String>,
    },
    ImageRead {
        written: String,
        image: Result<ImageFile, String>,
    },
    /// The path to write for the image, and the image.
    ImageAdded(Result<(String, ImageFile), String>),
    /// Files that were dropped or picked.
    FilesGiven(Vec<PathBuf>),
    Checked(Box<MapVerdict>),
    Saved(SaveOutcome),
    /// Newest first.
    DraftsRead(Vec<MapDraft>),
    DraftNotSaved(String),
}

/// One of the author's own images.
pub struct ImageFile {
    pub bitmap: Bitmap,
    /// The file's bytes, if it does not lie where the map names it, and so is saved with the map.
    pub carried: Option<Arc<[u8]>>,
}

/// The author's images, by the paths that the map writes. One that is None is being read.
pub type ImageLibrary = BTreeMap<String, Option<Result<Arc<ImageFile>, String>>>;

impl ImageFile {
    /// The most bytes in a file that the editor reads as an image.
    pub const MAX_BYTES: u64 = cubrace_assets::MAX_IMAGE_FILE_BYTES;

    pub fn decode(file: &Path, bytes: Vec<u8>, is_carried: bool) -> Result<Self, String> {
        let bitmap = decode_texture(file, &bytes).map_err(|error| error.to_string())?;
        Ok(Self {
            bitmap,
            carried: is_carried.then(|| bytes.into()),
        })
    }

    /// Decodes an image from outside the map's project, and gives it a path beside the map that no other
    /// image has.
    pub fn import(file: &Path, bytes: Vec<u8>) -> Result<(String, Self), String> {
        let plain = |name: Option<&std::ffi::OsStr>| -> String {
            let name = name.unwrap_or_default().to_string_lossy();
            name.chars()
                .filter(|&c| c.is_ascii_alphanumeric() || c == '-')
                .take(40)
                .collect()
        };
        let written = format!(
            "./images/{}_{:.6}.{}",
            plain(file.file_stem()),
            Digest::of(&bytes),
            plain(file.extension())
        );
        Ok((written, Self::decode(file, bytes, true)?))
    }
}

/// A map to write, with its images.
pub struct SaveJob {
    /// Where the map goes. If it is relative, the platform chooses the folder.
    pub path: PathBuf,
    pub contents: Vec<u8>,
    /// The hash of the file that may be replaced. With None, there must be no file.
    pub replaces: Option<Digest>,
    /// The images to save with it, each with its path from the map's folder. That never leads out of it.
    pub images: BTreeMap<String, Arc<[u8]>>,
    /// The map's path before this save, from which `linked_images` are found.
    pub old_path: Option<PathBuf>,
    /// The images that the map names where they lie, by the paths that it writes. Any that the new path
    /// would lose are to be copied, each to its [`path_within_folder`](super::path_within_folder).
    pub linked_images: Vec<String>,
}

impl SaveJob {
    /// The name and the contents of one file that holds it all: the map, or a zip if it has images.
    pub fn to_download(&self) -> std::io::Result<(String, Vec<u8>)> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if self.images.is_empty() {
            return Ok((name.into(), self.contents.clone()));
        }
        let images = self
            .images
            .iter()
            .map(|(path, bytes)| (path.as_str(), &bytes[..]));
        let archive = zip_archive([(&*name, &self.contents[..])].into_iter().chain(images))?;
        Ok((
            Path::new(&*name)
                .with_extension("zip")
                .to_string_lossy()
                .into(),
            archive,
        ))
    }
}

/// How a [`SaveJob`] went.
pub enum SaveOutcome {
    Saved {
        path: PathBuf,
        /// How many of the job's `linked_images` the saved map no longer gets.
        images_lost: usize,
    },
    /// Nothing was written, because the path holds another file than was expected, with this hash.
    Conflict(Digest),
    Failed(String),
}
