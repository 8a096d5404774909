//! The podium at the end of a series. The steps rise from third to first, and then confetti falls.

use std::time::Duration;

use cubrace_core::protocol::{SeriesStanding, SeriesTable};
use cubrace_core::rng::Rng;

use super::RaceMenuContext;
use crate::hud::standings::ordinal;
use crate::medal::Medal;
use crate::ui::{Canvas, Colour, Rect, TextStyle};

/// How long anything on it moves.
pub const DURATION: Duration = Duration::from_secs(12);

const RISE_SECONDS: f32 = 0.5;
const CONFETTI_PIECES: usize = 90;
const CONFETTI_COLOURS: [Colour; 4] = [Colour::GOLD, Colour::CYAN, Colour::CORAL, Colour::MINT];

/// One of the three steps.
struct Step {
    /// Which third of the width it stands in.
    column: usize,
    /// The second at which it rises, in time with `SoundEffect::Podium`.
    rises_at: f32,
}

const STEPS: [Step; 3] = [
    Step {
        column: 1,
        rises_at: 1.6,
    },
    Step {
        column: 0,
        rises_at: 0.8,
    },
    Step {
        column: 2,
        rises_at: 0.0,
    },
];

/// For each place, the block's height as a share of the stage's, and the colour of its edge.
const BLOCKS: [(f32, Colour); 3] = [
    (0.46, Colour::GOLD),
    (0.34, Colour::hex(0xcf_d6e6)),
    (0.25, Colour::hex(0xd0_8850)),
];

pub fn draw(canvas: &mut Canvas, rect: Rect, series: &SeriesTable, context: RaceMenuContext) {
    let seconds = context.shown_for.min(DURATION).as_secs_f32();
    let since_champion = seconds - STEPS[0].rises_at;
    canvas.rounded_rect(rect, 10.0, Colour::INK);
    canvas.clipped(rect, |canvas| draw_confetti(canvas, rect, since_champion));

    let mut stage = rect.inset(10.0, 6.0);
    let title_size = canvas.shape().pick(34.0, 26.0, 24.0);
    let title = if since_champion < 0.0 {
        "And the winner is…".into()
    } else {
        title(series, context)
    };
    let title_style = TextStyle::display(title_size)
        .colour(Colour::GOLD)
        .centred();
    let title_rect = stage.cut_top(1.5 * title_size, 0.0);
    canvas.fitted_label(&title, title_rect, title_style);
    let own_rect = stage.cut_bottom(26.0, 2.0);
    if since_champion >= 0.0 {
        canvas.label(
            &own_line(series, context),
            own_rect,
            TextStyle::bold(15.0).centred(),
        );
    }

    let columns: Vec<Rect> = stage.grid(3, 1, 6.0).collect();
    canvas.clipped(stage, |canvas| {
        for (standing, step) in series.standings.iter().zip(&STEPS) {
            let risen = ((seconds - step.rises_at) / RISE_SECONDS).clamp(0.0, 1.0);
            let column = columns[step.column].moved(0.0, stage.height * (1.0 - risen).powi(2));
            let is_cheering = standing.place == 1 && since_champion > RISE_SECONDS;
            let hop = if is_cheering {
                (6.0 * seconds).sin().abs()
            } else {
                0.0
            };
            draw_step(canvas, column, standing, &series.score_of(standing), hop);
        }
    });
}

fn title(series: &SeriesTable, context: RaceMenuContext) -> String {
    let winners: Vec<_> = series
        .standings
        .iter()
        .filter(|standing| standing.place == 1)
        .collect();
    match winners[..] {
        [winner] if winner.id == context.own_id() => "You are the champion!".into(),
        [winner] => format!("{} wins!", winner.profile.name),
        _ => format!("{} champions tie!", winners.len()),
    }
}

fn own_line(series: &SeriesTable, context: RaceMenuContext) -> String {
    let mode = series.progress.format.mode.title();
    match series
        .standings
        .iter()
        .find(|standing| standing.id == context.own_id())
    {
        Some(own) => {
            let field = series.standings.len();
            format!(
                "{mode}: you are {} of {field}  ·  {}",
                ordinal(own.place),
                series.score_of(own)
            )
        }
        None => mode.into(),
    }
}

/// Draws a block at the bottom of `column`, with its racer `hop` of a jump above it.
fn draw_step(
    canvas: &mut Canvas,
    mut column: Rect,
    standing: &SeriesStanding,
    score: &str,
    hop: f32,
) {
    let rank = (standing.place as usize).clamp(1, BLOCKS.len()) - 1;
    let (share, edge) = BLOCKS[rank];
    // The winner's block, figure and name fill the column.
    let figure_side = (0.64 * column.height - 36.0).clamp(0.0, 1.3 * column.width.max(0.0));
    let mut block = column.cut_bottom(share * column.height, 0.0);
    canvas.rounded_rect(block, 6.0, Colour::RAISED);
    canvas.rounded_rect(block.cut_top(5.0, 2.0), 2.5, edge);
    canvas.label(
        score,
        block.cut_bottom(22.0, 0.0),
        TextStyle::bold(14.0).centred(),
    );
    let medal_side = block.height.min(72.0);
    canvas.bundled_image(
        Medal::ALL[rank].image_name(),
        block.centred(medal_side, medal_side),
        1.0,
    );

    let figure = column
        .cut_bottom(figure_side, 0.0)
        .centred(figure_side, figure_side);
    canvas.racer(standing.profile.colour, figure.moved(0.0, -8.0 * hop));
    // The top of the sprite is empty.
    let name_rect = Rect {
        y: figure.y + 0.24 * figure_side - 30.0,
        height: 24.0,
        ..column
    };
    let name = &standing.profile.name;
    let style = TextStyle::bold(18.0).colour(edge).centred();
    canvas.fitted_label(name, name_rect, style);
}

fn draw_confetti(canvas: &mut Canvas, rect: Rect, seconds: f32) {
    let mut rng = Rng::new(1);
    let mut fraction = || rng.below(1000) as f32 / 1000.0;
    for piece in 0..CONFETTI_PIECES {
        let across = fraction();
        let age = seconds - 5.0 * fraction();
        let fallen = age / (2.5 + 2.0 * fraction());
        if (0.0..1.0).contains(&fallen) {
            let x = rect.x + across * rect.width + 12.0 * (3.0 * age + 9.0 * across).sin();
            let height = 2.0 + 8.0 * (7.0 * age).cos().abs();
            let colour = CONFETTI_COLOURS[piece % CONFETTI_COLOURS.len()];
            canvas.fill(
                Rect::around([x, rect.y + fallen * rect.height], 6.0, height),
                colour,
            );
        }
    }
}
