//! A [`Dialog`] reports an error or asks one thing, and gives a [`DialogAnswer`].

use cubrace_core::text::{DEFAULT_NAME, MAX_NAME_CHARS};

use super::page_layout::{PageLayout, ROW_HEIGHT};
use super::setup::MAX_PASSWORD_CHARS;
use crate::ui::{Canvas, Colour, Focus, Form, KeyCode, TextStyle, UiEvent};

const WIDTH: f32 = 640.0;
const TEXT_STYLE: TextStyle = TextStyle::plain(15.0);

const LIST_STYLE: TextStyle = TextStyle::plain(14.0).colour(Colour::CYAN);

/// A modal box with a title, some text, and one or two buttons.
pub struct Dialog {
    title: &'static str,
    text: String,
    /// The button that agrees, if there is anything to agree to.
    accept: Option<&'static str>,
    /// The button that declines.
    decline: &'static str,
    /// Whether agreeing is destructive, so that declining is the default.
    is_destructive: bool,
    /// Items shown in full below the text, in pages.
    list: Vec<String>,
    page: usize,
    field: Option<DialogField>,
    focus: Focus,
}

/// What a dialog asks to have typed.
struct DialogField {
    is_password: bool,
    text: String,
}

/// Which button closed a dialog.
#[derive(Debug, PartialEq, Eq)]
pub enum DialogAnswer {
    No,
    /// With what was typed, if it has a field.
    Yes(Option<String>),
}

impl Dialog {
    pub fn new(title: &'static str, text: String) -> Self {
        Self {
            title,
            text,
            accept: None,
            decline: "Cancel",
            is_destructive: false,
            list: Vec::new(),
            page: 0,
            field: None,
            focus: Focus::default(),
        }
    }

    /// Adds the button that agrees.
    pub fn with_accept(self, accept: &'static str) -> Self {
        Self {
            accept: Some(accept),
            ..self
        }
    }

    /// Marks agreeing as destructive, so that Enter alone declines.
    pub fn destructive(self) -> Self {
        Self {
            is_destructive: true,
            ..self
        }
    }

    /// Sets the label of the button that declines.
    pub fn with_decline(self, decline: &'static str) -> Self {
        Self { decline, ..self }
    }

    /// Adds a list below the text.
    pub fn with_list(self, list: Vec<String>) -> Self {
        Self { list, ..self }
    }

    pub fn is_typing(&self) -> bool {
        self.focus.is_on_text_field()
    }

    /// Adds a password field, and a button to join.
    pub fn with_password(self) -> Self {
        self.with_field(true)
    }

    /// Adds a field for the racer's name, and a button to join.
    pub fn with_name(self) -> Self {
        self.with_field(false)
    }

    fn with_field(self, is_password: bool) -> Self {
        Self {
            field: Some(DialogField {
                is_password,
                text: String::new(),
            }),
            ..self.with_accept("Join")
        }
    }

    /// Draws the dialog and handles `event`. None while it is unanswered.
    pub fn show(&mut self, canvas: &mut Canvas, event: Option<UiEvent>) -> Option<DialogAnswer> {
        let shape = canvas.shape();
        let panel = PageLayout::max_panel(canvas);
        let width = WIDTH.min(panel.width) - 2.0 * PageLayout::padding(shape)[0];
        let lines = canvas.wrap(&self.text, width, TEXT_STYLE).len();
        let field_height = if self.field.is_some() {
            ROW_HEIGHT + 12.0
        } else {
            0.0
        };
        let list: Vec<_> = self
            .list
            .iter()
            .flat_map(|item| canvas.wrap(item, width, LIST_STYLE))
            .collect();
        let text_height = lines as f32 * TEXT_STYLE.line_height() + 8.0;
        let height = PageLayout::frame_height(shape) + text_height + field_height;
        let lines_that_fit = ((panel.height - height) / LIST_STYLE.line_height()) as usize;
        let lines_per_page = lines_that_fit.clamp(1, shape.pick(10, 10, 18));
        let list_height = list.len().min(lines_per_page) as f32 * LIST_STYLE.line_height();
        let mut layout = PageLayout::draw(canvas, self.title, [WIDTH, height + list_height]);
        Form::run(canvas, &mut self.focus, event, |form| {
            let mut entered = false;
            if let Some(DialogField { is_password, text }) = &mut self.field {
                let rect = layout.body.cut_bottom(ROW_HEIGHT, 12.0);
                entered = if *is_password {
                    form.password_field(rect, "Password", (text, MAX_PASSWORD_CHARS), "")
                } else {
                    form.text_field(rect, "Your name", (text, MAX_NAME_CHARS), DEFAULT_NAME)
                };
            }
            form.canvas.paragraph(&self.text, layout.body, TEXT_STYLE);
            let (agrees, declines) = match self.accept {
                Some(accept) if self.is_destructive => {
                    // The first widget to be added has the focus.
                    let accept_rect = layout.next_button();
                    let declines = layout.button(form, self.decline);
                    (form.destructive_button(accept_rect, accept), declines)
                }
                Some(accept) => (
                    layout.button(form, accept) || entered,
                    layout.button(form, self.decline),
                ),
                None => (false, layout.button(form, "Close")),
            };
            let pager = layout.leaving_button();
            let mut list_rect = layout.body.cut_bottom(list_height, 0.0);
            for line in &list[form.pager(pager, &mut self.page, list.len(), lines_per_page)] {
                form.canvas.label(
                    line,
                    list_rect.cut_top(LIST_STYLE.line_height(), 0.0),
                    LIST_STYLE,
                );
            }
            let declines = declines || form.take_key(KeyCode::Escape);
            if agrees {
                Some(DialogAnswer::Yes(
                    self.field.as_ref().map(|field| field.text.clone()),
                ))
            } else if declines {
                Some(DialogAnswer::No)
            } else {
                None
            }
        })
    }
}
