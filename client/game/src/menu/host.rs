//! The [`HostPage`] sets up a game, and opens its lobby for guests.

use std::path::{Path, PathBuf};

use cubrace_assets::{DAILY, LoadOptions, TourChoice, has_cub_extension, printable_path};
use cubrace_core::mode::SeriesFormat;
use cubrace_core::text::{self, DEFAULT_NAME, MAX_GAME_NAME_CHARS, MAX_NAME_CHARS};
use cubrace_room::PlaylistItem;

use super::folder_picker::{FolderPicker, PickerOutcome};
use super::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use super::setup::{MAX_PASSWORD_CHARS, SetupDefaults, bots_row};
use super::{MenuChoice, PageAction, format_rows};
use crate::campaign::Campaign;
use crate::platform::LocalGame;
use crate::settings::{Settings, racer_name};
use crate::ui::{Form, Rect};

/// Which maps are raced.
#[derive(Clone, Copy, PartialEq)]
enum MapChoice {
    /// The server's own rotation.
    Mazes,
    Folder,
    Daily,
    /// The campaign, from the level at this index.
    Levels(usize),
}

pub struct HostPage {
    /// Empty to go by the host's own name.
    game_name: String,
    format: SeriesFormat,
    maps: MapChoice,
    folder: Option<PathBuf>,
    /// Which of the folder's maps are raced as tours.
    tour: TourChoice,
    offers_vote: bool,
    bots: usize,
    /// Empty for no password.
    password: String,
    opens_board: bool,
    /// The folder picker, which takes the page's place while it is open.
    pub picker: Option<FolderPicker>,
}

impl HostPage {
    pub fn new(defaults: &SetupDefaults) -> Self {
        Self {
            game_name: String::new(),
            format: defaults.format,
            maps: MapChoice::Mazes,
            folder: None,
            tour: TourChoice::IfShort,
            offers_vote: defaults.offers_vote,
            bots: defaults.bots,
            password: defaults.password.clone().unwrap_or_default(),
            opens_board: false,
            picker: None,
        }
    }

    pub fn for_map(defaults: &SetupDefaults, map: PathBuf) -> Self {
        Self {
            maps: MapChoice::Folder,
            folder: Some(map),
            tour: TourChoice::Never,
            ..Self::new(defaults)
        }
    }

    /// Races the maps in this folder, or this one map.
    pub fn set_folder(&mut self, folder: PathBuf) {
        self.maps = MapChoice::Folder;
        self.folder = Some(folder);
        self.picker = None;
    }

    pub(super) fn show(
        &mut self,
        form: &mut Form,
        campaign: &Campaign,
        settings: &mut Settings,
    ) -> Option<PageAction> {
        if let Some(picker) = &mut self.picker {
            match picker.show(form)? {
                PickerOutcome::Chosen(folder) => self.set_folder(folder),
                PickerOutcome::Cancelled => self.picker = None,
            }
            form.reset_focus();
            return None;
        }

        let mut layout = PageLayout::draw(form.canvas, "Host a game", [FULL_SIZE[0], 462.0]);
        let is_pressed = layout.button(form, "Open the lobby");
        let mut right = layout.body;
        let left = right.cut_left((right.width - 16.0) / 2.0, 16.0);
        let is_entered = self.show_guest_options(form, left, settings);
        self.show_race_options(form, right, campaign);

        let back = layout.back_button(form);
        if !is_pressed && !is_entered {
            return back;
        }
        let maps = match (self.maps, &self.folder) {
            (MapChoice::Mazes, _) => Vec::new(),
            (MapChoice::Daily, _) => vec![PlaylistItem::Argument(DAILY.into())],
            (MapChoice::Levels(first), _) => campaign.playlist_from(first),
            (MapChoice::Folder, Some(folder)) => vec![PlaylistItem::Argument(folder.into())],
            (MapChoice::Folder, None) => {
                self.open_picker();
                return None;
            }
        };
        Some(PageAction::Choose(MenuChoice::Host(self.game(maps))))
    }

