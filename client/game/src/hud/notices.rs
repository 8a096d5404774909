//! Toasts: short messages about what has just happened, which fade by themselves.

use std::time::Duration;

use cubrace_core::map::{KeyColour, Map, TileKind};
use cubrace_core::sim::RaceEvent;

use super::flags::FLAG_COLOUR;
use super::key_icon;
use crate::ui::{Canvas, Colour, Rect, TextStyle};
use crate::view::FeedbackEvent;

const MAX_NOTICES: usize = 3;
const FADE_DURATION: Duration = Duration::from_millis(300);
/// How long a notice stays, before the time that is added for its length.
const BASE_DURATION: Duration = Duration::from_millis(1300);
const DURATION_PER_BYTE: Duration = Duration::from_millis(40);

/// The notices on screen, oldest first.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

struct Notice {
    text: String,
    colour: Colour,
    /// The key whose icon is shown beside the text.
    key: Option<KeyColour>,
    expires_at: Duration,
}

impl Notices {
    /// Shows `text` for long enough to read it.
    pub fn show(&mut self, text: String, colour: Colour, now: Duration) {
        self.add(text, colour, None, now);
    }

    /// Whether any notice is still on screen.
    pub fn any_showing(&self, now: Duration) -> bool {
        self.0.iter().any(|notice| now < notice.expires_at)
    }

    /// Shows the notice for `event`, if it has one.
    pub(super) fn show_event(&mut self, event: &FeedbackEvent, map: &Map, now: Duration) {
        match *event {
            FeedbackEvent::Own(RaceEvent::Key(_, key)) => {
                let text = format!("You have the {key} key");
                self.add(text, Colour::CREAM, Some(key), now);
            }
            FeedbackEvent::Own(RaceEvent::Locked(_, key)) => {
                let text = format!("Locked: find the {key} key");
                self.add(text, Colour::CORAL, Some(key), now);
            }
            FeedbackEvent::Own(RaceEvent::Checkpoint(cell, split)) => match map.kind(cell) {
                TileKind::Flag(_) => {
                    // On a small map the flags come faster than their notices fade.
                    self.0.clear();
                    self.show(format!("Flag  {split}"), FLAG_COLOUR, now);
                }
                _ => self.show(format!("Checkpoint  {split}"), Colour::CYAN, now),
            },
            FeedbackEvent::Own(RaceEvent::Hit(_)) => {
                self.show("Hit by a fireball!".into(), Colour::CORAL, now);
            }
            FeedbackEvent::Own(RaceEvent::Respawn) => {
                self.show("Respawned".into(), Colour::CREAM, now);
            }
            FeedbackEvent::LeverPulled(_) => {
                self.show("A lever has opened a portal".into(), Colour::CYAN, now);
            }
            FeedbackEvent::GapToGhost(gap) => {
                let colour = if gap > 0 { Colour::CORAL } else { Colour::MINT };
                self.show(describe_ghost_gap(gap), colour, now);
            }
            _ => {}
        }
    }

    /// Drops the expired notices and draws the rest in a column. `top` is where the first goes, as
    /// a fraction of the screen's height.
    pub fn draw(&mut self, canvas: &mut Canvas, top: f32, now: Duration) {
        self.0.retain(|notice| now < notice.expires_at);
        let screen = canvas.screen();
        for (index, notice) in self.0.iter().enumerate() {
            let y = screen.height * top + 38.0 * index as f32;
            let opacity = (notice.expires_at - now).div_duration_f32(FADE_DURATION);
            notice.draw(canvas, y, opacity);
        }
    }

    fn add(&mut self, text: String, colour: Colour, key: Option<KeyColour>, now: Duration) {
        // A notice replaces an older one with the same text, or about the same key.
        self.0
            .retain(|notice| notice.text != text && (key.is_none() || notice.key != key));
        if self.0.len() == MAX_NOTICES {
            self.0.remove(0);
        }
        let expires_at = now + BASE_DURATION + DURATION_PER_BYTE * text.len() as u32;
        self.0.push(Notice {
            text,
            colour,
            key,
            expires_at,
        });
    }
}

impl Notice {
    fn draw(&self, canvas: &mut Canvas, y: f32, opacity: f32) {
        let screen = canvas.screen();
        let style = TextStyle::bold(16.0).colour(self.colour.faded(opacity));
        let icon_width = if self.key.is_some() { 30.0 } else { 0.0 };
        let text_width = canvas.measure(&self.text, style).min(screen.width - 100.0);
        let mut rect = Rect::around([screen.centre()[0], y], text_width + icon_width, 34.0);
        let background = Colour::INK.faded(0.9).faded(opacity);
        canvas.rounded_rect(rect.inset(-16.0, 0.0), 17.0, background);
        if let Some(key) = self.key {
            let slot = rect.cut_left(icon_width, 0.0).moved(-6.0, 0.0);
            key_icon::draw(canvas, key, slot, opacity);
        }
        canvas.label(&self.text, rect, style);
    }
}

/// Describes a `gap` in milliseconds behind the ghost, such as "0.120 s ahead of the ghost".
pub fn describe_ghost_gap(gap: i64) -> String {
    let side = if gap > 0 { "behind" } else { "ahead of" };
    format!(
        "{:.3} s {side} the ghost",
        gap.unsigned_abs() as f64 / 1000.0
    )
}
