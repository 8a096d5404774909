//! The list of controls, along the bottom of the screen. The race goes on behind it.

use crate::settings::Control::*;
use crate::ui::{Canvas, ControlLabels, Hint, InputDevice};

/// Draws the controls. `arrows_move` is the setting that makes the zoom keys move the racer.
pub fn draw(canvas: &mut Canvas, labels: ControlLabels, arrows_move: bool, can_restart: bool) {
    let x = canvas.screen().centre()[0];
    let bottom = canvas.safe_area().bottom();
    match labels.names.device {
        InputDevice::Keyboard if !canvas.shape().is_phone() => {}
        InputDevice::Keyboard => {
            let hints = [
                labels.hint(&[Forward, Left, Back, Right], "Move"),
                labels.hint(&[Use], "Open"),
            ];
            canvas.hint_strip(&hints, [x, bottom - 33.0]);
            return;
        }
        InputDevice::Gamepad => {
            let sticks = [
                Hint::fixed(&["L"], "Move"),
                Hint::fixed(&["R"], "Turn"),
                labels.hint(&[Settings], "Menu"),
            ];
            let buttons = [
                labels.hint(&[Standings], "Map"),
                labels.hint(&[Respawn], "Hold to respawn"),
            ];
            canvas.hint_strip(&sticks, [x, bottom - 72.0]);
            canvas.hint_strip(&buttons, [x, bottom - 33.0]);
            return;
        }
        // The touch controls carry their own labels.
        InputDevice::Touch => return,
    }
    let top_row = [
        labels.hint(&[Forward, Left, Back, Right], "Move"),
        labels.hint(&[TurnLeft, TurnRight], "or mouse: turn"),
        labels.hint(
            &[ZoomIn, ZoomOut],
            if arrows_move { "Move" } else { "Zoom" },
        ),
        labels.hint(&[Use], "Open a door"),
        labels.hint(&[Walk], "Walk"),
        labels.hint(&[SingleRow, RayByRay], "See the rays"),
    ];
    let bottom_row = [
        labels.hint(&[Standings], "Map"),
        labels.hint(&[Respawn], "Hold to respawn"),
        if can_restart {
            labels.hint(&[Restart], "Restart")
        } else {
            labels.hint(&[Chat], "Chat")
        },
        labels.hint(&[Settings], "Settings"),
        labels.hint(&[Leave], "Leave"),
        labels.hint(&[Help], "Hide this"),
    ];
    canvas.hint_strip(&top_row, [x, bottom - 72.0]);
    canvas.hint_strip(&bottom_row, [x, bottom - 33.0]);
}
