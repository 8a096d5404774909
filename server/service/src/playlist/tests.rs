use std::fs;
use std::path::Path;

use cubrace_core::map::{Level, LevelImage};
use include_dir::{Dir, DirEntry, File};
use tempfile::TempDir;

use super::*;

const PLAIN: &str =
    "NO art:a\nSO art:a\nWE art:a\nEA art:a\nF 1,2,3\nC 4,5,6\n11111\n1E0G1\n11111\n";
static BUNDLE: AssetBundle = AssetBundle {
    maps: Dir::new(
        "",
        &[DirEntry::File(File::new("01-first.cub", PLAIN.as_bytes()))],
    ),
    web: Dir::new("", &[]),
    ghosts: Dir::new("", &[]),
    textures: &Dir::new("", &[DirEntry::File(File::new("a.png", b""))]),
};

/// A folder with `a.cub` and `b.cub`, whose walls are `a.xpm` and `b.xpm`, and a playlist of the two.
fn two_maps(folder_name: &str) -> (TempDir, PathBuf, Playlist) {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(folder_name);
    fs::create_dir(&folder).unwrap();
    for name in ["a", "b"] {
        fs::write(
            folder.join(format!("{name}.cub")),
            PLAIN.replace("art:a", &format!("{name}.xpm")),
        )
        .unwrap();
        paint(&folder.join(format!("{name}.xpm")), 1);
    }
    let source = PlaylistSource::Given(
        [folder.clone().into(), "01-first".into()]
            .map(PlaylistItem::Argument)
            .into(),
    );
    (
        root,
        folder,
        Playlist::new(source, None, LoadOptions::default(), &BUNDLE),
    )
}

/// The file's length changes with `width`, so that an edit shows however coarse the file system's clock.
fn paint(file: &Path, width: usize) {
    fs::write(
        file,
        format!(r#""{width} 1 1 1" ". c red" "{}""#, ".".repeat(width)),
    )
    .unwrap();
}

/// None if bundled art stands in for the wall.
fn wall_width(level: &Level) -> Option<u32> {
    match &level.images()[0] {
        LevelImage::Pixels(bitmap) => Some(bitmap.width),
        LevelImage::Bundled(_) => None,
    }
}

#[test]
fn a_texture_that_is_edited_lost_or_found_is_noticed() {
    let (_root, folder, playlist) = two_maps("game");
    let entry = playlist.load_from(0).unwrap();
    assert!(playlist.reload_if_changed(&entry).unwrap().is_none());

    paint(&folder.join("a.xpm"), 2);
    assert_eq!(
        wall_width(&playlist.load_from(0).unwrap().course.level),
        Some(2)
    );
    let entry = playlist.reload_if_changed(&entry).unwrap().unwrap();
    assert_eq!(wall_width(&entry.course.level), Some(2));

    fs::remove_file(folder.join("a.xpm")).unwrap();
    assert!(playlist.reload_if_changed(&entry).is_err());
    assert_eq!(playlist.load_from(0).unwrap().position, 1);

    paint(&folder.join("a.xpm"), 3);
    let entry = playlist.reload_if_changed(&entry).unwrap().unwrap();
    assert_eq!(wall_width(&entry.course.level), Some(3));
}

#[test]
fn rooms_that_want_a_file_at_once_share_one_load() {
    let (_root, _, playlist) = two_maps("game");
    let entries = std::thread::scope(|scope| {
        let rooms = [0, 1, 0, 1, 0, 1].map(|position| {
            let playlist = &playlist;
            scope.spawn(move || playlist.load_from(position).unwrap())
        });
        rooms.map(|room| room.join().unwrap())
    });
    for entry in &entries {
        assert!(Arc::ptr_eq(&entry.course, &entries[entry.position].course));
    }
}

#[test]
fn what_is_cached_refused_or_bundled_does_not_wait_for_a_slow_file() {
    let (_root, folder, playlist) = two_maps("game");
    fs::write(folder.join("a.cub"), "broken").unwrap();
    assert_eq!(playlist.load_from(0).unwrap().position, 1);

    let _slow_load = playlist.loader.block_file_loads();
    assert_eq!(playlist.load_from(0).unwrap().position, 1);
    assert_eq!(playlist.load_from(2).unwrap().course.name, "01-first");
    for maze in ["maze", "maze:1:5x5"] {
        // This bundle lacks a maze's art.
        assert!(playlist.load_out_of_turn(maze.as_ref()).is_err());
    }
}

#[test]
fn agreeing_sends_only_the_files_that_the_host_saw() {
    let (_root, _, playlist) = two_maps("Downloads");
    let entry = playlist.load_from(0).unwrap();
    let withheld = entry.course.withheld.clone().unwrap();
    assert_eq!(wall_width(&entry.course.level), None);
    assert_eq!(wall_width(&withheld.level), Some(1));

    playlist.share_images(&withheld.files);
    assert_eq!(
        wall_width(&playlist.load_from(0).unwrap().course.level),
        Some(1)
    );
    let entry = playlist.reload_if_changed(&entry).unwrap().unwrap();
    assert!(entry.course.withheld.is_none());
    assert_eq!(
        wall_width(&playlist.load_from(1).unwrap().course.level),
        None
    );
}

#[test]
fn a_course_that_is_given_loaded_is_raced_as_it_is() {
    let (_root, _, playlist) = two_maps("game");
    let course = playlist.load_from(0).unwrap().course;
    let source = PlaylistSource::Given(vec![PlaylistItem::Loaded(course.clone())]);
    let entry = Playlist::new(source, None, LoadOptions::default(), &BUNDLE)
        .load_from(1)
        .unwrap();
    assert!(Arc::ptr_eq(&entry.course, &course) && entry.is_last);
}

#[test]
fn a_map_in_a_dropped_project_is_raced_next_and_then_takes_its_turn() {
    let folder = tempfile::tempdir().unwrap();
    let extra = folder.path().join("extra");
    fs::create_dir_all(extra.join("project/maps/good")).unwrap();
    let source = PlaylistSource::Given(vec![PlaylistItem::Argument("01-first".into()); 9]);
    let playlist = Playlist::new(source, Some(extra.clone()), LoadOptions::default(), &BUNDLE);
    let next = || playlist.take_next(5).unwrap();
    assert_eq!(next().course.name, "01-first");

    fs::write(extra.join("project/maps/broken.cub"), "111").unwrap();
    fs::write(
        extra.join("project/maps/good/new.cub"),
        PLAIN.replace("art:a", "./wall.xpm"),
    )
    .unwrap();
    assert_eq!(next().course.name, "01-first", "its image has not come yet");
    paint(&extra.join("project/wall.xpm"), 1);
    let course = next().course;
    assert_eq!(course.name, "new");
    assert!(course.withheld.is_none());
    assert_eq!(next().course.name, "01-first");
}
