//! The results. Its tabs are the race, the splits, and the series or its podium. Beside either are the vote and the chat.

use cubrace_core::maze::MapTitle;
use cubrace_core::protocol::{HostCommand, RaceResults};

use super::{
    PanelState, RaceMenuAction, RaceMenuContext, ballot, headline, podium, racing_lines,
    result_tables, run_summary,
};
use crate::hud::map_title;
use crate::menu::page_layout::{FULL_SIZE, PageLayout};
use crate::pace::Split;
use crate::ui::{Canvas, Colour, ControlLabels, Form, Rect, ScreenShape, TextStyle};
use crate::view::RacePhase;

const BEST_TIMES_SHOWN: usize = 10;
const BEST_TIME_HEIGHT: f32 = 20.0;
const CAPTION_HEIGHT: f32 = 22.0;
/// In less room than this, the map is not worth drawing.
const MIN_PATHS_HEIGHT: f32 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultsTab {
    Race,
    Splits,
    Series,
    Podium,
}

impl ResultsTab {
    /// The tabs that these results have, of which the first is shown first.
    fn all_for(context: RaceMenuContext, results: &RaceResults) -> Vec<Self> {
        let series = &results.series;
        let mut tabs = Vec::new();
        if results.has_podium() {
            tabs.push(Self::Podium);
        }
        tabs.push(Self::Race);
        if !is_alone(context, results) && !splits(context).is_empty() {
            tabs.push(Self::Splits);
        }
        if series.standings.len() > 1 && series.progress.format.races > 1 {
            tabs.push(Self::Series);
        }
        tabs
    }
}

/// Whether there is no rival to rank against, so that the splits take the place of the standings.
fn is_alone(context: RaceMenuContext, results: &RaceResults) -> bool {
    context.is_solo && results.standings.len() == 1
}

fn splits(context: RaceMenuContext<'_>) -> &[Split] {
    context
        .view
        .run_report
        .as_ref()
        .map_or(&[], |run| &run.splits)
}

pub fn show(
    form: &mut Form,
    context: RaceMenuContext,
    labels: ControlLabels,
    state: &mut PanelState,
) -> Option<RaceMenuAction> {
    let RacePhase::Results(results) = &context.view.phase else {
        return None;
    };
    let mut layout = PageLayout::draw(
        form.canvas,
        &MapTitle::of(context.round_name()).title,
        FULL_SIZE,
    );
    let mut buttons = vec![context.ready_button()];
    if context.is_host() {
        buttons.push(("Race it again", HostCommand::Restart.into()));
    }
    let mut action = super::show_footer(form, &mut layout, buttons);
    let tab = show_heading(form, &mut layout, context, results, state);

    let vote_action = show_side(form, &mut layout, context, labels, (results, tab));
    match tab {
        ResultsTab::Race | ResultsTab::Splits => {
            action = action.or(show_race(
                form,
                layout.body,
                context,
                (results, tab),
                &mut state.page,
            ));
        }
        ResultsTab::Series => {
            result_tables::show_series(
                form,
                layout.body,
                &results.series,
                context.own_id(),
                &mut state.page,
            );
        }
        ResultsTab::Podium => podium::draw(form.canvas, layout.body, &results.series, context),
    }
    action.or(vote_action)
}

/// Shows the tabs, and a maze's seed. Returns the tab that is open.
fn show_heading(
    form: &mut Form,
    layout: &mut PageLayout,
    context: RaceMenuContext,
    results: &RaceResults,
    state: &mut PanelState,
) -> ResultsTab {
    let tabs = ResultsTab::all_for(context, results);
    let mut tab = state.tab.unwrap_or(tabs[0]);
    if tabs.len() > 1 {
        let strip = match layout.shape {
            ScreenShape::Narrow => layout.body.cut_top(34.0, 8.0),
            ScreenShape::Full | ScreenShape::Short => layout
                .heading
                .cut_right(layout.shape.pick(98.0, 84.0, 0.0) * tabs.len() as f32, 8.0),
        };
        form.tabs(strip, (&mut tab, &tabs), |tab| match tab {
            ResultsTab::Series => results.series.progress.format.mode.title().into(),
            _ => format!("{tab:?}"),
        });
    }
    if state.tab.replace(tab) != Some(tab) {
        state.page = None;
    }
    let lacked_room = map_title::draw_seed(form.canvas, context.round_name(), layout.heading);
    if lacked_room {
        map_title::draw_seed(form.canvas, context.round_name(), layout.footer);
    }
    tab
}

