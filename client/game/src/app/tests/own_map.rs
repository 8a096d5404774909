//! The sheet before a race on the player's own map.

use cubrace_assets::{LoadOptions, TourChoice};
use cubrace_core::cub::{TileMeaning, corridor};

use super::*;
use crate::map_answers::MapAnswers;
use crate::platform::MapSource;
use crate::ui::KeyCode::ArrowLeft;

const HEADER: &str = "NO n.png\nSO s.png\nWE w.png\nEA e.png\nF 1,2,3\nC 4,5,6\n";
const TWO_AS_DOOR: &str = "11111111111\n1E002000001\n11111111111\n";

impl Player {
    #[track_caller]
    fn supply_map(&mut self, grid: &str, answers: Option<MapAnswers>) {
        let Some(PlatformRequest::ReadMap(path)) = self.app.take_requests().pop() else {
            panic!("the map was not asked for");
        };
        let source = Some(MapSource {
            text: [HEADER, grid].concat(),
            answers_key: "key".into(),
            answers,
        });
        self.receive(PlatformEvent::MapRead { path, source });
    }

    fn dropping(grid: &str) -> Self {
        let mut player = Self::in_menu();
        player.wait(100);
        player.send(WindowInput::Dropped("a.cub".into()));
        player.supply_map(grid, None);
        player
    }

    /// As `client --solo a.cub`, whose session is refused.
    fn naming(grid: &str, answers: Option<MapAnswers>) -> Self {
        let maps = vec![PlaylistItem::Argument("a.cub".into())];
        let mut player = Self::racing(
            SessionTarget::Local(LocalGame {
                maps,
                ..LocalGame::default()
            }),
            DriverKind::Person,
        );
        player.fail_session(FailureKind::Map {
            file: "a.cub".into(),
            diagnostics: Vec::new(),
            lenient_would_open: true,
            lacks_only_meanings: true,
        });
        player.supply_map(grid, answers);
        player
    }

    #[track_caller]
    fn load_options(&mut self) -> LoadOptions {
        let SessionTarget::Local(game) = self.start_session().target else {
            panic!("the game is local")
        };
        game.load_options
    }
}

#[test]
fn one_key_accepts_the_guesses_and_races_a_short_map_as_a_tour() {
    let mut player = Player::dropping(TWO_AS_DOOR);
    player.wait(100);
    player.tap(&[Enter]);
    let options = player.load_options();
    assert_eq!(options.tile_overrides, [TileMeaning::Door.for_symbol('2')]);
    assert_eq!(options.tour, TourChoice::Always);
}

#[test]
fn a_long_map_with_nothing_to_guess_is_raced_at_once_and_a_broken_one_is_left_to_fail() {
    for grid in [&corridor(200), "1111\n1E20\n1111"] {
        assert_eq!(
            Player::dropping(grid).load_options(),
            LoadOptions::default()
        );
    }
}

#[test]
fn a_g_that_is_walled_in_is_not_taken_for_the_goal() {
    let mut player = Player::dropping("111111111\n1E00X01G1\n111111111");
    player.tap(&[Enter]);
    assert!(
        player
            .load_options()
            .tile_overrides
            .contains(&TileMeaning::Marker.for_symbol('G'))
    );
}

#[test]
fn changed_answers_go_into_a_copy_and_are_not_asked_for_again() {
    let mut player = Player::naming(TWO_AS_DOOR, None);
    player.tap(&[Tab, Tab, ArrowLeft, ArrowLeft, ArrowLeft, ArrowLeft]);
    player.tap(&[Tab, ArrowRight, Tab, Enter, Enter]);
    let [
        PlatformRequest::SaveMapCopy { text, .. },
        PlatformRequest::SaveAnswers { answers, .. },
        _,
    ] = &player.app.take_requests()[..]
    else {
        panic!("a copy, the answers and a session were expected");
    };
    assert_eq!(
        *text,
        format!(
            "SO n.png\nNO s.png\nEA w.png\nWE e.png\nF 1,2,3\nC 4,5,6\nTILE 2 floor\n{TWO_AS_DOOR}"
        )
    );

    let options = Player::naming(TWO_AS_DOOR, Some(answers.clone())).load_options();
    assert!(options.swaps_walls && options.tour == TourChoice::Always);
    assert_eq!(options.tile_overrides, [TileMeaning::Floor.for_symbol('2')]);
}

#[test]
fn leaving_the_sheet_of_a_named_map_ends_with_its_error() {
    let mut player = Player::naming(TWO_AS_DOOR, None);
    player.tap(&[Escape]);
    assert!(player.app.has_quit() && player.app.finish().is_err());
}
