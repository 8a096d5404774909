//! A [`FileSet`] is the files that a player has handed to a page: loose ones, folders or a zip archive.
//!
//! It knows their paths from the start, and is given the contents of only those that a map needs. So a
//! whole repository costs no more than its map and images.

#[cfg(test)]
mod tests;
mod zip;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead, Cursor, ErrorKind, Seek};
use std::path::{Component, Path, PathBuf};

use cubrace_core::{cub, text};

pub use zip::{ZipFiles, zip_archive};

use crate::bundle::AssetBundle;
use crate::image_loader::art_name;
use crate::image_search::{FileTree, FoundImage, ImageSearchPath};
use crate::{
    ImageSource, LoadError, LoadIssue, LoadOptions, LoadedMap, MAX_MAP_BYTES, MapRef,
    is_listed_map, load_map, sort_naturally,
};

/// The most files in a set.
pub const MAX_FILES: usize = 50_000;
/// The most bytes in an archive, and in all the files that one map needs.
pub const MAX_BYTES: u64 = 256 << 20;
/// The most names in a path. A file that lies deeper is left out.
const MAX_DEPTH: usize = 32;

/// Files by their paths, which are relative to the folder that they were all in.
#[derive(Default)]
pub struct FileSet {
    files: BTreeSet<PathBuf>,
    /// The entries of each folder. The top one has an empty path.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The files that have been supplied, or why they could not be read.
    contents: HashMap<PathBuf, Result<Vec<u8>, String>>,
}

impl FileSet {
    /// A set of these files. A path that is absolute or has a `..` is left out.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut set = Self::default();
        for path in paths {
            let is_plain = path
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            if !is_plain || path.components().count() > MAX_DEPTH {
                continue;
            }
            for (entry, folder) in path.ancestors().zip(path.ancestors().skip(1)) {
                set.folders
                    .entry(folder.into())
                    .or_default()
                    .insert(entry.into());
            }
            set.files.insert(path);
        }
        set
    }

    /// The `.cub` files, in natural order.
    pub fn maps(&self) -> Vec<PathBuf> {
        let mut maps: Vec<_> = self
            .files
            .iter()
            .filter(|file| is_listed_map(file))
            .cloned()
            .collect();
        sort_naturally(&mut maps);
        maps
    }

    /// The files to [supply](Self::supply) before `map` is loaded: first the map, then its images, and
    /// then none.
    pub fn missing_files(&self, map: &Path, options: &LoadOptions) -> Vec<PathBuf> {
        let bytes = match self.contents.get(map) {
            None => return vec![map.into()],
            Some(Ok(bytes)) if bytes.len() as u64 <= MAX_MAP_BYTES => bytes,
            Some(_) => return Vec::new(),
        };
        let parsed = cub::parse(
            &text::decode(bytes),
            options.parse_mode(),
            &options.tile_overrides,
        );
        let mut images = self.images_of(map);
        let mut missing = BTreeSet::new();
        for image in &parsed.images {
            if art_name(&image.path).is_none()
                && let Ok(FoundImage { file, .. }) = images.find(&image.path)
                && !self.contents.contains_key(&file)
            {
                missing.insert(file);
            }
        }
        missing.into_iter().collect()
    }

    /// The file that a path in `map` means.
    pub fn find_image(&self, map: &Path, written: &str) -> Option<PathBuf> {
        Some(self.images_of(map).find(written).ok()?.file)
    }

    /// How many more bytes may be supplied.
    pub fn spare_bytes(&self) -> u64 {
        let held: usize = self.contents.values().flatten().map(Vec::len).sum();
        MAX_BYTES.saturating_sub(held as u64)
    }

    /// Gives a file its contents, or the reason that it cannot be read.
    pub fn supply(&mut self, file: PathBuf, contents: Result<Vec<u8>, String>) {
        self.contents.insert(file, contents);
    }

    /// Loads a map as it would be from a disk, and forgets all that was supplied.
    pub fn load(
        &mut self,
        map: &Path,
        options: &LoadOptions,
        bundle: &AssetBundle,
    ) -> Result<LoadedMap, LoadError> {
        let origin = MapRef::File(map.into());
        let outcome = match self.read(map) {
            Err(error) => Err(LoadError::from_issue(&origin, error.into())),
            Ok(bytes) if bytes.len() as u64 > MAX_MAP_BYTES => {
                Err(LoadError::from_issue(&origin, LoadIssue::FileTooLarge))
            }
            Ok(bytes) => load_map(&origin, bytes, &mut self.images_of(map), options, bundle),
        };
        self.contents.clear();
        outcome
    }

    fn read(&self, file: &Path) -> io::Result<&[u8]> {
        match self.contents.get(file) {
            Some(Ok(bytes)) => Ok(bytes),
            Some(Err(cause)) => Err(io::Error::other(cause.clone())),
            None => Err(ErrorKind::NotFound.into()),
        }
    }

    fn images_of(&self, map: &Path) -> SetImages<'_> {
        let folder = map.parent().unwrap_or(Path::new(""));
        SetImages {
            set: self,
            search_path: ImageSearchPath::up_to_the_top(folder),
        }
    }
}

impl FileTree for FileSet {
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let exists = self.files.contains(path) || self.folders.contains_key(path);
        exists.then(|| path.into())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        self.folders
            .get(folder)
            .into_iter()
            .flatten()
            .cloned()
            .collect()
    }
}

/// The [`ImageSource`] for one map of a set.
struct SetImages<'a> {
    set: &'a FileSet,
    search_path: ImageSearchPath,
}

impl ImageSource for SetImages<'_> {
    fn find(&mut self, written: &str) -> Result<FoundImage, LoadIssue> {
        let found = self.search_path.find(written, self.set);
        let mut found = found.map_err(|_| LoadIssue::ImageNotGiven(written.into()))?;
        // Files that were picked one by one have lost their folders.
        found.is_guess &= self.set.folders.len() > 1;
        Ok(found)
    }

    fn open(&self, file: &Path) -> io::Result<impl BufRead + Seek> {
        self.set.read(file).map(Cursor::new)
    }

    /// The player chose these files, and they go nowhere but into the player's own replays.
    fn may_share(&self, _file: &Path, _is_jpeg: bool) -> bool {
        true
    }
}
