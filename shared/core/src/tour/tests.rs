use super::*;
use crate::autopilot::{Bot, BotSkill, LookaheadBudget, par_time};
use crate::cub::{corridor, sketch};
use crate::geometry::Heading;
use crate::map::KeySet;
use crate::sim::{Buttons, Input, Timeline};
use crate::solver::{DistanceField, find_route, solve};

const ROOMS: &str = "
    1111111111111
    1N000010000K1
    1000000000001
    1000001000001
    111D111111111
    1000000010001
    1000000000001
    1111111111111";

fn tour(text: &str) -> Map {
    tour_of(&solve(sketch(text)).unwrap().map).unwrap()
}

fn par_seconds(map: &Map) -> u64 {
    par_time(map, &find_route(map).unwrap()).unwrap().0 / 1000
}

/// Records are kept under the hash, so a change here loses everyone's times.
#[test]
fn the_flags_of_a_map_never_change() {
    let map = tour(ROOMS);

    assert_eq!(format!("{:.16}", map.course_hash()), "7fe61ee3343ed897");
}

#[test]
fn small_maps_grow_and_long_ones_shrink_to_about_the_same_par() {
    for text in [
        ROOMS.to_owned(),
        corridor(30),
        corridor(250),
        corridor(3000).replace('G', "0"),
    ] {
        let par = par_seconds(&tour(&text));
        assert!((30..=45).contains(&par), "{par} s");
    }
}

#[test]
fn an_authors_goal_stays_however_far_it_is() {
    assert_eq!(
        Vec::from_iter(tour(&corridor(900)).goals()),
        [Cell::new(902, 1)]
    );
}

#[test]
fn no_flag_lies_beyond_a_one_way_portal() {
    let map = tour(
        "TILE ( portal )\nTILE ) floor\n11111111111111111\n1E00000(1)00000G1\n11111111111111111",
    );
    assert!(map.flags().iter().all(|flag| flag.x < 7));
    assert!(par_seconds(&map) > 0);
}

#[test]
fn a_cell_or_two_has_no_room_for_a_tour() {
    assert_eq!(tour_of(&sketch(&corridor(1))), None);
}

#[test]
fn flags_count_only_in_order_and_the_goal_only_after_them() {
    let map = tour(&corridor(30));
    let mut timeline = Timeline::at_start(&map, 0);
    for _ in 0..600 {
        timeline.step_alone(
            &map,
            Input::holding(Buttons::FORWARD, Heading::from_degrees(90.0)),
            drop,
        );
    }
    assert_eq!(
        map.kind(timeline.racer.body.position.cell()),
        TileKind::Goal
    );
    assert_eq!((timeline.racer.flags, timeline.has_finished()), (1, false));
    assert_eq!(timeline.racer.respawn.cell, map.flags()[0]);
}

#[test]
fn each_flag_brings_a_racer_nearer_the_end() {
    let map = tour(ROOMS);
    let distances = DistanceField::new(&map, &find_route(&map).unwrap());
    let left = |(taken, &flag)| distances.distance_left(&map, flag, map.key_colours(), taken);
    let lefts: Vec<u32> = (1..).zip(map.flags()).map(left).collect();
    assert!(
        lefts.is_sorted_by(|earlier, later| earlier > later),
        "{lefts:?}"
    );
    assert!(distances.distance_left(&map, map.start().cell, KeySet::EMPTY, 0) > lefts[0]);
}

#[test]
fn bots_of_every_skill_finish_a_tour_under_fire() {
    let map = tour(&format!(
        "TILE f firepit homing\n{}",
        ROOMS.replace(' ', "").replacen("10001\n", "100f1\n", 1)
    ));
    for skill in BotSkill::ALL {
        let mut bot = Bot::new(find_route(&map).unwrap(), skill, 1);
        let mut timeline = Timeline::at_start(&map, 0);
        while !timeline.has_finished() && timeline.tick().0 < 60_000 {
            let input = bot.drive(
                &map,
                &timeline.world,
                &timeline.racer,
                &mut LookaheadBudget::new(0, 0),
            );
            timeline.step_alone(&map, input, drop);
        }
        assert!(timeline.has_finished(), "{skill:?}");
    }
}

#[test]
fn a_tour_keeps_out_of_a_corridor_that_is_under_fire() {
    let map = tour(
        "TILE = firepit west
        11111111111111111111
        1N000111111111111111
        10000000000000000=11
        1000G111111111111111
        11111111111111111111",
    );

    let flags = map
        .objects()
        .iter()
        .filter(|(_, kind)| matches!(kind, TileKind::Flag(_)));
    let rows: HashSet<_> = flags.map(|(cell, _)| cell.y).collect();
    assert_eq!(rows, HashSet::from([1, 3]));
    assert!(par_seconds(&map) > 0);
}

#[test]
fn a_small_room_gets_laps() {
    let map = tour("11111\n1N001\n10001\n10001\n10001\n10001\n10001\n10001\n11111");

    let places: HashSet<_> = map.flags().iter().collect();
    assert!(map.flags().len() >= 2 * places.len());
    assert!((20..=45).contains(&par_seconds(&map)));
}
