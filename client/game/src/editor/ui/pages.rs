//! The pages that lie over the editor: what to start from, saving, the map's look and its size.

use std::path::{Path, PathBuf};

use cubrace_assets::{MAX_PATH_LENGTH, MapRef, campaign, printable_path};
use cubrace_core::cub::HeaderField;
use cubrace_core::digest::Digest;
use cubrace_core::geometry::Compass;
use cubrace_core::map::limits;
use cubrace_core::text::capitalise;

use super::art_page::LookTarget;
use crate::editor::files::NextStep;
use crate::editor::{Editor, EditorRequest};
use crate::menu::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use crate::ui::{Canvas, Colour, Focus, Form, KeyCode, TextStyle, UiEvent};

pub enum EditorPage {
    /// What to start from. `given` are the maps among the files that were last given.
    New {
        given: Vec<PathBuf>,
        page: usize,
        typed: String,
    },
    SaveAs {
        name: String,
        then: Option<NextStep>,
    },
    Unsaved(NextStep),
    /// `path` holds another file than was expected, whose hash is `found`.
    Conflict {
        path: PathBuf,
        found: Digest,
        then: Option<NextStep>,
    },
    Look {
        title: String,
    },
    Art {
        target: LookTarget,
        page: usize,
        typed: String,
    },
    Size,
}

impl EditorPage {
    pub fn new_map(given: Vec<PathBuf>) -> Self {
        Self::New {
            given,
            page: 0,
            typed: String::new(),
        }
    }

    pub fn save_as(then: Option<NextStep>) -> Self {
        Self::SaveAs {
            name: String::new(),
            then,
        }
    }

    pub fn art(target: LookTarget) -> Self {
        Self::Art {
            target,
            page: 0,
            typed: String::new(),
        }
    }
}

impl Editor {
    pub(in crate::editor) fn open_page(&mut self, page: EditorPage) {
        self.tools.cancel();
        self.end_gesture();
        self.hovered = None;
        self.focus = Focus::default();
        self.page = Some(page);
    }

    pub(super) fn open_look_page(&mut self) {
        let title = self
            .map
            .document()
            .field(HeaderField::Name)
            .unwrap_or_default();
        self.open_page(EditorPage::Look { title });
    }

    /// Shows the open page. Each returns whether it stays open. One that opens another is replaced by it.
    pub(super) fn show_page(&mut self, canvas: &mut Canvas, event: Option<UiEvent>) {
        let Some(mut page) = self.page.take() else {
            return;
        };
        let mut focus = self.focus;
        let is_open = Form::run(canvas, &mut focus, event, |form| {
            let is_open = match &mut page {
                EditorPage::New { given, page, typed } => {
                    self.show_new_page(form, given, page, typed)
                }
                EditorPage::SaveAs { name, then } => self.show_save_as(form, name, then),
                EditorPage::Unsaved(step) => self.show_unsaved(form, step),
                EditorPage::Conflict { path, found, then } => {
                    self.show_conflict(form, path, *found, then)
                }
                EditorPage::Look { title } => self.show_look(form, title),
                EditorPage::Art {
                    target,
                    page,
                    typed,
                } => self.show_art_page(form, *target, page, typed),
                EditorPage::Size => self.show_size(form),
            };
            is_open && !form.take_key(KeyCode::Escape)
        });
        if is_open && self.page.is_none() {
            self.page = Some(page);
            self.focus = focus;
        } else {
            self.map.commit();
        }
    }

