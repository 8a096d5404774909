//! A map's [`ProjectRoot`] is the folder whose images may leave this machine. A stranger's map can name any
//! picture near it, and must not be able to send that to guests or put it in a replay.

use std::path::{Path, PathBuf};

use cubrace_assets::MapRef;
use cubrace_assets::image_search::{CaseMatching, ImageSearchPath};

use super::personal::PersonalFolderRules;

/// The folder that holds a map and the images that were made for it.
pub struct ProjectRoot {
    /// Its path, with links resolved.
    folder: PathBuf,
    /// Whether nothing marks it as a project. It may then be a chat program's inbox, so JPEGs there
    /// stay private.
    is_guess: bool,
    personal: PersonalFolderRules,
}

impl ProjectRoot {
    /// Finds the map's project: the first of these that is no personal folder and lies above none.
    ///
    /// 1. the nearest folder with a `.git`;
    /// 2. the highest searched folder with a `Makefile`;
    /// 3. the folder that the user named;
    /// 4. the map's own folder.
    ///
    /// In 3 and 4, a folder called `map` or `maps` stands for its parent where that is allowed.
    pub fn find(
        map: &MapRef,
        search_path: &ImageSearchPath,
        personal: PersonalFolderRules,
    ) -> Option<Self> {
        let map_file = map.file()?.canonicalize().ok()?;
        let map_folder = map_file.parent()?;

        let repository = map_folder
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        let with_makefile = search_path
            .folders()
            .rev()
            .find(|folder| map_folder.starts_with(folder) && folder.join("Makefile").is_file());
        let mut marked = Vec::new();
        marked.extend(repository);
        marked.extend(with_makefile);
        if let MapRef::FromFolder { depth, .. } = map {
            let named = search_path.map_folder().ancestors().nth(*depth);
            marked.extend(named.into_iter().flat_map(roots_implied_by));
        }

        let is_allowed = |folder: &&Path| can_be_root(folder, map_folder, &personal);
        let marked_root = marked.into_iter().find(is_allowed);
        let folder = match marked_root {
            Some(folder) => folder,
            None => roots_implied_by(map_folder).into_iter().find(is_allowed)?,
        };
        Some(Self {
            folder: folder.to_owned(),
            is_guess: marked_root.is_none(),
            personal,
        })
    }

    /// Whether the image in `file`, whose links are resolved, may leave this machine.
    pub fn may_share(&self, file: &Path, is_jpeg: bool) -> bool {
        if !file.starts_with(&self.folder) || (is_jpeg && self.is_guess) {
            return false;
        }
        // A project's own `pictures` or `documents`, in lower case, is not a user's.
        let mut between = file
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.folder);
        !between.any(|folder| self.personal.is_personal(folder, CaseMatching::Normalised))
    }
}

/// Whether `folder` is not personal, has no personal folder on the way down to the map, and lies above
/// none.
fn can_be_root(folder: &Path, map_folder: &Path, personal: &PersonalFolderRules) -> bool {
    let mut down_to_map = map_folder
        .ancestors()
        .take_while(|between| between.starts_with(folder));
    !personal.is_personal(folder, CaseMatching::Any)
        && !down_to_map.any(|between| personal.is_personal(between, CaseMatching::Any))
        && !personal.is_above_personal(folder)
}

