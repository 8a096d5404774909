//! [`ImageSource`] is how a load gets the image files that a map names.

use std::io::{self, BufRead, Seek};
use std::path::Path;

use crate::LoadIssue;
use crate::image_search::FoundImage;

/// The image files that belong with one map, such as the folders round it or an archive.
///
/// Bundled art (`art:wall/stone`) is never asked of a source. A source that has to know later whether
/// the load is out of date notes what it was asked for.
pub trait ImageSource {
    /// The file that a path means, as the map writes it. Every spelling of one file should give the
    /// same result, so that the file is decoded once.
    fn find(&mut self, written: &str) -> Result<FoundImage, LoadIssue>;

    /// Opens a file that [`find`](Self::find) gave.
    fn open(&self, file: &Path) -> io::Result<impl BufRead + Seek>;

    /// Whether the image in `file` may leave this machine, for guests and replays, without the user's
    /// consent. A JPEG is likelier than other formats to be a private photograph.
    fn may_share(&self, file: &Path, is_jpeg: bool) -> bool;

    /// Called when a file that was found could not be opened or read.
    fn note_read_error(&mut self, _error: &io::Error) {}
}

/// The source for a map that has no files beside it, and so can name only bundled art.
pub struct NoImageFiles;

impl ImageSource for NoImageFiles {
    fn find(&mut self, written: &str) -> Result<FoundImage, LoadIssue> {
        Err(LoadIssue::NoSuchArt(written.into()))
    }

    fn open(&self, _file: &Path) -> io::Result<impl BufRead + Seek> {
        Err::<io::Empty, _>(io::ErrorKind::NotFound.into())
    }

    fn may_share(&self, _file: &Path, _is_jpeg: bool) -> bool {
        false
    }
}
