//! Routes, automatic goals and reasons for failure, on maps drawn for each.

use super::*;
use crate::cub::sketch;
use crate::map::{KeyColour, KeySet};

fn goal_of(text: &str) -> Option<Cell> {
    solve(sketch(text)).unwrap().map.goals().next()
}

fn reason_in(text: &str) -> UnsolvableReason {
    solve(sketch(text)).unwrap_err().reason
}

fn lever_then_corridor(length: usize) -> String {
    let wall = "1".repeat(length + 8);
    let floor = "0".repeat(length);
    format!("TILE ! lever (\nTILE ( portal )\nTILE ) portal (\n{wall}\n1E!{floor}(1)G1\n{wall}")
}

#[test]
fn automatic_goal_is_the_farthest_floor_and_ties_go_to_the_top_left() {
    let goal = goal_of(
        "11111
         10001
         10N01
         10001
         11111",
    );
    assert_eq!(goal, Some(Cell::new(1, 1)));
}

#[test]
fn automatic_goal_lies_through_doors_but_not_through_one_whose_key_is_out_of_reach() {
    assert_eq!(goal_of("1111111\n10E0D01\n1111111"), Some(Cell::new(5, 1)));
    assert_eq!(
        goal_of("111111111\n100E0D0K1\n111111111"),
        Some(Cell::new(1, 1))
    );
}

#[test]
fn a_start_with_no_other_floor_is_a_free_walk() {
    assert!(
        solve(sketch("11111\n1N101\n11111"))
            .unwrap()
            .route
            .is_none()
    );
}

#[test]
fn route_fetches_the_key_before_its_door() {
    let route = find_route(&sketch("1111111\n1K0EDG1\n1111111")).unwrap();
    assert_eq!(
        route.cells().map(|cell| cell.x).collect::<Vec<_>>(),
        [3, 2, 1, 2, 3, 4, 5]
    );
}

#[test]
fn route_ignores_a_key_that_is_not_worth_the_trip() {
    let map = sketch(
        "11111111111
         1K00000EDG1
         11111110001
         11111111111",
    );
    assert!(
        find_route(&map)
            .unwrap()
            .steps()
            .iter()
            .all(|step| step.action != StepAction::TakeKey)
    );
}

#[test]
fn walls_that_touch_at_a_corner_leave_no_way() {
    assert_eq!(reason_in("1111\n1E11\n11G1\n1111"), UnsolvableReason::NoWay);
}

#[test]
fn a_key_behind_its_own_door_is_named() {
    let colour = KeyColour::Gold;
    let key = Cell::new(3, 1);
    let door = Cell::new(2, 1);
    assert_eq!(
        reason_in("111111\n1EDKG1\n111111"),
        UnsolvableReason::KeyBehindItsDoor { colour, key, door }
    );
    let key = Cell::new(5, 1);
    assert_eq!(
        reason_in("1111111\n1EDG1K1\n1111111"),
        UnsolvableReason::KeyOutOfReach { colour, key, door }
    );
}

#[test]
fn a_lever_lasts_thirteen_seconds_of_running() {
    assert!(solve(sketch(&lever_then_corridor(85))).is_ok());
    assert_eq!(
        reason_in(&lever_then_corridor(95)),
        UnsolvableReason::LeverTooFar {
            portal: Cell::new(98, 1)
        }
    );
}

#[test]
fn two_levers_can_be_live_at_once() {
    let map = sketch(
        "TILE ! lever (
         TILE + lever <
         TILE ( portal )
         TILE ) portal (
         TILE < portal >
         TILE > portal <
         11111111111111
         1+0E!(1)0<1>G1
         11111111111111",
    );
    assert_eq!(
        find_route(&map)
            .unwrap()
            .steps()
            .iter()
            .filter(|step| step.action == StepAction::Cross)
            .count(),
        2
    );
}

#[test]
fn distance_left_goes_by_way_of_the_key() {
    let map = sketch("1111111\n1K0EDG1\n1111111");
    let distances = DistanceField::new(&map, &find_route(&map).unwrap());
    assert_eq!(
        distances.distance_left(&map, Cell::new(3, 1), KeySet::EMPTY, 0),
        6
    );
    assert_eq!(
        distances.distance_left(
            &map,
            Cell::new(3, 1),
            KeySet::EMPTY.with(KeyColour::Gold),
            0
        ),
        2
    );
}

#[test]
fn an_open_portal_that_cannot_be_passed_is_named() {
    let map = sketch("TILE ( portal )\nTILE ) portal (\n111111111\n1E0(0G1)1\n111111111");
    assert_eq!(
        solve(map).err().map(|unsolvable| unsolvable.reason),
        Some(UnsolvableReason::PortalInTheWay {
            portal: Cell::new(3, 1)
        })
    );
}