/// The parent of a folder called `map` or `maps`, and then the folder itself.
fn roots_implied_by(folder: &Path) -> Vec<&Path> {
    let name = folder.file_name().unwrap_or_default();
    let is_for_maps = name.eq_ignore_ascii_case("map") || name.eq_ignore_ascii_case("maps");
    match folder.parent() {
        Some(parent) if is_for_maps => vec![parent, folder],
        _ => vec![folder],
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The project of the map `files[0]`, relative to a folder that holds `files` and the home `me`.
    fn project(files: &[&str], is_listed: bool) -> Option<(String, bool)> {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap();
        for file in files
            .iter()
            .chain(&["me/Téléchargements/.keep"])
            .map(|file| root.join(file))
        {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let home = root.join("me");
        let map = root.join(files[0]);
        let search_path = crate::maps::search::search_path_with_home(&map, Some(&home)).unwrap();
        let personal = PersonalFolderRules::new(
            Some(home.clone()),
            vec![home.join("Téléchargements")],
            Vec::new(),
        );
        let map_ref = if is_listed {
            MapRef::FromFolder {
                file: map,
                depth: 0,
            }
        } else {
            MapRef::File(map)
        };
        let project = ProjectRoot::find(&map_ref, &search_path, personal)?;
        let folder = project
            .folder
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        Some((folder, project.is_guess))
    }

    #[test]
    fn the_first_rule_that_gives_an_allowed_folder_wins() {
        for (files, is_listed, folder, is_guess) in [
            (
                &[
                    "me/a/b/c/m.cub",
                    "me/a/b/.git",
                    "me/a/.git",
                    "me/a/Makefile",
                ][..],
                false,
                "me/a/b",
                false,
            ),
            (
                &[
                    "me/a/b/c/m.cub",
                    "me/.git",
                    "me/a/Makefile",
                    "me/a/b/Makefile",
                ],
                true,
                "me/a",
                false,
            ),
            (&["me/a/b/m.cub"], true, "me/a/b", false),
            (&["me/a/maps/m.cub"], true, "me/a", false),
            (&["me/a/b/m.cub"], false, "me/a/b", true),
            (&["me/a/Map/m.cub"], false, "me/a", true),
            (&["me/maps/m.cub"], false, "me/maps", true),
            (
                &["me/Desktop/maps/m.cub", "me/Desktop/Makefile"],
                true,
                "me/Desktop/maps",
                false,
            ),
            (
                &["old/x/Documents/a/m.cub", "old/.git"],
                false,
                "old/x/Documents/a",
                true,
            ),
            (
                &["old/a/m.cub", "old/.git", "old/Pictures/a.png"],
                false,
                "old/a",
                true,
            ),
            (
                &["old/a/m.cub", "old/.git", "old/pictures/a.png"],
                false,
                "old",
                false,
            ),
        ] {
            assert_eq!(
                project(files, is_listed),
                Some((folder.to_owned(), is_guess)),
                "{files:?}"
            );
        }
    }

    #[test]
    fn a_map_in_a_personal_folder_or_above_one_has_no_project() {
        for folder in [
            ".",
            "me",
            "me/Downloads",
            "me/downloads",
            "me/Téléchargements",
            "backup/Te\u{301}le\u{301}chargements",
            "backup/Pictures",
            "home",
            "home/bob",
            "mnt/d",
            "mnt/c/Users/Bob",
            "mnt/c/Users/Bob/OneDrive/Desktop",
            "mnt/c/Users/Bob/AppData/Local/Temp",
        ] {
            let files = ["m.cub", ".git", "Makefile"].map(|name| format!("{folder}/{name}"));
            assert_eq!(
                project(&files.each_ref().map(String::as_str), true),
                None,
                "{folder}"
            );
        }
    }

    #[test]
    fn the_root_of_a_drive_is_personal_and_a_containers_maps_are_not() {
        let personal = PersonalFolderRules::new(None, Vec::new(), Vec::new());
        let is_personal = |folder: &str| personal.is_personal(Path::new(folder), CaseMatching::Any);
        for folder in [
            "/",
            "/mnt/c",
            "/mnt/usb",
            "/media/bob/STICK",
            "/run/media/bob/STICK",
            "/Volumes/STICK",
        ] {
            assert!(is_personal(folder), "{folder}");
        }
        for folder in [
            "/maps",
            "/srv/maps",
            "/mnt/c/cub3d",
            "/media/bob/STICK/cub3d",
        ] {
            assert!(!is_personal(folder), "{folder}");
        }
    }
}
