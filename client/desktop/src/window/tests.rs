//! The app with real sessions, alone or on loopback, and no window.

use std::fs;
use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use cubrace_core::map::LevelImage;
use cubrace_core::time::Millis;
use cubrace_game::app::WindowInput;
use cubrace_game::platform::RemoteGame;
use cubrace_game::session::{ConnectionState, Pilot};
use cubrace_game::ui::KeyCode::{
    self, ArrowRight, ArrowUp, Backspace, Enter, Escape, F12, KeyP, KeyR, KeyW, Tab,
};
use cubrace_game::ui::test_screen::{BUNDLE, TestScreen};
use cubrace_game::view::{RacePhase, RaceView};
use cubrace_native::app_dirs::AppDirs;
use cubrace_room::PlaylistItem;
use cubrace_service::config::ServerConfig;

use super::*;
use crate::session::{ServerTarget, Session};

const TIMEOUT: Duration = Duration::from_secs(30);
const HEADER: &str =
    "NO art:wall/ice\nSO art:wall/ice\nWE art:wall/ice\nEA art:wall/ice\nF 9,9,9\nC 9,9,9\n\n";
const CORRIDOR: &str = "1111111\n1E000G1\n1111111\n";
/// The goal is round a corner, so that running straight on never ends the race.
const DEAD_END: &str = "1111111\n1E00001\n1011111\n1G11111\n1111111\n";
const LEAKY: &str = "1111111\n1E000G1\n111 111\n";

/// A command line that plays `grid` alone, with all its files in `home`.
fn solo_config(grid: &str, home: &tempfile::TempDir) -> SessionConfig {
    let path = home.path().join("test.cub");
    fs::write(&path, [HEADER, grid].concat()).unwrap();
    SessionConfig {
        target: ServerTarget::Local {
            maps: vec![PlaylistItem::Argument(path.into())],
            load_options: Default::default(),
            server_config: Box::new(ServerConfig {
                countdown: Duration::ZERO,
                ..Default::default()
            }),
            serves_lan: false,
        },
        name: "Comet".into(),
        colour: None,
        pilot: Pilot::Person,
        ghost: Default::default(),
        replay_ghost: None,
        folders: AppDirs::in_folder(home.path().into()),
        game_name: None,
        host_password: None,
        holds_lobby: false,
        headless: false,
        races: None,
        recording_path: None,
        json: false,
    }
}

fn free_address() -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.local_addr().unwrap()
}

/// Makes a solo game a hosted one, and returns its server's options.
fn host_at(address: SocketAddr, config: &mut SessionConfig) -> &mut ServerConfig {
    let ServerTarget::Local {
        server_config,
        serves_lan,
        ..
    } = &mut config.target
    else {
        unreachable!()
    };
    *serves_lan = true;
    server_config.bind = Some(address);
    server_config
}

/// An app with its executor, as the window would run them.
struct Player {
    app: App,
    executor: RequestExecutor,
    config: SessionConfig,
    epoch: Instant,
    screen: TestScreen,
    home: tempfile::TempDir,
}

impl Player {
    fn opening(grid: &str, pilot: Pilot) -> Self {
        Self::new(grid, StartScreen::Play, |config| config.pilot = pilot)
    }

