//! The results. Its tabs are the race, and the series or its podium. Beside either are the vote and the chat.

use cubrace_core::map::Map;
use cubrace_core::maze::MapTitle;
use cubrace_core::protocol::{HostCommand, RaceResults};
use cubrace_render::scene::Scene;

use super::{PanelState, RaceMenuAction, RaceMenuContext, ballot, headline, podium, result_tables};
use crate::hud::{TopDownMap, map_title};
use crate::menu::levels;
use crate::menu::page_layout::{FULL_SIZE, PageLayout};
use crate::ui::{Canvas, Colour, ControlLabels, Form, Rect, ScreenShape, TextStyle};
use crate::view::RacePhase;

const BEST_TIMES_SHOWN: usize = 10;
/// In less room than this, the map is not worth drawing.
const MIN_PATHS_HEIGHT: f32 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultsTab {
    Race,
    Series,
    Podium,
}

impl ResultsTab {
    /// The tabs that these results have, of which the first is shown first.
    fn all_for(results: &RaceResults) -> Vec<Self> {
        let series = &results.series;
        let mut tabs = Vec::new();
        if results.has_podium() {
            tabs.push(Self::Podium);
        }
        tabs.push(Self::Race);
        if series.standings.len() > 1 && series.progress.format.races > 1 {
            tabs.push(Self::Series);
        }
        tabs
    }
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
    let action = super::show_footer(form, &mut layout, buttons);
    let tab = show_heading(form, &mut layout, context, results, state);

    // With no rival to rank against, the top ten takes the place of the standings.
    let is_alone = context.is_solo && results.standings.len() == 1;
    let vote_action = show_side(form, &mut layout, context, labels, (results, tab, is_alone));
    match tab {
        ResultsTab::Race => show_race(
            form,
            layout.body,
            context,
            (results, is_alone),
            &mut state.page,
        ),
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
    let tabs = ResultsTab::all_for(results);
    let mut tab = state.tab.unwrap_or(tabs[0]);
    if tabs.len() > 1 {
        let strip = match layout.shape {
            ScreenShape::Narrow => layout.body.cut_top(34.0, 8.0),
            ScreenShape::Full | ScreenShape::Short => {
                layout.heading.cut_right(98.0 * tabs.len() as f32, 8.0)
            }
        };
        form.tabs(strip, (&mut tab, &tabs), |tab| match tab {
            ResultsTab::Series => results.series.progress.format.mode.title().into(),
            _ => format!("{tab:?}"),
        });
    }
    if state.tab.replace(tab) != Some(tab) {
        state.page = None;
    }
    if map_title::draw_seed(form.canvas, context.round_name(), layout.heading) {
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
    (results, tab, is_alone): (&RaceResults, ResultsTab, bool),
) -> Option<RaceMenuAction> {
    let shape = layout.shape;
    let vote = context.view.vote.as_ref();
    let mut side = match shape {
        ScreenShape::Full => layout
            .body
            .cut_right(if is_alone { 430.0 } else { 320.0 }, 24.0),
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
    if !is_alone && !shape.is_phone() && vote.is_none() {
        draw_best_times(form.canvas, side.cut_bottom(122.0, 8.0), results, 2);
    }
    if let Some(level) = &context.view.level
        && side.height > MIN_PATHS_HEIGHT
    {
        draw_paths(form.canvas, side, level.map(), results);
    }
    action
}

fn show_race(
    form: &mut Form,
    mut body: Rect,
    context: RaceMenuContext,
    (results, is_alone): (&RaceResults, bool),
    page: &mut Option<usize>,
) {
    let shape = form.canvas.shape();
    let own_id = context.own_id();
    if let Some(own) = results
        .standings
        .iter()
        .find(|line| Some(line.id) == own_id)
    {
        let rect = body.cut_top(shape.pick(104.0, 80.0, 88.0), 8.0);
        headline::draw(form.canvas, rect, own, context.view, results);
    }
    if context.is_solo
        && let Some(par) = context.view.round.as_ref().and_then(|round| round.par)
    {
        let strip = body.cut_top(34.0, shape.pick(10.0, 4.0, 8.0));
        levels::draw_medal_targets(form.canvas, strip.centred_within(400.0, 34.0), par);
    }
    if is_alone {
        draw_best_times(form.canvas, body, results, shape.pick(1, 2, 2));
    } else {
        result_tables::show_race(form, body, results, own_id, page);
    }
}

/// Draws the leaders' paths on the map from above.
fn draw_paths(canvas: &mut Canvas, rect: Rect, map: &Map, results: &RaceResults) {
    let top_down = TopDownMap::fitting(rect, TopDownMap::corners_of(map), (0.0, [0.0; 2]));
    top_down.draw(canvas, map, &Scene::default(), |_| true);
    for (lane, path) in results.paths.iter().enumerate().rev() {
        for segment in &path.segments {
            top_down.draw_trail(canvas, segment.iter().copied(), lane, path.colour.into());
        }
    }
}

/// Draws the course's best times.
fn draw_best_times(canvas: &mut Canvas, mut rect: Rect, results: &RaceResults, columns: usize) {
    canvas.label("TOP TEN", rect.cut_top(22.0, 0.0), TextStyle::caption());
    let rows = rect
        .grid(columns, 1, 12.0)
        .flat_map(|column| column.grid(1, BEST_TIMES_SHOWN / columns, 0.0));
    for (index, mut row) in rows.enumerate() {
        let colour = if index == 0 {
            Colour::GOLD
        } else {
            Colour::CREAM
        };
        let style = TextStyle::plain((0.6 * row.height).min(canvas.shape().pick(18.0, 14.0, 14.0)))
            .colour(colour);
        canvas.label(
            &(index + 1).to_string(),
            row.cut_left(17.0, 6.0),
            TextStyle::caption().right_aligned(),
        );
        match results.records.get(index) {
            Some(record) => {
                let width = canvas.label(&record.time.to_string(), row, style.right_aligned());
                canvas.label(&record.name, row.with_width(row.width - width - 4.0), style)
            }
            None => canvas.label("–", row, style.colour(Colour::LINE)),
        };
    }
}
