//! A key as the HUD shows it, large enough to tell by its shape.

use cubrace_shared::map::KeyColour;

use crate::ui::{Canvas, Rect};

/// Most of a key's sprite is the air round it.
const ENLARGEMENT: f32 = 1.9;

pub fn draw(canvas: &mut Canvas, colour: KeyColour, slot: Rect, opacity: f32) {
    let sprite = slot.centred(slot.height * ENLARGEMENT, slot.height * ENLARGEMENT);
    canvas.clipped(slot, |canvas| canvas.art(&format!("sprite/key-{colour}"), sprite, opacity));
}
