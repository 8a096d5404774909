//! The column of tools and kinds of tile, with the options of the one that is chosen.

use cubrace_core::geometry::Compass;
use cubrace_core::map::{FireAim, KeyColour, Surface};

use super::art_page::LookTarget;
use super::{ChipLook, EditorPage};
use crate::editor::Editor;
use crate::editor::brush::BrushKind;
use crate::editor::tools::EditorTool;
use crate::ui::{Colour, Form, Rect, TextStyle};

const CHIP_HEIGHT: f32 = 26.0;
const CHIP_GAP: f32 = 4.0;

/// Cuts a grid of `count` chips off the top of `column`, under a caption.
fn chip_grid(
    form: &mut Form,
    column: &mut Rect,
    caption: &str,
    count: usize,
    columns: usize,
) -> impl Iterator<Item = Rect> + use<> {
    form.canvas.label(
        caption,
        column.cut_top(16.0, 2.0),
        TextStyle::bold(11.0).colour(Colour::MUTED),
    );
    let rows = count.div_ceil(columns);
    column
        .cut_top(rows as f32 * (CHIP_HEIGHT + CHIP_GAP) - CHIP_GAP, 8.0)
        .grid(columns, rows, CHIP_GAP)
}

impl Editor {
    pub(super) fn show_palette(&mut self, form: &mut Form, mut column: Rect) {
        let slots = chip_grid(
            form,
            &mut column,
            "TOOLS (KEYS 1 TO 8)",
            EditorTool::ALL.len(),
            2,
        );
        for ((tool, name, _), rect) in EditorTool::ALL.into_iter().zip(slots) {
            if self.chip(
                form,
                rect,
                name,
                ChipLook::chosen_if(tool == self.tools.tool()),
            ) {
                self.tools.choose_tool(tool);
            }
        }
        let picked = self.tools.brush.picked;
        // The surfaces have short names, and share the last row.
        let slots = chip_grid(
            form,
            &mut column,
            "TILES",
            BrushKind::ALL.len() - Surface::ALL.len(),
            2,
        );
        let last_row = column
            .cut_top(CHIP_HEIGHT, 6.0)
            .grid(Surface::ALL.len(), 1, CHIP_GAP);
        for ((kind, name), rect) in BrushKind::ALL.into_iter().zip(slots.chain(last_row)) {
            if self.chip(
                form,
                rect,
                name,
                ChipLook::chosen_if(picked.is_none() && kind == self.tools.brush.kind),
            ) {
                self.tools.choose_brush(kind);
            }
        }
        if let Some(symbol) = picked {
            let rect = column.cut_top(CHIP_HEIGHT, 0.0);
            self.chip(form, rect, &format!("Picked: {symbol}"), ChipLook::Chosen);
        } else {
            self.show_options(form, column);
        }
    }

    fn show_options(&mut self, form: &mut Form, mut column: Rect) {
        let kind = self.tools.brush.kind;
        match kind {
            BrushKind::Key | BrushKind::Door => self.show_colours(form, &mut column),
            BrushKind::Start => self.show_aims(form, &mut column, false),
            BrushKind::Firepit | BrushKind::Fireball => self.show_aims(form, &mut column, true),
            BrushKind::Light => {
                let colour = Some(self.tools.brush.light_colour.clone());
                self.show_look_button(
                    form,
                    &mut column,
                    LookTarget::LightColour,
                    colour,
                    "Colour…",
                );
            }
            _ => {}
        }
        if kind.art_folder().is_some() {
            let look = self.tools.brush.looks.get(&kind).cloned();
            let label = if look.is_some() {
                "Other art…"
            } else {
                "Art…"
            };
            self.show_look_button(form, &mut column, LookTarget::Brush(kind), look, label);
        }
    }

    /// A button that opens the page of art, beside the `look` that has been chosen there.
    fn show_look_button(
        &mut self,
        form: &mut Form,
        column: &mut Rect,
        target: LookTarget,
        look: Option<String>,
        label: &str,
    ) {
        let mut row = column.cut_top(36.0, CHIP_GAP);
        if let Some(look) = &look {
            self.draw_look(form.canvas, look, row.cut_left(row.height, CHIP_GAP));
        }
        if self.chip(form, row, label, ChipLook::Plain) {
            self.open_page(EditorPage::art(target));
        }
    }

    fn show_colours(&mut self, form: &mut Form, column: &mut Rect) {
        let caption = self.tools.brush.colour.name().to_uppercase();
        for (colour, rect) in KeyColour::ALL
            .into_iter()
            .zip(chip_grid(form, column, &caption, 8, 8))
        {
            if colour == self.tools.brush.colour {
                form.canvas
                    .rounded_rect(rect.inset(-2.0, -2.0), 6.0, Colour::CREAM);
            }
            form.canvas.rounded_rect(rect, 4.0, colour.rgb().into());
            if form.custom_widget(rect).clicked_at.is_some() {
                self.tools.brush.colour = colour;
            }
        }
    }

    fn show_aims(&mut self, form: &mut Form, column: &mut Rect, is_fire: bool) {
        for (side, rect) in Compass::ALL
            .into_iter()
            .zip(chip_grid(form, column, "FACING", 4, 4))
        {
            let aim = FireAim::Straight(side);
            if self.chip(
                form,
                rect,
                &side.name()[..1].to_uppercase(),
                ChipLook::chosen_if(self.tools.brush.aim == aim),
            ) {
                self.tools.brush.aim = aim;
            }
        }
        if is_fire {
            let mut row = column.cut_top(CHIP_HEIGHT, 0.0);
            let homing = row.cut_left((row.width - CHIP_GAP) / 2.0, CHIP_GAP);
            if self.chip(
                form,
                homing,
                "Homing",
                ChipLook::chosen_if(self.tools.brush.aim == FireAim::Homing),
            ) {
                self.tools.brush.aim = FireAim::Homing;
            }
            let is_harmless = self.tools.brush.is_harmless;
            if self.chip(form, row, "Harmless", ChipLook::chosen_if(is_harmless)) {
                self.tools.brush.is_harmless = !is_harmless;
            }
        }
    }
}
