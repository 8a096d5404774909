//! The panels over a race.

use std::collections::BTreeMap;
use std::sync::Arc;

use cubrace_core::map::Rgb;
use cubrace_core::protocol::{
    Ballot, BallotOption, HostCommand, RaceOutcome, RaceResults, RacerId, ReconnectToken,
    RoomMember, SeriesStanding, SeriesTable, Standing, Welcome,
};
use cubrace_core::standings::{DriverKind, RacerProfile};
use cubrace_core::time::Millis;

use super::*;
use crate::menu::DialogAnswer;
use crate::replica::PlayerCommand;
use crate::ui::KeyCode::{ArrowLeft, ArrowRight, Enter, PageDown, Tab};
use crate::ui::test_screen::{SIZES, TestScreen, key};
use crate::ui::{Colour, ControlLabels, Focus, KeyCode, KeyNames, UiEvent};
use crate::view::{RacePhase, RaceView, VoteView};

fn context_of(view: &RaceView) -> RaceMenuContext<'_> {
    RaceMenuContext {
        guest_link: Some("http://192.0.2.1:4242/"),
        view,
        addresses: &[],
        withheld_images: &[],
        chat_draft: None,
        is_solo: false,
        is_campaign: false,
        races_platinum: false,
        shown_for: Duration::from_secs(3),
    }
}

/// As its host sees a room of 256 with the longest names.
fn crowded_room() -> RaceView {
    let profile = RacerProfile {
        name: "W".repeat(24),
        colour: Rgb::WHITE,
        driver: DriverKind::Person,
    };
    let member = |id| {
        (
            id,
            RoomMember {
                id,
                profile: profile.clone(),
                is_spectator: false,
                is_ready: false,
                is_away: false,
                points: 3,
                is_out: false,
                is_muted: false,
            },
        )
    };
    let welcome = Welcome {
        id: RacerId(0),
        name: Default::default(),
        room: Default::default(),
        token: ReconnectToken([0; 16]),
        is_host: true,
        lockstep: false,
    };
    let members = Arc::new(BTreeMap::from_iter((0..256).map(RacerId).map(member)));
    RaceView {
        welcome: Some(welcome),
        members,
        ..RaceView::default()
    }
}

fn last_action(view: &RaceView, size: [usize; 2], keys: &[KeyCode]) -> Option<RaceMenuAction> {
    show_panel(view, size, keys, &mut PanelState::default())
}

fn show_panel(
    view: &RaceView,
    size: [usize; 2],
    keys: &[KeyCode],
    state: &mut PanelState,
) -> Option<RaceMenuAction> {
    let mut screen = TestScreen::new(size);
    let mut focus = Focus::default();

    let context = RaceMenuContext {
        chat_draft: Some("hi"),
        ..context_of(view)
    };
    let labels = ControlLabels {
        bindings: &Default::default(),
        names: &KeyNames::default(),
    };
    let mut show = |form: &mut Form| {
        lobby::show(form, context, labels, state).or(results::show(form, context, labels, state))
    };
    keys.iter()
        .map(|&code| screen.draw(|canvas| Form::run(canvas, &mut focus, key(code), &mut show)))
        .last()
        .flatten()
}

#[test]
fn the_host_of_a_crowd_can_ready_start_and_kick_from_any_page() {
    let view = RaceView {
        phase: RacePhase::Lobby {
            held: true,
            racers_missing: 0,
            downloading: 0,
            starts_in: None,
        },
        ..crowded_room()
    };
    let command = |keys: &[KeyCode]| match last_action(&view, [240, 150], keys) {
        Some(RaceMenuAction::Command(command)) => Some(command),
        _ => None,
    };
    assert_eq!(command(&[Enter]), Some(PlayerCommand::Ready(true)));
    assert_eq!(
        command(&[ArrowLeft, Enter]),
        Some(PlayerCommand::Host(HostCommand::Start))
    );
    let keys = [&[PageDown][..], &[Tab; 8], &[Enter]].concat();
    assert!(matches!(
        last_action(&view, [240, 150], &keys),
        Some(RaceMenuAction::Confirm(HostCommand::Kick(RacerId(12))))
    ));
}

