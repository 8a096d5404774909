//! Other people's maps and images, from the reference folder beside the project.

use std::fs::{self, File};
use std::io::BufReader;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use cubrace_assets::{LoadOptions, MapRef, TourChoice, decode_image};
use cubrace_core::cub::{self, MapDocument, ParseMode};
use cubrace_core::digest::Digest;
use cubrace_core::solver;
use cubrace_native::maps::{self, TrackedMap};

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus")
}

/// The rows of a tab-separated file, without its heading.
fn table(file: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus().join(file)).expect("the corpus lies in ../shared");
    let rows: Vec<_> = text
        .lines()
        .skip(1)
        .map(|row| row.split('\t').map(str::to_owned).collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_image_decodes_to_its_size_and_colour() {
    for row in table("images/expected.tsv") {
        let name = &row[0];
        let number = |column: usize| row[column].parse::<u64>().unwrap();
        let file = File::open(corpus().join("images").join(name)).unwrap();
        let image = decode_image(BufReader::new(file));
        let image = image.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!image.is_incomplete, "{name}");
        let image = image.image.into_rgba8();
        assert_eq!(
            [image.width(), image.height()].map(u64::from),
            [number(1), number(2)],
            "{name}"
        );

        let opaque: Vec<_> = image.pixels().filter(|pixel| pixel[3] >= 128).collect();
        for channel in 0..3 {
            let mean = opaque
                .iter()
                .map(|pixel| u64::from(pixel[channel]))
                .sum::<u64>()
                / opaque.len() as u64;
            assert!(
                mean.abs_diff(number(3 + channel)) <= 2,
                "{name}: channel {channel} is {mean}"
            );
        }
        let percent = (100 * opaque.len() / image.pixels().len()) as u64;
        assert!(
            percent.abs_diff(number(6)) <= 1,
            "{name}: {percent}% is opaque"
        );
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_students_project_shares_all_its_textures() {
    let map = MapRef::File(corpus().join("maps/deryaxacar+42-LOV3D/maps/map.cub"));
    let loaded = maps::load(&map, &LoadOptions::default(), &cubrace::BUNDLE).unwrap();
    assert!(loaded.withheld.is_none());
}

/// Each map that opens in lenient mode with these options, with its path.
fn lenient_maps(tour: TourChoice) -> impl Iterator<Item = (String, TrackedMap)> {
    let options = LoadOptions {
        lenient: true,
        tour,
        ..LoadOptions::default()
    };
    table("expected.tsv")
        .into_iter()
        .filter_map(move |mut row| {
            let map = MapRef::File(corpus().join("maps").join(&row[0]));
            Some((
                row.swap_remove(0),
                maps::load(&map, &options, &cubrace::BUNDLE).ok()?,
            ))
        })
}

/// `corpus-opens.txt` has a hash of the path of each map that is known to open.
#[test]
#[ignore = "needs ../shared/corpus"]
fn every_map_that_has_opened_by_default_still_does() {
    let known = include_str!("corpus-opens.txt");
    let mut opened = Vec::new();
    for row in table("expected.tsv")
        .iter()
        .filter(|row| row[1] != "invalid")
    {
        let hash = format!("{:.12}", Digest::of(row[0].as_bytes()));
        let map = MapRef::File(corpus().join("maps").join(&row[0]));
        match maps::load(&map, &LoadOptions::default(), &cubrace::BUNDLE) {
            Ok(_) => opened.push(hash),
            Err(error) => assert!(!known.contains(&hash), "{}", error.summary()),
        }
    }
    let new: Vec<_> = opened
        .iter()
        .filter(|hash| !known.contains(*hash))
        .collect();
    assert!(
        new.is_empty(),
        "these open now, so add them to corpus-opens.txt: {new:?}"
    );
    println!("{} open by default", opened.len());
    assert!(opened.len() >= 700, "{}", opened.len());
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn nine_in_ten_roomy_maps_make_a_tour_of_20_to_90_seconds_and_all_are_finished() {
    let mut pars = Vec::new();
    for (path, loaded) in lenient_maps(TourChoice::Always) {
        let map = loaded.level.map();
        assert!(
            loaded.par.is_some() || map.goals().next().is_none(),
            "{path}"
        );
        if map
            .parts()
            .kinds()
            .filter(|(_, kind)| !kind.is_obstacle())
            .count()
            >= 60
        {
            pars.push(loaded.par.map_or(0, |par| par.0));
        }
    }
    let within = |range: RangeInclusive<u64>| pars.iter().filter(|par| range.contains(par)).count();
    println!(
        "of {}: {} in 20-90 s, {} in 30-45 s",
        pars.len(),
        within(20_000..=90_000),
        within(30_000..=45_000)
    );
    assert!(10 * within(20_000..=90_000) >= 9 * pars.len());
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_map_is_written_back_as_the_same_course() {
    for (path, loaded) in lenient_maps(TourChoice::Never) {
        let map = loaded.level.map();
        let parsed = cub::parse(
            &cub::write(map, |id| format!("{}.png", id.0)),
            ParseMode::Normal,
            &[],
        );
        assert_eq!(parsed.issues.errors().next(), None, "{path}");
        let written = solver::solve(parsed.map.unwrap()).unwrap().map;
        assert_eq!(written.course_hash(), map.course_hash(), "{path}");
    }
}

/// Lenient mode opens all that the other modes do, as the same maps, and many more.
#[test]
#[ignore = "needs ../shared/corpus"]
fn the_autopilot_finishes_every_map_that_opens() {
    let mut finished = 0;
    for (path, loaded) in lenient_maps(TourChoice::Never) {
        assert!(
            loaded.par.is_some() || loaded.level.map().goals().next().is_none(),
            "{path}"
        );
        finished += usize::from(loaded.par.is_some());
    }
    assert!(finished > 0);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_editor_opens_every_map_and_saves_it_unchanged() {
    for row in table("expected.tsv") {
        let Ok(bytes) = fs::read(corpus().join("maps").join(&row[0])) else {
            continue;
        };
        let document =
            MapDocument::from_bytes(&bytes).unwrap_or_else(|limit| panic!("{}: {limit}", row[0]));
        assert!(document.to_bytes() == bytes, "{}", row[0]);
    }
}
