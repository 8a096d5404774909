//! The editor's screen: a toolbar, the palette, the grid, the live view and the verdict, with perhaps a page
//! over them.

mod art_page;
mod grid;
mod links;
mod pages;
mod palette;
mod toolbar;
mod verdict;

#[cfg(test)]
pub use art_page::LookTarget;
pub use grid::GridView;
pub use pages::EditorPage;

use super::tools::EditorTool;
use super::{Editor, StatusMessage};
use crate::ui::{Canvas, Colour, Focus, Form, Rect, TextStyle, UiEvent};

/// Where the editor's parts go.
pub struct EditorLayout {
    toolbar: Rect,
    palette: Rect,
    pub grid: Rect,
    pub live_view: Rect,
    verdict: Rect,
    status: Rect,
}

impl EditorLayout {
    pub fn new(canvas: &Canvas) -> Self {
        let mut rest = canvas.safe_area().inset(8.0, 6.0);
        let toolbar = rest.cut_top(30.0, 8.0);
        let status = rest.cut_bottom(20.0, 4.0);
        let palette = rest.cut_left(176.0, 8.0);
        let mut side = rest.cut_right(0.38 * rest.width, 8.0);
        let live_view = side.cut_top(0.75 * side.width, 8.0);
        Self {
            toolbar,
            palette,
            grid: rest,
            live_view,
            verdict: side,
            status,
        }
    }
}

impl Editor {
    /// The size in pixels at which [`Self::live_view`] is to be drawn.
    pub fn live_view_size(canvas: &Canvas) -> [usize; 2] {
        let rect = EditorLayout::new(canvas).live_view.scaled(canvas.scale());
        [rect.width, rect.height].map(|side| (side as usize).max(1))
    }

    /// Draws the editor, and answers `event` if there is one.
    pub fn show(&mut self, canvas: &mut Canvas, event: Option<UiEvent>) {
        let layout = EditorLayout::new(canvas);
        let (event, page_event) = if self.page.is_some() {
            (None, event)
        } else {
            (event, None)
        };
        match &event {
            // Its buttons are for the pointer alone, since Enter and Space drive.
            Some(UiEvent::Key(key, _)) => return self.handle_key(*key),
            Some(event) => self.handle_pointer(canvas, &layout, event),
            None => {}
        }
        canvas.fill(canvas.screen(), Colour::PANEL);
        Form::run(canvas, &mut Focus::default(), event, |form| {
            self.show_toolbar(form, layout.toolbar);
            self.show_palette(form, layout.palette);
            self.show_verdict(form, layout.verdict);
        });
        if canvas.is_drawing() {
            self.draw_grid(canvas, &layout);
            canvas.unscaled_picture(&self.live_view, layout.live_view);
        }
        self.show_page(canvas, page_event);
        self.draw_status(canvas, layout.status);
    }

    fn draw_status(&self, canvas: &mut Canvas, mut rect: Rect) {
        let style = TextStyle::plain(12.5).colour(Colour::MUTED);
        if let Some(cell) = self.hovered {
            let width = canvas.label(&cell.to_string(), rect, style.right_aligned());
            rect.cut_right(width, 12.0);
        }
        let (_, _, hint) = EditorTool::ALL[self.tools.tool() as usize];
        match (&self.status, self.tools.report) {
            (Some(StatusMessage::Warning(text)), _) => {
                canvas.label(text, rect, style.colour(Colour::CORAL))
            }
            (Some(StatusMessage::Success(text)), _) => {
                canvas.label(text, rect, style.colour(Colour::MINT))
            }
            (None, _) if self.page.is_some() => return,
            (None, Some(report)) => canvas.label(report, rect, style.colour(Colour::CYAN)),
            (None, None) => canvas.label(
                &format!(
                    "{hint}  ·  Wheel zooms, right button pans, Space drives from the pointer"
                ),
                rect,
                style,
            ),
        };
    }

    /// A small button that lights up under the pointer. Returns whether it was clicked.
    fn chip(&self, form: &mut Form, rect: Rect, label: &str, look: ChipLook) -> bool {
        let is_hovered = self.page.is_none() && rect.contains(self.pointer);
        let (background, foreground) = match look {
            ChipLook::Chosen => (Colour::GOLD, Colour::INK),
            ChipLook::Disabled => (Colour::RAISED.faded(0.5), Colour::LINE),
            ChipLook::Plain if is_hovered => (Colour::LINE, Colour::CREAM),
            ChipLook::Plain => (Colour::RAISED, Colour::CREAM),
        };
        form.canvas.rounded_rect(rect, 6.0, background);
        form.canvas.label(
            label,
            rect.inset(3.0, 0.0),
            TextStyle::bold(12.5).colour(foreground).centred(),
        );
        form.custom_widget(rect).clicked_at.is_some() && look != ChipLook::Disabled
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ChipLook {
    Plain,
    Chosen,
    Disabled,
}

impl ChipLook {
    fn chosen_if(is_chosen: bool) -> Self {
        if is_chosen { Self::Chosen } else { Self::Plain }
    }

    fn enabled_if(is_enabled: bool) -> Self {
        if is_enabled {
            Self::Plain
        } else {
            Self::Disabled
        }
    }
}
