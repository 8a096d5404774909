//! The [`MapSheet`] comes before a race on the player's own map: its grid from above, what each of its own
//! characters is taken for, and the choice between a tour and a plain race.

mod page;
mod preview;

use std::path::PathBuf;

use cubrace_assets::{LoadOptions, TourChoice};
use cubrace_core::cub::{self, TileGuess, TileMeaning};

use crate::map_answers::MapAnswers;
use crate::platform::MapSource;
use crate::ui::Focus;
use preview::MapPreview;

/// What the player has asked of the sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetAction {
    Race(TourChoice),
    SaveCopy,
    Back,
}

pub struct MapSheet {
    pub path: PathBuf,
    text: String,
    /// The options that came before any answer.
    options: LoadOptions,
    guesses: Vec<TileGuess>,
    pub answers: MapAnswers,
    /// The name that the answers are remembered under.
    pub answers_key: String,
    /// Whether every guess had a remembered answer.
    pub was_answered: bool,
    /// Whether the file or the options ask for a tour, so that there is no choice.
    is_always_tour: bool,
    preview: MapPreview,
    page: usize,
    focus: Focus,
}

impl MapSheet {
    /// None if the map has an error that no answer can mend.
    pub fn new(path: PathBuf, source: MapSource, options: LoadOptions) -> Option<Self> {
        let parsed = cub::parse(&source.text, options.parse_mode(), &options.tile_overrides);
        if parsed.issues.errors().next().is_some() && !parsed.lacks_only_meanings() {
            return None;
        }
        let remembered = source.answers.unwrap_or_default();
        let answer = |guess: &TileGuess| {
            let meaning = remembered.tiles.get(&guess.symbol).copied();
            (guess.symbol, meaning.unwrap_or(guess.meaning))
        };
        let mut sheet = Self {
            path,
            text: source.text,
            answers_key: source.answers_key,
            answers: MapAnswers {
                is_tour: remembered.is_tour,
                swaps_walls: remembered.swaps_walls || options.swaps_walls,
                tiles: parsed.guesses.iter().map(answer).collect(),
            },
            was_answered: parsed
                .guesses
                .iter()
                .all(|guess| remembered.tiles.contains_key(&guess.symbol)),
            is_always_tour: parsed.is_tour || options.tour == TourChoice::Always,
            guesses: parsed.guesses,
            options,
            preview: MapPreview::default(),
            page: 0,
            focus: Focus::default(),
        };
        sheet.update_preview();
        if !sheet.was_answered {
            sheet.drop_unreachable_goal();
        }
        Some(sheet)
    }

    /// Whether there is a guess to confirm, or a tour to recommend.
    pub fn has_a_question(&self) -> bool {
        !self.guesses.is_empty() || (self.preview.is_better_as_tour() && !self.is_always_tour)
    }

    /// The options under which the map is to be loaded.
    pub fn load_options(&self) -> LoadOptions {
        let mut options = self.options.clone();
        self.answers.apply_to(&mut options);
        options
    }

    /// The map's text with the answers written into it.
    pub fn text_with_answers(&self) -> String {
        let options = self.load_options();
        let lines: Vec<_> = options
            .tile_overrides
            .iter()
            .map(|tile| format!("TILE {tile}"))
            .collect();
        let text = cub::with_header_lines(&self.text, &lines);
        if options.swaps_walls {
            cub::with_walls_swapped(&text)
        } else {
            text
        }
    }

    fn update_preview(&mut self) {
        self.preview = MapPreview::new(&self.text, &self.load_options());
    }

    /// Takes `G` for a marker, if as a goal it cannot be reached.
    fn drop_unreachable_goal(&mut self) {
        if self.preview.is_unsolvable && self.answers.tiles.get(&'G') == Some(&TileMeaning::Goal) {
            self.answers.tiles.insert('G', TileMeaning::Marker);
            self.update_preview();
        }
    }
}
