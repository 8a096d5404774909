//! The menu's pages and dialogs.

use cubrace_assets::MapRef;
use cubrace_core::maze::{MazeSize, MazeSpec};
use cubrace_core::time::Millis;

use super::*;
use crate::campaign::test_courses;
use crate::platform::{LanGame, ReplaySummary};
use crate::settings::Control;
use crate::ui::KeyCode::{ArrowDown, ArrowLeft, ArrowRight, Enter, Escape, KeyE, PageDown, Tab};
use crate::ui::test_screen::{SIZES, TestScreen, key, typed};

const FRESH_SEED: u64 = 7;

struct TestMenu {
    menu: Menu,
    settings: Settings,
    screen: TestScreen,
}

impl TestMenu {
    /// A menu that has its levels, none of which has been finished.
    fn new() -> Self {
        let mut test = Self::before_the_levels();
        test.receive(PlatformEvent::CampaignLoaded(test_courses()));
        assert!(test.requests_best_times());
        test.receive(PlatformEvent::BestTimesRead(Ok(Vec::new())));
        test
    }

    fn before_the_levels() -> Self {
        let defaults = SetupDefaults {
            platform: Default::default(),
            password: None,
            bots: 0,
            format: Default::default(),
            offers_vote: false,
            fresh_seed: || FRESH_SEED,
            searched_times: std::rc::Rc::new(|_| None),
        };
        Self {
            menu: Menu::new(defaults),
            settings: Settings::default(),
            screen: TestScreen::new([240, 150]),
        }
    }

    fn receive(&mut self, event: PlatformEvent) {
        self.menu.receive(event).unwrap();
    }

    fn poll(&mut self) -> Vec<PlatformRequest> {
        let mut requests = Vec::new();
        self.menu.poll(&mut requests);
        requests
    }

    fn requests_best_times(&mut self) -> bool {
        let mut requests = Vec::new();
        self.menu.request_best_times(&mut requests);
        !requests.is_empty()
    }

    fn send(&mut self, event: Option<UiEvent>) -> Option<MenuChoice> {
        self.screen.draw(|canvas| {
            self.menu
                .show(canvas, event, &mut self.settings, &KeyNames::default())
        })
    }

    fn press(&mut self, keys: &[KeyCode]) -> Option<MenuChoice> {
        keys.iter()
            .map(|&code| self.send(key(code)))
            .last()
            .flatten()
    }

    /// Opens the page whose button is this far down the home page.
    fn open(&mut self, entry: usize) {
        self.menu.page = Page::Home;
        self.menu.focus = Focus::default();
        self.press(&vec![Tab; entry]);
        self.press(&[Enter]);
    }
}

#[test]
fn the_campaign_goes_on_from_the_first_level_not_finished() {
    let mut test = TestMenu::new();
    let levels = test.menu.campaign.playlist_from(0);
    assert_eq!(
        test.press(&[Enter]),
        Some(MenuChoice::Campaign(levels.clone()))
    );
    test.menu.campaign.levels[0].best = Some(Millis(9000));
    assert_eq!(
        test.press(&[Enter]),
        Some(MenuChoice::Campaign(levels[1..].into()))
    );
    let sixth = test.press(&[ArrowDown, Enter, ArrowDown, ArrowRight, Enter]);
    assert_eq!(sixth, Some(MenuChoice::Campaign(levels[5..].into())));
    assert_eq!(test.press(&[Escape]), None);
    assert_eq!(test.press(&[Escape]), Some(MenuChoice::Quit));
}

#[test]
fn eighteen_levels_are_on_one_page_and_more_turn_it() {
    for (count, keys) in [
        (
            18,
            [&[ArrowDown; 2][..], &[ArrowRight; 5], &[Enter]].concat(),
        ),
        (19, vec![PageDown, Tab, Enter]),
    ] {
        let mut test = TestMenu::new();
        let courses = test_courses().into_iter().cycle().take(count);
        test.receive(PlatformEvent::CampaignLoaded(courses.collect()));
        test.open(1);
        let last = test.menu.campaign.playlist_from(count - 1);
        assert_eq!(test.press(&keys), Some(MenuChoice::Campaign(last)));
    }
}