    fn show_new_page(
        &mut self,
        form: &mut Form,
        given: &[PathBuf],
        page: &mut usize,
        typed: &mut String,
    ) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Start from", FULL_SIZE);
        let mut starts: Vec<(String, &str, Option<NextStep>)> = Vec::new();
        starts.extend(given.iter().map(|path| {
            (
                printable_path(path),
                "Your file",
                Some(NextStep::Open(MapRef::File(path.clone()))),
            )
        }));
        // A draft is cloned only once it is chosen.
        let first_draft = starts.len();
        let draft_name = |path: Option<&str>| {
            path.and_then(|path| Path::new(path).file_name())
                .map_or("New map".into(), |name| printable_path(name.as_ref()))
        };
        starts.extend(
            self.drafts
                .iter()
                .map(|draft| (draft_name(draft.path.as_deref()), "Unsaved draft", None)),
        );
        starts.push((
            "A small map".into(),
            "Within the 42 subject",
            Some(NextStep::Starter),
        ));
        starts.push((
            "A maze".into(),
            "Freshly generated",
            Some(NextStep::Open(MapRef::FreshMaze)),
        ));
        starts.extend(campaign(self.config.bundle).into_iter().map(|level| {
            (
                level.to_string(),
                "Bundled level",
                Some(NextStep::Open(level)),
            )
        }));

