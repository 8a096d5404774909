//! The bundled levels.

use cubrace::BUNDLE;
use cubrace_assets::LoadOptions;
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
