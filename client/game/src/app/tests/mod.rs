//! The app on a fake clock, with a fake session. The platform crates test it with real ones.

mod browser;
mod editing;
mod first_minute;
mod ghosts;
mod own_map;
mod party;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use cubrace_core::protocol::{DisconnectReason, HostCommand};
use cubrace_core::sim::Buttons;
use cubrace_core::standings::DriverKind;
use cubrace_core::time::Millis;
use cubrace_render::scene::Scene;
use cubrace_room::PlaylistItem;

use super::*;
use crate::campaign::test_courses;
use crate::platform::{
    FailureKind, LaunchRequest, LocalGame, PlatformEvent, PlatformKind, RacerOptions, RemoteGame,
    SessionHandle,
};
use crate::replica::{ButtonPress, PlayerCommand};
use crate::session::{ConnectionState, SessionStatus};
use crate::ui::KeyCode::{self, ArrowRight, Enter, Escape, F3, KeyM, KeyP, KeyR, KeyX, Tab};
use crate::ui::Typeface;
use crate::ui::test_screen::{BUNDLE, SIZES, TestScreen};
use crate::view::{FeedbackEvent, PlayerRole, RacePhase};

/// What a fake session gives the app, and what the app has done to it.
#[derive(Default)]
struct SessionLog {
    view: RaceView,
    status: SessionStatus,
    failure: Option<SessionFailure>,
    buttons: Buttons,
    turned: f64,
    opens_doors: bool,
    presses: Vec<ButtonPress>,
    commands: Vec<PlayerCommand>,
    shared_images: Vec<String>,
}

struct FakeSession(Rc<RefCell<SessionLog>>);

impl SessionHandle for FakeSession {
    fn set_held_buttons(&self, buttons: Buttons) {
        self.0.borrow_mut().buttons = buttons;
    }

    fn turn(&self, degrees: f64) {
        self.0.borrow_mut().turned += degrees;
    }

    fn set_opens_doors(&self, opens_doors: bool) {
        self.0.borrow_mut().opens_doors = opens_doors;
    }

    fn press(&self, press: ButtonPress) {
        self.0.borrow_mut().presses.push(press);
    }

    fn command(&self, command: PlayerCommand) {
        self.0.borrow_mut().commands.push(command);
    }

    fn view(&self) -> RaceView {
        self.0.borrow().view.clone()
    }

    fn status(&self) -> SessionStatus {
        self.0.borrow().status.clone()
    }

    fn take_feedback(&self) -> Vec<FeedbackEvent> {
        Vec::new()
    }

    fn race_next(&self, _map: PathBuf) {}

    fn share_images(&self, images: Vec<String>) {
        self.0.borrow_mut().shared_images.extend(images);
    }

    fn server_label(&self) -> String {
        "den".into()
    }

    fn leave(self: Box<Self>) {}

    fn into_outcome(self: Box<Self>) -> Result<(), SessionFailure> {
        self.0.borrow_mut().failure.take().map_or(Ok(()), Err)
    }
}

struct Player {
    app: App,
    now: Duration,
    screen: TestScreen,
    /// The latest session.
    session: Rc<RefCell<SessionLog>>,
}

impl Player {
    fn new(screen: InitialScreen, driver: DriverKind) -> Self {
        Self::on(PlatformKind::Desktop, screen, driver)
    }

    fn on(platform: PlatformKind, screen: InitialScreen, driver: DriverKind) -> Self {
        let config = AppConfig {
            platform,
            typeface: Typeface::FULL,
            bundle: &BUNDLE,
            settings: Settings::default(),
            key_names: KeyNames::default(),
            racer: RacerOptions::default(),
            driver,
            is_unattended: driver != DriverKind::Person,
            password: None,
            bots: 0,
            format: Default::default(),
            offers_vote: false,
            load_options: Default::default(),
            fresh_seed: || 0,
            searched_times: Rc::new(|course| {
                (course == test_courses()[0].digest).then_some(Millis(1000))
            }),
            profiling_clock: || Duration::ZERO,
        };
        Self {
            app: App::new(screen, config, Duration::ZERO),
            now: Duration::ZERO,
            screen: TestScreen::new([96, 60]),
            session: Rc::default(),
        }
    }

    fn in_menu() -> Self {
        Self::new(InitialScreen::Menu, DriverKind::Person)
    }

