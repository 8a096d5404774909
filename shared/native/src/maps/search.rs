//! The search for a map's images, on this machine's disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use cubrace_assets::image_search::{FileTree, ImageSearchPath};

/// The file system.
pub struct Disk;

impl FileTree for Disk {
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    }
}

/// The search path for the map in this file. None if the map's folder is gone.
pub fn search_path_of(map: &Path) -> Option<ImageSearchPath> {
    search_path_with_home(map, std::env::home_dir().as_deref()).ok()
}

/// The image file that a path in `map` means.
pub fn find_image(map: &Path, written: &str) -> Option<PathBuf> {
    Some(search_path_of(map)?.find(written, &Disk).ok()?.file)
}

/// A path that means `image` when it is written in `map`. None if the image is out of the map's reach.
pub fn path_to_write(map: &Path, image: &Path) -> Option<String> {
    let image = image.canonicalize().ok()?;
    let search_path = search_path_of(map)?;
    let below = search_path
        .folders()
        .find_map(|folder| image.strip_prefix(folder).ok())?;
    let written = format!("./{}", below.to_str()?.replace('\\', "/"));
    (find_image(map, &written)? == image).then_some(written)
}

/// The map's folder and its parents, stopping short of the root, `home` and the folders above it.
pub fn search_path_with_home(map: &Path, home: Option<&Path>) -> io::Result<ImageSearchPath> {
    let map_folder = match map.parent() {
        Some(parent) if parent != "" => parent,
        _ => Path::new("."),
    };
    let home = home.and_then(|home| home.canonicalize().ok());
    Ok(ImageSearchPath::new(
        &map_folder.canonicalize()?,
        &Disk,
        |parent| {
            let is_root = parent.parent().is_none();
            let contains_home = home.as_ref().is_some_and(|home| home.starts_with(parent));
            !is_root && !contains_home
        },
    ))
}

#[cfg(test)]
mod tests {
    use cubrace_assets::LoadIssue;

    use super::*;

    /// A folder with these empty files in it, and the search path of `map`. The home folder is `home`.
    fn set_up(files: &[&str], map: &str) -> (tempfile::TempDir, ImageSearchPath) {
        let root = tempfile::tempdir().unwrap();
        for file in files
            .iter()
            .chain([&map, &"home/.profile"])
            .map(|file| root.path().join(file))
        {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let search_path =
            search_path_with_home(&root.path().join(map), Some(&root.path().join("home"))).unwrap();
        (root, search_path)
    }

    #[test]
    fn any_spelling_of_a_path_finds_the_image_above_the_map() {
        let (_root, search_path) = set_up(&["home/game/tex/wall.png"], "home/game/maps/good/a.cub");
        let file = search_path.find("./tex/wall.png", &Disk).unwrap();
        for path in [
            r".\tex\wall.png",
            "TEX/Wall.PNG",
            "../../tex/wall.png",
            "/Users/x/cub/tex/wall.png",
            r"C:\cub\tex\wall.png",
        ] {
            assert_eq!(search_path.find(path, &Disk).unwrap(), file, "{path}");
        }
    }

    #[test]
    fn the_nearest_folder_wins() {
        let (_root, search_path) = set_up(
            &["home/game/a.png", "home/game/maps/a.png"],
            "home/game/maps/a.cub",
        );
        assert!(
            search_path
                .find("a.png", &Disk)
                .unwrap()
                .file
                .ends_with("maps/a.png")
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn exact_case_wins_over_a_nearer_folder() {
        let (_root, search_path) = set_up(
            &["home/game/a.png", "home/game/maps/A.png"],
            "home/game/maps/a.cub",
        );
        assert!(
            search_path
                .find("a.png", &Disk)
                .unwrap()
                .file
                .ends_with("game/a.png")
        );
    }

    #[test]
    fn the_search_stops_after_three_parents() {
        let (_root, search_path) = set_up(
            &["home/a/far.png", "home/a/b/near.png"],
            "home/a/b/c/d/e/a.cub",
        );
        assert!(search_path.find("near.png", &Disk).is_ok());
        assert!(
            matches!(search_path.find("far.png", &Disk), Err(LoadIssue::ImageNotFound { folders, .. }) if folders.len() == 4)
        );
    }

    #[test]
    fn the_search_goes_on_up_to_a_projects_root() {
        for marker in ["home/a/Makefile", "home/a/.git"] {
            let (_root, search_path) =
                set_up(&["home/a/far.png", marker], "home/a/b/c/d/e/f/a.cub");
            assert!(search_path.find("far.png", &Disk).is_ok(), "{marker}");
        }
        let (_root, search_path) = set_up(&["home/far.png", "home/.git"], "home/a/b/c/d/e/a.cub");
        assert!(search_path.find("far.png", &Disk).is_err());
    }

    #[test]
    fn a_relative_path_that_leads_nowhere_is_guessed_by_its_longest_ending() {
        let (_root, search_path) = set_up(
            &["home/game/tex/a.png", "home/game/maps/a.png"],
            "home/game/maps/a.cub",
        );
        let found = search_path.find("old-name/tex/a.png", &Disk).unwrap();
        assert!(found.is_guess && found.file.ends_with("tex/a.png"));
    }

    #[test]
    fn the_home_folder_is_out_of_reach() {
        let (root, search_path) = set_up(&["home/photo.png"], "home/game/a.cub");
        assert!(matches!(
            search_path.find("photo.png", &Disk),
            Err(LoadIssue::ImageNotFound { .. })
        ));
        assert!(matches!(
            search_path.find("../photo.png", &Disk),
            Err(LoadIssue::ImageOutside { .. })
        ));
        assert!(
            search_path
                .find(root.path().join("home/photo.png").to_str().unwrap(), &Disk)
                .is_err()
        );
    }

    #[test]
    fn an_accent_matches_whether_or_not_it_is_composed() {
        let files = ["home/game/de\u{301}cor/b\u{e9}ton.png"];
        let (_root, search_path) = set_up(&files, "home/game/a.cub");
        for path in ["d\u{e9}cor/be\u{301}ton.png", "D\u{c9}COR/BE\u{301}TON.png"] {
            assert!(search_path.find(path, &Disk).is_ok(), "{path}");
        }
        assert!(search_path.find("decor/beton.png", &Disk).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_only_within_the_search_path() {
        let (root, search_path) = set_up(&["home/photo.png", "home/game/a.png"], "home/game/a.cub");
        for (link, target) in [
            ("in.png", "a.png"),
            ("out.png", "../photo.png"),
            ("up", ".."),
        ] {
            std::os::unix::fs::symlink(target, root.path().join("home/game").join(link)).unwrap();
        }
        assert!(search_path.find("in.png", &Disk).is_ok());
        for path in ["out.png", "OUT.png", "up/photo.png"] {
            assert!(
                matches!(
                    search_path.find(path, &Disk),
                    Err(LoadIssue::ImageOutside { .. })
                ),
                "{path}"
            );
        }
    }
}