/// The room's results, in the order of its ids.
fn crowded_results(is_final: bool) -> RaceView {
    let mut view = crowded_room();
    let standing = |member: &RoomMember| Standing {
        id: member.id,
        profile: member.profile.clone(),
        place: u32::from(member.id.0) + 1,
        time: (member.id.0 < 3).then_some(Millis(5000)),
        points: 1,
        total_points: 9,
        outcome: RaceOutcome::Scored,
        verdict: None,
    };
    let standings: Vec<Standing> = view.members.values().map(standing).collect();
    let in_series = |standing: &Standing| SeriesStanding {
        id: Some(standing.id),
        profile: standing.profile.clone(),
        place: standing.place,
        points: 9,
        time: standing.time,
        is_out: false,
    };
    let series = SeriesTable {
        is_final,
        standings: standings.iter().map(in_series).collect(),
        ..SeriesTable::default()
    };
    view.phase = RacePhase::Results(Arc::new(RaceResults {
        round: Default::default(),
        standings,
        paths: vec![],
        records: vec![],
        counts: true,
        series,
    }));
    view
}

#[test]
fn the_results_open_at_the_players_own_row() {
    let mut view = crowded_results(false);
    view.welcome.as_mut().unwrap().id = RacerId(200);
    let mut state = PanelState::default();
    show_panel(&view, [960, 600], &[Tab], &mut state);
    assert_eq!(state.page, Some(200 / 7));
}

#[test]
fn a_vote_leaves_enter_to_ready_and_a_damaged_picture_is_only_blank() {
    let mut view = crowded_results(false);
    let option = BallotOption {
        name: "maze:1:9x9".into(),
        par: None,
        picture: vec![0xff, 0xd8, 0xff],
    };
    let ballot = Arc::new(Ballot {
        round: Default::default(),
        options: vec![option; 3],
    });
    view.vote = Some(VoteView {
        ballot,
        count: [1, 2, 3],
        own: None,
    });
    let vote = [&[Tab; 6][..], &[Enter]].concat();
    assert!(matches!(
        last_action(&view, [960, 600], &vote),
        Some(RaceMenuAction::Command(PlayerCommand::Vote(1)))
    ));
    assert!(matches!(
        last_action(&view, [960, 600], &[&vote[..], &[Enter]].concat()),
        Some(RaceMenuAction::Command(PlayerCommand::Ready(true)))
    ));
}

#[test]
fn the_results_and_the_podium_of_a_crowd_fit_any_window() {
    for (size, is_final) in SIZES
        .into_iter()
        .flat_map(|size| [(size, false), (size, true)])
    {
        let view = crowded_results(is_final);
        assert!(matches!(
            last_action(&view, size, &[PageDown, Enter]),
            Some(RaceMenuAction::Command(PlayerCommand::Ready(true)))
        ));
    }
}

/// A host's lobby, at one pixel to a unit, whose guests come and go between events.
struct HostLobby {
    view: RaceView,
    withheld_images: Vec<String>,
    focus: Focus,
    panel: PanelState,
    screen: TestScreen,
}

impl HostLobby {
    /// The middle of the first guest's Kick button.
    const FIRST_KICK: [f32; 2] = [440.0, 160.0];

    fn with_guests(ids: &[u16]) -> Self {
        let view = RaceView::default();
        let mut lobby = Self {
            view,
            withheld_images: Vec::new(),
            focus: Focus::default(),
            panel: PanelState::default(),
            screen: TestScreen::unscaled(),
        };
        lobby.set_guests(ids);
        lobby
    }

    fn set_guests(&mut self, ids: &[u16]) {
        let phase = RacePhase::Lobby {
            held: true,
            racers_missing: 0,
            downloading: 0,
            starts_in: None,
        };
        self.view = RaceView {
            phase,
            ..crowded_room()
        };
        Arc::make_mut(&mut self.view.members).retain(|id, _| id.0 == 0 || ids.contains(&id.0));
        self.send(None);
    }

    fn send(&mut self, event: Option<UiEvent>) -> Option<RaceMenuAction> {
        let context = RaceMenuContext {
            withheld_images: &self.withheld_images,
            ..context_of(&self.view)
        };
        let labels = ControlLabels {
            bindings: &Default::default(),
            names: &KeyNames::default(),
        };
        let show = |form: &mut Form| lobby::show(form, context, labels, &mut self.panel);
        self.screen
            .draw(|canvas| Form::run(canvas, &mut self.focus, event, show))
    }

