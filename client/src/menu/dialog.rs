//! A [`Dialog`] tells of a fault or asks one thing, and gives an [`Answer`].

use winit::keyboard::KeyCode;

use super::setup::PASSWORD_LIMIT;
use super::sheet::{ROW, Sheet};
use crate::ui::{Canvas, Focus, Form, Gesture, Pen};

const WIDTH: f32 = 640.0;
const PEN: Pen = Pen::plain(15.0);
/// All that fit the smallest screen.
const MOST_LINES: usize = 17;

pub struct Dialog {
    title: &'static str,
    text: String,
    /// The button that agrees, if there is anything to agree to.
    offer: Option<&'static str>,
    password: Option<String>,
    focus: Focus,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    No,
    /// With the password, if one was asked for.
    Yes(Option<String>),
}

impl Dialog {
    pub fn new(title: &'static str, text: String) -> Self {
        Self { title, text, offer: None, password: None, focus: Focus::default() }
    }

    pub fn offering(self, offer: &'static str) -> Self {
        Self { offer: Some(offer), ..self }
    }

    /// Enter alone declines the offer.
    pub fn wary(self) -> Self {
        Self { focus: Focus(1), ..self }
    }

    pub fn asking_password(self) -> Self {
        Self { password: Some(String::new()), ..self.offering("Join") }
    }

    pub fn show(&mut self, canvas: &mut Canvas, gesture: Option<Gesture>) -> Option<Answer> {
        let lines = canvas.wrap(&self.text, WIDTH - 48.0, PEN).len().min(MOST_LINES);
        let field = if self.password.is_some() { ROW + 12.0 } else { 0.0 };
        let mut sheet =
            Sheet::draw(canvas, self.title, [WIDTH, 150.0 + lines as f32 * PEN.line_height() + field]);
        Form::run(canvas, &mut self.focus, gesture, |form| {
            let entered = self.password.as_mut().is_some_and(|password| {
                form.secret(sheet.body.cut_bottom(ROW, 12.0), "Password", (password, PASSWORD_LIMIT), "")
            });
            form.canvas.paragraph(&self.text, sheet.body, PEN);
            let agrees = self.offer.is_some_and(|offer| sheet.button(form, offer)) || entered;
            let declines = sheet.button(form, if self.offer.is_some() { "Cancel" } else { "Close" });
            let no = (declines || form.takes(KeyCode::Escape)).then_some(Answer::No);
            agrees.then(|| Answer::Yes(self.password.clone())).or(no)
        })
    }
}