#[test]
fn continue_waits_for_the_best_times_which_are_read_once_for_each_return() {
    let mut test = TestMenu::before_the_levels();
    assert_eq!(test.press(&[Enter]), None);
    assert!(!test.requests_best_times());
    test.receive(PlatformEvent::CampaignLoaded(test_courses()));
    assert!(test.requests_best_times());
    assert_eq!(test.menu.take_choice(), None);
    test.receive(PlatformEvent::BestTimesRead(Ok(vec![Some(Millis(9000))])));
    assert_eq!(
        test.menu.take_choice(),
        Some(MenuChoice::Campaign(test.menu.campaign.playlist_from(1)))
    );
    assert!(!test.requests_best_times());

    test.menu.suspend(&mut Vec::new());
    assert!(test.requests_best_times());
    let failure = PlatformEvent::BestTimesRead(Err("no records".into()));
    assert_eq!(test.menu.receive(failure), Err("no records".into()));
    assert!(!test.menu.campaign.awaits_best_times());
}

#[test]
fn best_times_that_were_asked_for_before_a_race_are_read_again() {
    let mut test = TestMenu::before_the_levels();
    test.receive(PlatformEvent::CampaignLoaded(test_courses()));
    assert!(test.requests_best_times());
    test.menu.suspend(&mut Vec::new());
    test.receive(PlatformEvent::BestTimesRead(Ok(Vec::new())));
    assert!(test.menu.campaign.awaits_best_times());
    assert!(test.requests_best_times());
}

#[test]
fn the_lan_is_searched_only_while_games_are_on_show() {
    let mut test = TestMenu::new();
    assert!(matches!(test.poll()[..], [PlatformRequest::StartLanSearch]));
    test.open(4);
    assert!(test.poll().is_empty());
    test.open(7);
    assert!(matches!(test.poll()[..], [PlatformRequest::StopLanSearch]));
}

#[test]
fn replays_are_summarised_a_page_at_a_time() {
    let paths: Vec<PathBuf> = (0..10).map(|n| format!("{n}.replay").into()).collect();
    let mut test = TestMenu::new();
    test.open(6);
    assert!(matches!(test.poll()[..], [PlatformRequest::ListReplays]));
    test.receive(PlatformEvent::ReplaysListed(paths.clone()));
    for page in paths.chunks(8) {
        assert!(matches!(
            &test.poll()[..],
            [PlatformRequest::SummariseReplays(asked)] if asked == page
        ));
        test.press(&[PageDown]);
        assert!(test.poll().is_empty(), "one request at a time");
        let summaries = page.iter().cloned().map(ReplaySummary::unreadable);
        test.receive(PlatformEvent::ReplaysSummarised(summaries.collect()));
    }
    assert!(test.poll().is_empty());
    let first = test.press(&[Tab, Enter]);
    assert_eq!(first, Some(MenuChoice::Watch(paths[0].clone())));
}

#[test]
fn the_focus_stays_on_a_lan_game_when_another_appears_above_it() {
    let game = |name: &str, port| LanGame {
        addresses: vec![([127, 0, 0, 1], port).into()],
        name: name.into(),
        address: ([127, 0, 0, 1], port).into(),
        map: "maze".into(),
        racers: 1,
    };
    let mut test = TestMenu::new();
    test.menu.lan.games = vec![game("Den", 2)];
    test.press(&[ArrowRight]);
    test.menu.lan.games.insert(0, game("Attic", 1));
    assert_eq!(
        test.press(&[Enter]),
        Some(MenuChoice::Join("127.0.0.1:2".into()))
    );
    test.menu.lan.games.pop();
    assert_eq!(test.press(&[Enter]), None);
}

#[test]
fn the_command_lines_password_and_bots_are_filled_in_for_hosting() {
    let mut test = TestMenu::new();
    test.menu.defaults.password = Some("sesame".into());
    test.menu.defaults.bots = 4;
    test.open(5);
    let Some(MenuChoice::Host(game)) = test.press(&[Enter]) else {
        panic!("nothing was hosted");
    };
    assert_eq!((game.maps, game.bots), (vec![], 4));
    assert_eq!(game.password.as_deref(), Some("sesame"));
}

#[test]
fn a_host_names_the_game_and_chooses_its_mode_its_vote_and_a_folder() {
    let mut test = TestMenu::new();
    test.open(5);
    test.press(&[Tab, Tab]);
    test.send(typed("Friday"));
    test.press(&[
        Tab, Tab, Tab, Tab, ArrowRight, Tab, ArrowRight, Tab, ArrowRight, Tab, ArrowRight, Tab,
        Enter,
    ]);
    assert!(
        test.poll()
            .iter()
            .any(|request| matches!(request, PlatformRequest::ListFolder(_)))
    );
    let listing = crate::platform::FolderListing {
        path: "/maps".into(),
        folders: Vec::new(),
        maps: 2,
    };
    test.receive(PlatformEvent::FolderListed(Ok(listing)));
    test.send(None);
    test.press(&[Tab, Tab, Enter]);
    test.send(None);

    let Some(MenuChoice::Host(game)) = test.press(&[Enter]) else {
        panic!("nothing was hosted");
    };
    assert_eq!(game.name.as_deref(), Some("Friday"));
    assert_eq!(
        (game.format.mode.name(), game.format.races),
        ("knockout", 6)
    );
    assert!(game.offers_vote);
    assert_eq!(game.maps, [PlaylistItem::Argument("/maps".into())]);
}