    fn command(&mut self, event: Option<UiEvent>) -> Option<PlayerCommand> {
        match self.send(event)? {
            RaceMenuAction::Command(command) => Some(command),
            RaceMenuAction::Confirm(command) => Some(PlayerCommand::Host(command)),
            _ => None,
        }
    }

    fn tab(&mut self, times: usize) {
        for _ in 0..times {
            self.send(key(Tab));
        }
    }
}

fn kick(id: u16) -> Option<PlayerCommand> {
    Some(PlayerCommand::Host(HostCommand::Kick(RacerId(id))))
}

#[test]
fn after_a_click_on_kick_enter_is_ready_and_a_double_click_kicks_nobody_else() {
    let mut lobby = HostLobby::with_guests(&[1, 2, 3]);
    let point = Some(UiEvent::PointerMoved(HostLobby::FIRST_KICK));
    let click = Some(UiEvent::Click(HostLobby::FIRST_KICK));
    lobby.send(point.clone());
    assert_eq!(lobby.command(click.clone()), kick(1));
    lobby.set_guests(&[2, 3]);
    assert_eq!(lobby.command(click.clone()), None);
    lobby.send(point);
    assert_eq!(lobby.command(key(Enter)), Some(PlayerCommand::Ready(true)));
    assert_eq!(lobby.command(click), kick(2));
}

#[test]
fn the_focus_follows_a_guest_and_returns_to_ready_when_they_go() {
    let mut lobby = HostLobby::with_guests(&[2, 3, 4]);
    lobby.tab(6);
    lobby.set_guests(&[1, 2, 3, 4]);
    assert_eq!(lobby.command(key(Enter)), kick(2));
    assert_eq!(lobby.command(key(Enter)), Some(PlayerCommand::Ready(true)));
    lobby.tab(6);
    lobby.set_guests(&[3, 4]);
    assert_eq!(lobby.command(key(Enter)), Some(PlayerCommand::Ready(true)));
}

#[test]
fn the_focus_stays_on_a_button_whose_label_changes() {
    let mut lobby = HostLobby::with_guests(&[]);
    lobby.tab(2);
    assert_eq!(
        lobby.command(key(Enter)),
        Some(PlayerCommand::Host(HostCommand::Hold(false)))
    );
    lobby.view.phase = RacePhase::Lobby {
        held: false,
        racers_missing: 0,
        downloading: 0,
        starts_in: None,
    };
    assert_eq!(
        lobby.command(key(Enter)),
        Some(PlayerCommand::Host(HostCommand::Hold(true)))
    );
}

#[test]
fn withheld_images_are_listed_in_pages_and_sent_only_on_purpose() {
    let mut lobby = HostLobby::with_guests(&[]);
    lobby.withheld_images = (0..25)
        .map(|number| format!("Pictures/{number}.jpg"))
        .collect();
    lobby.tab(5);
    assert!(matches!(
        lobby.send(key(Enter)),
        Some(RaceMenuAction::ReviewImages)
    ));

    let mut dialog = withheld_images::dialog(&lobby.withheld_images);
    let mut screen = TestScreen::unscaled();
    let mut send = |event| {
        (
            screen.draw(|canvas| dialog.show(canvas, event)),
            screen.count(Colour::CYAN),
        )
    };
    let (_, first_page) = send(None);
    send(key(PageDown));
    assert!(
        send(None).1 > first_page,
        "the second page has longer numbers"
    );
    for x in (0..960).step_by(40) {
        for y in (400..500).step_by(20) {
            send(Some(UiEvent::PointerMoved([x as f32, y as f32])));
        }
    }
    assert_eq!(send(key(Enter)).0, Some(DialogAnswer::No));
    send(key(ArrowRight));
    assert_eq!(send(key(Enter)).0, Some(DialogAnswer::Yes(None)));
}

#[test]
fn the_search_finds_one_racer_among_hundreds() {
    let everyone: Vec<u16> = (1..256).collect();
    let mut lobby = HostLobby::with_guests(&everyone);
    let members = Arc::make_mut(&mut lobby.view.members);
    members.get_mut(&RacerId(187)).unwrap().profile.name = "A Troll".into();
    lobby.tab(5);
    lobby.send(Some(UiEvent::Text("tro".into())));
    lobby.tab(3);
    assert_eq!(
        lobby.command(key(Enter)),
        Some(PlayerCommand::Host(HostCommand::Ban(RacerId(187))))
    );
}
