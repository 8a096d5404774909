//! Replays and records, through `--record`, `server verify` and `server records`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use cubrace::BUNDLE;
use cubrace_assets::LoadOptions;
use cubrace_core::cub::corridor;
use cubrace_core::rng::Rng;
use cubrace_core::time::Millis;
use cubrace_desktop::bests::{self, BestOrigin};
use cubrace_native::maps;
use cubrace_native::replay_file;
use serde_json::Value;

use crate::programs::{KEY_AND_DOOR, Sandbox};

#[test]
fn a_recorded_race_verifies_without_its_map_and_an_edited_time_does_not() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox
        .map("a.cub", KEY_AND_DOOR)
        .serve("a.cub --min-racers 4 --bots 2 --grace 2");
    let _rival = sandbox.join(&address, "--autopilot --races 1");
    let results = sandbox
        .join(&address, "--autopilot --races 1 --record race.replay")
        .end()
        .event("results");
    server.kill();
    fs::remove_file(sandbox.path("a.cub")).unwrap();
    assert_eq!(
        sandbox.server("verify race.replay --json").end().json()[0]["standings"],
        crate::programs::without_points(&results)
    );

    let mut replay = replay_file::read(&sandbox.path("race.replay")).unwrap();
    Arc::make_mut(&mut replay.recording).placings[0].time = Some(Millis(1));
    sandbox
        .write("edited.replay", replay.to_bytes())
        .write("cut.replay", &replay.to_bytes()[..200]);
    sandbox
        .server("verify edited.replay")
        .end()
        .assert_refused(&["do not give the standings"]);
    sandbox
        .server("verify cut.replay")
        .end()
        .assert_refused(&["cut off or damaged"]);
}

/// To record one afresh:
/// `client --solo LEVEL --headless --autopilot --races 1 --record tests/replays/LEVEL.replay`
#[test]
fn each_bundled_level_has_a_small_replay_that_still_gives_its_time() {
    for source in cubrace_assets::campaign(&BUNDLE) {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/replays/{source}.replay"));
        let replay = replay_file::read(&path).unwrap();
        let loaded = maps::load(&source, &LoadOptions::default(), &BUNDLE).unwrap();
        let claimed = &replay.recording.placings;
        assert_eq!(
            replay.level.map().course_hash(),
            loaded.level.map().course_hash(),
            "{source} has changed"
        );
        assert!(
            claimed[0].time.is_some()
                && replay
                    .recording
                    .resimulate(loaded.level.map(), None)
                    .as_ref()
                    == Some(claimed),
            "{source}"
        );
        assert!(fs::metadata(&path).unwrap().len() < 10_000, "{source}");
    }
}

#[test]
fn past_the_limit_mazes_are_pruned_first_and_bundled_levels_never() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("data/replays");
    let level =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays/01-morning-garden.replay");
    let mut replay = replay_file::read(&level).unwrap();
    let mut save_as = |name: Option<&str>, age: u64| {
        replay.map_name = name.unwrap_or(&replay.map_name).into();
        let listing = || {
            folder
                .read_dir()
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path())
        };
        let before: HashSet<_> = listing().collect();
        bests::save_replay(
            &sandbox.path("data"),
            &replay,
            BestOrigin::Local,
            Some(&BUNDLE),
        )
        .unwrap();
        let path = listing().find(|path| !before.contains(path)).unwrap();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000 - age))
            .unwrap();
        path
    };
    let bundled = save_as(None, 300);
    let own = save_as(Some("Maze 2"), 200);
    let maze = save_as(Some("maze:7:41x41"), 100);
    for number in 3..10_000 {
        fs::File::create(folder.join(format!("map-{number}.best.replay"))).unwrap();
    }
    save_as(Some("another"), 0);
    assert_eq!(
        [&bundled, &own, &maze].map(|path| path.exists()),
        [true, true, false]
    );
    save_as(Some("maze:8:41x41"), 0);
    assert_eq!([&bundled, &own].map(|path| path.exists()), [true, false]);
}

#[test]
fn records_follow_the_course_and_not_the_name_or_the_textures() {
    let sandbox = Sandbox::new();
    let race = sandbox
        .map("a.cub", &corridor(2))
        .solo("a.cub --autopilot --races 1")
        .end();
    let time = race.event("finish")["time_ms"].clone();
    let times = |map: &str| -> Vec<Value> {
        sandbox
            .server(&format!("records {map} --json"))
            .end()
            .json()
            .iter()
            .map(|line| line["time_ms"].clone())
            .collect()
    };
    sandbox
        .map(
            "renamed.cub",
            "NAME Other\nTILE 2 wall 9,9,9\n222222\n2E00G2\n222222",
        )
        .map("a.cub", &corridor(3));
    assert_eq!(
        (times("renamed.cub"), times("a.cub"), times("")),
        (vec![time.clone()], vec![], vec![time])
    );
}

#[test]
fn a_damaged_database_is_refused_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data/records.sqlite", "somebody's notes")
        .map("a.cub", &corridor(1));
    sandbox
        .server("records")
        .end()
        .assert_refused(&["records.sqlite", "damaged"]);
    sandbox
        .server("a.cub --bind 127.0.0.1:0")
        .end()
        .assert_refused(&["records.sqlite", "damaged"]);
    let solo = sandbox.solo("a.cub --autopilot --races 1").end();
    assert!(solo.event("finish")["place"] == 1 && solo.errors.contains("damaged"));
    assert_eq!(
        fs::read_to_string(sandbox.path("data/records.sqlite")).unwrap(),
        "somebody's notes"
    );
}

/// Ten servers are each killed ten times, mostly in the moments between a finish and its results.
#[test]
fn a_server_that_is_killed_has_every_record_that_it_announced() {
    let announced_in_lane = |lane| {
        let sandbox = Sandbox::new();
        let mut rng = Rng::new(lane);
        let mut announced = HashSet::new();
        sandbox.map("a.cub", &corridor(0));
        for life in 0..10 {
            let (server, address) = sandbox.serve("a.cub");
            let mut racer = sandbox.join(
                &address,
                &format!("--autopilot --name racer-{life} --data racer-{life}"),
            );
            racer.wait_for(
                rng.choose(&["start", "finish", "finish", "finish", "results"])
                    .unwrap(),
            );
            let scale = 100 << rng.below(10);
            std::thread::sleep(Duration::from_micros(rng.below(scale) as u64));
            let printed = [server.kill().lines, racer.kill().lines].concat();
            if printed
                .iter()
                .any(|line| line.contains(r#""event":"results""#))
            {
                announced.insert(format!("racer-{life}"));
            }
            let kept = sandbox.server("records --json").end().json();
            let kept: HashSet<_> = kept
                .iter()
                .map(|line| line["name"].as_str().unwrap().to_owned())
                .collect();
            assert!(
                kept.is_superset(&announced),
                "{announced:?} were announced, and {kept:?} kept"
            );
        }
        announced.len()
    };
    let announced: usize = std::thread::scope(|scope| {
        let lanes: Vec<_> = (0..10)
            .map(|lane| scope.spawn(move || announced_in_lane(lane)))
            .collect();
        lanes.into_iter().map(|lane| lane.join().unwrap()).sum()
    });
    assert!(
        (10..100).contains(&announced),
        "{announced} were announced, so the kills were not spread out"
    );
}
