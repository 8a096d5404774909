//! `server maze`.

use cubrace_assets::LoadOptions;
use cubrace_native::maps;

use crate::map_project::{Project, assert_contains_all, expect_error};

#[test]
fn a_printed_maze_is_the_maze_of_that_name() {
    let project = Project::new();
    let printed = String::from_utf8(
        project
            .server(&["maze", "--seed", "7", "--size", "30x21"])
            .stdout,
    )
    .unwrap();
    let sources = maps::expand("maze:7:30x21".as_ref(), &cubrace::BUNDLE).unwrap();
    let named = maps::load(&sources[0], &LoadOptions::default(), &cubrace::BUNDLE).unwrap();
    assert_eq!(
        (named.name.as_str(), &named.level),
        ("maze:7:30x21", &project.load(&printed).level)
    );

    let with_keys = String::from_utf8(
        project
            .server(&["maze", "--seed", "7", "--keys", "8"])
            .stdout,
    )
    .unwrap();
    assert_eq!(project.check(&with_keys, &[])["keys"], 8);
    assert_contains_all(
        &expect_error(&project.server(&["check", "maze:7:4x4"])),
        &["sides from 5"],
    );
}

#[test]
fn every_theme_of_a_maze_has_its_art() {
    let project = Project::new();
    for seed in 0..12 {
        let maze = project.server(&[
            "maze",
            "--seed",
            &seed.to_string(),
            "--size",
            "15x15",
            "--keys",
            "8",
        ]);
        project.load(&String::from_utf8(maze.stdout).unwrap());
    }
}
