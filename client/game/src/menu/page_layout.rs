//! A [`PageLayout`] is the frame that every page is laid out in.

use super::{Page, PageAction};
use crate::ui::{Canvas, Colour, Form, Rect, ScreenShape, TextStyle};

/// The height of a row of widgets.
pub const ROW_HEIGHT: f32 = 38.0;
const HEADING_HEIGHT: f32 = 36.0;
/// The space between widgets.
pub const GAP: f32 = 7.0;

/// The size of a page that takes all the room there is.
pub const FULL_SIZE: [f32; 2] = [920.0, f32::INFINITY];
/// The style of secondary text.
pub const NOTE_STYLE: TextStyle = TextStyle::plain(14.0).colour(Colour::MUTED);

/// The parts of a page that are still free. Widgets are cut off them.
pub struct PageLayout {
    /// What the title leaves of the top line.
    pub heading: Rect,
    pub body: Rect,
    /// The strip for a row of buttons.
    pub footer: Rect,
    pub shape: ScreenShape,
}

impl PageLayout {
    /// The most room that a page's panel can have.
    pub fn max_panel(canvas: &Canvas) -> Rect {
        let margin = canvas.shape().pick(14.0, 8.0, 8.0);
        canvas.page().inset(margin, margin)
    }

    /// The margins within a panel: to either side, and above and below.
    pub fn padding(shape: ScreenShape) -> [f32; 2] {
        shape.pick([24.0, 20.0], [16.0, 12.0], [14.0, 14.0])
    }

    /// The height of a panel's margins, heading and footer.
    pub fn frame_height(shape: ScreenShape) -> f32 {
        2.0 * (Self::padding(shape)[1] + Self::body_gap(shape)) + HEADING_HEIGHT + ROW_HEIGHT
    }

    fn body_gap(shape: ScreenShape) -> f32 {
        shape.pick(14.0, 8.0, 10.0)
    }

    /// Dims the screen, and draws a page's title on a panel of this size, or as much as fits.
    pub fn draw(canvas: &mut Canvas, title: &str, [width, height]: [f32; 2]) -> Self {
        let shape = canvas.shape();
        let panel = Self::max_panel(canvas).centred_within(width, height);
        canvas.dim(0.55);
        canvas.panel(panel);
        let [across, down] = Self::padding(shape);
        let mut body = panel.inset(across, down);
        let mut heading = body.cut_top(HEADING_HEIGHT, Self::body_gap(shape));
        let footer = body.cut_bottom(ROW_HEIGHT, Self::body_gap(shape));
        let width = canvas.label(
            title,
            heading,
            TextStyle::display(shape.pick(28.0, 25.0, 24.0)).colour(Colour::GOLD),
        );
        heading.cut_left(width, 16.0);
        Self {
            heading,
            body,
            footer,
            shape,
        }
    }

    /// Cuts the next row off the body.
    pub fn next_row(&mut self) -> Rect {
        self.body.cut_top(ROW_HEIGHT, GAP)
    }

    /// Cuts the place of a button off the right of the footer.
    pub fn next_button(&mut self) -> Rect {
        self.footer
            .cut_right(self.shape.pick(150.0, 140.0, 120.0), GAP)
    }

    /// Cuts the place of the button that leaves the page off the left of the footer.
    pub fn leaving_button(&mut self) -> Rect {
        self.footer
            .cut_left(self.shape.pick(110.0, 110.0, 84.0), 8.0)
    }

    /// The next button from the right of the footer.
    pub fn button(&mut self, form: &mut Form, label: &str) -> bool {
        form.button(self.next_button(), label)
    }

    /// The next button from the right of the footer, for what cannot be undone.
    pub fn destructive_button(&mut self, form: &mut Form, label: &str) -> bool {
        form.destructive_button(self.next_button(), label)
    }

    /// Shows the button that leads back to the home page.
    pub(super) fn back_button(&mut self, form: &mut Form) -> Option<PageAction> {
        form.button(self.leaving_button(), "Back")
            .then_some(PageAction::Open(Page::Home))
    }
}
