use super::*;

const XPM: &str = "/* XPM */\nstatic char *a[] = {\"1 1 1 1\", \"x c #ff0000\", \"x\"};";

fn map_naming(image: &str) -> String {
    format!(
        "NO {image}\nSO {image}\nWE {image}\nEA {image}\nF 1,1,1\nC 2,2,2\n11111\n1E0G1\n11111\n"
    )
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    zip_archive(files.iter().map(|(name, text)| (*name, text.as_bytes()))).unwrap()
}

/// Loads the first map in an archive of these files. Also returns the files that it read.
fn load(files: &[(&str, &str)]) -> (Result<LoadedMap, LoadError>, Vec<PathBuf>) {
    let zip = ZipFiles::open(zip_of(files)).unwrap();
    let mut set = FileSet::new(zip.paths());
    let map = set.maps().remove(0);
    let options = LoadOptions::default();
    let mut read = Vec::new();
    while let Some(file) = set.missing_files(&map, &options).pop() {
        let contents = zip.read(&file, set.spare_bytes());
        set.supply(file.clone(), contents.map_err(|error| error.to_string()));
        read.push(file);
    }
    (set.load(&map, &options, &AssetBundle::EMPTY), read)
}

#[test]
fn any_spelling_of_a_path_finds_the_image_and_nothing_else_is_read() {
    for path in [
        "./tex/wall.xpm",
        r"..\TEX\Wall.xpm",
        "/Users/x/cub/tex/wall.xpm",
    ] {
        let (loaded, read) = load(&[
            ("game/maps/a.cub", &map_naming(path)),
            ("game/tex/wall.xpm", XPM),
            ("game/tex/other.xpm", XPM),
            ("__MACOSX/game/maps/._a.cub", "junk"),
        ]);
        assert!(loaded.unwrap().par.is_some(), "{path}");
        assert_eq!(
            read,
            ["game/maps/a.cub", "game/tex/wall.xpm"].map(PathBuf::from)
        );
    }
}

#[test]
fn a_match_by_name_alone_gets_a_warning_unless_the_files_are_loose() {
    let map = map_naming("./textures/wall.xpm");
    let warnings = |files: &[(&str, &str)]| load(files).0.unwrap().warnings.to_string();
    assert_eq!(warnings(&[("a.cub", &map), ("wall.xpm", XPM)]), "");
    assert!(warnings(&[("game/a.cub", &map), ("game/wall.xpm", XPM)]).contains("game/a.cub:1:4"));
}

#[test]
fn a_damaged_archive_or_a_file_past_the_limit_is_an_error() {
    let bytes = zip_of(&[("big.cub", &"1".repeat(10_000))]);
    assert!(ZipFiles::open(bytes[..bytes.len() - 9].to_vec()).is_err());

    let zip = ZipFiles::open(bytes).unwrap();
    assert_eq!(
        zip.read(Path::new("big.cub"), 10_000).unwrap().len(),
        10_000
    );
    let error = zip.read(Path::new("big.cub"), 9_999).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FileTooLarge);
}
