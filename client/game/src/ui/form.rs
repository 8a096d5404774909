//! Immediate-mode forms: events, focus and keyboard navigation.
//!
//! A screen is one function that adds its widgets to a [`Form`] in order. It is run once for each
//! [`UiEvent`], on a canvas that draws nothing, and once for each frame. Only the [`Focus`] is kept
//! in between.
//!
//! Widgets come and go between two runs, as guests and LAN games do. So the focus is kept as a
//! [`WidgetId`] and never as a position, and returns to the first widget when its own has gone.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::{Canvas, KeyCode, Rect, UiPoint};

const X_AXIS: usize = 0;
const Y_AXIS: usize = 1;
/// Units added to the distance of a widget that is out of line, so that one in line wins.
const OUT_OF_LINE_COST: f32 = 1000.0;

/// An input from the keyboard or the pointer. Positions are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum UiEvent {
    /// A key has gone down, with what it types.
    Key(KeyCode, String),
    /// Text from an input method, such as an accent and its letter.
    Text(String),
    /// The whole of the focused field's text, from a platform that edits it itself.
    SetText(String),
    /// The pointer has moved with its button up.
    PointerMoved([f32; 2]),
    /// The pointer's button has gone down.
    Click([f32; 2]),
    /// The pointer has moved with its button down.
    Drag([f32; 2]),
    /// The wheel has turned by this many notches. Positive is away from the player.
    Scroll(i32),
}

/// What identifies a widget from one run of its form to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct WidgetId {
    /// The hash of its label, or of the key given to [`Form::with_key`].
    key: u64,
    /// How many widgets before it have the same key.
    occurrence: usize,
}

/// How a widget treats the focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WidgetKind {
    Plain,
    TextField,
    /// It does what cannot be undone. The pointer never gives it the keyboard focus, and it gives
    /// the focus up once pressed, so that a later Enter cannot press it by accident.
    Destructive,
}

struct Widget {
    id: WidgetId,
    kind: WidgetKind,
    rect: Rect,
}

/// The keyboard and pointer focus of one form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The widget that the keys act on. None is the first.
    keyboard: Option<WidgetId>,
    /// The widget that was under the pointer when it last moved or clicked.
    hovered: Option<WidgetId>,
    is_on_text_field: bool,
}

impl Focus {
    /// Whether the keys went to a text field when the form was last run.
    pub fn is_on_text_field(&self) -> bool {
        self.is_on_text_field
    }
}

/// A widget's state, and what this run's event did to it.
#[derive(Clone, Copy, Default)]
pub struct WidgetResponse {
    /// Whether it has the keyboard focus.
    pub focused: bool,
    pub hovered: bool,
    /// Whether it was clicked, or Enter was pressed on it.
    pub pressed: bool,
    pub clicked_at: Option<UiPoint>,
}

/// One run of a screen: the widgets added so far, and the event that they may consume.
pub struct Form<'c, 'a> {
    pub canvas: &'c mut Canvas<'a>,
    focus: &'c mut Focus,
    /// The event being handled. None once a widget has consumed it.
    event: Option<UiEvent>,
    widgets: Vec<Widget>,
    /// The key of the widgets being added, within [`Self::with_key`].
    key: Option<u64>,
}

impl<'c, 'a> Form<'c, 'a> {
    /// Runs `screen` with at most one `event`, and then updates `focus`.
    pub fn run<Outcome>(
        canvas: &'c mut Canvas<'a>,
        focus: &'c mut Focus,
        event: Option<UiEvent>,
        screen: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let mut form = Self {
            canvas,
            focus,
            event,
            widgets: Vec::new(),
            key: None,
        };
        let outcome = screen(&mut form);
        form.update_focus();
        outcome
    }

    /// Identifies the widgets that `add` adds by `key`, in place of their labels. Use it for each
    /// item of a list that can change by itself, and for a button whose label changes.
    pub fn with_key<T>(&mut self, key: impl Hash, add: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.key.replace(hash(key));
        let outcome = add(self);
        self.key = outer;
        outcome
    }

    /// Adds a widget with no label, which its caller then draws.
    pub fn custom_widget(&mut self, rect: Rect) -> WidgetResponse {
        self.add_widget(rect, "", WidgetKind::Plain)
    }

    pub(super) fn add_widget(
        &mut self,
        rect: Rect,
        label: &str,
        kind: WidgetKind,
    ) -> WidgetResponse {
        let key = self.key.unwrap_or_else(|| hash(label));
        let occurrence = self
            .widgets
            .iter()
            .filter(|widget| widget.id.key == key)
            .count();
        let id = WidgetId { key, occurrence };
        let is_first = self.widgets.is_empty();
        self.widgets.push(Widget { id, kind, rect });

        let clicked_at = self.take_pointer(id, kind, rect);
        let focused = match self.focus.keyboard {
            Some(focused_id) => focused_id == id,
            None => is_first,
        };
        let entered =
            focused && (self.take_key(KeyCode::Enter) || self.take_key(KeyCode::NumpadEnter));
        let hovered = self.focus.hovered == Some(id);
        WidgetResponse {
            focused,
            hovered,
            pressed: entered || clicked_at.is_some(),
            clicked_at,
        }
    }

    /// Whether the keys went to a text field when the form was last run.
    pub fn is_typing(&self) -> bool {
        self.focus.is_on_text_field
    }

