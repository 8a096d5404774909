//! Whole searches on small maps.

use cubrace_core::cub::sketch;
use cubrace_core::geometry::Heading;
use cubrace_core::replay::Playback;
use cubrace_core::{autopilot, solver};

use super::*;

fn search(map: &Map, middle: Option<&Middle>) -> FoundRun {
    let legs = Leg::all_of(map, &solver::find_route(map).unwrap());
    BeamSearch::new(map, &legs, middle).run(32).unwrap()
}

#[test]
fn a_run_past_every_kind_of_tile_verifies_beats_par_and_turns_no_faster_than_a_person() {
    let map = sketch(
        "TILE b boost
         TILE i ice
         TILE m mud
         TILE ( portal )
         TILE ) portal (
         TILE ! lever (
         TILE = firepit west
         1111111111111111111111
         1E00000000mm000iiiiiK1
         1000b00000000000iiiii1
         11111111111111111D1111
         1(000000!0000000000001
         1111111111111111111111
         10000000000000000000G1
         1)000000000000000000=1
         100000b000000000000001
         1111111111111111111111",
    );
    let run = search(&map, None);
    let par = autopilot::par_time(&map, &solver::find_route(&map).unwrap());
    assert!(run.time < par.unwrap());
    let recording = to_recording(run);
    assert_eq!(
        recording.resimulate(&map, None).unwrap(),
        recording.placings
    );
    let mut playback = Playback::new(&map, &recording);
    for _ in 0..recording.length.0 {
        let before = playback.racer(0).body.heading;
        playback.step(&map, &recording, |_, _| {});
        let turn = before.turn_to(playback.racer(0).body.heading);
        assert!(turn.unsigned_abs() <= Heading::from_degrees(6.0).0);
    }
}

#[test]
fn the_middle_is_run_at_full_speed_and_only_the_best_leaves_it_for_a_boost() {
    let map = sketch(
        "TILE b boost
         11111111111111111111111111111111
         100000b0000000000000000000000001
         10000000000000000000000000000001
         1E0000000000000000000000000000G1
         10000000000000000000000000000001
         10000000000000000000000000000001
         11111111111111111111111111111111",
    );
    let middle = search(&map, Some(&Middle::of(&map))).time.0;
    assert!(
        (4071..4200).contains(&middle),
        "28.5 cells at 7 a second took {middle}"
    );
    assert!(search(&map, None).time.0 < middle - 700);
}
