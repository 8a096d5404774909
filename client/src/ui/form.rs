//! A screen is one function that names its widgets in order. It is run once for each [`Gesture`],
//! on a blind canvas, and once for each frame. Only the [`Focus`] is kept in between.

use winit::keyboard::KeyCode;

use super::{Canvas, Rect, Spot};

/// Positions are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// A key has gone down, with what it types.
    Key(KeyCode, String),
    Point([f32; 2]),
    Click([f32; 2]),
    /// The pointer has moved with its button down.
    Drag([f32; 2]),
    /// Notches of the wheel, away from the player.
    Scroll(i32),
}

/// Which widget the keys act on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus(pub usize);

/// What has been done to one widget.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub focused: bool,
    pub pressed: bool,
    pub clicked_at: Option<Spot>,
}

pub struct Form<'c, 'a> {
    pub canvas: &'c mut Canvas<'a>,
    focus: &'c mut Focus,
    /// None once a widget has acted on it.
    gesture: Option<Gesture>,
    widgets: Vec<Rect>,
}

impl<'c, 'a> Form<'c, 'a> {
    pub fn run<Outcome>(
        canvas: &'c mut Canvas<'a>,
        focus: &'c mut Focus,
        gesture: Option<Gesture>,
        screen: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let mut form = Self { canvas, focus, gesture, widgets: Vec::new() };
        let outcome = screen(&mut form);
        form.navigate();
        outcome
    }

    /// Adds a widget, which its caller then draws.
    pub fn touch(&mut self, rect: Rect) -> Touch {
        let index = self.widgets.len();
        self.widgets.push(rect);
        let inside = |pixel| Some(self.canvas.spot_of(pixel)).filter(|&spot| rect.contains(spot));
        let (pointed_at, clicked_at) = match self.gesture {
            Some(Gesture::Point(pixel)) => (inside(pixel), None),
            Some(Gesture::Click(pixel)) => (None, inside(pixel)),
            _ => (None, None),
        };
        if pointed_at.or(clicked_at).is_some() {
            (*self.focus, self.gesture) = (Focus(index), None);
        }
        let focused = self.focus.0 == index;
        let entered = focused && (self.takes(KeyCode::Enter) || self.takes(KeyCode::NumpadEnter));
        Touch { focused, pressed: entered || clicked_at.is_some(), clicked_at }
    }

    /// Whether the gesture is this key. If so, nothing else sees it.
    pub fn takes(&mut self, key: KeyCode) -> bool {
        self.take(|gesture| matches!(gesture, Gesture::Key(code, _) if *code == key).then_some(())).is_some()
    }

    /// Where the pointer is, if the gesture is a drag.
    pub fn take_drag(&mut self) -> Option<Spot> {
        let pixel =
            self.take(|gesture| if let Gesture::Drag(pixel) = *gesture { Some(pixel) } else { None })?;
        Some(self.canvas.spot_of(pixel))
    }

    /// Uses up the gesture, if `read` makes something of it.
    pub fn take<T>(&mut self, read: impl FnOnce(&Gesture) -> Option<T>) -> Option<T> {
        read(self.gesture.as_ref()?).inspect(|_| self.gesture = None)
    }

    /// Up and down wrap round.
    fn navigate(&mut self) {
        let Some(last) = self.widgets.len().checked_sub(1) else { return };
        let from = self.focus.0.min(last);
        let highest =
            |way: f32| (0..=last).min_by_key(|&index| (way * self.widgets[index].centre()[1]) as i32);
        let vertically = |way: f32| self.neighbour(from, 1, way).or(highest(way)).unwrap_or(from);
        self.focus.0 = match self.gesture {
            Some(Gesture::Key(KeyCode::Tab, _)) => (from + 1) % (last + 1),
            Some(Gesture::Key(KeyCode::ArrowLeft, _)) => self.neighbour(from, 0, -1.0).unwrap_or(from),
            Some(Gesture::Key(KeyCode::ArrowRight, _)) => self.neighbour(from, 0, 1.0).unwrap_or(from),
            Some(Gesture::Key(KeyCode::ArrowUp, _)) => vertically(-1.0),
            Some(Gesture::Key(KeyCode::ArrowDown, _)) => vertically(1.0),
            _ => from,
        };
    }

    /// The nearest widget that lies wholly one way along an axis, and by preference in line.
    fn neighbour(&self, from: usize, axis: usize, way: f32) -> Option<usize> {
        let here = self.widgets[from];
        let cost = |there: &Rect| {
            let offset = |axis: usize| there.centre()[axis] - here.centre()[axis];
            let reach = [(here.width + there.width) / 2.0, (here.height + there.height) / 2.0];
            let (ahead, aside) = (way * offset(axis) - reach[axis], offset(1 - axis).abs() - reach[1 - axis]);
            (ahead > -1.0).then_some((ahead + if aside < 0.0 { 0.0 } else { 1000.0 + aside }).round() as i32)
        };
        let costs = self.widgets.iter().enumerate().filter_map(|(index, there)| Some((cost(there)?, index)));
        costs.min().map(|(_, index)| index)
    }
}