    /// Returns the keyboard focus to the first widget.
    pub fn reset_focus(&mut self) {
        self.focus.keyboard = None;
    }

    /// Consumes a move or a click of the pointer within `rect`. Returns where it was clicked.
    fn take_pointer(&mut self, id: WidgetId, kind: WidgetKind, rect: Rect) -> Option<UiPoint> {
        let Some(UiEvent::PointerMoved(pixel) | UiEvent::Click(pixel)) = self.event else {
            return None;
        };
        let point = self.canvas.to_units(pixel);
        if !rect.contains(point) {
            return None;
        }
        let is_click = matches!(self.event.take(), Some(UiEvent::Click(_)));
        let previously_hovered = self.focus.hovered.replace(id);
        if kind != WidgetKind::Destructive {
            self.focus.keyboard = Some(id);
        } else if previously_hovered.is_some_and(|other| other != id) {
            // The list has moved under a still pointer, as between the clicks of a double click.
            return None;
        }
        is_click.then_some(point)
    }

    /// Consumes the event if it is a press of `key`, and returns whether it was.
    pub fn take_key(&mut self, key: KeyCode) -> bool {
        self.take_event_if(|event| matches!(event, UiEvent::Key(code, _) if *code == key))
    }

    /// Consumes the event if it is a drag, and returns where the pointer is.
    pub fn take_drag(&mut self) -> Option<UiPoint> {
        let Some(UiEvent::Drag(pixel)) = self.event else {
            return None;
        };
        self.event = None;
        Some(self.canvas.to_units(pixel))
    }

    /// Consumes the event if `read` returns a value for it.
    pub fn take_event<T>(&mut self, read: impl FnOnce(&UiEvent) -> Option<T>) -> Option<T> {
        let value = read(self.event.as_ref()?)?;
        self.event = None;
        Some(value)
    }

    /// Consumes the event if `handle` returns true for it, and returns whether it did.
    pub(super) fn take_event_if(&mut self, handle: impl FnOnce(&UiEvent) -> bool) -> bool {
        self.event.take_if(|event| handle(event)).is_some()
    }

    /// Moves the focus by an event that no widget took, and drops it if its widget has gone.
    fn update_focus(&mut self) {
        if matches!(self.event, Some(UiEvent::PointerMoved(_))) {
            self.focus.hovered = None;
        }
        let position = self
            .widgets
            .iter()
            .position(|widget| Some(widget.id) == self.focus.keyboard);
        let position = self.navigate(position.unwrap_or(0)).or(position);
        self.focus.keyboard = position.map(|position| self.widgets[position].id);
        let focused = self.widgets.get(position.unwrap_or(0));
        self.focus.is_on_text_field =
            focused.is_some_and(|widget| widget.kind == WidgetKind::TextField);
    }

    /// The widget that Tab or an arrow leads to. Tab, up and down wrap round.
    fn navigate(&self, from: usize) -> Option<usize> {
        if self.widgets.is_empty() {
            return None;
        }
        let Some(UiEvent::Key(key, _)) = self.event else {
            return None;
        };
        match key {
            KeyCode::Tab => Some((from + 1) % self.widgets.len()),
            KeyCode::ArrowLeft => self.neighbour(from, X_AXIS, -1.0),
            KeyCode::ArrowRight => self.neighbour(from, X_AXIS, 1.0),
            KeyCode::ArrowUp => self.vertical_neighbour(from, -1.0),
            KeyCode::ArrowDown => self.vertical_neighbour(from, 1.0),
            _ => None,
        }
    }

    /// The next widget up (`sign` -1) or down (1), or else the one at the opposite end.
    fn vertical_neighbour(&self, from: usize, sign: f32) -> Option<usize> {
        self.neighbour(from, Y_AXIS, sign).or_else(|| {
            (0..self.widgets.len())
                .min_by_key(|&index| (sign * self.widgets[index].rect.centre()[Y_AXIS]) as i32)
        })
    }

    /// The nearest widget that lies wholly in one direction along `axis`, preferring one in line.
    fn neighbour(&self, from: usize, axis: usize, sign: f32) -> Option<usize> {
        let here = self.widgets[from].rect;
        let costs = self
            .widgets
            .iter()
            .enumerate()
            .filter_map(|(index, widget)| {
                let cost = navigation_cost(here, widget.rect, axis, sign)?;
                Some((cost, index))
            });
        costs.min().map(|(_, index)| index)
    }
}

/// How far `to` is from `from` for an arrow key. None if it does not lie in that direction.
fn navigation_cost(from: Rect, to: Rect, axis: usize, sign: f32) -> Option<i32> {
    let offset = |axis: usize| to.centre()[axis] - from.centre()[axis];
    // The offset between the centres at which the two rectangles would just touch.
    let touching = [
        (from.width + to.width) / 2.0,
        (from.height + to.height) / 2.0,
    ];
    let gap_ahead = sign * offset(axis) - touching[axis];
    let gap_aside = offset(1 - axis).abs() - touching[1 - axis];
    let penalty = if gap_aside < 0.0 {
        0.0
    } else {
        OUT_OF_LINE_COST + gap_aside
    };
    // A unit of overlap is allowed, for rounding.
    (gap_ahead > -1.0).then_some((gap_ahead + penalty).round() as i32)
}

fn hash(key: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(key)
}
