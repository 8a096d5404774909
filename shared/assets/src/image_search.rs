//! Finds the image file that a map's path means.
//!
//! Maps are written on other computers, so a path may be relative to any folder near the map, be
//! absolute, use backslashes, or differ in letter case. The search tries each reading, and never reads
//! outside the map's folder and a few of its parents, or its project's root.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::{LoadIssue, MAX_PATH_LENGTH, printable_path};

/// How many folders above the map's own are searched, unless the project's root is known to lie higher. Most
/// paths are written from that root.
const MAX_PARENTS: usize = 3;
/// The most names that are kept from the end of a path that leads nowhere.
const MAX_SUFFIX_NAMES: usize = 12;
/// What separates the names in a written path, on any system.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// Files and folders to search: a disk, or those that were dropped on a page.
pub trait FileTree {
    /// What `path` leads to, with links resolved. None if there is nothing there.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;

    fn is_file(&self, path: &Path) -> bool;

    /// The paths of a folder's files and folders.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
}

/// The file that a written path means.
#[derive(Debug, PartialEq, Eq)]
pub struct FoundImage {
    /// With links resolved.
    pub file: PathBuf,
    /// Whether a relative path led nowhere, and only its ending matches.
    pub is_guess: bool,
}

/// The folders in which a map's images are sought. It lists each folder at most once for each kind of
/// match, so make a new one for each load.
pub struct ImageSearchPath {
    /// The folders from the map's own upwards, with links resolved. Never empty.
    folders: Vec<PathBuf>,
    indexes: RefCell<HashMap<(PathBuf, CaseMatching), FolderIndex>>,
}

type FolderIndex = HashMap<String, PathBuf>;

/// How closely two names must match.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CaseMatching {
    /// Byte for byte.
    Exact,
    /// An accent may be part of its letter (NFC) or follow it (NFD), as in names from macOS.
    Normalised,
    /// Likewise, and in any letter case.
    Any,
}

impl CaseMatching {
    /// A key that is the same for all names that match.
    pub fn fold(self, name: &str) -> String {
        match self {
            Self::Exact => name.to_owned(),
            Self::Normalised => name.nfc().collect(),
            Self::Any => name.to_lowercase().nfc().collect(),
        }
    }
}

impl ImageSearchPath {
    /// The map's folder and its parents, for as long as `may_search` allows them: a few, or as far as the
    /// nearest with a `.git` and the nearest with a `Makefile`.
    pub fn new(
        map_folder: &Path,
        tree: &impl FileTree,
        may_search: impl Fn(&Path) -> bool,
    ) -> Self {
        let parents = map_folder
            .ancestors()
            .skip(1)
            .take_while(|parent| may_search(parent));
        let mut folders: Vec<_> = [map_folder]
            .into_iter()
            .chain(parents)
            .map(Path::to_owned)
            .collect();
        let height_of = |marker| {
            folders
                .iter()
                .position(|folder| tree.resolve(&folder.join(marker)).is_some())
        };
        let height = [".git", "Makefile"]
            .into_iter()
            .filter_map(height_of)
            .fold(MAX_PARENTS, usize::max);
        folders.truncate(height + 1);
        Self {
            folders,
            indexes: RefCell::default(),
        }
    }

    /// The map's folder and all its parents.
    pub fn up_to_the_top(map_folder: &Path) -> Self {
        Self {
            folders: map_folder.ancestors().map(Path::to_owned).collect(),
            indexes: RefCell::default(),
        }
    }

    /// The folders that are searched, from the map's own upwards.
    pub fn folders(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.folders.iter().map(PathBuf::as_path)
    }

    /// The folder in which the map was named. If the map is a link, its target may be elsewhere.
    pub fn map_folder(&self) -> &Path {
        &self.folders[0]
    }

    /// The highest folder. Nothing outside it is read.
    fn top(&self) -> &Path {
        &self.folders[self.folders.len() - 1]
    }

    /// The regular file that `written` names, or failing that the longest ending of it does.
    pub fn find(&self, written: &str, tree: &impl FileTree) -> Result<FoundImage, LoadIssue> {
        let path = WrittenPath::parse(written);
        let as_written = self.as_written(&path);
        let mut leads_outside = !path.is_absolute
            && !as_written.is_empty()
            && as_written.iter().all(|path| !path.starts_with(self.top()));
        if let Some(file) = self.first_file(&as_written, tree, &mut leads_outside) {
            return Ok(FoundImage {
                file,
                is_guess: false,
            });
        }
        // Another computer's absolute path is expected to lead nowhere.
        if let Some(file) = self.first_file(&self.by_endings(&path), tree, &mut leads_outside) {
            return Ok(FoundImage {
                file,
                is_guess: !path.is_absolute,
            });
        }
        if leads_outside {
            return Err(LoadIssue::ImageOutside {
                path: written.into(),
                root: printable_path(self.top()),
            });
        }
        Err(LoadIssue::ImageNotFound {
            path: written.into(),
            folders: self.folders().map(printable_path).collect(),
        })
    }

