//! The page that follows the campaign's last level.

use cubrace_core::text::pluralise;
use cubrace_core::time::Millis;

use super::page_layout::{NOTE_STYLE, PageLayout};
use super::{Page, PageAction};
use crate::campaign::Campaign;
use crate::medal::Medal;
use crate::ui::{Canvas, Colour, Form, Rect, ScreenShape, TextStyle};

pub fn show(form: &mut Form, campaign: &Campaign) -> Option<PageAction> {
    let mut layout = PageLayout::draw(form.canvas, "", [680.0, 500.0]);
    if campaign.awaits_best_times() {
        return None;
    }
    let canvas = &mut *form.canvas;
    let shape = layout.shape;
    if shape == ScreenShape::Short {
        layout.body.cut_top(-44.0, 0.0);
    } else {
        let logo_rect = layout.heading.centred(280.0, 70.0).moved(-8.0, 16.0);
        canvas.bundled_image("ui/logo", logo_rect, 1.0);
        layout.body.cut_top(26.0, 0.0);
    }
    let (title, advice) = title_and_advice(campaign);
    canvas.label(
        title,
        layout.body.cut_top(56.0, 0.0),
        TextStyle::display(shape.pick(36.0, 34.0, 26.0))
            .colour(Colour::GOLD)
            .centred(),
    );
    canvas.paragraph(
        &advice,
        layout.body.cut_top(shape.pick(24.0, 24.0, 48.0), 18.0),
        TextStyle::plain(16.0).centred(),
    );
    let medals_rect = layout
        .body
        .cut_top(150.0, 12.0)
        .centred_within(560.0, 150.0);
    draw_medal_counts(canvas, medals_rect, campaign);
    let best_times = campaign.levels.iter().filter_map(|level| level.best);
    let total = Millis(best_times.map(|best| best.0).sum());
    canvas.paragraph(
        &format!("Your best times add up to {total}. Thank you for playing."),
        layout.body,
        NOTE_STYLE.centred(),
    );
    let open_levels = layout
        .button(form, "Levels")
        .then_some(PageAction::Open(Page::Levels { page: 0 }));
    open_levels.or(layout.back_button(form))
}

fn title_and_advice(campaign: &Campaign) -> (&'static str, String) {
    let level_count = campaign.levels.len();
    let unfinished = level_count - campaign.finished_count();
    let platinum = campaign.medal_count(Medal::Platinum);
    if unfinished > 0 {
        let advice = format!(
            "You have {} still to finish.",
            pluralise(unfinished, "level")
        );
        ("That was the last level!", advice)
    } else if platinum == level_count {
        let advice = "Nothing is left to beat but your friends. Host a game.";
        ("Platinum on every level!", advice.into())
    } else if platinum + campaign.medal_count(Medal::Gold) == level_count {
        let advice = "Each level has a Platinum ghost. Learn its line.";
        ("Gold on every level!", advice.into())
    } else {
        let advice = "Your ghost now waits on every level. Chase it for gold.";
        ("You are out of the maze!", advice.into())
    }
}

fn draw_medal_counts(canvas: &mut Canvas, rect: Rect, campaign: &Campaign) {
    for (medal, mut slot) in Medal::ALL
        .into_iter()
        .zip(rect.grid(Medal::ALL.len(), 1, 0.0))
    {
        let count = campaign.medal_count(medal);
        let opacity = if count > 0 { 1.0 } else { 0.25 };
        let side = slot.width.min(110.0);
        let medal_rect = slot.cut_top(110.0, 0.0).centred(side, side);
        canvas.bundled_image(medal.image_name(), medal_rect, opacity);
        let style = TextStyle::display(26.0).centred();
        canvas.label(&format!("× {count}"), slot, style);
    }
}
