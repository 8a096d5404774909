//! Tests that mazes can be finished, are worth racing, and never change.

use super::*;
use crate::cub::{self, ParseMode};
use crate::map::{Map, TileKind};
use crate::{autopilot, solver};

fn map_of(spec: MazeSpec) -> Map {
    let parsed = cub::parse(&spec.generate().text, ParseMode::Normal, &[]);
    assert_eq!(parsed.issues.listed, [], "{spec}");
    parsed.map.unwrap()
}

fn default_spec(seed: u64) -> MazeSpec {
    MazeSpec {
        seed,
        size: MazeSize::DEFAULT,
        keys: None,
    }
}

#[test]
fn every_small_size_can_be_finished_with_any_number_of_keys() {
    let sizes = (5..16).flat_map(|width| (5..16).map(move |height| (width, height)));
    for (seed, (width, height)) in (0..).zip(sizes) {
        for keys in [0, 1, 3, MAX_KEYS] {
            let spec = MazeSpec {
                seed,
                size: MazeSize::new(width, height).unwrap(),
                keys: Some(keys),
            };
            let map = map_of(spec);
            assert_eq!((map.width(), map.height()), (width, height), "{spec}");
            assert_eq!(
                map.key_colours().count() as usize,
                spec.generate().keys,
                "{spec}"
            );
            assert!(
                solver::find_route(&map).is_some(),
                "{spec} with {keys} keys"
            );
        }
    }
}

#[test]
fn every_key_is_needed() {
    for seed in 0..10 {
        let map = map_of(MazeSpec {
            keys: Some(5),
            ..default_spec(seed)
        });
        let route = solver::find_route(&map).unwrap();
        let doors: Vec<_> = map
            .parts()
            .kinds()
            .filter(|(_, kind)| matches!(kind, TileKind::Door(_)))
            .collect();
        assert_eq!((doors.len(), map.key_colours().count()), (5, 5));
        assert!(
            doors
                .iter()
                .all(|&(door, _)| route.cells().any(|cell| cell == door))
        );
    }
}

#[test]
fn there_are_loops_rooms_and_more_than_one_theme() {
    let map = map_of(default_spec(1));
    let is_open = |cell| !map.kind(cell).is_obstacle();
    let open: Vec<_> = map
        .parts()
        .kinds()
        .map(|(cell, _)| cell)
        .filter(|&cell| is_open(cell))
        .collect();
    let links = open
        .iter()
        .flat_map(|cell| [cell.offset(1, 0), cell.offset(0, 1)])
        .filter(|&cell| is_open(cell));
    let squares = open.iter().filter(|c| {
        [c.offset(1, 0), c.offset(0, 1), c.offset(1, 1)]
            .into_iter()
            .all(is_open)
    });
    let cycles = links.count() + 1 - open.len();
    let squares = squares.count();
    assert!(
        squares > 10 && cycles > squares + 10,
        "{cycles} cycles, of which {squares} are open floor"
    );
    let floors: std::collections::HashSet<_> = open
        .iter()
        .map(|&cell| map.tile(cell).unwrap().appearance.floor)
        .collect();
    assert_eq!(floors.len(), 4);
}

#[test]
fn every_region_has_lights_of_its_own_colour_on_its_own_floor() {
    let map = map_of(default_spec(1));
    let tiles = map.parts().tiles.iter().map(|tile| &tile.appearance);
    let lights: std::collections::HashSet<_> = tiles
        .filter_map(|look| Some((look.light?, look.floor)))
        .collect();
    assert_eq!(lights.len(), 4);
    assert!(map.parts().ambient.is_some() && map.parts().fog.is_some());
}

#[test]
fn the_default_size_has_a_par_near_45_seconds() {
    let par = |seed| {
        let map = map_of(default_spec(seed));
        autopilot::par_time(&map, &solver::find_route(&map).unwrap())
            .unwrap()
            .0
    };
    let mean = (0..20).map(par).sum::<u64>() / 20;
    assert!((42_000..48_000).contains(&mean), "{mean} ms");
}

/// People share seeds, and records are kept by a map's content.
#[test]
fn a_seed_gives_the_same_maze_in_every_release() {
    for (seed, hash) in [(42, "b5d25a373ec3f207"), (7, "a583bcb222837145")] {
        let course = map_of(default_spec(seed)).course_hash();
        assert_eq!(&course.to_string()[..16], hash);
    }
}
