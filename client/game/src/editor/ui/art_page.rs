//! Choosing an image by eye, for a kind of tile or for the whole map.

use cubrace_assets::{MAX_PATH_LENGTH, art_name};
use cubrace_core::cub::{self, ART_PREFIX, HeaderField};

use crate::editor::brush::BrushKind;
use crate::editor::{Editor, EditorRequest};
use crate::menu::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use crate::ui::{Canvas, Colour, Form, Picture, Rect, TextStyle};

const COLUMNS: usize = 8;
const ROWS: usize = 3;

/// What a chosen image is for.
#[derive(Clone, Copy)]
pub enum LookTarget {
    Brush(BrushKind),
    Field(HeaderField),
}

impl LookTarget {
    fn art_folder(self) -> &'static str {
        match self {
            Self::Brush(kind) => kind.art_folder().unwrap_or_default(),
            Self::Field(HeaderField::Floor) => "floor",
            Self::Field(HeaderField::Ceiling) => "ceiling",
            Self::Field(HeaderField::Sky) => "sky",
            Self::Field(HeaderField::Wall(_) | HeaderField::Name) => "wall",
        }
    }
}

impl Editor {
    /// Returns false once it has been closed.
    pub(super) fn show_art_page(
        &mut self,
        form: &mut Form,
        target: LookTarget,
        page: &mut usize,
        typed: &mut String,
    ) -> bool {
        let mut layout = PageLayout::draw(form.canvas, "Art", FULL_SIZE);
        let mut looks: Vec<String> = self
            .images
            .iter()
            .filter(|(_, image)| matches!(image, Some(Ok(_))))
            .map(|(path, _)| path.clone())
            .collect();
        let mut bundled = self.config.bundle.textures.names();
        bundled.retain(|name| name.starts_with(target.art_folder()));
        bundled.sort();
        looks.extend(
            bundled
                .into_iter()
                .map(|name| format!("{ART_PREFIX}{name}")),
        );

        let field = layout.body.cut_bottom(ROW_HEIGHT, 2.0 * GAP);
        let listed = form.pager(
            layout.heading.cut_right(110.0, 0.0),
            page,
            looks.len(),
            COLUMNS * ROWS,
        );
        let mut chosen = None;
        for (look, rect) in looks[listed]
            .iter()
            .zip(layout.body.grid(COLUMNS, ROWS, GAP))
        {
            if form.with_key(look, |form| form.card(rect)).pressed {
                chosen = Some(Some(look.clone()));
            }
            let mut rest = rect.inset(5.0, 5.0);
            let name = look.rsplit(['/', '\\']).next().unwrap_or_default();
            form.canvas.label(
                name,
                rest.cut_bottom(18.0, 2.0),
                TextStyle::plain(12.0).centred(),
            );
            let side = rest.width.min(rest.height);
            self.draw_look(form.canvas, look, rest.centred(side, side));
        }
        if form.text_field(
            field,
            "Or a path, or a colour like 200,40,40",
            (typed, MAX_PATH_LENGTH),
            "",
        ) && !typed.trim().is_empty()
        {
            chosen = Some(Some(typed.trim().into()));
        }
        if matches!(target, LookTarget::Brush(_)) && layout.button(form, "Plain") {
            chosen = Some(None);
        }
        if self.config.is_browser && layout.button(form, "Your own…") {
            self.requests
                .push(EditorRequest::PickFiles { is_folder: false });
        }
        let is_closed = form.button(layout.leaving_button(), "Back");
        form.canvas.label(
            "Drop an image here to use it",
            layout.footer,
            NOTE_STYLE.centred(),
        );
        let is_open = chosen.is_none() && !is_closed;
        if let Some(look) = chosen {
            self.set_look(target, look);
        }
        is_open
    }

    /// Gives `target` an image or a colour, and leaves the page of art.
    pub(in crate::editor) fn set_look(&mut self, target: LookTarget, look: Option<String>) {
        self.page = None;
        match target {
            LookTarget::Brush(kind) => match look {
                Some(look) => drop(self.tools.brush.looks.insert(kind, look)),
                None => drop(self.tools.brush.looks.remove(&kind)),
            },
            LookTarget::Field(field) => {
                self.map.change(|document| {
                    document.set_field(field, look.as_deref());
                    // A ceiling would hide the sky.
                    if field == HeaderField::Sky {
                        document.set_field(HeaderField::Ceiling, None);
                    }
                });
                self.map.commit();
                self.open_look_page();
            }
        }
    }

    /// Draws an image or a colour, as a map writes it.
    pub(super) fn draw_look(&self, canvas: &mut Canvas, look: &str, rect: Rect) {
        if let Some(colour) = cub::colour_of(look) {
            canvas.fill(rect, colour.into());
        } else if let Some(name) = art_name(look) {
            canvas.bundled_image(&name, rect, 1.0);
        } else if let Some(Some(Ok(image))) = self.images.get(look)
            && canvas.is_drawing()
        {
            let name = format!("own/{look}/{:p}", std::sync::Arc::as_ptr(image));
            canvas.picture(&name, &Picture::from_bitmap(&image.bitmap), rect);
        } else {
            canvas.fill(rect, Colour::INK);
        }
    }
}