    fn racing(target: SessionTarget, driver: DriverKind) -> Self {
        let mut player = Self::new(InitialScreen::Play(target), driver);
        player.start_session();
        player
    }

    fn racing_alone() -> Self {
        Self::racing(local(false), DriverKind::Person)
    }

    /// Starts the session that the app has asked for, in the middle of a race, and returns its request.
    #[track_caller]
    fn start_session(&mut self) -> LaunchRequest {
        let Some(PlatformRequest::StartSession(request)) = self.app.take_requests().pop() else {
            panic!("no session was requested");
        };
        let level = test_courses()[0].level.clone();
        self.session = Rc::default();
        self.session.borrow_mut().view = RaceView {
            scene: Scene::at_start(level.map()),
            level: Some(level),
            phase: RacePhase::Racing,
            role: PlayerRole::Racing,
            ..RaceView::default()
        };
        let session = Box::new(FakeSession(self.session.clone()));
        self.app.attach_session(request.clone(), session);
        self.wait(1000);
        request
    }

    fn fail_session(&mut self, kind: FailureKind) {
        let message = "it failed".into();
        self.session.borrow_mut().failure = Some(SessionFailure { kind, message });
        self.session.borrow_mut().status.connection = ConnectionState::Ended;
        self.wait(100);
    }

    /// Lets time pass, a tenth of a second at a step.
    fn wait(&mut self, millis: u64) {
        for _ in 0..millis / 100 {
            self.now += Duration::from_millis(100);
            if self.app.advance(self.now) {
                self.app.draw(&mut self.screen.frame());
            }
        }
    }

    fn receive(&mut self, event: PlatformEvent) {
        self.app.handle_event(event, self.now);
    }

    fn send(&mut self, input: WindowInput) {
        self.app.handle_input(input, self.now);
    }

    fn hold(&mut self, key: KeyCode) {
        self.send(WindowInput::KeyDown {
            key,
            typed: String::new(),
            is_repeat: false,
        });
    }

    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.hold(key);
            self.send(WindowInput::KeyUp(key));
        }
    }

    fn requests_best_times(&mut self) -> bool {
        self.wait(100);
        let is_read = |request: &_| matches!(request, PlatformRequest::ReadBestTimes(_));
        self.app.take_requests().iter().any(is_read)
    }
}

fn local(is_hosted: bool) -> SessionTarget {
    SessionTarget::Local(LocalGame {
        is_hosted,
        ..LocalGame::default()
    })
}

fn remote() -> SessionTarget {
    SessionTarget::Remote(RemoteGame::default())
}

#[test]
fn choosing_a_campaign_level_requests_the_very_course_that_was_loaded() {
    let courses = test_courses();
    let mut player = Player::in_menu();
    player.wait(100);
    player.receive(PlatformEvent::CampaignLoaded(courses.clone()));
    player.tap(&[Tab, Enter, ArrowRight, Enter]);
    let SessionTarget::Local(game) = player.start_session().target else {
        panic!("the campaign is local");
    };
    assert!(game.is_campaign && !game.is_hosted);
    assert_eq!(game.maps.len(), courses.len() - 1);
    for (item, course) in game.maps.iter().zip(&courses[1..]) {
        assert!(matches!(item, PlaylistItem::Loaded(loaded) if Arc::ptr_eq(loaded, course)));
    }
}

#[test]
fn best_times_are_not_read_until_the_session_has_closed() {
    let mut player = Player::in_menu();
    player.receive(PlatformEvent::CampaignLoaded(test_courses()));
    player.tap(&[Tab, Enter, Enter]);
    player.start_session();
    player.tap(&[Escape]);
    assert!(!player.requests_best_times());
    player.receive(PlatformEvent::SessionClosed(Ok(())));
    assert!(player.requests_best_times());
}

#[test]
fn hosting_from_the_menu_holds_the_lobby_under_the_name_just_typed() {
    let mut player = Player::in_menu();
    player.wait(100);
    player.tap(&[Tab, Tab, Tab, Tab, Tab, Enter, Tab]);
    player.send(WindowInput::Text("s".into()));
    player.tap(&[Tab, Tab, Enter]);
    assert_eq!(player.start_session().racer.name, "Racers");
    let hold = PlayerCommand::Host(HostCommand::Hold(true));
    assert_eq!(player.session.borrow().commands, [hold]);
}

