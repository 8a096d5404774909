//! The files that the player has dropped on the page or picked. They are read here, and go nowhere.

use std::path::{Path, PathBuf};

use cubrace_assets::file_set::{FileSet, MAX_BYTES, MAX_FILES, ZipFiles};
use cubrace_assets::{LoadError, LoadOptions, LoadedMap, MAX_MAP_BYTES, sort_naturally};
use cubrace_core::replay::Replay;
use cubrace_core::text;
use cubrace_game::map_answers::MapAnswers;
use cubrace_game::platform::{MapSource, is_replay};

use crate::bundle::BUNDLE;
use crate::page::{self, GivenFiles};
use crate::storage::answers;

#[derive(Default)]
pub struct OpenedFiles {
    paths: Vec<PathBuf>,
    source: FileSource,
}

#[derive(Default)]
enum FileSource {
    #[default]
    None,
    Page(GivenFiles),
    Zip(ZipFiles),
}

impl OpenedFiles {
    /// These files, or those inside if they are one zip archive.
    pub async fn open(given: GivenFiles) -> Result<Self, String> {
        let paths = given.paths();
        if paths.len() > MAX_FILES {
            return Err(format!(
                "that is more than {MAX_FILES} files. Choose a folder nearer the map"
            ));
        }
        let loose = Self {
            paths: paths.into_iter().map(PathBuf::from).collect(),
            source: FileSource::Page(given),
        };
        let is_zip = |path: &Path| {
            path.extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
        };
        let archive = match &loose.paths[..] {
            [only] if is_zip(only) => loose.read(only, MAX_BYTES).await,
            _ => return Ok(loose),
        };
        let zip = archive
            .and_then(|bytes| ZipFiles::open(bytes).map_err(|error| error.to_string()))
            .map_err(|cause| format!("the zip cannot be read: {cause}"))?;
        Ok(Self {
            paths: zip.paths().collect(),
            source: FileSource::Zip(zip),
        })
    }

    /// The maps and then the replays, of which there must be one at least.
    pub fn playable(&self) -> Result<Vec<PathBuf>, String> {
        let mut replays: Vec<_> = self
            .paths
            .iter()
            .filter(|path| is_replay(path))
            .cloned()
            .collect();
        sort_naturally(&mut replays);
        let playable = [FileSet::new(self.paths.clone()).maps(), replays].concat();
        if playable.is_empty() {
            return Err("there is no .cub map among those files, and no replay".into());
        }
        Ok(playable)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The file that a path in `map` means.
    pub fn find_image(&self, map: &Path, written: &str) -> Option<PathBuf> {
        FileSet::new(self.paths.clone()).find_image(map, written)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.paths.iter().any(|own| own == path)
    }

    pub async fn load_map(
        &self,
        map: &Path,
        options: &LoadOptions,
    ) -> Result<LoadedMap, LoadError> {
        let mut set = FileSet::new(self.paths.clone());
        loop {
            let missing = set.missing_files(map, options);
            if missing.is_empty() {
                return set.load(map, options, &BUNDLE);
            }
            for file in missing {
                let contents = self.read(&file, set.spare_bytes()).await;
                set.supply(file, contents);
            }
        }
    }

    pub async fn read_map(&self, path: &Path) -> Option<MapSource> {
        let text = text::decode(&self.read(path, MAX_MAP_BYTES).await.ok()?).into_owned();
        let answers_key = MapAnswers::key(path, &text);
        Some(MapSource {
            answers: answers::load(&answers_key),
            answers_key,
            text,
        })
    }

    pub async fn read_replay(&self, path: &Path) -> Result<Replay, String> {
        let bytes = self.read(path, Replay::MAX_BYTES as u64).await?;
        Replay::from_bytes(&bytes).map_err(|error| error.to_string())
    }

    pub async fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, String> {
        match &self.source {
            FileSource::None => Err("it is no longer open".into()),
            FileSource::Zip(zip) => zip.read(path, limit).map_err(|error| error.to_string()),
            FileSource::Page(given) => {
                let blob = given.read(&path.to_string_lossy(), limit as f64).await;
                Ok(page::to_bytes(blob.map_err(page::describe)?).unwrap_or_default())
            }
        }
    }
}