    /// `edit` changes a command line that plays that grid alone.
    fn new(grid: &str, start: StartScreen, edit: impl FnOnce(&mut SessionConfig)) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut config = solo_config(grid, &home);
        edit(&mut config);
        let settings = settings_file::load(&config.folders).unwrap();
        let mut player = Self {
            app: new_app(
                start,
                &config,
                settings.clone(),
                KeyNames::default(),
                &BUNDLE,
            ),
            executor: RequestExecutor::new(config.clone(), settings, &BUNDLE, || {}),
            config,
            epoch: Instant::now(),
            screen: TestScreen::new([96, 60]),
            home,
        };
        player.serve();
        player
    }

    /// A host on a free port of loopback, and its address.
    fn hosting(grid: &str, password: Option<&str>) -> (Self, SocketAddr) {
        let address = free_address();
        let mut host = Self::new(grid, StartScreen::Play, |config| {
            host_at(address, config);
            config.host_password = password.map(String::from);
        });
        host.see(|view| view.welcome.is_some());
        (host, address)
    }

    fn joining(address: SocketAddr, pilot: Pilot) -> Self {
        let mut guest = Self::new(DEAD_END, StartScreen::Play, |config| {
            config.target = ServerTarget::Remote(RemoteGame {
                address: address.to_string(),
                ..RemoteGame::default()
            });
            config.pilot = pilot;
        });
        guest.see(|view| view.welcome.is_some());
        guest
    }

    fn racing_on(grid: &str) -> Self {
        let mut player = Self::opening(grid, Pilot::Person);
        player.see(|view| view.phase == RacePhase::Racing);
        player
    }

    fn serve(&mut self) {
        self.executor.serve(&mut self.app, self.epoch.elapsed());
    }

    fn finish(&mut self) -> anyhow::Result<()> {
        self.executor.finish(&mut self.app)
    }

    #[track_caller]
    fn wait(&mut self, is_so: impl Fn(&App) -> bool) {
        let deadline = Instant::now() + TIMEOUT;
        while !is_so(&self.app) {
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(4));
            if self.app.advance(self.epoch.elapsed()) {
                self.app.draw(&mut self.screen.frame());
            }
            self.serve();
        }
    }

    #[track_caller]
    fn see(&mut self, is_so: impl Fn(&RaceView) -> bool) {
        self.wait(|app| app.race().is_some_and(&is_so));
    }

    fn race_on_for(&mut self, millis: u64) {
        let until = Millis(self.view().clock.0 + millis);
        self.see(|view| view.clock >= until);
    }

    fn view(&self) -> &RaceView {
        self.app.race().unwrap()
    }

    fn send(&mut self, input: WindowInput) {
        self.app.handle_input(input, self.epoch.elapsed());
        self.serve();
    }

    fn hold(&mut self, key: KeyCode) {
        self.send(WindowInput::KeyDown {
            key,
            typed: String::new(),
            is_repeat: false,
        });
    }

    fn tap(&mut self, key: KeyCode) {
        self.hold(key);
        self.send(WindowInput::KeyUp(key));
    }
}

fn x(view: &RaceView) -> f64 {
    view.scene.camera.pose.position[0]
}

#[test]
fn running_to_the_goal_shows_the_results_and_backspace_races_again() {
    let mut player = Player::racing_on(CORRIDOR);
    player.hold(KeyW);
    player.see(|view| matches!(view.phase, RacePhase::Results(_)));
    player.send(WindowInput::KeyUp(KeyW));
    player.wait(|app| !app.wants_mouse() && app.idle_timeout() > Some(Duration::ZERO));
    assert!(
        x(player.view()) < 4.0,
        "the camera backs away from the goal"
    );
    player.tap(Backspace);
    player.see(|view| view.phase == RacePhase::Racing && x(view) == 1.5);
    player.tap(Escape);
    assert!(player.app.has_quit() && player.finish().is_ok());
}

#[test]
fn losing_the_focus_releases_every_key_and_the_mouse() {
    let mut player = Player::racing_on(DEAD_END);
    player.hold(KeyW);
    player.hold(ArrowRight);
    assert!(player.app.wants_mouse());
    player.send(WindowInput::FocusLost);
    player.race_on_for(300);
    let pose = player.view().scene.camera.pose;
    player.race_on_for(200);
    assert!(
        player.view().scene.camera.pose == pose
            && x(player.view()) < 5.0
            && !player.app.wants_mouse()
    );
    player.send(WindowInput::ButtonDown);
    assert!(player.app.wants_mouse());
}

#[test]
fn the_mouse_turns_in_the_next_frame_and_arrows_move_if_asked_to() {
    let mut player = Player::new(DEAD_END, StartScreen::Play, |config| {
        fs::write(
            config.folders.settings.join("settings.toml"),
            "arrows_move = true",
        )
        .unwrap();
    });
    player.see(|view| view.phase == RacePhase::Racing);
    player.hold(ArrowUp);
    player.see(|view| x(view) > 2.0);
    player.send(WindowInput::Look(250.0));
    player.app.advance(player.epoch.elapsed());
    assert_eq!(player.view().scene.camera.pose.heading, 120.0);
}

