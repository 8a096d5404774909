//! [`DiskImages`], the [`ImageSource`] for a map that is a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use cubrace_assets::image_search::{FoundImage, ImageSearchPath};
use cubrace_assets::{ImageSource, LoadIssue, MapRef, NoImageFiles};

use super::InputFiles;
use super::personal::PersonalFolderRules;
use super::project::ProjectRoot;
use super::search::{Disk, search_path_of};

/// The image files in the folders round one map.
pub struct DiskImages<'a> {
    /// Where images are sought. None if the map's folder is gone.
    search_path: Option<ImageSearchPath>,
    /// The folder whose images may leave this machine. None if no folder qualifies.
    project: Option<ProjectRoot>,
    /// Where each image that is sought gets noted.
    inputs: &'a mut InputFiles,
}

impl<'a> DiskImages<'a> {
    pub fn new(map: &MapRef, inputs: &'a mut InputFiles) -> Self {
        let search_path = map.file().and_then(search_path_of);
        let project = search_path.as_ref().and_then(|search_path| {
            ProjectRoot::find(map, search_path, PersonalFolderRules::of_this_system())
        });
        Self {
            search_path,
            project,
            inputs,
        }
    }
}

impl ImageSource for DiskImages<'_> {
    fn find(&mut self, written: &str) -> Result<FoundImage, LoadIssue> {
        let Some(search_path) = &self.search_path else {
            return NoImageFiles.find(written);
        };
        let found = search_path.find(written, &Disk);
        self.inputs
            .note_image(written, found.as_ref().ok().map(|found| &*found.file));
        found
    }

    fn open(&self, file: &Path) -> io::Result<impl BufRead + Seek> {
        File::open(file).map(BufReader::new)
    }

    fn may_share(&self, file: &Path, is_jpeg: bool) -> bool {
        self.project
            .as_ref()
            .is_some_and(|project| project.may_share(file, is_jpeg))
    }

    fn note_read_error(&mut self, error: &io::Error) {
        self.inputs.note_error(error);
    }
}
