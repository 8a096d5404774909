//! Racing a replay, and a bundled level's searched run.

use cubrace_core::cub::sketch;
use cubrace_core::protocol::RoundInfo;
use cubrace_core::replay::Replay;

use super::*;
use crate::pace::tests::Runner;
use crate::platform::ReplaySummary;
use crate::replica::GhostChoice;

fn corridor_run(to_column: i32) -> Replay {
    Runner::on(sketch("11111111\n1E0000G1\n11111111"))
        .run(&[(to_column, 1)])
        .replay()
}

impl Player {
    /// The name of each ghost that the session has been given since the last call.
    fn ghosts_set(&mut self) -> Vec<Option<String>> {
        let commands = std::mem::take(&mut self.session.borrow_mut().commands);
        let ghosts = commands.into_iter().filter_map(|command| match command {
            PlayerCommand::SetGhost(ghost) => Some(ghost.map(|ghost| ghost.run.name.to_string())),
            _ => None,
        });
        ghosts.collect()
    }

    #[track_caller]
    fn assert_races(&mut self, replay: &Replay) {
        let SessionTarget::Local(game) = self.start_session().target else {
            panic!("a replay is raced alone");
        };
        assert!(
            matches!(&game.maps[..], [PlaylistItem::Loaded(course)] if course.level == replay.level && course.par.is_some())
        );
        assert_eq!(self.ghosts_set(), [Some("Comet's ghost".into())]);
    }
}

#[test]
fn a_replay_is_raced_on_its_own_level_from_the_viewer_and_from_the_list() {
    let replay = corridor_run(6);
    let mut player = Player::new(InitialScreen::Watch(replay.clone()), DriverKind::Person);
    player.tap(&[KeyR]);
    player.assert_races(&replay);

    let path = PathBuf::from("friend.replay");
    let mut player = Player::in_menu();
    player.tap(&[Tab, Tab, Tab, Tab, Tab, Tab, Enter]);
    player.receive(PlatformEvent::ReplaysListed(vec![path.clone()]));
    player.receive(PlatformEvent::ReplaysSummarised(vec![ReplaySummary::new(
        path.clone(),
        &replay,
    )]));
    player.tap(&[ArrowRight, Enter]);
    player.receive(PlatformEvent::ReplayOpened {
        path,
        replay: Ok(replay.clone()),
    });
    player.assert_races(&replay);
}

#[test]
fn a_replay_in_which_nobody_finished_says_so_and_plays_on() {
    let mut player = Player::new(InitialScreen::Watch(corridor_run(3)), DriverKind::Person);
    player.tap(&[KeyR]);
    assert!(player.app.has_dialog() && player.app.take_requests().is_empty());
    player.tap(&[Enter]);
    assert!(!player.app.has_dialog() && !player.app.has_quit());
}

#[test]
fn a_searched_run_is_loaded_only_when_it_is_wanted_on_a_course_that_has_one() {
    let courses = test_courses();
    for (choice, course, is_loaded) in [
        (GhostChoice::Own, 0, false),
        (GhostChoice::Platinum, 1, false),
        (GhostChoice::Platinum, 0, true),
    ] {
        let mut player = Player::in_menu();
        player.app.context.racer.ghost = choice;
        player.app.start_session(local(false));
        player.start_session();
        player.session.borrow_mut().view.round = Some(Arc::new(RoundInfo {
            id: Default::default(),
            name: String::new(),
            level: courses[course].package.info(),
            course: courses[course].digest,
            par: courses[course].par,
            is_last: false,
            resumes: false,
            series: Default::default(),
        }));
        player.wait(500);
        let requests = player.app.take_requests();
        let loads = requests
            .iter()
            .filter(|request| matches!(request, PlatformRequest::OpenGhost(_)));
        assert_eq!(loads.count(), usize::from(is_loaded));
        assert_eq!(
            player.app.race().unwrap().searched_time.is_some(),
            course == 0
        );

        // One that comes too late, for another course, is not raced.
        player.receive(PlatformEvent::GhostOpened(Ok(corridor_run(6))));
        assert_eq!(player.ghosts_set(), []);
    }
}
