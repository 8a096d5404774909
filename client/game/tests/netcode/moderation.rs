//! Mutes, kicks and bans, and what becomes of a troll's lines.

use cubrace_core::cub::corridor;
use cubrace_core::protocol::{DisconnectReason, HostCommand, RacerId};
use cubrace_core::time::seconds;
use cubrace_game::replica::PlayerCommand;
use cubrace_game::session::Pilot;

use crate::bad_link::PERFECT;
use crate::rig::{Rig, settings};

fn say(rig: &mut Rig, index: usize, line: &str) {
    rig.clients[index].command(PlayerCommand::Chat(line.into()));
    rig.run_for(15);
}

fn chat(rig: &mut Rig, index: usize) -> Vec<String> {
    rig.view(index)
        .chat
        .iter()
        .map(|line| line.text.clone())
        .collect()
}

fn join_troll(rig: &mut Rig) -> usize {
    let troll = rig.join_as_person("troll", Pilot::Autopilot, PERFECT);
    rig.run_for(15);
    troll
}

fn order(rig: &mut Rig, from: usize, about: usize, command: impl Fn(RacerId) -> HostCommand) {
    let command = command(rig.clients[about].id.unwrap());
    rig.clients[from].command(PlayerCommand::Host(command));
    rig.run_for(15);
}

/// A host and a troll who have each said a line, the troll from a seat that they have since left.
fn room_with_a_troll() -> (Rig, usize) {
    let mut rig = Rig::new(&corridor(20), settings(2), 1);
    rig.join_as_person("host", Pilot::Autopilot, PERFECT);
    rig.room.apply_command(HostCommand::Hold(true));
    let first_visit = join_troll(&mut rig);
    say(&mut rig, 0, "welcome");
    say(&mut rig, first_visit, "rude");
    rig.clients[first_visit].leave();
    rig.run_for(15);
    let troll = join_troll(&mut rig);
    say(&mut rig, troll, "ruder");
    assert_eq!(chat(&mut rig, 0), ["welcome", "rude", "ruder"]);
    (rig, troll)
}

#[test]
fn a_mute_erases_a_trolls_lines_and_outlasts_their_seat() {
    let (mut rig, troll) = room_with_a_troll();
    order(&mut rig, 0, troll, |id| HostCommand::Mute(id, true));
    rig.clients[troll].leave();
    rig.run_for(15);
    let troll = join_troll(&mut rig);
    say(&mut rig, troll, "rudest");
    assert_eq!(chat(&mut rig, 0), ["welcome"]);
    assert!(chat(&mut rig, troll)[0].contains("muted"));

    order(&mut rig, 0, troll, |id| HostCommand::Mute(id, false));
    say(&mut rig, troll, "sorry");
    assert_eq!(chat(&mut rig, 0), ["welcome", "sorry"]);
}

#[test]
fn a_kick_erases_their_lines_and_only_the_host_can_give_orders() {
    let (mut rig, troll) = room_with_a_troll();
    order(&mut rig, troll, 0, HostCommand::Ban);
    order(&mut rig, 0, troll, HostCommand::Kick);
    assert_eq!(
        rig.clients[troll].disconnect_reason(),
        Some(DisconnectReason::Kicked)
    );
    assert_eq!(chat(&mut rig, 0), ["welcome"]);
    assert!(rig.banned.is_empty());
}

#[test]
fn a_ban_in_a_race_takes_them_out_of_the_series_too() {
    let (mut rig, troll) = room_with_a_troll();
    rig.room.apply_command(HostCommand::Hold(false));
    assert_eq!(rig.run_until_results().series.standings.len(), 2);
    rig.run_until_racing().run_for(seconds(1));
    order(&mut rig, 0, troll, HostCommand::Ban);
    rig.run_until(|rig| rig.results.len() == 2);

    assert_eq!(
        rig.clients[troll].disconnect_reason(),
        Some(DisconnectReason::Banned)
    );
    assert_eq!(rig.banned, ["troll"]);
    assert_eq!(chat(&mut rig, 0), ["welcome"]);
    assert_eq!(rig.results[1].series.standings.len(), 1);
}
