//! The row of commands along the top.

use cubrace_assets::printable_path;

use super::{ChipLook, EditorPage};
use crate::editor::Editor;
use crate::editor::files::NextStep;
use crate::ui::{Colour, Form, Rect, TextStyle};

type ToolbarCommand = fn(&mut Editor);

impl Editor {
    pub(super) fn show_toolbar(&mut self, form: &mut Form, mut bar: Rect) {
        let commands: [(&str, bool, ToolbarCommand); 8] = [
            ("Close", true, |editor| editor.ask_then(NextStep::Close)),
            ("New", true, |editor| {
                editor.open_page(EditorPage::new_map(Vec::new()))
            }),
            ("Save", true, |editor| editor.save(None)),
            ("Save as", true, |editor| {
                editor.open_page(EditorPage::save_as(None))
            }),
            ("Undo", self.map.can_undo(), Self::undo),
            ("Redo", self.map.can_redo(), Self::redo),
            ("Look", true, Self::open_look_page),
            ("Size", true, |editor| editor.open_page(EditorPage::Size)),
        ];
        for (label, is_enabled, command) in commands {
            if self.chip(
                form,
                bar.cut_left(62.0, 4.0),
                label,
                ChipLook::enabled_if(is_enabled),
            ) {
                command(self);
            }
        }
        if !self.config.is_browser {
            let label = if self.config.is_hosting {
                "Race it next"
            } else {
                "Host it"
            };
            if self.chip(
                form,
                bar.cut_right(92.0, 4.0),
                label,
                ChipLook::enabled_if(!self.verdict.has_errors()),
            ) {
                self.ask_then(NextStep::Host);
            }
        }
        if self.chip(
            form,
            bar.cut_right(104.0, 10.0),
            "Drive (Enter)",
            ChipLook::Chosen,
        ) {
            self.drive(None);
        }
        let file_name = self.file.path.as_deref().and_then(|path| path.file_name());
        let name = file_name.map_or("New map".into(), |name| printable_path(name.as_ref()));
        let (mark, colour) = if self.has_unsaved_work() {
            ("  •  unsaved", Colour::GOLD)
        } else {
            ("", Colour::MUTED)
        };
        form.canvas.label(
            &(name + mark),
            bar,
            TextStyle::bold(13.0).colour(colour).centred(),
        );
    }
}
