//! What an analogue stick asks of the racer, who has eight directions and one speed.

use cubrace_core::sim::Buttons;

/// How far a stick must be pushed to move, from 0 to 1.
const MOVE_DEAD_ZONE: f32 = 0.28;
/// The same to turn.
const TURN_DEAD_ZONE: f32 = 0.15;
/// How fast a stick turns when it is pushed all the way.
const MAX_DEGREES_PER_SECOND: f64 = 260.0;

/// The buttons for a stick that is pushed so far right and down. Straight ahead has the widest sector,
/// because a thumb that pushes forward drifts to the side.
pub fn buttons([right, down]: [f32; 2]) -> Buttons {
    if right.hypot(down) < MOVE_DEAD_ZONE {
        return Buttons::NONE;
    }
    let side = if right > 0.0 {
        Buttons::RIGHT
    } else {
        Buttons::LEFT
    };
    match right.abs().atan2(-down).to_degrees() {
        ..32.0 => Buttons::FORWARD,
        ..70.0 => Buttons::FORWARD | side,
        ..115.0 => side,
        ..152.0 => Buttons::BACK | side,
        _ => Buttons::BACK,
    }
}

/// How fast a stick turns the racer clockwise, in degrees a second. It is squared, for fine aim.
pub fn turn_rate(right: f32) -> f64 {
    let push = ((right.abs() - TURN_DEAD_ZONE) / (1.0 - TURN_DEAD_ZONE)).clamp(0.0, 1.0);
    f64::from(push * push * right.signum()) * MAX_DEGREES_PER_SECOND
}