    /// The column on who may join. Returns whether Enter was pressed in its last field.
    fn show_guest_options(
        &mut self,
        form: &mut Form,
        mut column: Rect,
        settings: &mut Settings,
    ) -> bool {
        let mut next_row = || column.cut_top(ROW_HEIGHT, GAP);
        form.text_field(
            next_row(),
            "Your name",
            (&mut settings.name, MAX_NAME_CHARS),
            DEFAULT_NAME,
        );
        let game_name = (&mut self.game_name, MAX_GAME_NAME_CHARS);
        form.text_field(
            next_row(),
            "Game's name",
            game_name,
            &racer_name(&settings.name),
        );
        let password = (&mut self.password, MAX_PASSWORD_CHARS);
        let is_entered = form.password_field(next_row(), "Password", password, "none");
        bots_row(form, next_row(), &mut self.bots);
        form.switch(next_row(), "Open the board", &mut self.opens_board);
        let note = "The board is a web page for a projector, with the code that guests scan and the standings.";
        form.canvas
            .paragraph(note, column.inset(4.0, 0.0), NOTE_STYLE);
        is_entered
    }

    /// The column on what is raced.
    fn show_race_options(&mut self, form: &mut Form, mut column: Rect, campaign: &Campaign) {
        format_rows::show(form, &mut column, &mut self.format);
        let mut next_row = || column.cut_top(ROW_HEIGHT, GAP);
        form.switch(next_row(), "Vote on maps", &mut self.offers_vote);

        let mut choices = vec![MapChoice::Mazes, MapChoice::Folder, MapChoice::Daily];
        choices.extend((0..campaign.levels.len()).map(MapChoice::Levels));
        let label = |choice| match choice {
            MapChoice::Mazes => "Fresh mazes".into(),
            MapChoice::Folder => "Your own folder".into(),
            MapChoice::Daily => "The daily maze".into(),
            MapChoice::Levels(index) => {
                format!("Levels from {}", campaign.levels[index].course.name)
            }
        };
        form.choice(next_row(), "Maps", (&mut self.maps, &choices), label);
        if self.maps == MapChoice::Folder {
            let name = self.folder.as_deref().and_then(Path::file_name);
            let label = match name {
                Some(name) if has_cub_extension(name.as_ref()) => {
                    format!("Map: {}", printable_path(name.as_ref()))
                }
                Some(name) => format!("Folder: {}", printable_path(name.as_ref())),
                None => "Choose a folder, or drop one here…".into(),
            };
            if form.button(next_row(), &label) {
                self.open_picker();
            }
            let choices = [TourChoice::IfShort, TourChoice::Always, TourChoice::Never];
            let label = |choice| {
                match choice {
                    TourChoice::IfShort => "For short maps",
                    TourChoice::Always => "For every map",
                    TourChoice::Never => "None",
                }
                .into()
            };
            form.choice(next_row(), "Tours", (&mut self.tour, &choices), label);
        }
    }

    fn open_picker(&mut self) {
        self.picker = Some(FolderPicker::at(self.folder.clone().unwrap_or(".".into())));
    }

    fn game(&self, maps: Vec<PlaylistItem>) -> LocalGame {
        let name = text::sanitise(&self.game_name, MAX_GAME_NAME_CHARS);
        LocalGame {
            maps,
            name: (!name.is_empty()).then_some(name),
            format: self.format,
            offers_vote: self.offers_vote,
            bots: self.bots,
            password: (!self.password.is_empty()).then(|| self.password.clone()),
            load_options: LoadOptions {
                tour: if self.maps == MapChoice::Folder {
                    self.tour
                } else {
                    TourChoice::Never
                },
                ..LoadOptions::default()
            },
            is_hosted: true,
            // Alone in an open lobby, the host would be racing before any guest could join.
            holds_lobby: true,
            opens_board: self.opens_board,
            ..LocalGame::default()
        }
    }
}
