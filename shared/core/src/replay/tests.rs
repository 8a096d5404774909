//! Replays that are written, read back, damaged and played.

use std::sync::Arc;

use super::*;
use crate::codec;
use crate::cub::sketch;
use crate::geometry::Heading;
use crate::map::{Level, Rgb};
use crate::mode::GameMode;
use crate::rng::Rng;
use crate::sim::{Buttons, Input, OneShotAction, Span, SpanLog, Timeline, TimelineInput};
use crate::standings::{DriverKind, RacerProfile, rank};
use crate::time::{Millis, Tick};

fn profile() -> RacerProfile {
    RacerProfile {
        name: "racer".into(),
        colour: Rgb::WHITE,
        driver: DriverKind::Script,
    }
}

/// None is a racer who is away.
fn random_input(rng: &mut Rng) -> Option<Input> {
    let action = rng.choose(&[OneShotAction::Open, OneShotAction::Close]);
    let input = Input {
        heading: Heading(rng.below(1 << 16) as u16),
        buttons: Buttons::FORWARD,
        action: action.filter(|_| rng.percent_chance(30)),
    };
    rng.percent_chance(97).then_some(input)
}

/// Three racers, one of them late, who blunder about a map with a bit of everything.
fn random_race(seed: u64) -> (Replay, Vec<Timeline>) {
    let map = sketch(
        "TILE ( portal )
         TILE ) portal (
         TILE ! lever (
         TILE h firepit homing
         11111111111
         1E0K0!0(0h1
         10D0D000001
         11111111111
         1)000000DG1
         11111111111",
    );
    let mut rng = Rng::new(seed);
    let mut log = SpanLog::default();
    let mut timelines = [0, 1, 2].map(|index| Timeline::at_start(&map, index));
    let mut racers =
        [0, 0, 100].map(|late_by| RecordedRacer::new(profile(), InputTrack::late_by(late_by)));
    timelines[2].skip_to(&map, Tick(100));
    let mut inputs = [Some(Input::default()); 3];
    for tick in (0..1500).map(Tick) {
        for ((timeline, racer), input) in timelines.iter_mut().zip(&mut racers).zip(&mut inputs) {
            if timeline.tick() > tick {
                continue;
            }
            if rng.percent_chance(10) {
                *input = random_input(&mut rng);
            }
            racer.track.push(*input);
            let Some(input) = *input else {
                timeline.skip_to(&map, tick + 1);
                continue;
            };
            let seen_before = timeline.spans_seen;
            let spans_seen = rng.below(usize::from(log.count()) + 1) as u16;
            let used = timeline.step(&map, &log, TimelineInput { input, spans_seen }, drop);
            for cell in used.into_iter().flatten() {
                log.append(Span {
                    cell,
                    from: tick,
                    racer: timeline.index,
                    logged_at: tick + 1,
                });
            }
            if timeline.spans_seen > seen_before {
                racer.seen.push(SeenCount {
                    tick: tick.0 as u32,
                    spans: timeline.spans_seen,
                });
            }
        }
    }
    let recording = Recording {
        mode: Default::default(),
        racers: racers.into(),
        spans: Some(log),
        length: Tick(1500),
        placings: rank(&map, None, timelines.iter().map(|timeline| &timeline.racer)),
    };
    let level = Arc::new(Level::new(map, Vec::new()).unwrap());
    (
        Replay {
            map_name: "yard".into(),
            level,
            recording: Arc::new(recording),
        },
        timelines.into(),
    )
}

#[test]
fn a_replay_read_back_reproduces_the_whole_state() {
    for seed in 0..30 {
        let (replay, timelines) = random_race(seed);
        let Replay {
            level, recording, ..
        } = Replay::from_bytes(&replay.to_bytes()).unwrap();
        let mut playback = Playback::new(level.map(), &recording);
        while playback.tick() < recording.length {
            playback.step(level.map(), &recording, |_, _| {});
        }
        for (index, timeline) in timelines.iter().enumerate() {
            assert_eq!(
                (playback.racer(index), playback.world(index)),
                (&timeline.racer, &timeline.world),
                "seed {seed}"
            );
        }
        assert_eq!(
            recording.resimulate(level.map(), None).unwrap(),
            recording.placings
        );
    }
}

#[test]
fn light_survives_in_a_race_of_any_mode() {
    let mut replay = random_race(3).0;
    let map = Arc::make_mut(&mut replay.level).map_mut();
    let lights = (0..).map(|tile: u8| tile.is_multiple_of(2).then_some(Rgb([tile, 7, 8])));
    map.set_lighting(Some(Rgb([1, 2, 3])), None, lights);
    for mode in [GameMode::Race, GameMode::Knockout, GameMode::TimeAttack] {
        Arc::make_mut(&mut replay.recording).mode = mode;
        assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
    }
}

#[test]
fn an_unlit_tour_is_written_in_format_4_and_is_read_in_format_1_too() {
    let map = sketch(
        "11111111
         1E000001
         10000001
         10000001
         100000G1
         11111111",
    );
    let solo = Recording::solo(profile(), InputTrack::late_by(60), Millis(1000));
    let replay_on = |map| Replay {
        map_name: "yard".into(),
        level: Arc::new(Level::new(map, Vec::new()).unwrap()),
        recording: Arc::new(solo.clone()),
    };
    let tour = replay_on(crate::tour::tour_of(&map).unwrap());
    assert_eq!(replay_on(map).to_bytes()[8], 1);

    let bytes = tour.to_bytes();
    assert_eq!(bytes[8], 4);
    assert_eq!(Replay::from_bytes(&bytes).unwrap(), tour);

    let body = codec::compress(&format1::Replay::from_live(&tour));
    assert_eq!(
        Replay::from_bytes(&file::with_header(1, &body)).unwrap(),
        tour
    );
}

#[test]
fn a_span_that_no_racer_made_is_found_out() {
    let mut replay = random_race(1).0;
    let recording = Arc::make_mut(&mut replay.recording);
    let mut spans = recording.spans.take().unwrap().spans().to_vec();
    spans[0].from.0 -= 1;
    recording.spans = Some(spans.into_iter().collect());
    assert_eq!(recording.resimulate(replay.level.map(), None), None);
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let bytes = random_race(1).0.to_bytes();
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        assert!(
            Replay::from_bytes(&bytes[..index]).is_err() && Replay::from_bytes(&flipped).is_err(),
            "{index}"
        );
    }
}

