//! A guest's name and keys, and a host's confirmations.

use cubrace_core::map::Rgb;
use cubrace_core::mode::{GameMode, SeriesFormat, SeriesProgress};
use cubrace_core::protocol::{RacerId, ReconnectToken, RoomMember, RoundInfo, Welcome};
use cubrace_core::standings::RacerProfile;
use cubrace_core::text::DEFAULT_NAME;
use cubrace_core::time::Millis;
use cubrace_render::scene::{Entity, EntityKind};

use super::*;
use crate::menu::MenuChoice;
use crate::ui::KeyCode::{KeyT, KeyW};

impl Player {
    /// In a race with so many rivals, who all stand on the start.
    fn among(rivals: u16, target: SessionTarget, mode: GameMode) -> Self {
        let mut player = Self::racing(target, DriverKind::Person);
        let member = |id| RoomMember {
            id: RacerId(id),
            profile: RacerProfile {
                name: format!("racer {id}"),
                colour: Rgb::WHITE,
                driver: DriverKind::Person,
            },
            is_spectator: false,
            is_ready: false,
            is_away: false,
            points: 0,
            is_out: false,
            is_muted: false,
        };
        let mut session = player.session.borrow_mut();
        let view = &mut session.view;
        view.members = Arc::new((0..=rivals).map(|id| (RacerId(id), member(id))).collect());
        view.welcome = Some(Welcome {
            id: RacerId(0),
            name: "racer 0".into(),
            room: "main".into(),
            token: ReconnectToken([0; 16]),
            is_host: true,
            lockstep: false,
        });
        view.round = Some(Arc::new(RoundInfo {
            id: Default::default(),
            name: "maze:0:9x9".into(),
            level: test_courses()[0].package.info(),
            course: test_courses()[0].digest,
            par: None,
            is_last: false,
            resumes: false,
            series: SeriesProgress {
                format: SeriesFormat::new(mode),
                race: 1,
                contenders: 0,
            },
        }));
        for id in 1..=rivals {
            let kind = EntityKind::Racer {
                name: format!("racer {id}").into(),
                colour: Rgb::WHITE,
                running: false,
                ghost: false,
            };
            view.scene.entities.push(Entity {
                pose: view.scene.camera.pose,
                kind,
            });
        }
        drop(session);
        player.wait(100);
        player
    }

    fn type_key(&mut self, key: KeyCode, typed: &str, is_repeat: bool) {
        self.send(WindowInput::KeyDown {
            key,
            typed: typed.into(),
            is_repeat,
        });
    }

    fn take_commands(&mut self) -> Vec<PlayerCommand> {
        let mut commands = std::mem::take(&mut self.session.borrow_mut().commands);
        commands.retain(|command| !matches!(command, PlayerCommand::Pause(_)));
        commands
    }
}

fn remote() -> SessionTarget {
    SessionTarget::Remote(RemoteGame::default())
}

#[test]
fn a_guest_with_no_name_is_asked_for_one_once() {
    for (typed, name) in [("Zoë", "Zoë"), ("", DEFAULT_NAME)] {
        let mut player = Player::in_menu();
        player.app.context.racer.name = DEFAULT_NAME.into();
        player.app.choose(MenuChoice::Join("den".into()));
        assert!(player.app.has_dialog());
        player.send(WindowInput::Text(typed.into()));
        player.tap(&[Enter]);
        assert_eq!(player.start_session().racer.name, name);
        assert_eq!(player.app.settings().name, name);

        player.app.choose(MenuChoice::Join("den".into()));
        assert_eq!(player.start_session().racer.name, name);
    }
}

#[test]
fn enter_opens_no_chat_on_arrival_or_on_the_run() {
    let mut player = Player::among(1, remote(), GameMode::Race);
    player.tap(&[Enter]);
    assert!(!player.app.is_typing());

    player.wait(6000);
    player.hold(KeyW);
    player.tap(&[Enter]);
    assert!(!player.app.is_typing());
    assert_eq!(player.session.borrow().buttons, Buttons::FORWARD);

    player.send(WindowInput::KeyUp(KeyW));
    player.tap(&[Enter]);
    assert!(player.app.is_typing());
}

#[test]
fn keys_that_are_down_when_the_chat_opens_type_nothing() {
    let mut player = Player::among(1, remote(), GameMode::Race);
    player.type_key(KeyW, "w", false);
    player.type_key(KeyT, "t", false);
    player.type_key(KeyT, "t", true);
    player.type_key(KeyW, "w", true);
    player.send(WindowInput::KeyUp(KeyW));
    player.type_key(KeyW, "W", false);
    player.type_key(KeyW, "W", true);
    player.tap(&[Enter]);
    assert_eq!(player.take_commands(), [PlayerCommand::Chat("WW".into())]);
}

#[test]
fn restart_is_another_try_in_time_attack_and_nothing_in_a_shared_race() {
    for (mode, commands) in [
        (GameMode::TimeAttack, vec![PlayerCommand::Retry]),
        (GameMode::Race, vec![]),
    ] {
        let mut player = Player::among(1, remote(), mode);
        player.tap(&[KeyCode::Backspace]);
        assert_eq!(player.take_commands(), commands);
    }
}

#[test]
fn a_ban_waits_for_its_confirmation_and_enter_alone_declines() {
    let ban = HostCommand::Ban(RacerId(1));
    let mut player = Player::among(1, local(true), GameMode::Race);
    player.app.handle_exit(play::PlayExit::Confirm(ban));
    player.tap(&[Enter]);
    assert_eq!(player.take_commands(), []);

    player.app.handle_exit(play::PlayExit::Confirm(ban));
    player.tap(&[ArrowRight, Enter]);
    assert_eq!(player.take_commands(), [PlayerCommand::Host(ban)]);
}

#[test]
fn the_field_stands_apart_on_the_floor_at_the_start_and_later_where_it_really_is() {
    let mut player = Player::among(6, remote(), GameMode::Race);
    let positions = |player: &Player| -> Vec<[f64; 2]> {
        let entities = &player.app.race().unwrap().scene.entities;
        entities.iter().map(|entity| entity.pose.position).collect()
    };
    let view = player.session.borrow().view.clone();
    let start = view.scene.camera.pose.position;
    let mut taken = vec![start];
    for [x, y] in positions(&player) {
        let cell = cubrace_core::geometry::Cell::new(x as i32, y as i32);
        assert!(!view.level.as_ref().unwrap().map().kind(cell).is_obstacle());
        assert!(
            taken
                .iter()
                .all(|other| (x - other[0]).hypot(y - other[1]) > 0.4),
            "{taken:?}"
        );
        taken.push([x, y]);
    }
    assert_eq!(player.app.race().unwrap().scene.camera, view.scene.camera);

    player.session.borrow_mut().view.clock = Millis(5000);
    player.wait(100);
    assert_eq!(positions(&player), [start; 6]);
}
