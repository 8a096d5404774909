//! Each mode from its first race to its podium, with racers who tie, come late, leave and come back.

use std::collections::HashMap;
use std::sync::Arc;

use cubrace_core::autopilot::BotSkill;
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::{HostCommand, RaceOutcome, RaceResults};
use cubrace_core::rng::Rng;
use cubrace_core::time::{Millis, seconds};
use cubrace_game::replica::ConfirmedEvent;
use cubrace_game::session::Pilot;
use cubrace_room::RoomSettings;

use crate::bad_link::{FAR, PERFECT};
use crate::rig::{Rig, settings};

/// A short way, with side passages to get lost in.
const FORKS: &str = "
    111111111
    101010101
    1E00000G1
    110101011
    111111111";

/// Plays a series with about `field` people. Returns the rig once everyone has its last results.
fn play_series(format: SeriesFormat, field: usize, seed: u64) -> Rig {
    let settings = RoomSettings {
        format,
        countdown_ticks: 20,
        grace_ticks: seconds(2),
        ..settings(1)
    };
    let mut rig = Rig::new(FORKS, settings, seed);
    rig.room.apply_command(HostCommand::Hold(true));
    let mut rng = Rng::new(seed);
    let mut names = Vec::new();
    let mut join = |rig: &mut Rig, rng: &mut Rng, number: usize| {
        // Those who make no mistakes all tie.
        let pilot = match number % 5 {
            4 => Pilot::Autopilot,
            skill => Pilot::Fallible {
                skill: BotSkill::ALL[skill],
                seed: seed << 16 | number as u64,
            },
        };
        let quality = if rng.percent_chance(30) { FAR } else { PERFECT };
        rig.join_as_person(&format!("p{number}"), pilot, quality);
        names.push(number);
        names.clone()
    };
    let mut numbers = Vec::new();
    for number in 0..field {
        numbers = join(&mut rig, &mut rng, number);
    }

    let mut gone = Vec::new();
    let mut newcomers = field..field + (field / 20).clamp(1, 20);
    rig.run_for(seconds(2))
        .room
        .apply_command(HostCommand::Hold(false));
    rig.run_until_racing();
    while !rig
        .results
        .last()
        .is_some_and(|results| results.series.is_final)
    {
        assert!(
            rig.tick.0 < seconds(400),
            "seed {seed}: the series does not end"
        );
        rig.run_for(1);
        if !rng.percent_chance(2) {
            continue;
        }
        let index = rng.below(numbers.len());
        match rng.below(3) {
            0 if gone.len() <= field / 20
                && rig.clients[index].id.is_some()
                && !gone.contains(&index) =>
            {
                rig.clients[index].leave();
                gone.push(index);
            }
            1 => {
                if let Some(index) = gone.pop_if(|&mut index| rig.clients[index].has_left()) {
                    numbers = join(&mut rig, &mut rng, numbers[index]);
                }
            }
            _ => {
                if let Some(number) = newcomers.next() {
                    numbers = join(&mut rig, &mut rng, number);
                }
            }
        }
    }
    rig.room.apply_command(HostCommand::Hold(true));
    rig.run_for(seconds(2));
    rig
}

/// Checks what holds in every mode, and returns the races of the series.
fn check_agreement(rig: &Rig) -> &[Arc<RaceResults>] {
    let last = rig.results.last().unwrap();
    let mut told = 0;
    for client in rig.clients.iter().filter(|client| client.end.is_none()) {
        let is_in_race = last
            .standings
            .iter()
            .any(|standing| Some(standing.id) == client.id);
        if is_in_race {
            assert_eq!(
                client.count(|event| *event == ConfirmedEvent::Series(last.clone())),
                1
            );
            told += 1;
        }
        assert_eq!(client.corrections(), 0);
    }
    assert!(told > 0);

    let mut totals: HashMap<&str, u32> = HashMap::new();
    for standing in rig.results.iter().flat_map(|results| &results.standings) {
        *totals.entry(&standing.profile.name).or_default() += standing.points;
    }
    let table = &last.series.standings;
    assert_eq!(table[0].place, 1);
    for (index, standing) in table.iter().enumerate() {
        // One who missed a knockout's last race, with every other finalist, has a point from no race.
        if last
            .standings
            .iter()
            .any(|line| line.outcome != RaceOutcome::Unranked)
        {
            assert_eq!(
                Some(standing.points),
                totals.remove(&*standing.profile.name),
                "{standing:?}"
            );
        }
        if let Some(above) = table[..index].last() {
            assert!(above.points >= standing.points);
            let is_tied = above.points == standing.points && above.place == standing.place;
            assert!(is_tied || standing.place as usize == index + 1);
        }
    }

    for race in rig.races.iter().filter(|race| race.is_replayable).take(1) {
        let placings = race
            .recording
            .resimulate(race.course.map(), race.course.distances.as_ref());
        assert_eq!(placings.as_deref(), Some(race.placings()));
        assert_eq!(race.recording.mode, last.series.progress.format.mode);
    }
    &rig.results
}