#[test]
fn a_newer_replay_says_so() {
    let mut bytes = random_race(1).0.to_bytes();
    bytes[12] = 9;
    assert!(matches!(
        Replay::from_bytes(&bytes),
        Err(ReplayError::NewerRules(9))
    ));
    bytes[8] = 7;
    assert!(matches!(
        Replay::from_bytes(&bytes),
        Err(ReplayError::NewerFormat(7))
    ));
}

#[test]
fn an_older_replay_names_its_version_and_not_its_checksum() {
    let mut bytes = random_race(1).0.to_bytes();
    bytes[12] = 0;
    assert!(matches!(
        Replay::from_bytes(&bytes),
        Err(ReplayError::OlderRules(0))
    ));
    bytes[8] = 0;
    assert!(matches!(
        Replay::from_bytes(&bytes),
        Err(ReplayError::OlderFormat(0))
    ));
    bytes[8] = 5;
    assert!(matches!(
        Replay::from_bytes(&bytes[..12]),
        Err(ReplayError::NewerFormat(5))
    ));
}

#[test]
fn a_replay_that_would_take_days_to_check_is_refused() {
    let mut replay = random_race(1).0;
    Arc::make_mut(&mut replay.recording).length.0 = u64::MAX;
    assert!(matches!(
        Replay::from_bytes(&replay.to_bytes()),
        Err(ReplayError::TooLarge)
    ));
}

#[test]
fn names_are_cleaned_as_they_are_read() {
    let mut replay = random_race(1).0;
    replay.map_name = format!("\u{1b}{}", "m".repeat(300));
    Arc::make_mut(&mut replay.recording).racers[0].profile.name =
        format!("\u{202e}{}", "r".repeat(30));
    let read = Replay::from_bytes(&replay.to_bytes()).unwrap();
    assert_eq!(read.map_name, "m".repeat(200));
    assert_eq!(read.recording.racers[0].profile.name, "r".repeat(24));
}

#[test]
fn nonsense_under_a_good_checksum_is_refused_or_runs_without_a_panic() {
    let replay = random_race(2).0;
    let log = replay.recording.spans.as_ref().unwrap();
    let plain = codec::encode(&format2::Replay::from_live(&replay, log));
    let mut rng = Rng::new(2);
    let mut opened = 0;
    for _ in 0..600 {
        let mut damaged = plain.clone();
        let reach = if rng.percent_chance(50) {
            300
        } else {
            plain.len()
        };
        damaged[rng.below(reach)] = rng.below(256) as u8;
        let body = miniz_oxide::deflate::compress_to_vec(&damaged, 1);
        if let Ok(replay) = Replay::from_bytes(&file::with_header(2, &body)) {
            let placings = replay.recording.resimulate(replay.level.map(), None);
            assert!(placings.is_none_or(|placings| placings.len() == 3));
            opened += 1;
        }
    }
    assert!((1..600).contains(&opened));
}

#[test]
fn a_path_runs_up_to_a_portal_and_on_from_its_exit() {
    let map = sketch("TILE ( portal )\nTILE ) portal (\n111111111\n1E0(1)0G1\n111111111");
    let mut track = InputTrack::default();
    for _ in 0..60 {
        track.push(Some(Input::holding(Buttons::FORWARD, map.start().heading)));
    }
    let recording = Recording::solo(profile(), track, Millis(0));
    let ends = |max_points| -> Vec<[i32; 2]> {
        let tenths = |point: &crate::geometry::Point| (point.in_cells()[0] * 10.0) as i32;
        let segments = recording.path(&map, 0, max_points).segments;
        let ends = segments
            .iter()
            .map(|segment| [&segment[0], &segment[segment.len() - 1]]);
        ends.map(|ends| ends.map(tenths)).collect()
    };
    assert_eq!(ends(100), [[15, 29], [52, 71]]);
    assert_eq!(ends(1), [[15, 15]]);
}

#[test]
fn a_racer_who_joined_a_year_late_is_run_again_at_once_and_keeps_the_races_clock() {
    let map = sketch("111111\n1E00G1\n111111");
    let time = |late_by| {
        let mut track = InputTrack::late_by(late_by);
        for tick in 0..40 {
            track.push(Some(Input::holding(Buttons::FORWARD, map.start().heading)));
            track.push_absence(if tick == 3 { late_by } else { 0 });
        }
        TrackPlayback::run_alone(&map, &track, drop).unwrap().0
    };
    let year = 365 * 24 * 3600;
    assert_eq!(time(year * 60), time(0) + 2 * year * 1000);
}
