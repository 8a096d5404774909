//! The bundled levels.

use cubrace::BUNDLE;
use cubrace_server::maps::{self, ReadOptions};

#[test]
fn every_level_opens_without_a_warning_and_the_autopilot_finishes_it() {
    let campaign = maps::campaign(&BUNDLE);
    assert!(campaign.len() >= 10 && campaign.len() == BUNDLE.maps.files().count());
    for source in campaign {
        let loaded = maps::load(&source, &ReadOptions::default(), &BUNDLE).unwrap();
        assert!(loaded.warnings.is_empty() && loaded.par.is_some(), "{source}: {}", loaded.warnings);
        assert!(!loaded.level.map().parts().goal_is_automatic, "{source}");
    }
}
