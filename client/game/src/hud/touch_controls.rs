//! The controls on a touch screen: a stick under the left thumb, and a row of buttons.

use super::HudLayout;
use crate::coach::Lesson;
use crate::settings::Control;
use crate::ui::{Canvas, Colour, Rect, TextStyle, UiPoint};

/// How far the thumb can be from the middle of the stick, in units. Past that, the stick follows it.
pub const STICK_RADIUS: f32 = 46.0;

/// A stick that is being held. It is wherever the thumb came down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TouchStick {
    pub centre: UiPoint,
    pub thumb: UiPoint,
}

impl TouchStick {
    pub fn move_thumb(&mut self, thumb: UiPoint) {
        self.thumb = thumb;
        let [x, y] = self.deflection();
        let reach = x.hypot(y);
        if reach > 1.0 {
            self.centre = [
                thumb[0] - STICK_RADIUS * x / reach,
                thumb[1] - STICK_RADIUS * y / reach,
            ];
        }
    }

    /// How far it is pushed right and down, as shares of its radius.
    pub fn deflection(self) -> [f32; 2] {
        [0, 1].map(|axis| (self.thumb[axis] - self.centre[axis]) / STICK_RADIUS)
    }
}

/// Draws the stick where it is held, or else where a thumb would rest. A `lesson` on moving or turning
/// is drawn at the thumb that it is for.
pub fn draw_stick(canvas: &mut Canvas, held: Option<TouchStick>, lesson: Option<Lesson>) {
    let explains_moving = lesson == Some(Lesson::Move);
    let area = canvas.safe_area();
    let (inset, lift) = canvas
        .shape()
        .pick((150.0, 130.0), (116.0, 96.0), (96.0, 140.0));
    let y = area.bottom() - lift;
    let rest = [area.x + inset, y];
    let stick = held.unwrap_or(TouchStick {
        centre: rest,
        thumb: rest,
    });
    let opacity = if held.is_some() || explains_moving {
        1.0
    } else {
        0.5
    };
    canvas.disc(
        stick.centre,
        STICK_RADIUS + 8.0,
        Colour::INK.faded(0.35 * opacity),
    );
    canvas.disc(stick.thumb, 22.0, Colour::CREAM.faded(0.6 * opacity));
    if explains_moving {
        draw_caption(canvas, rest, "Drag to move");
    }
    if lesson != Some(Lesson::Turn) {
        return;
    }
    let turn = [area.right() - inset, y];
    canvas.rounded_rect(
        Rect::around(turn, 124.0, 52.0),
        26.0,
        Colour::INK.faded(0.35),
    );
    for (offset, heading) in [(-38.0, 270.0), (38.0, 90.0)] {
        canvas.arrow(
            [turn[0] + offset, y],
            heading,
            12.0,
            Colour::CREAM.faded(0.8),
        );
    }
    canvas.disc(turn, 16.0, Colour::CREAM.faded(0.6));
    draw_caption(canvas, turn, "Drag to turn");
}

fn draw_caption(canvas: &mut Canvas, [x, y]: UiPoint, text: &str) {
    let rect = Rect::around([x, y + STICK_RADIUS + 24.0], 116.0, 24.0);
    canvas.rounded_rect(rect, 12.0, Colour::BACKDROP);
    canvas.label(text, rect, TextStyle::bold(14.0).centred());
}

/// Draws a button for each of `controls`, which are among those with an icon here.
pub fn draw_buttons(canvas: &mut Canvas, controls: &[Control]) {
    let row = HudLayout::new(canvas).buttons;
    let mut slots: Vec<_> = row.grid(3, 1, 4.0).collect();
    // The first is nearest the screen's edge.
    if row.x > canvas.screen().centre()[0] {
        slots.reverse();
    }
    for (&control, rect) in controls.iter().zip(slots) {
        canvas.rounded_rect(rect, 8.0, Colour::BACKDROP);
        canvas.touch_button(rect.inset(-2.0, -6.0), control);
        match control {
            Control::Respawn | Control::Restart => {
                canvas.label("↺", rect, TextStyle::bold(19.0).centred());
            }
            Control::Chat => {
                let bubble = rect.centred(22.0, 15.0).moved(0.0, -1.0);
                canvas.rounded_rect(bubble, 5.0, Colour::CREAM);
                canvas.arrow([bubble.x + 6.0, bubble.bottom()], 200.0, 5.0, Colour::CREAM);
                for dot in bubble.inset(3.0, 0.0).grid(3, 1, 0.0) {
                    canvas.disc(dot.centre(), 1.5, Colour::INK);
                }
            }
            _ => {
                for bar in rect.centred(18.0, 14.0).grid(1, 3, 3.5) {
                    canvas.rounded_rect(bar, 1.0, Colour::CREAM);
                }
            }
        }
    }
}