#[test]
fn respawning_takes_a_hold() {
    let mut player = Player::racing_on(DEAD_END);
    player.hold(KeyW);
    player.see(|view| x(view) > 3.0);
    player.send(WindowInput::KeyUp(KeyW));
    player.tap(KeyR);
    player.race_on_for(800);
    assert!(x(player.view()) > 3.0);
    player.hold(KeyR);
    player.see(|view| x(view) == 1.5);
}

#[test]
fn settings_pause_a_solo_race_and_the_field_of_view_is_saved() {
    let mut player = Player::racing_on(DEAD_END);
    player.tap(KeyP);
    player.wait(|app| app.idle_timeout() > Some(Duration::ZERO));
    let clock = player.view().clock;
    let picture = player.screen.pixels.clone();
    for key in [ArrowUp; 7].into_iter().chain([ArrowRight]) {
        player.tap(key);
    }
    player.wait(|app| app.idle_timeout() > Some(Duration::ZERO));
    assert!(
        player.view().clock == clock
            && player.screen.pixels != picture
            && !player.app.wants_mouse()
    );
    let dirs = player.config.folders.clone();
    player.wait(|_| settings_file::load(&dirs).unwrap().field_of_view.get() == 68);
    player.tap(Escape);
    player.race_on_for(50);
}

