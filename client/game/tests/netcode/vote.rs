//! The vote on the next map.

use cubrace_core::cub::corridor;
use cubrace_core::protocol::{ClientMessage, HostCommand};
use cubrace_core::time::seconds;
use cubrace_game::replica::PlayerCommand;
use cubrace_game::session::Pilot;
use cubrace_room::RoomSettings;

use crate::bad_link::PERFECT;
use crate::rig::{Rig, named_course, settings};

/// Four people at the results of map a, with b, c and d to choose from.
fn at_the_vote() -> Rig {
    let courses = ["a", "b", "c", "d", "e"].into_iter().zip(3..);
    let courses = courses
        .map(|(name, length)| named_course(name, &corridor(length)))
        .collect();
    let mut rig = Rig::with_playlist(
        courses,
        RoomSettings {
            offers_vote: true,
            ..settings(4)
        },
        1,
    );
    for _ in 0..4 {
        rig.join(Pilot::Person, PERFECT);
    }
    rig.run_for(seconds(1))
        .room
        .apply_command(HostCommand::Start);
    rig.run_until_racing().room.apply_command(HostCommand::Skip);
    rig.run_until_results();
    rig.run_for(10);
    rig
}

fn next_map(rig: &mut Rig) -> String {
    rig.run_until(|rig| rig.clients[0].maps().len() == 2)
        .clients[0]
        .maps()[1]
        .0
        .into()
}

#[test]
fn the_map_with_most_votes_comes_next_and_a_vote_can_be_changed() {
    let mut rig = at_the_vote();
    for (index, option) in [(0, 0), (1, 2), (2, 1), (2, 2)] {
        rig.clients[index].command(PlayerCommand::Vote(option));
    }
    rig.room
        .receive(rig.clients[3].id.unwrap(), ClientMessage::Vote(3));
    let vote = rig.run_for(seconds(1)).view(2).vote.unwrap();
    let names: Vec<_> = vote
        .ballot
        .options
        .iter()
        .map(|option| &option.name)
        .collect();
    assert_eq!(names, ["b", "c", "d"]);
    assert_eq!((vote.count, vote.own), ([1, 0, 2], Some(2)));
    assert_eq!(next_map(&mut rig), "d");
    assert_eq!(rig.view(2).vote, None);
}

#[test]
fn a_tie_goes_to_the_earlier_map_and_a_leavers_vote_goes_with_them() {
    assert_eq!(next_map(&mut at_the_vote()), "b");
    let mut rig = at_the_vote();
    for (index, option) in [(0, 2), (1, 1), (2, 2)] {
        rig.clients[index].command(PlayerCommand::Vote(option));
    }
    rig.run_for(10).clients[2].leave();
    assert_eq!(next_map(&mut rig), "c");
}