#[test]
fn a_race_is_drawn_at_any_size_with_every_debug_view_and_overlay() {
    let mut player = Player::racing_alone();
    for key in [KeyX, KeyM, F3, Tab, KeyP] {
        let before = player.screen.pixels.clone();
        player.hold(key);
        player.wait(100);
        for size in [[0, 0]].into_iter().chain(SIZES) {
            player.screen = TestScreen::new(size);
            player.app.draw(&mut player.screen.frame());
        }
        assert!(player.screen.pixels != before, "{key:?} changes nothing");
    }
}

#[test]
fn a_click_lands_on_its_button_when_the_frame_is_smaller_than_the_window() {
    let mut player = Player::racing_alone();
    player.app.set_frame_scale(0.5);
    player.tap(&[KeyP]);
    player.wait(100);
    assert!(!player.app.wants_mouse());
    // "Resume", in a window of 192 by 120.
    player.send(WindowInput::Pointer([148.0, 109.0]));
    player.send(WindowInput::ButtonDown);
    assert!(player.app.wants_mouse());
}

#[test]
fn respawn_acts_once_after_it_has_been_held() {
    let mut player = Player::racing_alone();
    player.hold(KeyR);
    player.wait(500);
    assert!(player.session.borrow().presses.is_empty());
    player.wait(2000);
    assert_eq!(player.session.borrow().presses, [ButtonPress::Respawn]);
}

#[test]
fn only_a_host_is_asked_about_images() {
    for (target, is_asked) in [
        (local(true), true),
        (local(false), false),
        (remote(), false),
    ] {
        let mut player = Player::racing(target, DriverKind::Person);
        player.session.borrow_mut().status.withheld_images = vec!["passport.jpg".into()];
        player.wait(100);
        assert_eq!(player.app.notices.any_showing(player.now), is_asked);
    }
}

#[test]
fn a_host_agrees_only_to_the_images_that_were_listed() {
    let mut player = Player::racing(local(true), DriverKind::Person);
    let withhold = |player: &mut Player, image: &str| {
        player.session.borrow_mut().status.withheld_images = vec![image.into()];
        player.wait(100);
    };
    withhold(&mut player, "sky.jpg");
    player.app.review_withheld_images();
    withhold(&mut player, "passport.jpg");
    assert!(!player.app.has_dialog());
    player.app.review_withheld_images();
    player.tap(&[ArrowRight, Enter]);
    assert_eq!(player.session.borrow().shared_images, ["passport.jpg"]);
}

#[test]
fn an_error_waits_for_a_person_but_not_for_the_autopilot() {
    for (driver, quits) in [(DriverKind::Person, false), (DriverKind::Autopilot, true)] {
        let mut player = Player::racing(local(false), driver);
        player.fail_session(FailureKind::Other);
        player.wait(1900);
        assert!(player.app.has_dialog() && !player.app.has_quit());
        player.wait(100);
        assert_eq!(player.app.has_quit(), quits);
        assert!(player.app.finish().is_err());
    }
}

#[test]
fn a_password_that_is_asked_for_is_given_on_the_next_try() {
    let mut player = Player::racing(remote(), DriverKind::Person);
    player.fail_session(FailureKind::Disconnected {
        address: "den".into(),
        reason: DisconnectReason::PasswordNeeded,
    });
    player.send(WindowInput::Text("sesame".into()));
    player.tap(&[Enter]);
    let with_password = RemoteGame {
        password: Some("sesame".into()),
        ..RemoteGame::default()
    };
    let retry = player.start_session();
    assert_eq!(retry.target, SessionTarget::Remote(with_password));
    assert!(player.app.finish().is_ok());
}

#[test]
fn a_replay_that_is_read_after_the_player_has_moved_on_is_ignored() {
    let mut player = Player::racing_alone();
    player.send(WindowInput::Dropped("slow.replay".into()));
    player.send(WindowInput::Dropped("map.cub".into()));
    player.receive(PlatformEvent::MapRead {
        path: "map.cub".into(),
        source: None,
    });
    player.start_session();
    player.receive(PlatformEvent::ReplayOpened {
        path: "slow.replay".into(),
        replay: Err("it is damaged".into()),
    });
    assert!(!player.app.has_dialog());
}
