//! The page of the campaign's levels, with their medals and best times.

use cubrace_core::time::Millis;

use super::page_layout::{FULL_SIZE, NOTE_STYLE, PageLayout};
use super::{MenuChoice, PageAction};
use crate::campaign::{Campaign, CampaignLevel, thumbnail_name};
use crate::medal::{Medal, MedalTimes};
use crate::ui::{Canvas, Colour, Form, Rect, ScreenShape, TextStyle};

/// A full screen has three rows of cards, and from this few columns to this many.
const COLUMNS: [usize; 2] = [4, 6];

pub fn show(form: &mut Form, campaign: &Campaign, page: &mut usize) -> Option<PageAction> {
    let columns = campaign
        .levels
        .len()
        .div_ceil(3)
        .clamp(COLUMNS[0], COLUMNS[1]);
    // Narrower cards have lower pictures.
    let height = form
        .canvas
        .shape()
        .pick(300.0 + 1200.0 / columns as f32, 640.0, 640.0);
    let mut layout = PageLayout::draw(form.canvas, "Levels", [FULL_SIZE[0], height]);
    // A button that came before the cards would take the focus from the first of them.
    if !campaign.is_loaded() {
        return None;
    }
    let counts_rect = layout
        .heading
        .cut_right(layout.heading.width.min(270.0), 0.0);
    for (medal, slot) in Medal::ALL
        .into_iter()
        .zip(counts_rect.grid(Medal::ALL.len(), 1, 0.0))
    {
        let count = campaign.medal_count(medal).to_string();
        draw_medal(
            form.canvas,
            slot,
            medal,
            &count,
            TextStyle::bold(layout.shape.pick(18.0, 18.0, 14.0)),
            1.0,
        );
    }
    let (columns, rows) = layout.shape.pick((columns, 3), (4, 2), (2, 4));
    let pager_rect = layout.footer.cut_right(110.0, 0.0);
    let listed = form.pager(pager_rect, page, campaign.levels.len(), columns * rows);
    let mut action = None;
    for (index, rect) in listed.zip(layout.body.grid(columns, rows, 10.0)) {
        let level = &campaign.levels[index];
        let response = form.card(rect);
        draw_card(form.canvas, rect, index, level);
        if response.focused
            && layout.shape != ScreenShape::Narrow
            && let Some(times) = level.medal_times
        {
            let targets_rect = layout.footer.moved(55.0, 0.0).centred_within(440.0, 34.0);
            draw_medal_targets(form.canvas, targets_rect, times, level.best);
        }
        if response.pressed {
            let maps = campaign.playlist_from(index);
            action = Some(PageAction::Choose(MenuChoice::Campaign(maps)));
        }
    }
    action.or(layout.back_button(form))
}

/// Draws each medal with the time that earns it. Those that `best` has not earned are faint.
pub fn draw_medal_targets(
    canvas: &mut Canvas,
    rect: Rect,
    times: MedalTimes,
    best: Option<Millis>,
) {
    let slots = rect.grid(times.targets().count(), 1, 0.0);
    for ((medal, target), slot) in times.targets().zip(slots) {
        let (opacity, style) = if best.is_some_and(|best| best <= target) {
            (1.0, NOTE_STYLE.colour(Colour::CREAM))
        } else {
            (0.4, NOTE_STYLE)
        };
        // No target has hundredths.
        let text = target.to_string();
        draw_medal(canvas, slot, medal, &text[..text.len() - 2], style, opacity);
    }
}

fn draw_medal(
    canvas: &mut Canvas,
    mut slot: Rect,
    medal: Medal,
    text: &str,
    style: TextStyle,
    opacity: f32,
) {
    canvas.bundled_image(medal.image_name(), slot.cut_left(slot.height, 2.0), opacity);
    canvas.label(text, slot.moved(0.0, 3.0), style);
}

fn draw_card(canvas: &mut Canvas, rect: Rect, index: usize, level: &CampaignLevel) {
    let mut rest = rect.inset(5.0, 5.0);
    let thumbnail_rect = rest.cut_top((rest.width * 7.0 / 16.0).min(rest.height - 38.0), 2.0);
    // This shows until a browser has fetched the picture.
    canvas.fill(thumbnail_rect, Colour::INK);
    canvas.bundled_image(&thumbnail_name(index), thumbnail_rect, 1.0);
    let badge = Rect::new(thumbnail_rect.x + 4.0, thumbnail_rect.y + 4.0, 28.0, 22.0);
    canvas.rounded_rect(badge, 6.0, Colour::BACKDROP);
    let number = (index + 1).to_string();
    canvas.label(&number, badge, TextStyle::display(14.0).centred());

    rest = rest.inset(5.0, 0.0);
    if let Some(medal) = level.medal() {
        let medal_rect = Rect::new(thumbnail_rect.right() - 36.0, thumbnail_rect.y, 36.0, 36.0);
        canvas.bundled_image(medal.image_name(), medal_rect, 1.0);
    }
    let name_rect = rest.cut_top(21.0, 0.0);
    canvas.fitted_label(&level.course.name, name_rect, TextStyle::bold(14.0));
    let style = TextStyle::plain(12.0);
    match level.best {
        Some(best) => canvas.label(&best.to_string(), rest, style.colour(Colour::CYAN)),
        None => canvas.label("Not finished yet", rest, style.colour(Colour::MUTED)),
    };
}