    /// The first of `candidates` that is a file within the search path. A link out of it sets
    /// `leads_outside`.
    fn first_file(
        &self,
        candidates: &[PathBuf],
        tree: &impl FileTree,
        leads_outside: &mut bool,
    ) -> Option<PathBuf> {
        // A closer match in any folder wins over a looser one in a nearer folder.
        for case in [
            CaseMatching::Exact,
            CaseMatching::Normalised,
            CaseMatching::Any,
        ] {
            let below_top = candidates
                .iter()
                .filter_map(|candidate| candidate.strip_prefix(self.top()).ok());
            for found in below_top.filter_map(|path| self.descend(tree, path, case)) {
                if !found.starts_with(self.top()) {
                    *leads_outside = true;
                } else if tree.is_file(&found) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Where the image could be, likeliest first. Some of these may lie outside the search path.
    pub fn candidates(&self, written: &str) -> Vec<PathBuf> {
        let path = WrittenPath::parse(written);
        [self.as_written(&path), self.by_endings(&path)].concat()
    }

    fn as_written(&self, path: &WrittenPath) -> Vec<PathBuf> {
        match self.top().ancestors().last() {
            _ if path.names.is_empty() => Vec::new(),
            Some(root) if path.is_absolute => vec![join_lexically(root, &path.names)],
            _ => self.in_each_folder(&path.names).collect(),
        }
    }

    /// Ever shorter endings of the path, from each of the folders.
    fn by_endings(&self, path: &WrittenPath) -> Vec<PathBuf> {
        let names = &path.names;
        let first = names
            .len()
            .saturating_sub(MAX_SUFFIX_NAMES)
            .max(usize::from(!path.is_absolute));
        (first..names.len())
            .flat_map(|start| self.in_each_folder(&names[start..]))
            .collect()
    }

    /// A relative path joined to each of the folders.
    fn in_each_folder(&self, names: &[&str]) -> impl Iterator<Item = PathBuf> {
        self.folders().map(|folder| join_lexically(folder, names))
    }

    /// Resolves a path from the top folder, name by name. It stops at a link that leads outside, and
    /// returns that link's target.
    fn descend(
        &self,
        tree: &impl FileTree,
        below_top: &Path,
        case: CaseMatching,
    ) -> Option<PathBuf> {
        let mut reached = self.top().to_owned();
        for name in below_top {
            reached = match tree.resolve(&reached.join(name)) {
                Some(next) => next,
                None if case == CaseMatching::Exact => return None,
                None => tree.resolve(&self.find_entry(
                    tree,
                    &reached,
                    &name.to_string_lossy(),
                    case,
                )?)?,
            };
            if !reached.starts_with(self.top()) {
                break;
            }
        }
        Some(reached)
    }

    /// The entry of `folder` that matches `name`.
    fn find_entry(
        &self,
        tree: &impl FileTree,
        folder: &Path,
        name: &str,
        case: CaseMatching,
    ) -> Option<PathBuf> {
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes
            .entry((folder.to_owned(), case))
            .or_insert_with(|| index_folder(tree, folder, case));
        index.get(&case.fold(name)).cloned()
    }
}

/// A path as a map writes it.
struct WrittenPath<'a> {
    /// Empty if it cannot be a file's.
    names: Vec<&'a str>,
    is_absolute: bool,
}

impl<'a> WrittenPath<'a> {
    fn parse(written: &'a str) -> Self {
        let mut names = Vec::new();
        if written.len() <= MAX_PATH_LENGTH && !written.ends_with(SEPARATORS) {
            names.extend(
                written
                    .split(SEPARATORS)
                    .filter(|name| !matches!(*name, "" | ".")),
            );
        }
        let is_absolute = written.starts_with(SEPARATORS)
            || names.first().is_some_and(|name| is_home_or_drive(name));
        Self { names, is_absolute }
    }
}

/// A folder's entries by their folded names. Of several with one name, the first in sorted order.
fn index_folder(tree: &impl FileTree, folder: &Path, case: CaseMatching) -> FolderIndex {
    let mut index = FolderIndex::new();
    for entry in tree.entries(folder) {
        let name = case.fold(&entry.file_name().unwrap_or_default().to_string_lossy());
        if index.get(&name).is_none_or(|other| entry < *other) {
            index.insert(name, entry);
        }
    }
    index
}

/// Whether a path's first name is `~`, or a drive such as `C:`.
fn is_home_or_drive(name: &str) -> bool {
    name == "~" || (name.len() == 2 && name.ends_with(':'))
}

/// Appends `names` to `folder`, and works `..` out without asking the file system.
fn join_lexically(folder: &Path, names: &[&str]) -> PathBuf {
    let mut path = folder.to_owned();
    for &name in names {
        if name == ".." {
            path.pop();
        } else {
            path.push(name);
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// One folder with one file, which counts how often it is listed.
    #[derive(Default)]
    struct CountingTree(Cell<usize>);

    impl FileTree for CountingTree {
        fn resolve(&self, path: &Path) -> Option<PathBuf> {
            self.is_file(path).then(|| path.into())
        }

        fn is_file(&self, path: &Path) -> bool {
            path == "Wall.png"
        }

        fn entries(&self, _folder: &Path) -> Vec<PathBuf> {
            self.0.set(self.0.get() + 1);
            vec!["Wall.png".into()]
        }
    }

    #[test]
    fn missing_images_do_not_list_a_folder_again() {
        let tree = CountingTree::default();
        let search_path = ImageSearchPath::up_to_the_top(Path::new(""));
        for number in 0..100 {
            assert!(
                search_path
                    .find(&format!("a/b/{number}.png"), &tree)
                    .is_err()
            );
        }
        assert_eq!(
            search_path.find("wall.PNG", &tree).unwrap().file,
            Path::new("Wall.png")
        );
        // Once for accents, and once for letter case.
        assert_eq!(tree.0.get(), 2);
    }
}