#[test]
fn a_screenshot_is_the_frame() {
    let mut player = Player::racing_on(DEAD_END);
    player.tap(F12);
    player.app.draw(&mut player.screen.frame());
    player.finish().unwrap();
    let saved = fs::read_dir(player.home.path().join("screenshots"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(fs::read(saved.path()).unwrap() == screenshot::png(&player.screen.frame()).unwrap());
}

#[test]
fn an_invalid_map_can_be_played_anyway_and_another_dropped_on_it() {
    let mut player = Player::opening(LEAKY, Pilot::Person);
    player.wait(|app| app.race().is_none());
    assert!(!player.app.has_quit());
    player.tap(Enter);
    player.see(|view| view.phase == RacePhase::Racing);
    let dropped = player.home.path().join("dropped.cub");
    fs::write(&dropped, [HEADER, CORRIDOR].concat()).unwrap();
    player.send(WindowInput::Dropped(dropped));
    player.wait(App::has_map_sheet);
    player.tap(Enter);
    player.see(|view| {
        view.round
            .as_ref()
            .is_some_and(|round| round.name == "dropped (tour)")
    });
    assert!(player.finish().is_ok());
}

#[test]
fn an_error_waits_for_a_person_but_not_for_the_autopilot() {
    for (pilot, quits) in [(Pilot::Person, false), (Pilot::Autopilot, true)] {
        let mut player = Player::opening(LEAKY, pilot);
        player.wait(|app| app.race().is_none());
        player
            .app
            .advance(player.epoch.elapsed() + Duration::from_secs(5));
        assert_eq!(player.app.has_quit(), quits);
        assert!(
            player
                .finish()
                .unwrap_err()
                .to_string()
                .contains("test.cub")
        );
    }
}

#[test]
fn a_host_who_holds_the_lobby_is_still_there_when_the_first_guest_comes() {
    let is_held = |view: &RaceView| matches!(view.phase, RacePhase::Lobby { held: true, .. });
    let address = free_address();
    let mut host = Player::new(DEAD_END, StartScreen::Play, |config| {
        host_at(address, config);
        config.holds_lobby = true;
    });
    host.see(is_held);
    let mut guest = Player::joining(address, Pilot::Autopilot);
    guest.see(is_held);
    guest.finish().unwrap();
    host.finish().unwrap();
}

#[test]
fn escape_asks_a_person_in_a_shared_game_and_enter_stays() {
    let (mut host, address) = Player::hosting(DEAD_END, None);
    host.tap(Escape);
    assert!(host.app.has_dialog());
    host.tap(Escape);

    let mut guest = Player::joining(address, Pilot::Person);
    guest.tap(Escape);
    assert!(guest.app.has_dialog() && !guest.app.wants_mouse());
    guest.tap(Enter);
    assert!(!guest.app.has_dialog() && guest.app.race().is_some());
    for key in [Escape, ArrowRight, Enter] {
        guest.tap(key);
    }
    assert!(guest.app.has_quit() && guest.finish().is_ok());

    let mut autopilot = Player::joining(address, Pilot::Autopilot);
    autopilot.tap(Escape);
    assert!(autopilot.app.has_quit() && autopilot.finish().is_ok());
    host.finish().unwrap();
}

/// The app is never advanced while its menu is up, so it never searches the network.
#[test]
fn the_command_lines_password_is_given_to_a_game_joined_from_the_menu() {
    let (mut host, address) = Player::hosting(DEAD_END, Some("sesame"));
    let mut guest = Player::new(DEAD_END, StartScreen::Menu, |config| {
        config.host_password = Some("sesame".into())
    });
    for key in [Tab, Tab, Tab, Tab, Enter] {
        guest.tap(key);
    }
    guest.send(WindowInput::Text(address.to_string()));
    guest.tap(Enter);
    guest.wait(|app| app.race().is_none_or(|view| view.welcome.is_some()));
    assert!(guest.app.race().is_some(), "the guest was turned away");
    guest.finish().unwrap();
    host.finish().unwrap();
}

#[test]
fn a_session_waits_for_the_one_before_it_to_free_the_port() {
    let (mut host, _) = Player::hosting(DEAD_END, None);
    host.finish().unwrap();
    let mut previous = None;
    for _ in 0..3 {
        let session = Session::start_after(previous.as_mut(), host.config.clone(), &BUNDLE);
        while session.status().connection == ConnectionState::Connecting {
            std::thread::sleep(Duration::from_millis(1));
        }
        if let Some(closed) = previous.replace(session.finish_in_background()) {
            closed.wait().unwrap();
        }
    }
    previous.unwrap().wait().unwrap();
}

#[test]
fn a_replay_that_cannot_be_saved_is_reported_though_the_player_has_left() {
    let mut player = Player::new(CORRIDOR, StartScreen::Play, |config| {
        config.pilot = Pilot::Autopilot;
        config.recording_path = Some(config.folders.data.join("test.cub/race.replay"));
    });
    player.see(|view| matches!(view.phase, RacePhase::Results(_)));
    player.tap(Enter);
    player.see(|view| !matches!(view.phase, RacePhase::Results(_)));
    player.tap(Escape);
    assert!(format!("{:#}", player.finish().unwrap_err()).contains("race.replay"));
}

/// Gives the map at `test.cub` a sky that is a loose picture in the temporary folder, outside any project.
fn name_a_personal_picture(config: &mut SessionConfig) -> tempfile::NamedTempFile {
    let picture = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    image::RgbImage::new(3, 2).save(picture.path()).unwrap();
    let map = config.folders.data.join("test.cub");
    let name = picture.path().file_name().unwrap().display();
    fs::write(
        &map,
        format!("SKY ../{name}\n{}", fs::read_to_string(&map).unwrap()),
    )
    .unwrap();
    picture
}

fn has_own_image(view: &RaceView) -> bool {
    view.level
        .iter()
        .flat_map(|level| level.images())
        .any(|image| matches!(image, LevelImage::Pixels(_)))
}

#[test]
fn solo_play_shows_an_image_that_may_not_leave_the_machine() {
    let mut picture = None;
    let mut player = Player::new(DEAD_END, StartScreen::Play, |config| {
        picture = Some(name_a_personal_picture(config))
    });
    player.see(has_own_image);
}

#[test]
fn a_guest_gets_a_withheld_image_only_once_the_host_agrees() {
    let home = tempfile::tempdir().unwrap();
    let address = free_address();
    let mut config = solo_config(DEAD_END, &home);
    let _picture = name_a_personal_picture(&mut config);
    host_at(address, &mut config).min_racers = 3;
    let host = Session::start(config, &BUNDLE);
    let deadline = Instant::now() + TIMEOUT;
    while host.status().withheld_images.len() != 1 {
        assert!(Instant::now() < deadline, "no image was withheld");
        std::thread::sleep(Duration::from_millis(4));
    }
    let mut guest = Player::joining(address, Pilot::Person);
    guest.see(|view| view.level.is_some());
    assert!(!has_own_image(guest.view()));

    host.share_images(host.status().withheld_images);
    guest.see(has_own_image);
}

#[test]
fn a_dropped_replay_that_does_not_open_gives_a_dialog() {
    let mut player = Player::racing_on(DEAD_END);
    let path = player.home.path().join("notes.replay");
    fs::write(&path, "somebody's notes").unwrap();
    player.send(WindowInput::Dropped(path));
    player.wait(App::has_dialog);
    assert!(player.app.race().is_some());
}
