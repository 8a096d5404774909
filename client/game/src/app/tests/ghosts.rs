//! Racing a replay, and a bundled level's searched run.

use cubrace_core::protocol::{
    RaceResults, RacerId, ReconnectToken, RecordVerdict, RoundInfo, Standing, Welcome,
};
use cubrace_core::replay::Replay;
use cubrace_room::course::Course;

use super::*;
use crate::pace::tests::Runner;
use crate::platform::ReplaySummary;
use crate::replica::GhostChoice;

fn corridor_run(to_column: i32) -> Replay {
    Runner::new("11111111\n1E0000G1\n11111111")
        .run(&[(to_column, 1)])
        .replay()
}

fn round_on(course: &Course) -> Arc<RoundInfo> {
    Arc::new(RoundInfo {
        id: Default::default(),
        name: course.name.clone(),
        level: course.package.info(),
        course: course.digest,
        par: course.par,
        is_last: false,
        resumes: false,
        series: Default::default(),
    })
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

    /// Shows the results of a run alone, in `time`.
    fn finish_alone(&mut self, course: &Course, run: &Replay, time: Millis) {
        let standing = Standing {
            id: RacerId(0),
            profile: run.recording.racers[0].profile.clone(),
            place: 1,
            time: Some(time),
            points: 0,
            total_points: 0,
            outcome: Default::default(),
            verdict: Some(RecordVerdict::Record),
        };
        let results = RaceResults {
            round: Default::default(),
            standings: vec![standing],
            paths: vec![run.recording.path(course.map(), 0, 1000)],
            records: Vec::new(),
            counts: true,
            series: Default::default(),
        };
        let mut session = self.session.borrow_mut();
        session.view.welcome = Some(Welcome {
            id: RacerId(0),
            name: Default::default(),
            room: Default::default(),
            token: ReconnectToken([0; 16]),
            is_host: true,
            lockstep: true,
        });
        session.view.round = Some(round_on(course));
        session.view.phase = RacePhase::Results(Arc::new(results));
        drop(session);
        self.wait(1500);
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
        player.session.borrow_mut().view.round = Some(round_on(&courses[course]));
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

#[test]
fn gold_brings_a_button_that_races_the_searched_run_and_then_the_usual_ghost() {
    let course = &test_courses()[0];
    let cells: Vec<_> = course
        .route
        .as_ref()
        .unwrap()
        .cells()
        .map(|cell| (cell.x, cell.y))
        .collect();
    let run = Runner::on(course.level.clone()).run(&cells).replay();
    let press_button = |player: &mut Player| {
        player.tap(&[Tab, Tab, Tab, Enter]);
        player.wait(100);
        let requests = player.app.take_requests();
        requests
            .iter()
            .any(|request| matches!(request, PlatformRequest::OpenGhost(_)))
    };
    let mut slow = Player::racing_alone();
    slow.finish_alone(course, &run, Millis(600_000));
    assert!(!press_button(&mut slow));

    let mut player = Player::racing_alone();
    player.finish_alone(course, &run, course.par.unwrap());
    assert!(press_button(&mut player));
    assert!(
        player
            .session
            .borrow()
            .commands
            .contains(&PlayerCommand::Host(HostCommand::Restart))
    );
    player.receive(PlatformEvent::GhostOpened(Ok(run)));
    assert_eq!(player.ghosts_set(), [Some("Platinum ghost".into())]);
    assert!(!press_button(&mut player));
    assert_eq!(player.ghosts_set(), [None]);
}
