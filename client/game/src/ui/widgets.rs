//! Buttons, cards, and labelled rows that hold a choice or a number.

use std::ops::{Range, RangeInclusive};

use super::form::{WidgetKind, WidgetResponse};
use super::{Colour, Form, KeyCode, Rect, TextStyle, UiEvent};

const CORNER_RADIUS: f32 = 8.0;
/// The style of the value in a row.
pub(super) const VALUE_STYLE: TextStyle = TextStyle::bold(15.0);

impl Form<'_, '_> {
    /// Adds a button. Returns whether it was pressed, by a click, Enter or Space.
    pub fn button(&mut self, rect: Rect, label: &str) -> bool {
        self.button_of_kind(rect, label, WidgetKind::Plain)
    }

    /// Adds a button for an action that cannot be undone, which a stray Enter cannot press.
    pub fn destructive_button(&mut self, rect: Rect, label: &str) -> bool {
        let pressed = self.button_of_kind(rect, label, WidgetKind::Destructive);
        if pressed {
            self.reset_focus();
        }
        pressed
    }

    fn button_of_kind(&mut self, rect: Rect, label: &str, kind: WidgetKind) -> bool {
        let response = self.add_widget(rect, label, kind);
        let (background, foreground) = if response.focused {
            (Colour::GOLD, Colour::INK)
        } else if response.hovered && kind == WidgetKind::Destructive {
            (Colour::LINE, Colour::CREAM)
        } else {
            (Colour::RAISED, Colour::CREAM)
        };
        self.canvas.rounded_rect(rect, CORNER_RADIUS, background);
        let style = TextStyle::bold((rect.height * 0.5).min(16.0))
            .colour(foreground)
            .centred();
        self.canvas.label(label, rect.inset(4.0, 0.0), style);
        response.pressed || (response.focused && self.take_key(KeyCode::Space))
    }

    /// Adds a blank widget for the caller to draw on, outlined while it has the focus.
    pub fn card(&mut self, rect: Rect) -> WidgetResponse {
        self.card_of_kind(rect, "", WidgetKind::Plain)
    }

    fn card_of_kind(&mut self, rect: Rect, label: &str, kind: WidgetKind) -> WidgetResponse {
        let response = self.add_widget(rect, label, kind);
        if response.focused {
            let outline = rect.inset(-2.0, -2.0);
            self.canvas
                .rounded_rect(outline, CORNER_RADIUS + 2.0, Colour::GOLD);
        }
        self.canvas
            .rounded_rect(rect, CORNER_RADIUS, Colour::RAISED);
        response
    }

    /// Adds a row of tabs that fills `strip`, and moves `current` to the one that is pressed.
    pub fn tabs<T: Copy + PartialEq>(
        &mut self,
        strip: Rect,
        (current, tabs): (&mut T, &[T]),
        name: impl Fn(T) -> String,
    ) {
        for (&tab, rect) in tabs.iter().zip(strip.grid(tabs.len(), 1, 8.0)) {
            if self.card(rect).pressed {
                *current = tab;
            }
            let colour = if *current == tab {
                Colour::CYAN
            } else {
                Colour::MUTED
            };
            self.canvas.label(
                &name(tab),
                rect,
                TextStyle::bold(15.0).colour(colour).centred(),
            );
            if *current == tab {
                self.canvas
                    .rounded_rect(rect.centred(40.0, 3.0).moved(0.0, 13.0), 2.0, colour);
            }
        }
    }

    /// Adds a row that is either "Yes" or "No".
    pub fn switch(&mut self, rect: Rect, label: &str, value: &mut bool) {
        let name = |is_on| if is_on { "Yes" } else { "No" }.into();
        self.choice(rect, label, (value, &[false, true]), name);
    }

