//! Any bytes are refused as a zip archive, or each map in it gives an error or a level. A level
//! survives its download, and once packed it is the same course.

#![no_main]

use std::path::Path;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::file_set::{FileSet, ZipFiles, zip_archive};
use cubrace_assets::{LoadOptions, LoadedMap, TourChoice, pack};
use cubrace_core::protocol::LevelPackage;

/// Larger files are legal, but would leave the fuzzer no time to explore.
const MAX_FILE_BYTES: u64 = 1 << 16;

fn load(zip: &ZipFiles, map: &Path, options: &LoadOptions) -> Option<LoadedMap> {
    let mut files = FileSet::new(zip.paths());
    loop {
        let missing = files.missing_files(map, options);
        if missing.is_empty() {
            break;
        }
        for file in missing {
            let contents = zip.read(&file, MAX_FILE_BYTES);
            files.supply(file, contents.map_err(|error| error.to_string()));
        }
    }
    let loaded = files.load(map, options, &AssetBundle::EMPTY);
    loaded.map_err(|error| error.to_string()).ok()
}

fn check_packed(loaded: &LoadedMap) {
    let Ok(files) = pack("packed", &loaded.level, &AssetBundle::EMPTY) else {
        return;
    };
    let named = files
        .iter()
        .map(|(path, bytes)| (path.to_str().unwrap(), &bytes[..]));
    let zip = ZipFiles::open(zip_archive(named).unwrap()).unwrap();
    let maps = FileSet::new(zip.paths()).maps();
    if files
        .iter()
        .any(|(_, bytes)| bytes.len() as u64 > MAX_FILE_BYTES)
    {
        return;
    }
    let packed = load(&zip, &maps[0], &LoadOptions::default()).unwrap();
    assert_eq!(packed.par, loaded.par);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No mutation of a file gets past its checksum, so the input is also taken as a map.
    let zip = ZipFiles::open(bytes.to_vec())
        .unwrap_or_else(|_| ZipFiles::open(zip_archive([("a.cub", bytes)]).unwrap()).unwrap());
    let options = LoadOptions {
        lenient: bytes.len() & 1 == 0,
        swaps_walls: bytes.len() & 2 == 0,
        tour: if bytes.len() & 12 == 0 {
            TourChoice::Always
        } else {
            TourChoice::Never
        },
        ..LoadOptions::default()
    };
    for map in FileSet::new(zip.paths()).maps() {
        if let Some(loaded) = load(&zip, &map, &options) {
            let unpacked = LevelPackage::pack(&loaded.level).unpack().unwrap();
            assert_eq!(unpacked.map(), loaded.level.map());
            check_packed(&loaded);
        }
    }
});