/// Cuts off the column, or on a narrow screen the rows, for the vote, the paths, the top ten and the chat.
fn show_side(
    form: &mut Form,
    layout: &mut PageLayout,
    context: RaceMenuContext,
    labels: ControlLabels,
    (results, tab): (&RaceResults, ResultsTab),
) -> Option<RaceMenuAction> {
    let shape = layout.shape;
    let vote = context.view.vote.as_ref();
    let mut side = match shape {
        ScreenShape::Full => layout
            .body
            .cut_right(if context.is_solo { 430.0 } else { 320.0 }, 24.0),
        ScreenShape::Short => layout.body.cut_right(250.0, 16.0),
        ScreenShape::Narrow => layout.body.cut_bottom(layout.body.height * 0.42, 8.0),
    };
    let action =
        vote.and_then(|vote| ballot::show(form, side.cut_top(ballot::height(shape), 6.0), vote));
    if !context.is_solo {
        let is_beside = shape.is_phone() || tab == ResultsTab::Podium;
        let column = if is_beside {
            &mut side
        } else {
            &mut layout.body
        };
        let height = shape.pick(102.0_f32, 110.0, 110.0).min(column.height);
        context.draw_chat(form.canvas, column.cut_bottom(height, 6.0), labels);
    }
    if !context.is_solo && !shape.is_phone() && vote.is_none() && !results.records.is_empty() {
        let rows = results.records.len().min(BEST_TIMES_SHOWN).div_ceil(2);
        let height = CAPTION_HEIGHT + rows as f32 * BEST_TIME_HEIGHT;
        draw_best_times(form.canvas, side.cut_bottom(height, 8.0), results);
    }
    if let Some(level) = &context.view.level
        && side.height > MIN_PATHS_HEIGHT
    {
        racing_lines::draw(form.canvas, side, level.map(), context, results);
    }
    action
}

/// Shows the player's own result, over the standings or their splits.
fn show_race(
    form: &mut Form,
    mut body: Rect,
    context: RaceMenuContext,
    (results, tab): (&RaceResults, ResultsTab),
    page: &mut Option<usize>,
) -> Option<RaceMenuAction> {
    let shape = form.canvas.shape();
    let own_id = context.own_id();
    let mut action = None;
    if let Some(own) = results
        .standings
        .iter()
        .find(|line| Some(line.id) == own_id)
    {
        let rect = body.cut_top(shape.pick(104.0, 80.0, 88.0), shape.pick(8.0, 4.0, 8.0));
        headline::draw(form.canvas, rect, own, context.view, results);
        if context.is_solo {
            action = run_summary::show_medals(form, &mut body, context, (results, own));
        }
    }
    if tab == ResultsTab::Splits || is_alone(context, results) {
        run_summary::draw_splits(form.canvas, &mut body, splits(context));
        if context.is_solo {
            draw_best_times(form.canvas, body, results);
        }
    } else {
        result_tables::show_race(form, body, results, own_id, page);
    }
    action
}

/// Draws as many of the course's best times as there are and `rect` has room for, in two columns.
fn draw_best_times(canvas: &mut Canvas, mut rect: Rect, results: &RaceResults) {
    let caption = rect.cut_top(CAPTION_HEIGHT, 0.0);
    let count = results.records.len().min(BEST_TIMES_SHOWN);
    let rows = count
        .div_ceil(2)
        .min((rect.height / BEST_TIME_HEIGHT + 0.01) as usize);
    if rows == 0 {
        return;
    }
    canvas.label("BEST TIMES", caption, TextStyle::caption());
    let columns = rect
        .with_height(rows as f32 * BEST_TIME_HEIGHT)
        .grid(2, 1, 12.0);
    let slots = columns.flat_map(|column| column.grid(1, rows, 0.0));
    for (index, (mut row, record)) in slots.zip(&results.records).enumerate() {
        let colour = if index == 0 {
            Colour::GOLD
        } else {
            Colour::CREAM
        };
        let style = TextStyle::plain(13.0).colour(colour);
        let place = (index + 1).to_string();
        canvas.label(
            &place,
            row.cut_left(17.0, 6.0),
            TextStyle::caption().right_aligned(),
        );
        let width = canvas.label(&record.time.to_string(), row, style.right_aligned());
        canvas.label(&record.name, row.with_width(row.width - width - 4.0), style);
    }
}
