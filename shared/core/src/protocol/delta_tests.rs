//! The size of encoded packets, and what survives the round trip.

use super::*;
use crate::geometry::{CELL, Heading, Point};
use crate::map::{Circuit, KeySet};
use crate::rng::Rng;
use crate::sim::{Buttons, Door, Input, Lever, OneShotAction, TimelineInput, World};
use crate::time::Tick;

const LATE: Tick = Tick(1 << 33);

/// As large as a snapshot can get: far corners, late ticks, every lever and door.
fn crowded(tick: u64, rng: &mut Rng) -> Snapshot {
    let mut anywhere = || Point::new(rng.below(1 << 30) as i32, rng.below(1 << 30) as i32);
    let door = Door {
        open_at: LATE,
        closes_at: LATE,
    };
    let lever = Lever {
        cell: anywhere().cell(),
        until: LATE,
    };
    let watched = WatchedRacer {
        flags: 0,
        id: RacerId(999),
        position: anywhere(),
        heading: Heading(999),
        keys: KeySet::EMPTY,
        world: World {
            tick: LATE,
            doors: (0..Snapshot::MAX_DOORS)
                .map(|_| (anywhere().cell(), door))
                .collect(),
            levers: (0..8).map(|index| (Circuit(index), lever)).collect(),
        },
    };
    let race = RaceSnapshot {
        start: LATE,
        tick: LATE + tick,
        confirmation: Some(Confirmation {
            stint: StintId(999),
            tick: LATE,
            checksum: u32::MAX,
            received_until: LATE,
            events_until: LATE,
        }),
        watched: tick.is_multiple_of(2).then(|| Box::new(watched)),
        rivals: (0..24)
            .map(|id| RivalSnapshot::new(RacerId(id * 900), anywhere(), Heading(0)))
            .collect(),
    };
    Snapshot {
        tick: LATE + tick,
        race: Some(race),
        ..Snapshot::default()
    }
}

#[test]
fn the_worst_snapshot_fits_and_loses_only_rivals_and_doors() {
    let mut rng = Rng::new(1);
    let mut writer = SnapshotWriter::default();
    let mut reader = SnapshotReader::default();
    let essentials = |race: &RaceSnapshot| {
        let watched = race.watched.as_ref();
        let watched = watched.map(|watched| (watched.position, watched.world.levers));
        (race.tick, race.confirmation, watched)
    };
    for tick in 1..300 {
        let sent = crowded(tick, &mut rng);
        let bytes = writer.write(sent.clone());
        assert!(bytes.len() <= Snapshot::MAX_BYTES);
        if rng.percent_chance(50) {
            let got = reader.read(&bytes).unwrap().unwrap().race.unwrap();
            let sent_race = sent.race.unwrap();
            assert_eq!(essentials(&got), essentials(&sent_race));
            assert!(sent_race.rivals.starts_with(&got.rivals));
            assert!(got.watched.is_some() || got.rivals.len() >= 12);
            writer.acknowledge(sent.tick);
        }
    }
}

#[test]
fn the_largest_input_packet_fits_a_datagram() {
    let input = TimelineInput {
        input: Input {
            action: Some(OneShotAction::Respawn),
            ..Input::holding(Buttons::FORWARD, Heading(u16::MAX))
        },
        spans_seen: u16::MAX,
    };
    let packet = InputPacket {
        sequence: u64::MAX,
        snapshot_ack: Some(LATE),
        first_tick: LATE,
        inputs: vec![input; InputPacket::MAX_INPUTS],
        ..InputPacket::default()
    };
    assert!(packet.encode().len() < 1000);
    assert_eq!(InputPacket::decode(&packet.encode()).unwrap(), packet);
}

#[test]
fn a_rival_who_has_moved_a_little_takes_four_bytes() {
    let with_rivals = |tick: i32, count| {
        let position = Point::new(900 * CELL + tick * CELL / 8, 700 * CELL);
        let rivals = (0..count)
            .map(|id| RivalSnapshot::new(RacerId(id), position, Heading(0)))
            .collect();
        Snapshot {
            tick: Tick(tick as u64),
            race: Some(RaceSnapshot {
                rivals,
                ..RaceSnapshot::default()
            }),
            ..Snapshot::default()
        }
    };
    let size = |count| {
        let mut writer = SnapshotWriter::default();
        writer.write(with_rivals(2, count));
        writer.acknowledge(Tick(2));
        writer.write(with_rivals(6, count)).len()
    };
    assert_eq!(size(20) - size(0), 20 * 4);
}

#[test]
fn a_clock_at_the_end_of_its_range_is_refused() {
    let valid = crowded(1, &mut Rng::new(1));
    let race = valid.race.clone().map(|race| RaceSnapshot {
        tick: Tick(u64::MAX - 5),
        ..race
    });
    for snapshot in [
        Snapshot {
            race,
            ..valid.clone()
        },
        Snapshot {
            tick: Tick(u64::MAX),
            ..valid
        },
    ] {
        assert!(
            SnapshotReader::default()
                .read(&SnapshotWriter::default().write(snapshot))
                .is_err()
        );
    }
}
