//! Choosing an image or a colour by eye, for a kind of tile or for the whole map.

use cubrace_assets::{MAX_PATH_LENGTH, art_name};
use cubrace_core::cub::{self, ART_PREFIX, HeaderField};
use cubrace_core::map::Rgb;

use crate::editor::brush::{BrushKind, LIGHT_COLOURS};
use crate::editor::{Editor, EditorRequest};
use crate::menu::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use crate::ui::{Canvas, Colour, Form, Picture, Rect, TextStyle};

const COLUMNS: usize = 8;
const ROWS: usize = 3;
const AMBIENT_COLOURS: &[&str] = &[
    "220,215,200",
    "190,150,130",
    "130,130,140",
    "110,80,70",
    "70,100,85",
    "80,90,140",
    "85,60,110",
    "40,40,55",
];
const FOG_COLOURS: &[&str] = &[
    "210,220,230",
    "220,170,130",
    "120,125,135",
    "70,25,15",
    "25,55,40",
    "15,20,50",
    "40,20,60",
    "0,0,0",
];

/// What a chosen image is for.
#[derive(Clone, Copy)]
pub enum LookTarget {
    Brush(BrushKind),
    LightColour,
    Field(HeaderField),
}

impl LookTarget {
    fn art_folder(self) -> &'static str {
        match self {
            Self::Brush(kind) => kind.art_folder().unwrap_or_default(),
            Self::Field(HeaderField::Floor) => "floor",
            Self::Field(HeaderField::Ceiling) => "ceiling",
            Self::Field(HeaderField::Sky) => "sky",
            Self::Field(_) | Self::LightColour => "wall",
        }
    }

    /// The colours to offer, if it takes no image.
    fn colours(self) -> Option<&'static [&'static str]> {
        match self {
            Self::LightColour => Some(LIGHT_COLOURS),
            Self::Field(HeaderField::Ambient) => Some(AMBIENT_COLOURS),
            Self::Field(HeaderField::Fog) => Some(FOG_COLOURS),
            _ => None,
        }
    }

    /// The label of the button that leaves it without a look, if it may have none.
    fn no_look_label(self) -> Option<&'static str> {
        match self {
            Self::Brush(_) => Some("Plain"),
            Self::Field(HeaderField::Ambient | HeaderField::Fog) => Some("None"),
            _ => None,
        }
    }
}

impl Editor {
    /// Shows the page of images or colours. Returns false once it has been closed.
    pub(super) fn show_art_page(
        &mut self,
        form: &mut Form,
        target: LookTarget,
        page: &mut usize,
        typed: &mut String,
    ) -> bool {
        let takes_images = target.colours().is_none();
        let (title, prompt) = if takes_images {
            ("Art", "Or a path, or a colour like 200,40,40")
        } else {
            ("Colour", "Or a colour like 200,40,40")
        };
        let mut layout = PageLayout::draw(form.canvas, title, FULL_SIZE);
        let looks = self.looks_for(target);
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
        if form.text_field(field, prompt, (typed, MAX_PATH_LENGTH), "") && !typed.trim().is_empty()
        {
            chosen = Some(Some(typed.trim().into()));
        }
        if target
            .no_look_label()
            .is_some_and(|label| layout.button(form, label))
        {
            chosen = Some(None);
        }
        if takes_images && self.config.is_browser && layout.button(form, "Your own…") {
            self.requests
                .push(EditorRequest::PickFiles { is_folder: false });
        }
        let is_closed = form.button(layout.leaving_button(), "Back");
        if takes_images {
            form.canvas.label(
                "Drop an image here to use it",
                layout.footer,
                NOTE_STYLE.centred(),
            );
        }
        let is_open = chosen.is_none() && !is_closed;
        if let Some(look) = chosen {
            self.set_look(target, look);
        }
        is_open
    }

    fn looks_for(&self, target: LookTarget) -> Vec<String> {
        if let Some(colours) = target.colours() {
            return colours.iter().map(|&colour| colour.into()).collect();
        }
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
        looks
    }

    /// Gives `target` an image or a colour, and leaves the page of art.
    pub(in crate::editor) fn set_look(&mut self, target: LookTarget, look: Option<String>) {
        self.page = None;
        if target.colours().is_some()
            && look
                .as_ref()
                .is_some_and(|look| cub::colour_of(look).is_none())
        {
            return self
                .warn("That takes a colour: three numbers from 0 to 255, like 200,40,40".into());
        }
        match target {
            LookTarget::LightColour => {
                // Spaces between its numbers would run into a sprite's path.
                if let Some(Rgb([red, green, blue])) = look.as_deref().and_then(cub::colour_of) {
                    self.tools.brush.light_colour = format!("{red},{green},{blue}");
                }
            }
            LookTarget::Brush(kind) => {
                let looks = &mut self.tools.brush.looks;
                match look {
                    Some(look) => looks.insert(kind, look),
                    None => looks.remove(&kind),
                };
            }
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
