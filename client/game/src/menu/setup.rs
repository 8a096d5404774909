//! The choices before a random maze ([`MazeSetupPage`]), and what the setup pages share.

use cubrace_assets::MapRef;
use cubrace_core::maze::{MazeSize, MazeSpec};
use cubrace_core::mode::SeriesFormat;
use cubrace_room::PlaylistItem;

use super::page_layout::{NOTE_STYLE, PageLayout};
use super::{MenuChoice, PageAction};

use crate::medal::SearchedTimes;
use crate::platform::PlatformKind;

use crate::ui::{Form, Rect};

/// The most characters that a password field takes.
pub const MAX_PASSWORD_CHARS: usize = 128;
/// Any number of this many digits fits a seed's 64 bits.
const MAX_SEED_DIGITS: usize = 19;
const BOT_COUNTS: [usize; 7] = [0, 1, 2, 3, 5, 7, 15];
/// Each size's name, and its side in cells if it is not the default.
const MAZE_SIZES: [(&str, Option<u32>); 4] = [
    ("Medium", None),
    ("Large", Some(55)),
    ("Huge", Some(101)),
    ("Small", Some(19)),
];

/// The values that the setup pages use where the player gives none.
#[derive(Clone)]
pub struct SetupDefaults {
    pub platform: PlatformKind,
    pub password: Option<String>,
    pub bots: usize,
    pub format: SeriesFormat,
    pub offers_vote: bool,
    /// Gives a random seed for a maze.
    pub fresh_seed: fn() -> u64,
    pub searched_times: SearchedTimes,
}

/// The page that starts a solo race in a generated maze.
pub struct MazeSetupPage {
    /// An index into [`MAZE_SIZES`].
    size: usize,
    /// The digits that have been typed. With none, any seed will do.
    seed: String,
    bots: usize,
}

impl MazeSetupPage {
    pub fn new(defaults: &SetupDefaults) -> Self {
        Self {
            size: 0,
            seed: String::new(),
            bots: defaults.bots,
        }
    }

    pub fn show(&mut self, form: &mut Form, defaults: &SetupDefaults) -> Option<PageAction> {
        let mut layout = PageLayout::draw(form.canvas, "Random maze", [560.0, 340.0]);
        let is_pressed = layout.button(form, "Race");
        form.choice(
            layout.next_row(),
            "Size",
            (&mut self.size, &[0, 1, 2, 3]),
            |size| MAZE_SIZES[size].0.into(),
        );
        bots_row(form, layout.next_row(), &mut self.bots);
        let is_entered = form.text_field(
            layout.next_row(),
            "Seed",
            (&mut self.seed, MAX_SEED_DIGITS),
            "any",
        );
        self.seed.retain(|c| c.is_ascii_digit());
        let note = "The same seed and size always give the same maze, so a friend can try to beat your time.";
        form.canvas
            .paragraph(note, layout.body.moved(0.0, 6.0), NOTE_STYLE);
        let back = layout.back_button(form);
        if !is_pressed && !is_entered {
            return back;
        }
        Some(PageAction::Choose(MenuChoice::Solo {
            map: PlaylistItem::Map(self.maze(defaults)),
            bots: self.bots,
        }))
    }

    fn maze(&self, defaults: &SetupDefaults) -> MapRef {
        let typed_seed = self.seed.parse::<u64>().ok();
        let size = match MAZE_SIZES[self.size].1 {
            Some(side) => MazeSize::new(side, side).expect("the menu's sizes are within limits"),
            None if typed_seed.is_none() => return MapRef::FreshMaze,
            None => MazeSize::DEFAULT,
        };
        MapRef::Maze(MazeSpec {
            seed: typed_seed.unwrap_or_else(defaults.fresh_seed),
            size,
            keys: None,
        })
    }
}

/// The row that chooses how many bots race.
pub fn bots_row(form: &mut Form, rect: Rect, count: &mut usize) {
    let label = |count: usize| match count {
        0 => "None".into(),
        count => count.to_string(),
    };
    form.choice(rect, "Bots", (count, &BOT_COUNTS), label);
}
