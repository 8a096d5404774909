//! A small course with every kind of tile that racers share.

use std::sync::{Arc, LazyLock};

use cubrace_core::map::Level;
use cubrace_core::{cub, solver};
use cubrace_room::PlaylistEntry;
use cubrace_room::course::Course;

pub static YARD: LazyLock<Arc<Course>> = LazyLock::new(|| {
    let map = cub::sketch(
        "TILE ! lever (
         TILE ( portal )
         TILE ) portal (
         TILE h firepit homing
         111111111
         1G0E!(0h1
         111K11111
         1)0D0G111
         111111111",
    );
    let solver::SolvedMap { map, route } = solver::solve(map).unwrap();
    Arc::new(Course::new(
        "yard".into(),
        Level::new(map, Vec::new()).unwrap(),
        route,
        None,
    ))
});

pub fn entry(position: usize) -> PlaylistEntry {
    PlaylistEntry::in_list(&[YARD.clone(), YARD.clone()], position)
}
