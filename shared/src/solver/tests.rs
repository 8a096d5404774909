use super::*;
use crate::cub::sketch;
use crate::map::{KeyColour, KeyRing};

fn goal_of(text: &str) -> Option<Cell> {
    settle(sketch(text)).unwrap().map.goals().next()
}

fn obstacle_in(text: &str) -> Obstacle {
    settle(sketch(text)).unwrap_err().why
}

fn lever_then_corridor(length: usize) -> String {
    let (wall, floor) = ("1".repeat(length + 8), "0".repeat(length));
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
    assert_eq!(goal_of("111111111\n100E0D0K1\n111111111"), Some(Cell::new(1, 1)));
}

#[test]
fn a_start_with_no_other_floor_is_a_free_walk() {
    assert!(settle(sketch("11111\n1N101\n11111")).unwrap().route.is_none());
}

#[test]
fn route_fetches_the_key_before_its_door() {
    let route = route(&sketch("1111111\n1K0EDG1\n1111111")).unwrap();
    assert_eq!(route.cells().map(|cell| cell.x).collect::<Vec<_>>(), [3, 2, 1, 2, 3, 4, 5]);
}

#[test]
fn route_ignores_a_key_that_is_not_worth_the_trip() {
    let map = sketch(
        "11111111111
         1K00000EDG1
         11111110001
         11111111111",
    );
    assert!(route(&map).unwrap().steps().iter().all(|step| step.duty != Duty::TakeKey));
}

#[test]
fn walls_that_touch_at_a_corner_leave_no_way() {
    assert_eq!(obstacle_in("1111\n1E11\n11G1\n1111"), Obstacle::NoWay);
}

#[test]
fn a_key_behind_its_own_door_is_named() {
    let (colour, key, door) = (KeyColour::Gold, Cell::new(3, 1), Cell::new(2, 1));
    assert_eq!(obstacle_in("111111\n1EDKG1\n111111"), Obstacle::KeyBehindItsDoor { colour, key, door });
    let key = Cell::new(5, 1);
    assert_eq!(obstacle_in("1111111\n1EDG1K1\n1111111"), Obstacle::KeyOutOfReach { colour, key, door });
}

#[test]
fn a_lever_lasts_thirteen_seconds_of_running() {
    assert!(settle(sketch(&lever_then_corridor(85))).is_ok());
    assert_eq!(obstacle_in(&lever_then_corridor(95)), Obstacle::LeverTooFar { portal: Cell::new(98, 1) });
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
    assert_eq!(route(&map).unwrap().steps().iter().filter(|step| step.duty == Duty::Cross).count(), 2);
}

#[test]
fn distance_left_goes_by_way_of_the_key() {
    let map = sketch("1111111\n1K0EDG1\n1111111");
    let guide = Guide::new(&map, &route(&map).unwrap());
    assert_eq!(guide.distance_left(&map, Cell::new(3, 1), KeyRing::EMPTY), 6);
    assert_eq!(guide.distance_left(&map, Cell::new(3, 1), KeyRing::EMPTY.with(KeyColour::Gold)), 2);
}

#[test]
fn an_open_portal_that_cannot_be_passed_is_named() {
    let map = sketch("TILE ( portal )\nTILE ) portal (\n111111111\n1E0(0G1)1\n111111111");
    assert_eq!(
        settle(map).err().map(|unsolvable| unsolvable.why),
        Some(Obstacle::PortalInTheWay { portal: Cell::new(3, 1) })
    );
}
