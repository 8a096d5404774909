//! The menu is never polled here, so it never looks at the network.

use std::collections::BTreeMap;

use cubrace_shared::map::Rgb;
use cubrace_shared::protocol::{Member, Order, RacerId, Results, Standing, Token, Welcome};
use cubrace_shared::standings::{Driver, Profile};
use cubrace_shared::time::Millis;
use winit::keyboard::KeyCode::{ArrowDown, ArrowLeft, ArrowRight, Enter, Escape, KeyE, PageDown, Tab};

use super::race::{Occasion, Request, lobby, results};
use super::*;
use crate::replica::Command;
use crate::settings::Control;
use crate::ui::Legend;
use crate::ui::easel::{BUNDLE, Easel, SIZES, key, typed};
use crate::view::{Phase, View};

struct Visit {
    menu: Menu,
    settings: Settings,
    easel: Easel,
    _home: tempfile::TempDir,
}

impl Visit {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let menu = Menu::new(&BUNDLE, Folders::within(home.path().into()));
        Self { menu, settings: Settings::default(), easel: Easel::new([240, 150]), _home: home }
    }

    fn send(&mut self, gesture: Option<Gesture>) -> Option<Choice> {
        self.easel.draw(|canvas| self.menu.show(canvas, gesture, &mut self.settings, &KeyNames::default()))
    }

    fn press(&mut self, keys: &[KeyCode]) -> Option<Choice> {
        keys.iter().map(|&code| self.send(key(code))).last().flatten()
    }

    /// So many buttons down the first page.
    fn open(&mut self, entry: usize) {
        (self.menu.page, self.menu.focus) = (Page::Home, Focus(entry));
        self.press(&[Enter]);
    }
}

#[test]
fn the_campaign_goes_on_from_the_first_level_not_finished() {
    let mut visit = Visit::new();
    let levels = visit.menu.campaign.arguments_from(0);
    assert_eq!(visit.press(&[Enter]), Some(Choice::Campaign(levels.clone())));
    visit.menu.campaign.chapters[0].best = Some(Millis(9000));
    assert_eq!(visit.press(&[Enter]), Some(Choice::Campaign(levels[1..].into())));
    let sixth = visit.press(&[ArrowDown, Enter, ArrowDown, ArrowRight, Enter]);
    assert_eq!(sixth, Some(Choice::Campaign(levels[5..].into())));
    assert_eq!(visit.press(&[Escape]), None);
    assert_eq!(visit.press(&[Escape]), Some(Choice::Quit));
}

#[test]
fn a_maze_and_an_address_are_as_they_were_typed() {
    let mut visit = Visit::new();
    visit.open(2);
    visit.press(&[Tab, ArrowRight, Tab, ArrowRight, Tab]);
    visit.send(typed("4x2"));
    assert_eq!(visit.press(&[Enter]), Some(Choice::Solo { map: "maze:42:55x55".into(), bots: 1 }));
    visit.open(3);
    assert_eq!(visit.press(&[Enter]), None);
    visit.send(typed(" den.local:4000"));
    assert_eq!(visit.press(&[Enter]), Some(Choice::Join("den.local:4000".into())));
}

#[test]
fn a_key_is_rebound_and_escape_gives_up_without_leaving() {
    let mut visit = Visit::new();
    visit.open(6);
    visit.press(&[ArrowRight, Enter, ArrowDown, ArrowLeft, Enter, Escape, Enter, KeyE]);
    assert_eq!(visit.settings.keys.key(Control::Forward), KeyE);
}

#[test]
fn every_page_fits_any_window() {
    let mut visit = Visit::new();
    for size in SIZES {
        visit.easel = Easel::new(size);
        for entry in 1..=7 {
            if entry < 7 {
                visit.open(entry)
            } else {
                visit.menu.open_ending()
            }
            visit.send(None);
            assert!(
                !matches!(visit.menu.page, Page::Home) && visit.easel.pixels.iter().any(|&pixel| pixel != 0)
            );
        }
    }
}

#[test]
fn a_wary_dialog_is_declined_by_enter_and_a_password_is_handed_back() {
    let mut easel = Easel::usual();
    let mut send = |dialog: &mut Dialog, gesture| easel.draw(|canvas| dialog.show(canvas, gesture));
    assert_eq!(
        send(&mut Dialog::new("", String::new()).offering("Trust it").wary(), key(Enter)),
        Some(Answer::No)
    );
    let mut dialog = Dialog::new("", "long ".repeat(2000)).asking_password();
    assert_eq!(send(&mut dialog, typed("open up")), None);
    assert_eq!(send(&mut dialog, key(Enter)), Some(Answer::Yes(Some("open up".into()))));
}

/// As its host sees a room of 256 with the longest names.
fn crowded_room() -> View {
    let profile = Profile { name: "W".repeat(24), colour: Rgb::WHITE, driver: Driver::Person };
    let member = |id| {
        (id, Member { id, profile: profile.clone(), spectator: false, ready: false, away: false, points: 3 })
    };
    let (name, room) = Default::default();
    let welcome =
        Welcome { id: RacerId(0), name, room, token: Token([0; 16]), is_host: true, lockstep: false };
    let members = Arc::new(BTreeMap::from_iter((0..256).map(RacerId).map(member)));
    View { welcome: Some(welcome), members, ..View::default() }
}

fn last_request(view: &View, size: [usize; 2], keys: &[KeyCode]) -> Option<Request> {
    let (mut easel, mut focus, mut page) = (Easel::new(size), Focus::default(), 0);
    let occasion = Occasion { view, addresses: &[], draft: Some("hi"), is_solo: false, is_campaign: false };
    let legend = Legend { bindings: &Default::default(), names: &KeyNames::default() };
    let mut show = |form: &mut Form| {
        lobby::show(form, occasion, legend, &mut page).or(results::show(form, occasion, legend, &mut page))
    };
    keys.iter()
        .map(|&code| easel.draw(|canvas| Form::run(canvas, &mut focus, key(code), &mut show)))
        .last()
        .flatten()
}

#[test]
fn the_host_of_a_crowd_can_ready_start_and_kick_from_any_page() {
    let view =
        View { phase: Phase::Lobby { held: true, racers_missing: 0, starts_in: None }, ..crowded_room() };
    let command = |keys: &[KeyCode]| match last_request(&view, [240, 150], keys) {
        Some(Request::Command(command)) => Some(command),
        _ => None,
    };
    assert_eq!(command(&[Enter]), Some(Command::Ready(true)));
    assert_eq!(command(&[ArrowLeft, Enter]), Some(Command::Order(Order::Start)));
    let kick = command(&[PageDown, Tab, Tab, Tab, Tab, Tab, Tab, Enter]);
    assert_eq!(kick, Some(Command::Order(Order::Kick(RacerId(12)))));
}

#[test]
fn the_results_of_a_crowd_fit_any_window() {
    let mut view = crowded_room();
    let standing = |member: &Member| {
        let (id, profile, time) =
            (member.id, member.profile.clone(), Some(Millis(5000)).filter(|_| member.id.0 < 3));
        Standing { id, profile, place: u32::from(id.0) + 1, time, points: 1, total_points: 9, verdict: None }
    };
    let standings = view.members.values().map(standing).collect();
    view.phase = Phase::Results(Arc::new(Results {
        round: Default::default(),
        standings,
        trails: vec![],
        records: vec![],
        race: 1,
        series: 5,
    }));
    for size in SIZES {
        assert!(matches!(
            last_request(&view, size, &[PageDown, Enter]),
            Some(Request::Command(Command::Ready(true)))
        ));
    }
}