#[test]
fn any_number_of_levers_can_be_live_at_once() {
    let legend: String = [
        ('a', 'p', 'P'),
        ('b', 'q', 'Q'),
        ('c', 't', 'T'),
        ('d', 'u', 'U'),
        ('e', 'v', 'V'),
    ]
    .map(|(lever, portal, exit)| {
        format!("TILE {exit} floor\nTILE {portal} portal {exit}\nTILE {lever} lever {portal}\n")
    })
    .concat();
    let row = "1Eabcdep1Pq1Qt1Tu1Uv1VG1";
    let wall = "1".repeat(row.len());
    let route = find_route(&sketch(&format!("{legend}{wall}\n{row}\n{wall}"))).unwrap();
    assert_eq!(
        route
            .steps()
            .iter()
            .filter(|step| step.action == StepAction::Cross)
            .count(),
        5
    );
}

#[test]
fn a_spent_budget_is_not_reported_as_proof() {
    let map = sketch(&lever_then_corridor(85));
    let mut planner = RoutePlanner::new(&map);
    planner.budget.label_work = 40;
    let reachable = planner.plan(RouteOrigin::start_of(&map)).err().unwrap();
    assert_eq!(
        UnsolvableReason::find(&map, &reachable),
        UnsolvableReason::Undecided
    );
}

/// An open hall strewn with eight keys and eight levers, and the goal behind a door of each colour.
fn hall_of_keys(side: usize, goal: char) -> Map {
    let mut legend = String::new();
    let mut things = String::new();
    for (index, colour) in KeyColour::ALL.into_iter().enumerate() {
        let [key, door, lever, portal, exit] =
            ["abcdefgh", "ijklmnop", "qrstuvwx", "ABCFHIJL", "MOPQRTUV"]
                .map(|row| &row[index..=index]);
        legend +=
            &format!("TILE {key} key {colour}\nTILE {door} door {colour}\nTILE {exit} floor\n");
        legend += &format!("TILE {portal} portal {exit}\nTILE {lever} lever {portal}\n");
        things += &[key, lever, portal, exit].concat();
    }
    let mut cells: Vec<char> = format!("{things:0<0$}", side * side).chars().collect();
    crate::rng::Rng::new(1).shuffle(&mut cells);
    let rows: String = cells
        .chunks(side)
        .map(|row| format!("1{}1\n", String::from_iter(row)))
        .collect();
    let wall = "1".repeat(side + 2);
    let last_row = format!("{:1<1$}", format!("1Nijklmnop{goal}"), side + 2);
    let lid = format!("{:1<1$}", "10", side + 2);
    sketch(&format!("{legend}{wall}\n{rows}{lid}\n{last_row}\n{wall}"))
}

#[test]
fn the_work_is_in_proportion_to_the_cells_whatever_the_keys_and_levers() {
    for (side, goal) in [(30, 'G'), (30, '1'), (200, 'G'), (200, '1')] {
        let map = hall_of_keys(side, goal);
        let mut planner = RoutePlanner::new(&map);
        planner.max_quickest_work = 0;
        let planned = planner.plan(RouteOrigin::start_of(&map));
        assert_eq!(
            planned.map(drop).map_err(|reachable| reachable.is_complete),
            if goal == 'G' { Ok(()) } else { Err(true) }
        );
        assert!(
            planner.work < 10 * (side * side) as u64,
            "{} for a side of {side}",
            planner.work
        );
    }
}

#[test]
fn a_route_that_is_not_proved_the_quickest_still_leaves_out_needless_keys() {
    let map =
        sketch("TILE r key red\nTILE R door red\n11111111111111\n1Rr0E0000K0DG1\n11111111111111");
    let mut planner = RoutePlanner::new(&map);
    planner.max_quickest_work = 0;
    let route = planner.plan(RouteOrigin::start_of(&map)).ok().unwrap();
    assert_eq!(
        route.cells().map(|cell| cell.x).collect::<Vec<_>>(),
        Vec::from_iter(4..=12)
    );
}

#[test]
fn a_lever_that_is_too_far_is_named_however_many_others_there_are() {
    let legend: String = ["apP", "bqQ", "ctT", "duU", "evV", "fwW", "gxX", "!()"]
        .map(|wiring| {
            let [lever, portal, exit] = [0, 1, 2].map(|index| &wiring[index..=index]);
            format!("TILE {exit} floor\nTILE {portal} portal {exit}\nTILE {lever} lever {portal}\n")
        })
        .concat();
    let hall = [
        "1a0b0c0d0e0f0g0",
        "100000000000000",
        "1p0q0t0u0v0w0x0",
        "100000000000000",
        "1P0Q0T0U0V0W0X0",
    ];
    let hall: String = hall.map(|row| format!("{row:1<120}\n")).concat();
    let wall = "1".repeat(120);
    let map = format!("{legend}{wall}\n{hall}{:0<115}(1)G1\n{wall}", "1E!");
    assert_eq!(
        reason_in(&map),
        UnsolvableReason::LeverTooFar {
            portal: Cell::new(115, 6)
        }
    );
}
