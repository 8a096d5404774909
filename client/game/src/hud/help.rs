//! The list of controls, or one lesson's hint, along the bottom of the screen. The race goes on behind it.

use crate::coach::Lesson;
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

/// The hint that teaches a lesson, in the terms of the device in use. None if that has no need of it.
pub fn lesson_hint(lesson: Lesson, labels: ControlLabels) -> Option<Hint> {
    use InputDevice::{Gamepad, Keyboard, Touch};
    let text = |text| Hint::fixed(&[], text);
    Some(match (lesson, labels.names.device) {
        // The touch controls carry their own labels.
        (Lesson::Move | Lesson::Turn, Touch) => return None,
        (Lesson::Move, Keyboard) => labels.hint(&[Forward, Left, Back, Right], "Move"),
        (Lesson::Move, Gamepad) => Hint::fixed(&["L"], "Move with the left stick"),
        (Lesson::Turn, Keyboard) => labels.hint(&[TurnLeft, TurnRight], "or the mouse: turn"),
        (Lesson::Turn, Gamepad) => Hint::fixed(&["R"], "Turn with the right stick"),
        (Lesson::LockedDoor, _) => text("Locked: find the key of its colour"),
        (Lesson::Door, Keyboard) => labels.hint(&[Use], "Opens a door, from close by"),
        (Lesson::Door, _) => text("Run at a door to open it"),
        (Lesson::Lever, _) => text("Step on a lever to open its portal"),
        (Lesson::Goal, _) => text("Race to the chequered flag on the map"),
        (Lesson::Map, Touch) => text("Lost? Hold the map to see more of it"),
        (Lesson::Map, _) => labels.hint(&[Standings], "Lost? Hold for the map"),
        (Lesson::Respawn, Touch) => text("Stuck? Hold ↺ to go back"),
        (Lesson::Respawn, _) => labels.hint(&[Respawn], "Stuck? Hold to go back"),
        // The hint would be a button, where a thumb could end the run by accident.
        (Lesson::Restart, Touch) => return None,
        (Lesson::Restart, _) => labels.hint(&[Restart], "Start again"),
        (Lesson::Controls, Keyboard) => labels.hint(&[Help], "All the controls"),
        (Lesson::Controls, _) => return None,
    })
}
