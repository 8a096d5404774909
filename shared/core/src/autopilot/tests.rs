//! Whole runs by the autopilot and by bots.

use super::*;
use crate::cub::{corridor, sketch};
use crate::rng::Rng;
use crate::sim::RaceEvent;
use crate::solver::{find_route, solve};

const PORTALS: &str =
    "TILE ( portal )\nTILE ) portal (\nTILE < portal >\nTILE > portal <\nTILE ! lever (\n";
const SURFACES: &str = "TILE b boost\nTILE i ice\nTILE m mud\n";

fn events_driving(map: &Map) -> Vec<RaceEvent> {
    let mut timeline = Timeline::at_start(map, 0);
    let mut autopilot = Autopilot::new(find_route(map).unwrap());
    let mut events = Vec::new();
    while timeline.racer.finish_time.is_none() {
        assert!(
            timeline.world.tick.0 < seconds(120),
            "stuck after {events:?}"
        );
        let input = autopilot.drive(map, &timeline.world, &timeline.racer);
        timeline.step_alone(map, input, |event| events.push(event));
    }
    events
}

fn bot_time(map: &Map, route: &Route, skill: BotSkill, seed: u64) -> Option<Millis> {
    let mut timeline = Timeline::at_start(map, 0);
    let mut bot = Bot::new(route.clone(), skill, seed);
    let mut budget = LookaheadBudget::new(100_000, 20_000);
    while timeline.racer.finish_time.is_none() && timeline.world.tick.0 < seconds(200) {
        budget.refill();
        let input = bot.drive(map, &timeline.world, &timeline.racer, &mut budget);
        timeline.step_alone(map, input, drop);
    }
    timeline.racer.finish_time
}

/// A walled square strewn with `things`, over walls and floor.
fn random_map(seed: u64, legend: &str, things: &str) -> Map {
    const SIDE: usize = 14;
    let mut rng = Rng::new(seed);
    let clutter = rng.below(40);
    let mut cells: Vec<char> = (0..SIDE * SIDE)
        .map(|_| {
            if rng.percent_chance(clutter) {
                '1'
            } else {
                '0'
            }
        })
        .collect();
    cells.splice(..things.len(), things.chars());
    rng.shuffle(&mut cells);
    let rows: String = cells
        .chunks(SIDE)
        .map(|row| format!("1{}1\n", String::from_iter(row)))
        .collect();
    let wall = "1".repeat(SIDE + 2);
    sketch(&format!("{legend}{wall}\n{rows}{wall}"))
}

#[test]
fn par_on_a_straight_is_the_time_at_top_speed() {
    let map = sketch(&corridor(70));
    let par = par_time(&map, &find_route(&map).unwrap()).unwrap();
    assert!(
        (10_071..10_150).contains(&par.0),
        "70.5 cells at 7 a second took {par}"
    );
}

#[test]
fn it_finishes_whatever_the_solver_can() {
    let mut finished = 0;
    for seed in 0..400 {
        let things = [
            "NDDDDDDDDDDDDDDDD",
            "NKGDDDDDDDDDDDDDDDDDDDD",
            "N()<>!DDDD",
            "NG()<>!KDDDDDDDD",
        ][seed % 4];
        let Ok(solved) = solve(random_map(seed as u64, PORTALS, things)) else {
            continue;
        };
        let Some(route) = solved.route else { continue };
        assert!(par_time(&solved.map, &route).is_some(), "seed {seed}");
        finished += 1;
    }
    assert!(finished > 300);
}

#[test]
fn it_and_the_bots_finish_whatever_the_solver_can_over_boost_ice_and_mud() {
    let legend = format!("{PORTALS}{SURFACES}");
    let mut finished = 0;
    for seed in 0..400 {
        let (boost, ice, mud) = [(15, 30, 30), (5, 110, 0), (90, 0, 10), (30, 70, 10)][seed % 4];
        let things = [
            "NG()<>!KDDDD",
            &"b".repeat(boost),
            &"i".repeat(ice),
            &"m".repeat(mud),
        ];
        let Ok(solved) = solve(random_map(seed as u64, &legend, &things.concat())) else {
            continue;
        };
        let route = solved.route.unwrap();
        assert!(par_time(&solved.map, &route).is_some(), "seed {seed}");
        let skill = BotSkill::ALL[seed / 4 % 4];
        assert!(
            bot_time(&solved.map, &route, skill, 1).is_some(),
            "seed {seed}"
        );
        finished += 1;
    }
    assert!(finished > 300);
}