/// Each size of field, with its seeds.
fn fields() -> impl Iterator<Item = (usize, u64)> {
    let seeds = |field, count| (1..=count).map(move |seed| (field, seed));
    seeds(2, 12).chain(seeds(60, 2)).chain(seeds(1000, 1))
}

fn has_tie(results: &RaceResults) -> bool {
    results
        .standings
        .windows(2)
        .any(|pair| pair[0].place == pair[1].place && pair[0].time.is_some())
}

#[test]
fn a_series_gives_each_place_more_than_the_next_and_ends_with_one_ranking() {
    for (field, seed) in fields() {
        let rig = play_series(
            SeriesFormat {
                races: 3,
                ..SeriesFormat::default()
            },
            field,
            seed,
        );
        let races = check_agreement(&rig);
        assert_eq!(races.iter().filter(|results| results.counts).count(), 3);
        assert!(field == 2 || has_tie(&races[0]));
        for results in races {
            let ranked: Vec<_> = results
                .standings
                .iter()
                .filter(|line| line.outcome == RaceOutcome::Scored)
                .collect();
            for pair in ranked.windows(2) {
                assert_eq!(
                    pair[0].points.cmp(&pair[1].points),
                    pair[1].place.cmp(&pair[0].place)
                );
            }
        }
    }
}

#[test]
fn a_knockout_ends_within_eight_races_and_nobody_comes_back_into_it() {
    for (field, seed) in fields() {
        let format = SeriesFormat {
            races: 1000,
            ..SeriesFormat::new(GameMode::Knockout)
        };
        let rig = play_series(format, field, seed);
        let races = check_agreement(&rig);
        assert!(races.iter().filter(|results| results.counts).count() <= 8);

        let still_in = |results: &RaceResults| -> Vec<String> {
            let standings = results
                .series
                .standings
                .iter()
                .filter(|standing| !standing.is_out);
            standings
                .map(|standing| standing.profile.name.clone())
                .collect()
        };
        for pair in races.windows(2).filter(|pair| pair[0].counts) {
            let before = still_in(&pair[0]);
            assert!(still_in(&pair[1]).iter().all(|name| before.contains(name)));
            for line in pair[1]
                .standings
                .iter()
                .filter(|line| !before.contains(&line.profile.name))
            {
                assert_eq!((line.outcome, line.points), (RaceOutcome::Unranked, 0));
            }
        }
        for results in races {
            let places = |outcome| {
                results
                    .standings
                    .iter()
                    .filter(move |line| line.outcome == outcome)
                    .map(|line| line.place)
            };
            let first_out = places(RaceOutcome::KnockedOut).min().unwrap_or(u32::MAX);
            assert!(places(RaceOutcome::Scored).all(|place| place <= first_out));
        }
        let last = races.last().unwrap();
        assert!(
            last.series
                .standings
                .iter()
                .all(|standing| (standing.place == 1) != standing.is_out)
        );
        assert!(
            field == 2 || last.standings.len() > field * 8 / 10,
            "those who are out race on"
        );
    }
}

#[test]
fn time_attack_ranks_each_racer_by_the_best_of_their_tries() {
    for (field, seed) in fields() {
        let format = SeriesFormat {
            time_limit: Millis(8000),
            ..SeriesFormat::new(GameMode::TimeAttack)
        };
        let rig = play_series(format, field, seed);
        let results = check_agreement(&rig).last().unwrap();
        assert!(field == 2 || has_tie(results));

        let mut most_tries = 0;
        for client in &rig.clients {
            let Some(standing) = results
                .standings
                .iter()
                .find(|line| Some(line.id) == client.id)
            else {
                continue;
            };
            let finish_time = |event: &ConfirmedEvent| match event {
                ConfirmedEvent::Finish { time, .. } => Some(*time),
                _ => None,
            };
            let tries: Vec<Millis> = client.events.iter().filter_map(finish_time).collect();
            assert_eq!(standing.time, tries.iter().copied().min());
            most_tries = most_tries.max(tries.len());
        }
        assert!(field == 2 || most_tries >= 3);
        let times: Vec<_> = results
            .series
            .standings
            .iter()
            .map_while(|standing| standing.time)
            .collect();
        assert!(times.is_sorted());
    }
}
