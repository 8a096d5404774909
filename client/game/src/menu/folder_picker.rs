//! The [`FolderPicker`] browses the disk for a folder of maps.

use std::path::PathBuf;

use cubrace_assets::{MAX_PATH_LENGTH, printable_path};
use cubrace_core::text::{capitalise, pluralise};

use super::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout};
use crate::platform::{FolderListing, PlatformRequest};
use crate::ui::{Colour, Form, KeyCode, TextStyle};

const COLUMNS: usize = 3;
const ROWS: usize = 8;

pub struct FolderPicker {
    /// The folder to ask the platform for.
    wanted: Option<PathBuf>,
    listing: Option<FolderListing>,
    /// Why the folder that was asked for last cannot be listed.
    error: Option<String>,
    /// The path in the text field.
    typed: String,
    page: usize,
}

/// How the picker was closed.
pub enum PickerOutcome {
    Chosen(PathBuf),
    Cancelled,
}

impl FolderPicker {
    pub fn at(folder: PathBuf) -> Self {
        Self {
            wanted: Some(folder),
            listing: None,
            error: None,
            typed: String::new(),
            page: 0,
        }
    }

    pub fn take_request(&mut self) -> Option<PlatformRequest> {
        self.wanted.take().map(PlatformRequest::ListFolder)
    }

    pub fn receive(&mut self, listing: Result<FolderListing, String>) {
        self.error = listing.as_ref().err().map(capitalise);
        if let Ok(listing) = listing {
            self.typed = printable_path(&listing.path);
            self.listing = Some(listing);
            self.page = 0;
        }
    }

    pub fn show(&mut self, form: &mut Form) -> Option<PickerOutcome> {
        let mut layout = PageLayout::draw(form.canvas, "A folder of maps", FULL_SIZE);
        let mut path_row = layout.next_row();
        let up_rect = path_row.cut_right(110.0, GAP);
        if form.text_field(
            path_row,
            "Type a path, or browse",
            (&mut self.typed, MAX_PATH_LENGTH),
            "",
        ) {
            self.wanted = Some(self.typed.trim().into());
        }

        let mut outcome = None;
        if let Some(listing) = &self.listing {
            if form.button(up_rect, "Up") {
                self.wanted = listing.path.parent().map(PathBuf::from);
            }
            let pager = layout.heading.cut_right(110.0, 0.0);
            let listed = form.pager(pager, &mut self.page, listing.folders.len(), COLUMNS * ROWS);
            for (folder, rect) in listing.folders[listed]
                .iter()
                .zip(layout.body.grid(COLUMNS, ROWS, GAP))
            {
                if form.with_key(folder, |form| form.card(rect)).pressed {
                    self.wanted = Some(folder.clone());
                }
                let name = printable_path(folder.file_name().unwrap_or_default().as_ref());
                form.canvas
                    .label(&name, rect.inset(14.0, 0.0), TextStyle::bold(15.0));
            }
            if listing.maps > 0
                && layout.button(form, &format!("Race {}", pluralise(listing.maps, "map")))
            {
                outcome = Some(PickerOutcome::Chosen(listing.path.clone()));
            }
        }

        if form.button(layout.leaving_button(), "Back") || form.take_key(KeyCode::Escape) {
            outcome = Some(PickerOutcome::Cancelled);
        }
        let style = NOTE_STYLE.right_aligned();
        if let Some(error) = &self.error {
            form.canvas
                .label(error, layout.footer, style.colour(Colour::CORAL));
        } else if self
            .listing
            .as_ref()
            .is_some_and(|listing| listing.maps == 0)
        {
            form.canvas
                .label("No .cub files are in this folder", layout.footer, style);
        }
        outcome
    }
}
