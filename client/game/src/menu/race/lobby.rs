//! The lobby: who is here, what it is waiting for, and the host's controls.

use std::time::Duration;

use cubrace_core::protocol::HostCommand;
use cubrace_core::text::pluralise;

use super::{PanelState, RaceMenuAction, RaceMenuContext, withheld_images};
use crate::hud::{invitation, map_title};
use crate::menu::page_layout::{FULL_SIZE, GAP, NOTE_STYLE, PageLayout};
use crate::ui::{Canvas, Colour, ControlLabels, Form, Rect, ScreenShape, TextStyle};
use crate::view::RacePhase;

const ADDRESSES_SHOWN: usize = 3;
const NEXT_RACE_HEIGHT: f32 = 68.0;
const RULE_HEIGHT: f32 = 42.0;
const UNRANKED_NOTE: &str =
    "You are not in this knockout, but can race on. The next one is open to all.";

pub fn show(
    form: &mut Form,
    context: RaceMenuContext,
    labels: ControlLabels,
    state: &mut PanelState,
) -> Option<RaceMenuAction> {
    let RacePhase::Lobby {
        held,
        racers_missing,
        downloading,
        starts_in,
    } = context.view.phase
    else {
        return None;
    };
    let mut layout = PageLayout::draw(form.canvas, "Lobby", FULL_SIZE);
    let waiting = waiting_for(
        held,
        racers_missing,
        downloading,
        starts_in,
        context.is_host(),
    );
    let host_buttons = context
        .is_host()
        .then(|| layout.heading.cut_left(307.0, 8.0));
    let is_narrow = layout.shape == ScreenShape::Narrow;
    let style = TextStyle::bold(layout.shape.pick(17.0, 17.0, 15.0)).colour(Colour::CYAN);
    if is_narrow {
        form.canvas
            .label(&waiting, layout.body.cut_top(20.0, 8.0), style);
    } else {
        form.canvas
            .label(&waiting, layout.heading, style.right_aligned());
    }

    let mut buttons = Vec::new();
    if context.own_member().is_some_and(|me| !me.is_spectator) {
        buttons.push(context.ready_button());
    }
    if context.is_host() {
        let hold_label = if held {
            "Stop holding"
        } else {
            "Hold the lobby"
        };
        buttons.extend([
            ("Start now", HostCommand::Start.into()),
            (hold_label, HostCommand::Hold(!held).into()),
            ("Skip this map", HostCommand::Skip.into()),
        ]);
    }
    let action = super::show_footer(form, &mut layout, buttons);

    let mut side = if is_narrow {
        layout.body.cut_top(NEXT_RACE_HEIGHT + RULE_HEIGHT, 0.0)
    } else {
        layout
            .body
            .cut_right(layout.shape.pick(380.0, 320.0, 0.0), 24.0)
    };
    draw_next_race(form.canvas, &mut side, context);
    if let Some(link) = context.guest_link {
        invitation::draw(form.canvas, side.cut_top(168.0, 12.0), link);
    }
    draw_addresses(form.canvas, &mut side, context);
    let images_action = withheld_images::show_note(form, &mut side, context.withheld_images);
    let chat_rect = if is_narrow {
        layout.body.cut_bottom(170.0, 8.0)
    } else {
        side
    };
    context.draw_chat(form.canvas, chat_rect, labels);
    let roster_action = state.roster.show(form, layout.body, context);
    let host_action = host_buttons.and_then(|rect| show_host_buttons(form, rect, context));
    action.or(images_action).or(roster_action).or(host_action)
}

/// Draws the coming race's place in the series, its map and, for a guest, its rule, cut off `column`.
fn draw_next_race(canvas: &mut Canvas, column: &mut Rect, context: RaceMenuContext) {
    let Some(round) = &context.view.round else {
        return;
    };
    let mut rect = column.cut_top(NEXT_RACE_HEIGHT, 0.0);
    let caption = round.series.to_string().to_uppercase();
    canvas.label(
        &caption,
        rect.cut_top(26.0, 0.0),
        TextStyle::caption().colour(Colour::CYAN),
    );
    map_title::draw(
        canvas,
        &round.name,
        rect.cut_top(32.0, 0.0),
        TextStyle::display(canvas.shape().pick(24.0, 20.0, 22.0)),
    );
    if !context.is_host() {
        let is_out = context
            .own_member()
            .is_some_and(|me| me.is_out && !me.is_spectator);
        let rule = if is_out {
            UNRANKED_NOTE
        } else {
            round.series.format.mode.rule()
        };
        canvas.paragraph(
            rule,
            column.cut_top(RULE_HEIGHT, 0.0).moved(0.0, -6.0),
            NOTE_STYLE,
        );
    }
}

fn show_host_buttons(
    form: &mut Form,
    mut rect: Rect,
    context: RaceMenuContext,
) -> Option<RaceMenuAction> {
    let chooses_mode = form.button(rect.cut_left(150.0, GAP), "Change mode…");
    if context.guest_link.is_some() && form.button(rect, "Open the board") {
        return Some(RaceMenuAction::OpenBoard);
    }
    chooses_mode.then_some(RaceMenuAction::ChooseMode)
}

/// Draws the addresses at which guests can reach a host, cut off the top of `column`.
pub(super) fn draw_addresses(canvas: &mut Canvas, column: &mut Rect, context: RaceMenuContext) {
    if context.addresses.is_empty() {
        return;
    }
    let (caption, count) = match context.guest_link {
        Some(_) => ("IN THE DESKTOP CLIENT", ADDRESSES_SHOWN - 1),
        None => ("GUESTS WHO DO NOT SEE THIS GAME CAN TYPE", ADDRESSES_SHOWN),
    };
    canvas.label(caption, column.cut_top(22.0, 0.0), TextStyle::caption());
    for address in context.addresses.iter().take(count) {
        let size = if address.is_ipv4() { 19.0 } else { 14.0 };
        let style = TextStyle::bold(size).colour(Colour::MINT);
        canvas.label(&address.to_string(), column.cut_top(25.0, 0.0), style);
    }
    column.cut_top(12.0, 0.0);
}

/// What the lobby is waiting for, in words.
fn waiting_for(
    held: bool,
    racers_missing: u32,
    downloading: u32,
    starts_in: Option<Duration>,
    is_host: bool,
) -> String {
    let downloads = pluralise(downloading as usize, "download");
    match starts_in {
        _ if held && is_host => "Held until you start the race".into(),
        _ if held => "The host is holding the lobby".into(),
        Some(left) if downloading > 0 => format!(
            "Waiting up to {} s for {downloads} of the map",
            left.as_secs_f32().ceil()
        ),
        None if downloading > 0 => format!("Waiting for {downloads} of the map"),
        _ if racers_missing > 0 => format!(
            "Waiting for {}",
            pluralise(racers_missing as usize, "more racer")
        ),
        Some(left) => format!(
            "Starts in {} s, or when all are ready",
            left.as_secs_f32().ceil()
        ),
        None => "Starts when all are ready".into(),
    }
}
