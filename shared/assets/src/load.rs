//! The steps from a map's bytes to a [`LoadedMap`].

use std::path::Path;

use cubrace_core::map::{Map, TileKind, limits};
use cubrace_core::{cub, text};

use crate::bundle::AssetBundle;
use crate::image_loader::ImageLoader;
use crate::{
    Diagnostics, ImageSource, LoadError, LoadIssue, LoadOptions, LoadedMap, MapRef, TimedMap,
    TourChoice, has_cub_extension, solvability,
};

/// The size of the largest map file that a caller should read: twice the most cells that a map may have.
pub const MAX_MAP_BYTES: u64 = 32 << 20;

/// Loads a map from the `bytes` of its file. `origin` names it in diagnostics, and if it has no title.
pub fn load_map(
    origin: &MapRef,
    bytes: &[u8],
    image_source: &mut impl ImageSource,
    options: &LoadOptions,
    bundle: &AssetBundle,
) -> Result<LoadedMap, LoadError> {
    let mut diagnostics = Diagnostics::new(origin, options.parse_mode());
    if origin.file().is_some_and(|path| !has_cub_extension(path)) {
        diagnostics.add(None, LoadIssue::NotCub);
    }

    let text = text::decode(bytes);
    let swapped = options.swaps_walls.then(|| cub::with_walls_swapped(&text));
    let parsed = cub::parse(
        swapped.as_deref().unwrap_or(&text),
        options.parse_mode(),
        &options.tile_overrides,
    );
    let has_parse_errors = parsed.issues.errors().next().is_some();
    diagnostics.add_parse_issues(&parsed.issues);

    // Images are read even after a parse error, so that one run lists everything that is wrong.
    let images =
        ImageLoader::new(image_source, options, bundle).load_all(&parsed.images, &mut diagnostics);

    let mut marks = parsed.leaks;
    let map = match parsed.map {
        Some(map) if !has_parse_errors => map,
        // The solver's verdict on a map that is partly guessed would only mislead.
        partial_map => {
            let diagnostics = diagnostics.with_excerpts(&text);
            return Err(LoadError::new(diagnostics, partial_map, marks));
        }
    };
    let (map, route) =
        solvability::solve_or_fix(map, &parsed.locations, &mut marks, &mut diagnostics);
    if diagnostics.has_errors() {
        let diagnostics = diagnostics.with_excerpts(&text);
        return Err(LoadError::new(diagnostics, Some(map), marks));
    }

    if let Some(route) = &route
        && !route.needs_a_key(&map)
        && let Some(&(key, _)) = map
            .objects()
            .iter()
            .find(|(_, kind)| matches!(kind, TileKind::Key(_)))
    {
        diagnostics.add(parsed.locations.get(key), LoadIssue::UnusedKeys);
    }
    let tour = if parsed.is_tour {
        TourChoice::Always
    } else {
        options.tour
    };
    let TimedMap { map, route, par } = TimedMap::new(map, route, tour);
    if tour == TourChoice::Always && map.flags().is_empty() {
        diagnostics.add(None, LoadIssue::NoRoomForTour);
    }
    if route.is_some() && par.is_none() {
        diagnostics.add(parsed.locations.get(map.start().cell), LoadIssue::NoPar);
    }
    let mut name = display_name(&map, diagnostics.origin());
    if !map.flags().is_empty() {
        name += " (tour)";
    }
    let (level, withheld) = images.into_level(map);
    Ok(LoadedMap {
        name,
        level,
        withheld,
        route,
        par,
        warnings: diagnostics.with_excerpts(&text),
        marked_cells: marks,
        guesses: parsed.guesses,
        inputs: (),
    })
}

/// The map's title, or else the stem of its file's name.
fn display_name(map: &Map, origin: &str) -> String {
    if let Some(title) = &map.parts().title {
        return title.clone();
    }
    let stem = Path::new(origin).file_stem().unwrap_or_default();
    text::sanitise(&stem.to_string_lossy(), limits::MAX_TITLE_CHARS)
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufRead, Cursor, Seek};

    use cubrace_core::map::LevelImage;

    use super::*;
    use crate::image_search::FoundImage;

    const RED_XPM: &str = r#""1 1 1 1" ". c #FF0000" ".""#;

    /// One image file in memory, called `wall.xpm`.
    struct MemorySource {
        is_shared: bool,
    }

    impl ImageSource for MemorySource {
        fn find(&mut self, written: &str) -> Result<FoundImage, LoadIssue> {
            if written.eq_ignore_ascii_case("wall.xpm") {
                return Ok(FoundImage {
                    file: "wall.xpm".into(),
                    is_guess: false,
                });
            }
            Err(LoadIssue::ImageNotFound {
                path: written.into(),
                folders: vec!["the archive".to_owned()],
            })
        }

        fn open(&self, _file: &Path) -> io::Result<impl BufRead + Seek> {
            Ok(Cursor::new(RED_XPM))
        }

        fn may_share(&self, _file: &Path, _is_jpeg: bool) -> bool {
            self.is_shared
        }
    }

    /// Loads a corridor whose north faces are `north`, and whose other faces are `wall.xpm`.
    fn load(north: &str, is_shared: bool) -> Result<LoadedMap, LoadError> {
        let text = format!(
            "NO {north}\nSO wall.xpm\nWE wall.xpm\nEA wall.xpm\nF 1,2,3\nC 4,5,6\n\
             11111\n\
             1E0G1\n\
             11111\n"
        );
        let bundle = AssetBundle::EMPTY;
        load_map(
            &MapRef::File("corridor.cub".into()),
            text.as_bytes(),
            &mut MemorySource { is_shared },
            &LoadOptions::default(),
            &bundle,
        )
    }

    #[test]
    fn a_map_loads_with_images_from_memory() {
        let loaded = load("WALL.xpm", true).unwrap();
        assert_eq!(loaded.name, "corridor");
        assert!(loaded.par.is_some());
        assert!(loaded.withheld.is_none());
        let [LevelImage::Pixels(bitmap)] = loaded.level.images() else {
            panic!("both spellings should give one image");
        };
        assert_eq!(bitmap.rgba, [255, 0, 0, 255]);
    }

    #[test]
    fn an_image_that_the_source_does_not_share_is_withheld() {
        let loaded = load("wall.xpm", false).unwrap();
        assert!(matches!(loaded.level.images(), [LevelImage::Bundled(_)]));
        let withheld = loaded.withheld.unwrap();
        assert_eq!(withheld.file_names(), ["wall.xpm"]);
        assert!(matches!(withheld.level.images(), [LevelImage::Pixels(_)]));
    }

    #[test]
    fn an_image_that_the_source_lacks_is_an_error_at_its_line() {
        let error = load("lost.xpm", true).unwrap_err();
        assert_eq!(
            error.summary(),
            "corridor.cub:1:4: the image `lost.xpm` was not found"
        );
        assert!(error.lenient_would_open());
    }
}