#[test]
fn it_goes_round_mud_and_over_boost() {
    let par = |rows: [&str; 3]| {
        let wall = "1".repeat(rows[0].len());
        let map = sketch(&format!("{SURFACES}{wall}\n{}\n{wall}", rows.join("\n")));
        par_time(&map, &find_route(&map).unwrap()).unwrap().0
    };
    let open = "1000000000000000000000001";
    let plain = par([open, "1E000000000000000000000G1", open]);
    let muddy = par([
        open,
        "1E0000mmmmmmmm000000000G1",
        "100000mmmmmmmm00000000001",
    ]);
    let boosted = par([
        "100000bbb0000000000000001",
        "1E000000000000000000000G1",
        open,
    ]);
    assert!(muddy < plain + 150, "{muddy} {plain}");
    assert!(boosted < plain - 700, "{boosted} {plain}");
}

#[test]
fn the_time_lost_in_mud_counts_against_a_lever() {
    let route_over = |floor: &str| {
        let row = format!("1E!{}(1)G1", floor.repeat(50));
        let wall = "1".repeat(row.len());
        find_route(&sketch(&format!(
            "{PORTALS}{SURFACES}{wall}\n{row}\n{wall}"
        )))
    };
    assert!(route_over("0").is_some() && route_over("m").is_none());
}

#[test]
fn it_steps_off_a_portal_to_take_it_again() {
    let map = sketch(
        "TILE a portal b
         TILE b portal c
         TILE c portal a
         11111111111
         1Ea1b01c0G1
         11111111111",
    );
    assert_eq!(
        events_driving(&map)
            .iter()
            .filter(|event| matches!(event, RaceEvent::Portal(_)))
            .count(),
        2
    );
}

#[test]
fn it_waits_for_a_portal_in_its_way_to_shut() {
    let map = sketch(&format!("{PORTALS}1111111111\n1E!0(0G1)1\n1111111111"));
    assert!(matches!(events_driving(&map)[..], [RaceEvent::Finish(time)] if time.0 > 13_000));
}

#[test]
fn it_dodges_fire_that_comes_down_its_line() {
    let map = sketch(
        "TILE = firepit west
         TILE h firepit homing
         1111111111111111111111111
         100000000000h000000000001
         1E00000000000000000000G=1
         1000000000000000000000001
         1111111111111111111111111",
    );
    assert!(matches!(events_driving(&map)[..], [RaceEvent::Finish(_)]));
}

#[test]
fn it_goes_round_a_corridor_that_a_firepit_fires_down() {
    let map = sketch(
        "TILE = firepit west
         1111111111111111111111111
         1E00000000000000000000=G1
         1011111111111111111111101
         1011111111111111111111101
         1011111111111111111111101
         1011111111111111111111101
         1011111111111111111111101
         1011111111111111111111101
         1000000000000000000000001
         1111111111111111111111111",
    );
    assert!(matches!(events_driving(&map)[..], [RaceEvent::Finish(_)]));
}

#[test]
fn it_ducks_into_niches_in_a_narrow_corridor() {
    let map = sketch(
        "TILE = firepit west
         111111111111111111111111111111
         111111011110111101111011111G11
         1E00000000000000000000000000=1
         111111111111111111111111111111",
    );
    assert!(matches!(events_driving(&map)[..], [RaceEvent::Finish(_)]));
}

#[test]
fn it_does_not_dodge_back_into_the_portal_that_it_came_by() {
    let map = sketch(&format!(
        "{PORTALS}TILE = firepit west
         TILE h firepit homing
         11111111111111111111111111
         1E00!0000(1111111111111111
         11111111111111111111111111
         100000000000000000h0000001
         1)000000000000000000000G=1
         10000000000000000000000001
         11111111111111111111111111"
    ));
    assert!(matches!(
        events_driving(&map)[..],
        [RaceEvent::Portal(_), RaceEvent::Finish(_)]
    ));
}