    /// Adds a row that cycles `value` through `choices`. A value that is not among them stays
    /// until the first step, which goes to the first choice.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        rect: Rect,
        label: &str,
        (value, choices): (&mut T, &[T]),
        name: impl Fn(T) -> String,
    ) {
        let (response, slot) = self.labelled_row(rect, label, WidgetKind::Plain);
        let step = self.stepper(response, slot, &name(*value));
        if step == 0 {
            return;
        }
        let index = match choices.iter().position(|choice| choice == value) {
            Some(current) => current as i64 + step,
            None => 0,
        };
        *value = choices[index.rem_euclid(choices.len() as i64) as usize];
    }

    /// Adds a slider, and returns its new value. It moves through `range` in multiples of `step`,
    /// and `unit` is written after the number.
    pub fn slider(
        &mut self,
        rect: Rect,
        label: &str,
        value: i64,
        (range, step, unit): (RangeInclusive<i64>, i64, &str),
    ) -> i64 {
        let (response, mut track) = self.labelled_row(rect, label, WidgetKind::Plain);
        let readout = track.cut_right(48.0, 12.0);
        let min = *range.start();
        let max = *range.end();
        let span = (max - min) as f32;
        let dragged_to = if response.focused {
            self.take_drag()
        } else {
            None
        };
        let value = match response.clicked_at.or(dragged_to) {
            // A click on the label only gives the focus.
            Some([x, _]) if x > track.x - 24.0 => {
                let steps = (x - track.x) / track.width * span / step as f32;
                min + step * steps.round() as i64
            }
            _ => value + step * self.take_arrow_step(response),
        };
        let value = value.clamp(min, max);
        let fraction = (value - min) as f32 / span;
        self.canvas.bar_with_handle(track, fraction, Colour::CYAN);
        self.canvas.label(
            &format!("{value}{unit}"),
            readout,
            VALUE_STYLE.right_aligned(),
        );
        value
    }

    /// Adds a page selector for a list of `count` items, and returns the items on the current
    /// `page`. The selector is left out if there is only one page.
    pub fn pager(
        &mut self,
        rect: Rect,
        page: &mut usize,
        count: usize,
        per_page: usize,
    ) -> Range<usize> {
        let pages = count.div_ceil(per_page).max(1);
        let mut step = 0;
        if pages > 1 {
            let response = self.card_of_kind(rect, "Page", WidgetKind::Plain);
            let text = format!("{} / {pages}", *page + 1);
            step = self.stepper(response, rect.inset(8.0, 0.0), &text);
            step += self.take_event(page_step).unwrap_or(0);
        }
        *page = (*page as i64 + step).rem_euclid(pages as i64) as usize;
        *page * per_page..count.min((*page + 1) * per_page)
    }

    /// Adds a card with `label` on its left. Also returns the space that is left for a value.
    pub(super) fn labelled_row(
        &mut self,
        rect: Rect,
        label: &str,
        kind: WidgetKind,
    ) -> (WidgetResponse, Rect) {
        let response = self.card_of_kind(rect, label, kind);
        let mut slot = rect.inset(14.0, 0.0);
        let label_rect = slot.cut_left(rect.width * 0.36, 0.0);
        self.canvas.label(label, label_rect, TextStyle::plain(15.0));
        (response, slot)
    }

    /// Draws `value` between two chevrons. Returns the step that the player asked for: -1, 0 or 1.
    fn stepper(&mut self, response: WidgetResponse, slot: Rect, value: &str) -> i64 {
        let [middle, y] = slot.centre();
        let colour = if response.focused {
            Colour::GOLD
        } else {
            Colour::MUTED
        };
        for (tip, tail) in [
            (slot.x + 4.0, slot.x + 9.0),
            (slot.right() - 4.0, slot.right() - 9.0),
        ] {
            self.canvas.line([tail, y - 5.0], [tip, y], 2.0, colour);
            self.canvas.line([tail, y + 5.0], [tip, y], 2.0, colour);
        }
        self.canvas
            .label(value, slot.inset(14.0, 0.0), VALUE_STYLE.centred());

        let left_chevron = slot.x - 16.0..slot.x.midpoint(middle);
        if response
            .clicked_at
            .is_some_and(|[x, _]| left_chevron.contains(&x))
        {
            -1
        } else if response.pressed {
            1
        } else {
            self.take_arrow_step(response)
        }
    }

    /// Consumes Left (-1) or Right (1) if the widget has the focus. Otherwise returns 0.
    fn take_arrow_step(&mut self, response: WidgetResponse) -> i64 {
        if response.focused && self.take_key(KeyCode::ArrowRight) {
            1
        } else if response.focused && self.take_key(KeyCode::ArrowLeft) {
            -1
        } else {
            0
        }
    }
}

/// How many pages `event` turns, if it turns pages.
fn page_step(event: &UiEvent) -> Option<i64> {
    match *event {
        UiEvent::Scroll(notches) => Some(-i64::from(notches.signum())),
        UiEvent::Key(KeyCode::PageUp, _) => Some(-1),
        UiEvent::Key(KeyCode::PageDown, _) => Some(1),
        _ => None,
    }
}
