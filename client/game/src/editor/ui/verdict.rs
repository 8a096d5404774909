//! The panel that says whether the map can be raced, and lists what is wrong with it.

use cubrace_core::text::pluralise;

use super::ChipLook;
use crate::editor::Editor;
use crate::editor::check::VerdictIssue;
use crate::ui::{Colour, Form, Rect, TextStyle};

const ISSUE_STYLE: TextStyle = TextStyle::plain(12.5);

impl Editor {
    pub(super) fn show_verdict(&mut self, form: &mut Form, panel: Rect) {
        form.canvas.rounded_rect(panel, 8.0, Colour::INK);
        let mut rest = panel.inset(12.0, 8.0);
        let (headline, colour) = self.headline();
        form.canvas.label(
            &headline,
            rest.cut_top(26.0, 0.0),
            TextStyle::display(19.0).colour(colour),
        );
        let document = self.map.document();
        let mut facts = format!("{} × {} cells", document.width(), document.height());
        if self.verdict.is_within_subject {
            facts += "  ·  within the 42 subject";
        }
        form.canvas.label(
            &facts,
            rest.cut_top(18.0, 8.0),
            ISSUE_STYLE.colour(Colour::MUTED),
        );

        // A fix is for the text that was checked, so it is offered only while that is the text.
        let is_current = !self.is_checking && self.checked_revision == Some(self.map.revision);
        if !self.verdict.guesses.is_empty()
            && self.chip(
                form,
                rest.cut_bottom(26.0, 6.0),
                "Declare its own characters as guessed",
                ChipLook::enabled_if(is_current),
            )
        {
            // A moved selection would put the old header back with its next move.
            self.tools.cancel();
            let guesses = &self.verdict.guesses;
            self.map.change(|document| {
                for guess in guesses {
                    document.declare(guess.symbol, guess.meaning.declaration());
                }
            });
        }
        self.show_issues(form, rest, is_current);
    }

    fn headline(&self) -> (String, Colour) {
        let errors = self
            .verdict
            .issues
            .iter()
            .filter(|issue| issue.is_error)
            .count();
        match self.verdict.par {
            _ if errors > 0 => (pluralise(errors, "error"), Colour::CORAL),
            Some(par) => (format!("Ready to race: par {par}"), Colour::MINT),
            None if self.verdict.level.is_none() => ("Checking…".into(), Colour::MUTED),
            None => ("It opens, with no par".into(), Colour::GOLD),
        }
    }

    /// Lists as many as fit. A click on one shows its cell, and one about a header line offers to remove that.
    fn show_issues(&mut self, form: &mut Form, mut column: Rect, is_current: bool) {
        for index in 0..self.verdict.issues.len() {
            let issue = &self.verdict.issues[index];
            let VerdictIssue { cell, line, .. } = *issue;
            let text = line.map_or(issue.text.clone(), |line| {
                format!("Line {line}: {}", issue.text)
            });
            let button_width = if line.is_some() { 64.0 } else { 0.0 };
            let lines = form
                .canvas
                .wrap(&text, column.width - button_width, ISSUE_STYLE)
                .len();
            let height = (lines as f32 * ISSUE_STYLE.line_height()).max(20.0);
            if height > column.height {
                break;
            }
            let mut row = column.cut_top(height, 5.0);
            let button = row.cut_right(button_width, 0.0);
            form.canvas.paragraph(
                &text,
                row,
                ISSUE_STYLE.colour(if issue.is_error {
                    Colour::CORAL
                } else {
                    Colour::GOLD
                }),
            );
            if let Some(line) = line
                && self.chip(
                    form,
                    button.with_height(20.0),
                    "Remove",
                    ChipLook::enabled_if(is_current),
                )
            {
                self.tools.cancel();
                self.map.change(|document| document.remove_line(line));
            }
            if form.custom_widget(row).clicked_at.is_some()
                && let (Some(cell), Some(view)) = (cell, &mut self.grid_view)
            {
                view.show_cell(cell);
            }
        }
    }
}