#[test]
fn it_runs_through_fire_that_cannot_be_dodged_on_its_second_of_immunity() {
    let map =
        sketch("TILE = firepit west\n11111111111111111\n1E00000000000=0G1\n11111111111111111");
    assert!(par_time(&map, &find_route(&map).unwrap()).is_some_and(|par| par.0 < 15_000));
}

#[test]
fn bots_finish_and_the_weak_ones_are_slow() {
    let total_time = |skill| -> u64 {
        let maps = (0..20).filter_map(|seed| solve(random_map(seed, "", "NKDDDD")).ok());
        let time_on = |map: &Map, route: &Route| {
            bot_time(map, route, skill, 7)
                .expect("every bot finishes")
                .0
        };
        maps.filter_map(|solved| Some(time_on(&solved.map, &solved.route?)))
            .sum()
    };
    let [lost, novice, steady, quick] = BotSkill::ALL.map(total_time);
    assert!(
        lost > novice && novice > steady && steady > quick && lost > 2 * quick,
        "{lost} {novice} {steady} {quick}"
    );
}

#[test]
fn bots_finish_whatever_the_solver_can_without_it() {
    let mut finished = 0;
    for seed in 0..200 {
        let Ok(solved) = solve(random_map(seed, PORTALS, "NG()<>!KDDDDDDDD")) else {
            continue;
        };
        let skill = BotSkill::ALL[seed as usize % 4];
        assert!(
            bot_time(&solved.map, &solved.route.unwrap(), skill, seed).is_some(),
            "seed {seed}"
        );
        finished += 1;
    }
    assert!(finished > 120);
}

#[test]
fn a_bot_that_is_hit_between_a_lever_and_its_portal_goes_back_for_the_lever() {
    let row = format!("1E!0c{}(1)G1", "0".repeat(70));
    let wall = "1".repeat(row.len());
    let map = sketch(&format!(
        "TILE ( portal )\nTILE ) floor\nTILE ! lever (\nTILE c checkpoint\n{wall}\n{row}\n{wall}"
    ));
    let mut timeline = Timeline::at_start(&map, 0);
    let mut bot = Bot::new(find_route(&map).unwrap(), BotSkill::Quick, 1);
    let mut budget = LookaheadBudget::new(0, 0);
    while timeline.racer.finish_time.is_none() {
        assert!(timeline.world.tick.0 < seconds(90));
        let mut input = bot.drive(&map, &timeline.world, &timeline.racer, &mut budget);
        if timeline.world.tick.0 == seconds(8) {
            input.action = Some(OneShotAction::Respawn);
        }
        timeline.step_alone(&map, input, drop);
    }
    assert!(
        timeline.racer.finish_time.unwrap().0 > 35_000,
        "it ran the corridor four times"
    );
}

#[test]
fn bots_under_heavy_fire_keep_to_their_budget() {
    const PER_TICK: u64 = 5000;
    let map = random_map(
        3,
        "TILE h firepit homing\n",
        &format!("NG{}", "h".repeat(40)),
    );
    let route = find_route(&map).unwrap();
    let mut bots = BotSkill::ALL.map(|skill| Bot::new(route.clone(), skill, 1));
    let mut timelines = vec![Timeline::at_start(&map, 0); 4];
    let mut budget = LookaheadBudget::new(4 * PER_TICK, PER_TICK);
    for _ in 0..seconds(10) {
        budget.refill();
        let before = budget.spent();
        for (bot, timeline) in bots.iter_mut().zip(&mut timelines) {
            let input = bot.drive(&map, &timeline.world, &timeline.racer, &mut budget);
            timeline.step_alone(&map, input, drop);
        }
        assert!(budget.spent() - before < 8 * PER_TICK);
    }
    assert!(budget.spent() > 20 * PER_TICK, "they did look ahead");
}
