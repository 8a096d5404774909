//! The map in the results, with the lines that the player, their ghost and their best rival ran.

use cubrace_core::geometry::{Cell, Point};
use cubrace_core::map::Map;
use cubrace_core::protocol::RaceResults;
use cubrace_core::replay::RacerPath;
use cubrace_render::scene::Scene;

use super::RaceMenuContext;
use crate::hud::TopDownMap;
use crate::ui::{Canvas, Colour, Rect, TextStyle};

/// The colour of each line. The first is the player's, and the second their ghost's.
const COLOURS: [Colour; 4] = [Colour::GOLD, Colour::CYAN, Colour::CORAL, Colour::MINT];
/// How many cells are shown round the lines.
const MARGIN: i32 = 3;
const LEGEND_STYLE: TextStyle = TextStyle::bold(12.0);

struct NamedLine<'a> {
    name: &'a str,
    path: &'a RacerPath,
    colour: Colour,
}

pub fn draw(
    canvas: &mut Canvas,
    mut rect: Rect,
    map: &Map,
    context: RaceMenuContext,
    results: &RaceResults,
) {
    let lines = lines_to_draw(context, results);
    draw_legend(canvas, rect.cut_bottom(18.0, 2.0), &lines);
    let top_down = TopDownMap::fitting(rect, bounds(map, &lines), (0.0, [0.0; 2]));
    top_down.draw(canvas, map, &Scene::default(), |_| true);
    let width = (0.14 * top_down.cell_rect(Cell::new(0, 0)).width).clamp(1.2, 2.2);
    canvas.clipped(rect, |canvas| {
        // Each is wider than the one over it, so that it shows where they run together.
        for (depth, line) in lines.iter().enumerate().rev() {
            draw_path(canvas, top_down, line, width * (1.0 + 0.4 * depth as f32));
        }
        let splits = context.view.run_report.iter().flat_map(|run| &run.splits);
        for split in splits.filter(|split| split.percent < 100) {
            let centre = top_down.to_canvas(split.position.in_cells());
            canvas.disc(centre, width + 3.0, Colour::INK);
            canvas.disc(centre, width + 1.5, Colour::CREAM);
        }
    });
}

/// A racer's own line, their ghost's and their best rival's. Whoever only watched gets the leaders'.
fn lines_to_draw<'a>(context: RaceMenuContext<'a>, results: &'a RaceResults) -> Vec<NamedLine<'a>> {
    let line = |name, path, colour| NamedLine { name, path, colour };
    let leaders = results.standings.iter().zip(&results.paths);
    let Some(run) = &context.view.run_report else {
        let leaders = leaders.zip(COLOURS);
        return leaders
            .map(|((leader, path), colour)| line(leader.profile.name.as_str(), path, colour))
            .collect();
    };
    let own_id = context.own_id();
    // The server's path is whole even if the page was reloaded on the way.
    let own = leaders
        .clone()
        .find(|(leader, _)| Some(leader.id) == own_id);
    let mut lines = vec![line(
        "You",
        own.map_or(&run.path, |(_, path)| path),
        COLOURS[0],
    )];
    if let Some((name, path)) = &run.ghost {
        lines.push(line(name, path, COLOURS[1]));
    }
    if let Some((rival, path)) = leaders
        .clone()
        .find(|(leader, _)| Some(leader.id) != own_id)
    {
        lines.push(line(&rival.profile.name, path, COLOURS[2]));
    }
    lines
}

/// The first and last cells of the part of the map that the lines lie in.
fn bounds(map: &Map, lines: &[NamedLine]) -> [Cell; 2] {
    let [first, last] = TopDownMap::corners_of(map);
    let [mut low, mut high] = [map.start().cell; 2];
    for point in lines
        .iter()
        .flat_map(|line| line.path.segments.iter().flatten())
    {
        let cell = point.cell();
        low = Cell::new(low.x.min(cell.x), low.y.min(cell.y));
        high = Cell::new(high.x.max(cell.x), high.y.max(cell.y));
    }
    [
        Cell::new(first.x.max(low.x - MARGIN), first.y.max(low.y - MARGIN)),
        Cell::new(last.x.min(high.x + MARGIN), last.y.min(high.y + MARGIN)),
    ]
}

/// Draws a path, with a dot at each end of a break in it.
fn draw_path(canvas: &mut Canvas, top_down: TopDownMap, line: &NamedLine, width: f32) {
    let to_canvas = |point: Point| top_down.to_canvas(point.in_cells());
    let segments = &line.path.segments;
    for segment in segments.iter().take(RacerPath::MAX_POINTS) {
        for &end in [segment.first(), segment.last()].into_iter().flatten() {
            canvas.disc(to_canvas(end), width + 0.5, line.colour);
        }
    }
    let pairs = segments.iter().flat_map(|segment| segment.windows(2));
    for pair in pairs.take(RacerPath::MAX_POINTS) {
        // A longer line is none that a server should send, and would be slow to draw.
        let length = pair[0]
            .x
            .abs_diff(pair[1].x)
            .max(pair[0].y.abs_diff(pair[1].y));
        if length <= RacerPath::MAX_LINE.unsigned_abs() {
            canvas.line(to_canvas(pair[0]), to_canvas(pair[1]), width, line.colour);
        }
    }
}

fn draw_legend(canvas: &mut Canvas, mut rect: Rect, lines: &[NamedLine]) {
    for (index, line) in lines.iter().enumerate() {
        let swatch = rect.cut_left(14.0, 5.0).centred(14.0, 3.0);
        canvas.rounded_rect(swatch, 1.5, line.colour);
        let room = rect.with_width(rect.width / (lines.len() - index) as f32);
        let width = canvas.label(line.name, room, LEGEND_STYLE);
        rect.cut_left(width, 14.0);
    }
}
