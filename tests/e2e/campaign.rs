//! The bundled levels.

use cubrace::BUNDLE;
use cubrace_assets::{LoadOptions, TourChoice};
use cubrace_core::cub::{self, ParseMode};
use cubrace_core::map::{ImageId, Paint, TileKind};
use cubrace_core::replay::Replay;
use cubrace_game::personal_best::{is_verified_finish, winning_time};
use cubrace_native::maps;

#[test]
fn every_level_opens_without_a_warning_and_the_autopilot_finishes_it() {
    let campaign = cubrace_assets::campaign(&BUNDLE);
    assert!(campaign.len() >= 10 && campaign.len() == BUNDLE.maps.files().count());
    for source in campaign {
        let loaded = maps::load(&source, &LoadOptions::default(), &BUNDLE).unwrap();
        assert!(
            loaded.warnings.is_empty() && loaded.par.is_some(),
            "{source}: {}",
            loaded.warnings
        );
        assert!(!loaded.level.map().parts().goal_is_automatic, "{source}");
    }
}

#[test]
fn every_level_has_a_ghost_that_finishes_its_course_faster_than_par() {
    let campaign = cubrace_assets::campaign(&BUNDLE);
    assert_eq!(
        cubrace_assets::bundled_ghosts(&BUNDLE).len(),
        campaign.len()
    );
    for source in campaign {
        let hint = format!("run `cargo run --example fast_runs -- maps/{source}.cub`");
        let loaded = maps::load(&source, &LoadOptions::default(), &BUNDLE).unwrap();
        let file = BUNDLE.ghosts.get_file(format!("{source}.replay"));
        let ghost = Replay::from_bytes(file.expect(&hint).contents()).unwrap();
        assert_eq!(
            ghost.level.map().course_hash(),
            loaded.level.map().course_hash(),
            "{hint}"
        );
        assert!(is_verified_finish(&ghost), "{hint}");
        assert!(winning_time(&ghost) < loaded.par, "{hint}");
    }
}

#[test]
fn a_level_answers_to_its_file_and_to_its_title() {
    for name in [
        "04-crowd-old-town",
        "crowd-old-town",
        "old-town",
        "Old Town",
    ] {
        let sources = maps::expand(name.as_ref(), &BUNDLE).unwrap();
        assert_eq!(
            sources.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["04-crowd-old-town"]
        );
    }
}

/// How the hashes of each level's course and tour begin.
const HASHES: [[&str; 2]; 18] = [
    ["57c28302", "c0572d09"],
    ["9c56ce2c", "1f4d71ae"],
    ["03002318", "3c8e943a"],
    ["b40dd22c", "c0482f99"],
    ["a30e284f", "dbdb608c"],
    ["3a058f9f", "b1782b2d"],
    ["69026cb5", "9e22ba0c"],
    ["89ad27be", "300f9feb"],
    ["ae848301", "8aff2614"],
    ["38d38420", "fb11ddba"],
    ["61056705", "e5ed1789"],
    ["21b04966", "dd427996"],
    ["0c30431e", "f5b65cf0"],
    ["dbd7b239", "396d5e28"],
    ["5a04796d", "f93827f9"],
    ["a546581b", "75950675"],
    ["112f65e2", "9895e61f"],
    ["da39c5c4", "bebbd55c"],
];

/// Records are kept under these, and a new lamp or prop can move a tour's flags.
#[test]
fn the_courses_and_the_tours_of_the_levels_never_change() {
    let hashes = |source| {
        [TourChoice::Never, TourChoice::Always].map(|tour| {
            let options = LoadOptions {
                tour,
                ..LoadOptions::default()
            };
            let loaded = maps::load(source, &options, &BUNDLE).unwrap();
            loaded.level.map().course_hash().to_string()[..8].to_owned()
        })
    };
    let campaign = cubrace_assets::campaign(&BUNDLE);
    assert_eq!(campaign.iter().map(hashes).collect::<Vec<_>>(), HASHES);
}

#[test]
fn a_level_that_is_written_out_has_the_same_tiles_in_every_cell() {
    for file in BUNDLE.maps.files() {
        let parse = |text: &str| cub::parse(text, ParseMode::Normal, &[]);
        let original = parse(file.contents_utf8().unwrap());
        let looks = |parsed: &cub::ParsedMap| -> Vec<_> {
            let parts = parsed.map.as_ref().unwrap().parts();
            let name = |paint: Paint| {
                paint
                    .image()
                    .map(|id| parsed.images[usize::from(id.0)].path.clone())
            };
            let look = |(cell, _)| {
                let look = &parts.tile(cell)?.appearance;
                Some((cell, name(look.floor), look.ceiling.map(name), look.light))
            };
            parts
                .kinds()
                .filter(|(_, kind)| !matches!(kind, TileKind::Wall | TileKind::Void))
                .filter_map(look)
                .collect()
        };
        let path_of = |id: ImageId| original.images[usize::from(id.0)].path.clone();
        let written = parse(&cub::write(original.map.as_ref().unwrap(), path_of));
        let (before, after) = (looks(&original), looks(&written));
        let changed: Vec<_> = before.iter().zip(&after).filter(|(a, b)| a != b).collect();
        assert_eq!(changed, [], "{}", file.path().display());
    }
}