        let field = layout.body.cut_bottom(ROW_HEIGHT, 2.0 * GAP);
        let mut chosen = None;
        let per_page = 4 * 6;
        let first = *page * per_page;
        for (index, rect) in (first..starts.len()).zip(layout.body.grid(4, 6, GAP)) {
            let (name, note, step) = &starts[index];
            if form.card(rect).pressed {
                chosen = Some(step.clone().unwrap_or_else(|| {
                    NextStep::Restore(self.drafts[index - first_draft].clone())
                }));
            }
            let mut rest = rect.inset(12.0, 8.0);
            form.canvas.label(
                name,
                rest.cut_top(rest.height / 2.0, 0.0),
                TextStyle::bold(14.0),
            );
            form.canvas.label(
                note,
                rest,
                TextStyle::plain(12.0).colour(if step.is_none() {
                    Colour::GOLD
                } else {
                    Colour::MUTED
                }),
            );
        }
        form.pager(
            layout.heading.cut_right(110.0, 0.0),
            page,
            starts.len(),
            per_page,
        );
        if self.config.is_browser {
            for (label, is_folder) in [("Files or zip…", false), ("A folder…", true)] {
                if layout.button(form, label) {
                    self.requests.push(EditorRequest::PickFiles { is_folder });
                }
            }
        } else if form.text_field(
            field,
            "Or the path of a .cub file",
            (typed, MAX_PATH_LENGTH),
            "",
        ) && !typed.trim().is_empty()
        {
            chosen = Some(NextStep::Open(MapRef::File(typed.trim().into())));
        }
        let is_closed = form.button(layout.leaving_button(), "Back");
        form.canvas.label(
            "Drop a .cub file here to edit it",
            layout.footer,
            NOTE_STYLE.centred(),
        );
        if let Some(step) = chosen {
            self.ask_then(step);
            return false;
        }
        !is_closed
    }

    fn show_save_as(
        &mut self,
        form: &mut Form,
        name: &mut String,
        then: &mut Option<NextStep>,
    ) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Save as", [640.0, 240.0]);
        let is_entered = form.text_field(
            layout.next_row(),
            "Name",
            (name, MAX_PATH_LENGTH),
            "my-map.cub",
        );
        let note = match &self.file.path {
            _ if self.config.is_browser => {
                "It is downloaded: as a zip, if it has images of its own."
            }
            Some(_) => "It goes beside the map's file, unless you give a whole path.",
            None => "It goes in maps, in the game's data folder, unless you give a whole path.",
        };
        form.canvas.paragraph(note, layout.body, NOTE_STYLE);
        if layout.button(form, "Save") || is_entered {
            let typed = name.trim();
            let name = if typed.is_empty() { "my-map" } else { typed };
            self.save_as(name, then.take());
            return false;
        }
        !layout.button(form, "Cancel")
    }

    fn show_unsaved(&mut self, form: &mut Form, step: &NextStep) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Save your changes?", [640.0, 190.0]);
        form.canvas.paragraph(
            "This map has changes that have not been saved.",
            layout.body,
            TextStyle::plain(15.0),
        );
        if layout.button(form, "Save") {
            self.save(Some(step.clone()));
        } else if layout.destructive_button(form, "Discard them") {
            self.discard_then(step.clone());
        } else {
            return !form.button(layout.leaving_button(), "Cancel");
        }
        false
    }

    fn show_conflict(
        &mut self,
        form: &mut Form,
        path: &Path,
        found: Digest,
        then: &mut Option<NextStep>,
    ) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Replace that file?", [640.0, 230.0]);
        let cause = if self.file.path.as_deref() == Some(path) {
            "has been changed by another program since it was opened"
        } else {
            "exists already"
        };
        form.canvas.paragraph(
            &format!("{} {cause}.", printable_path(path)),
            layout.body,
            TextStyle::plain(15.0),
        );
        if layout.button(form, "Save as…") {
            self.open_page(EditorPage::save_as(then.take()));
        } else if layout.destructive_button(form, "Replace it") {
            self.save_to(path.into(), Some(found), then.take());
        } else {
            return !form.button(layout.leaving_button(), "Cancel");
        }
        false
    }

    fn show_look(&mut self, form: &mut Form, title: &mut String) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Look", [800.0, 460.0]);
        let is_done = layout.button(form, "Done");
        let before = title.clone();
        form.text_field(
            layout.next_row(),
            "Title",
            (title, limits::MAX_TITLE_CHARS),
            "the file's name",
        );
        if *title != before {
            let typed = title.trim();
            let value = if typed.is_empty() { None } else { Some(typed) };
            self.map
                .change(|document| document.set_field(HeaderField::Name, value));
        }
        let walls = Compass::ALL.map(|side| {
            (
                HeaderField::Wall(side),
                capitalise(format_args!("{} wall", side.name())),
            )
        });
        let others = [
            (HeaderField::Floor, "Floor"),
            (HeaderField::Ceiling, "Ceiling"),
            (HeaderField::Sky, "Sky"),
            (HeaderField::Ambient, "Ambient light"),
            (HeaderField::Fog, "Fog"),
        ];
        let mut fields = Vec::from(walls);
        fields.extend(others.map(|(field, name)| (field, name.into())));
        fields.retain(|&(field, _)| self.map.document().has_field(field));
        for ((field, name), rect) in fields.into_iter().zip(layout.body.grid(3, 3, GAP)) {
            if form.card(rect).pressed {
                self.open_page(EditorPage::art(LookTarget::Field(field)));
            }
            let mut rest = rect.inset(10.0, 10.0);
            self.draw_look(
                form.canvas,
                &self.map.document().field(field).unwrap_or_default(),
                rest.cut_left(rest.height.min(76.0), 10.0),
            );
            form.canvas.fitted_label(&name, rest, TextStyle::bold(14.0));
        }
        !is_done
    }

    fn show_size(&mut self, form: &mut Form) -> bool {
        let document = self.map.document();
        let mut layout = PageLayout::draw(
            form.canvas,
            &format!("Size: {} × {}", document.width(), document.height()),
            [560.0, 330.0],
        );
        let is_done = layout.button(form, "Done");
        for (side, name) in Compass::ALL
            .into_iter()
            .zip(["Top", "Right", "Bottom", "Left"])
        {
            let mut row = layout.next_row();
            form.canvas
                .label(name, row.cut_left(110.0, 0.0), TextStyle::plain(15.0));
            for (change, rect) in [-10, -1, 1, 10].into_iter().zip(row.grid(4, 1, GAP)) {
                if form.button(rect, &format!("{change:+}")) {
                    self.resize(side, change);
                }
            }
        }
        !is_done
    }

    fn resize(&mut self, side: Compass, change: i32) {
        let before = [self.map.document().width(), self.map.document().height()];
        if let Err(limit) = self.map.change(|document| document.resize(side, change)) {
            self.warn(format!("A map cannot have more than {limit}"));
        }
        self.map.commit();
        self.grid_view = None;
        // The camera stays among the same walls.
        match (side, &mut self.camera) {
            (Compass::West, Some(camera)) => {
                camera.position[0] += f64::from(self.map.document().width() - before[0])
            }
            (Compass::North, Some(camera)) => {
                camera.position[1] += f64::from(self.map.document().height() - before[1])
            }
            _ => {}
        }
    }
}