#[test]
fn an_input_methods_text_reaches_a_field_and_only_a_field_asks_for_it() {
    let mut test = TestMenu::new();
    test.open(5);
    test.send(None);
    assert!(!test.menu.is_typing());
    test.settings.name.clear();
    test.press(&[Tab]);
    assert!(test.menu.is_typing());
    test.send(typed("Zo"));
    test.send(Some(UiEvent::Text("ë".into())));
    test.press(&[Tab, Tab, Tab]);
    assert!(!test.menu.is_typing());
    assert_eq!(test.settings.name, "Zoë");
}

fn maze(seed: u64, side: u32) -> PlaylistItem {
    PlaylistItem::Map(MapRef::Maze(MazeSpec {
        seed,
        size: MazeSize::new(side, side).unwrap(),
        keys: None,
    }))
}

#[test]
fn a_maze_with_no_seed_gets_a_fresh_one() {
    let solo = |map| Some(MenuChoice::Solo { map, bots: 0 });
    let mut test = TestMenu::new();
    test.open(2);
    assert_eq!(
        test.press(&[Enter]),
        solo(PlaylistItem::Map(MapRef::FreshMaze))
    );
    let large = test.press(&[Tab, ArrowRight, Tab, Tab, Enter]);
    assert_eq!(large, solo(maze(FRESH_SEED, 55)));
}

#[test]
fn the_daily_maze_is_asked_for_by_name_so_that_the_platform_gives_the_date() {
    let map = PlaylistItem::Argument("daily".into());
    let choice = TestMenu::new().press(&[Tab, Tab, Tab, Enter]);
    assert_eq!(choice, Some(MenuChoice::Solo { map, bots: 0 }));
}

#[test]
fn a_maze_and_an_address_are_as_they_were_typed() {
    let mut test = TestMenu::new();
    test.open(2);
    test.press(&[Tab, ArrowRight, Tab, ArrowRight, Tab]);
    test.send(typed("4x2"));
    assert_eq!(
        test.press(&[Enter]),
        Some(MenuChoice::Solo {
            map: maze(42, 55),
            bots: 1
        })
    );
    test.open(4);
    assert_eq!(test.press(&[Enter]), None);
    test.send(typed(" den.local:4000"));
    assert_eq!(
        test.press(&[Enter]),
        Some(MenuChoice::Join("den.local:4000".into()))
    );
}

#[test]
fn a_key_is_rebound_and_escape_gives_up_without_leaving() {
    let mut test = TestMenu::new();
    test.open(7);
    test.press(&[
        ArrowRight, Enter, ArrowDown, ArrowLeft, Enter, Escape, Enter, KeyE,
    ]);
    assert_eq!(test.settings.keys.key(Control::Forward), KeyE);
}

#[test]
fn every_page_fits_any_window() {
    let mut test = TestMenu::new();
    for size in SIZES {
        test.screen = TestScreen::new(size);
        for entry in [1, 2, 4, 5, 6, 7, 8] {
            if entry < 8 {
                test.open(entry)
            } else {
                test.menu.open_ending()
            }
            test.receive(PlatformEvent::ReplaysListed(vec!["a.replay".into()]));
            test.send(None);
            assert!(
                !matches!(test.menu.page, Page::Home)
                    && test.screen.pixels.iter().any(|&pixel| pixel != 0)
            );
        }
    }
}

#[test]
fn a_wary_dialog_is_declined_by_enter_and_a_password_is_handed_back() {
    let mut screen = TestScreen::unscaled();
    let mut send = |dialog: &mut Dialog, event| screen.draw(|canvas| dialog.show(canvas, event));
    assert_eq!(
        send(
            &mut Dialog::new("", String::new())
                .with_accept("Trust it")
                .destructive(),
            key(Enter)
        ),
        Some(DialogAnswer::No)
    );
    let mut dialog = Dialog::new("", "long ".repeat(2000)).with_password();
    assert_eq!(send(&mut dialog, typed("open up")), None);
    assert_eq!(
        send(&mut dialog, key(Enter)),
        Some(DialogAnswer::Yes(Some("open up".into())))
    );
}
