//! The [`ReplaysPage`] lists the saved replays, newest first.

use std::collections::HashMap;
use std::path::PathBuf;

use super::page_layout::{GAP, NOTE_STYLE, PageLayout};
use super::{MenuChoice, PageAction};
use crate::platform::{PlatformRequest, ReplaySummary};
use crate::ui::{Colour, Form, TextStyle};

/// The most on a page. A phone on its side has room for fewer.
const MAX_PER_PAGE: usize = 8;

#[derive(Default)]
pub struct ReplaysPage {
    /// None until the platform has listed them.
    paths: Option<Vec<PathBuf>>,
    /// A replay is summarised only when its page is first shown.
    summaries: HashMap<PathBuf, ReplaySummary>,
    /// Whether a request is unanswered. With one at a time, leafing through pages queues no work.
    is_waiting: bool,
    page: usize,
    /// The index of the first replay on that page.
    first_listed: usize,
}

impl ReplaysPage {
    /// Asks for the list, or else for the summaries that the current page lacks.
    pub fn request_missing(&mut self, requests: &mut Vec<PlatformRequest>) {
        if self.is_waiting {
            return;
        }
        let Some(paths) = &self.paths else {
            self.is_waiting = true;
            requests.push(PlatformRequest::ListReplays);
            return;
        };
        let missing: Vec<_> = paths
            .iter()
            .skip(self.first_listed)
            .take(MAX_PER_PAGE)
            .filter(|path| !self.summaries.contains_key(*path))
            .cloned()
            .collect();
        if !missing.is_empty() {
            self.is_waiting = true;
            requests.push(PlatformRequest::SummariseReplays(missing));
        }
    }

    pub fn set_paths(&mut self, paths: Vec<PathBuf>) {
        self.is_waiting = false;
        self.paths = Some(paths);
    }

    pub fn add_summaries(&mut self, summaries: Vec<ReplaySummary>) {
        self.is_waiting = false;
        for summary in summaries {
            self.summaries.insert(summary.path.clone(), summary);
        }
    }

    pub fn show(&mut self, form: &mut Form) -> Option<PageAction> {
        let mut layout = PageLayout::draw(form.canvas, "Replays", [680.0, 500.0]);
        // A button that came before the list would take the focus from its first row.
        let paths = self.paths.as_ref()?;
        if paths.is_empty() {
            let text =
                "No replays yet.\nFinish a race, and your best run on that map is kept here.";
            let rect = layout.body.centred_within(520.0, 60.0);
            form.canvas.paragraph(text, rect, NOTE_STYLE.centred());
        }
        let pager_rect = layout.heading.cut_right(110.0, 0.0);
        let per_page = layout.shape.pick(MAX_PER_PAGE, 5, MAX_PER_PAGE);
        let listed = form.pager(pager_rect, &mut self.page, paths.len(), per_page);
        self.first_listed = listed.start;
        let mut action = None;
        for path in &paths[listed] {
            let mut row = layout.next_row();
            let race_rect = row.cut_right(layout.shape.pick(110.0, 110.0, 64.0), GAP);
            if form.card(row).pressed {
                action = Some(PageAction::Choose(MenuChoice::Watch(path.clone())));
            }
            if let Some(summary) = self.summaries.get(path) {
                let label = layout.shape.pick("Race this", "Race this", "Race");
                if summary.has_finish && form.button(race_rect, label) {
                    action = Some(PageAction::Choose(MenuChoice::RaceReplay(path.clone())));
                }
                let mut rest = row.inset(14.0, 0.0);
                form.canvas.label(
                    &summary.detail,
                    rest.cut_right(rest.width * 0.45, 10.0),
                    TextStyle::plain(14.0).colour(Colour::CYAN).right_aligned(),
                );
                form.canvas
                    .label(&summary.title, rest, TextStyle::bold(15.0));
            }
        }
        let back = layout.back_button(form);
        if !layout.shape.is_phone() {
            form.canvas.label(
                "Drop any replay on the window to watch it or race it.",
                layout.footer,
                NOTE_STYLE.right_aligned(),
            );
        }
        action.or(back)
    }
}
