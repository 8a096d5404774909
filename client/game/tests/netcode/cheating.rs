//! A modified client gains nothing, and a modified server cannot crash a client.

use std::ops::Range;
use std::time::Duration;

use cubrace_core::cub::corridor;
use cubrace_core::geometry::Compass;
use cubrace_core::protocol::{
    ClientMessage, DisconnectReason, InputPacket, RoundId, Snapshot, SnapshotWriter,
};
use cubrace_core::rng::Rng;
use cubrace_core::sim::{Buttons, Input, OneShotAction, TimelineInput, WINDOW_TICKS};
use cubrace_core::time::{Tick, seconds};
use cubrace_game::session::Pilot;

use crate::bad_link::PERFECT;
use crate::lag::WINDING;
use crate::rig::{Rig, script, settings};

/// A race that has just started, in which the first racer's own client is silenced.
fn with_modified_client(map: &str, rival: Pilot) -> Rig {
    let mut rig = Rig::new(map, settings(2), 1);
    rig.join(script("99999"), PERFECT);
    rig.join(rival, PERFECT);
    rig.run_until(|rig| rig.room.is_busy()).clients[0]
        .transport
        .up
        .quality
        .loss_percent = 100;
    rig.run_until_racing();
    rig
}

/// Sends `input` for each of these ticks in the first racer's place, claiming to have seen every span.
fn send(rig: &mut Rig, input: Input, ticks: Range<u64>) {
    let id = rig.clients[0].id.unwrap();
    let spans_seen = u16::MAX;
    for first in ticks.step_by(50) {
        let packet = InputPacket {
            round: RoundId(1),
            first_tick: Tick(first),
            inputs: vec![TimelineInput { input, spans_seen }; 50],
            ..InputPacket::default()
        };
        rig.room.receive_datagram(id, &packet.encode());
    }
}

/// Packets of `input` for many seconds ahead go on every tick.
fn flood(map: &str, input: Input, ticks: u64) -> Rig {
    let mut rig = with_modified_client(map, script("99999"));
    for tick in 0..ticks {
        send(&mut rig, input, tick.saturating_sub(70)..tick + 1000);
        rig.run_for(1);
    }
    rig
}

/// How far the server has stepped the first racer.
fn confirmed_tick(rig: &Rig) -> u64 {
    let race = rig.clients[0].last_snapshot.race.as_ref();
    race.unwrap().confirmation.unwrap().tick.0
}

/// How far east the server has the first racer.
fn true_x(rig: &Rig) -> f64 {
    let view = rig.room.view_of(rig.clients[0].id.unwrap()).unwrap();
    view.racer.body.position.in_cells()[0]
}

const CHARGE: Input = Input {
    heading: Compass::East.heading(),
    buttons: Buttons::FORWARD,
    action: Some(OneShotAction::Open),
};

#[test]
fn sending_faster_and_farther_ahead_gains_no_speed() {
    let rig = flood(&corridor(30), CHARGE, seconds(2));
    assert!((seconds(2) - 3..=seconds(2) + 1).contains(&confirmed_tick(&rig)));
    let rig = flood(&corridor(30), CHARGE, seconds(7));
    assert_eq!(rig.clients[0].finish_time(), rig.room.course().par);
}

#[test]
fn a_burst_of_inputs_that_were_held_back_is_paced_and_gains_no_time() {
    let mut rig = with_modified_client(&corridor(60), script("99999"));
    send(rig.run_for(seconds(10)), CHARGE, 0..seconds(10));
    assert!((1..=4 * 16).contains(&confirmed_tick(rig.run_for(4))));
    rig.run_until(|rig| rig.clients[0].finish().is_some());
    assert_eq!(rig.clients[0].finish_time(), rig.room.course().par);
}

#[test]
fn inputs_that_were_held_back_past_the_window_are_dropped() {
    let mut rig = with_modified_client(&corridor(60), script("99999"));
    send(rig.run_for(WINDOW_TICKS + 5), CHARGE, 0..seconds(14));
    assert_eq!(true_x(rig.run_for(seconds(3))), 1.5);
}

#[test]
fn waiting_to_learn_of_a_rivals_door_does_not_open_it_any_sooner() {
    let map = "11111111\n1ED000G1\n11111111";
    let rival = || script("120\n1 use\n9999");
    let mut honest = Rig::new(map, settings(2), 1);
    honest.join(script("9999 forward"), PERFECT);
    honest.join(rival(), PERFECT);
    honest.run_until(|rig| rig.clients[0].finish().is_some());

    let mut modified = with_modified_client(map, rival());
    let run = Input {
        action: None,
        ..CHARGE
    };
    send(modified.run_for(seconds(8)), run, 0..seconds(8));
    modified.run_until(|rig| rig.clients[0].finish().is_some());
    assert_eq!(modified.clients[0].finish(), honest.clients[0].finish());
}

#[test]
fn no_input_passes_a_wall_or_a_door_without_its_key() {
    assert_eq!(
        true_x(&flood("11111111\n1KE0D0G1\n11111111", CHARGE, seconds(5))),
        3.75
    );
    assert_eq!(
        true_x(&flood(
            "1111111\n1E010G1\n1000001\n1111111",
            CHARGE,
            seconds(5)
        )),
        2.75
    );
}

#[test]
fn a_peer_that_sends_junk_or_fetches_for_ever_is_dropped_and_nobody_else_notices() {
    let mut rig = Rig::new(WINDING, settings(3), 1);
    let [honest, junk, greedy] =
        [Pilot::Autopilot, script("99999"), script("99999")].map(|pilot| rig.join(pilot, PERFECT));
    rig.run_until_racing();
    rig.room
        .receive_datagram(rig.clients[junk].id.unwrap(), &[0xfd; 9]);
    for _ in 0..10 {
        rig.room.receive(
            rig.clients[greedy].id.unwrap(),
            ClientMessage::FetchLevel(rig.room.course().package.digest()),
        );
    }
    assert_eq!(
        rig.run_until_results().standings[0].time,
        rig.room.course().par
    );
    assert_eq!(
        [honest, junk, greedy].map(|index| rig.clients[index].disconnect_reason()),
        [
            None,
            Some(DisconnectReason::Malformed),
            Some(DisconnectReason::Flooding)
        ]
    );
}

#[test]
fn mangled_snapshots_never_panic_a_client() {
    let mut rng = Rng::new(9);
    let mut understood = 0;
    for seed in 0..60 {
        let mut rig = Rig::new(WINDING, settings(2), seed);
        rig.join(Pilot::Autopilot, PERFECT);
        rig.join(Pilot::Autopilot, PERFECT);
        let honest = rig
            .run_until_racing()
            .run_for(rng.below(900) as u64)
            .clients[0]
            .last_snapshot
            .clone();
        let start = rig.now();
        let replica = &mut rig.clients[0].session.replica;
        for step in 0..100 {
            let mut bytes = SnapshotWriter::default().write(Snapshot {
                tick: honest.tick + step,
                ..honest.clone()
            });
            let at = rng.below(bytes.len());
            let junk: Vec<u8> = match rng.below(3) {
                0 => vec![rng.below(256) as u8],
                1 => [&[252][..], &[rng.below(256) as u8; 4]].concat(),
                _ => [&[253][..], &[0xff; 8]].concat(),
            };
            bytes.splice(at..=at, junk);
            let now = start + Duration::from_millis(100_000 + step * 30);
            understood += usize::from(replica.receive_datagram(&bytes, now).is_ok());
            replica.advance(now);
            replica.send_inputs(now, 0);
            replica.view(now);
        }
    }
    assert!(understood > 1000);
}
