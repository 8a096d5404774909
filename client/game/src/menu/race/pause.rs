//! The [`PauseMenu`]: the settings, and what can be done about the race.

use cubrace_core::mode::SeriesFormat;
use cubrace_core::protocol::HostCommand;

use super::roster::RosterList;
use super::{RaceMenuAction, RaceMenuContext, lobby, withheld_images};
use crate::hud::invitation;
use crate::menu::format_rows;
use crate::menu::page_layout::{GAP, NOTE_STYLE, PageLayout, ROW_HEIGHT};
use crate::menu::settings_page::{self, SettingsPage, SettingsTab};
use crate::replica::PlayerCommand;
use crate::settings::{Control, Settings};
use crate::ui::{Canvas, Focus, Form, KeyCode, KeyNames, Rect, UiEvent};
use crate::view::{PlayerRole, RacePhase};

/// The menu that opens over a race. It pauses only a solo one.
#[derive(Default)]
pub struct PauseMenu {
    settings_page: SettingsPage,
    focus: Focus,
    roster: RosterList,
    /// The format that the host is choosing. None until its tab has been shown.
    format: Option<SeriesFormat>,
}

impl PauseMenu {
    /// A host's menu, open at the choice of mode.
    pub fn at_mode() -> Self {
        let mut menu = Self::default();
        menu.settings_page.tab = SettingsTab::Game;
        menu
    }

    /// Whether the next key is being waited for, to be bound.
    pub fn is_binding(&self) -> bool {
        self.settings_page.is_binding()
    }

    pub fn is_typing(&self) -> bool {
        self.focus.is_on_text_field()
    }

    pub fn show(
        &mut self,
        canvas: &mut Canvas,
        event: Option<UiEvent>,
        context: RaceMenuContext,
        settings: &mut Settings,
        names: &KeyNames,
    ) -> Option<RaceMenuAction> {
        let Self {
            settings_page,
            focus,
            roster,
            format,
        } = self;
        let mut title = "Paused";
        let mut tabs = SettingsTab::for_screen(canvas.shape());
        if !context.is_solo {
            title = "Settings";
            tabs.push(SettingsTab::Racers);
            if context.is_host() {
                tabs.push(SettingsTab::Game);
            }
        }
        let mut layout = PageLayout::draw(canvas, title, settings_page::SIZE);
        Form::run(canvas, focus, event, |form| {
            settings_page.bind_awaited_key(form, &mut settings.keys);
            let mut buttons = buttons(context);
            buttons.truncate(layout.shape.pick(3, 3, 2));
            let mut action = super::show_footer(form, &mut layout, buttons);
            settings_page.show_tabs(form, layout.heading, &tabs);
            action = action.or(withheld_images::show_note(
                form,
                &mut layout.body,
                context.withheld_images,
            ));
            settings_page.show_body(form, layout.body, settings, names);
            if settings_page.tab == SettingsTab::Racers {
                action = action.or(roster.show(form, layout.body, context));
            } else if settings_page.tab == SettingsTab::Game {
                action = action.or(show_game(form, layout.body, context, format));
            }
            let closes = form.take_key(KeyCode::Escape)
                || form.take_key(settings.keys.key(Control::Settings));
            action.or(closes.then_some(RaceMenuAction::Resume))
        })
    }
}

/// The host's tab: the next series, the vote, and how guests join.
fn show_game(
    form: &mut Form,
    mut column: Rect,
    context: RaceMenuContext,
    format: &mut Option<SeriesFormat>,
) -> Option<RaceMenuAction> {
    let progress = context.view.round.as_ref()?.series;
    let format = format.get_or_insert(progress.format);
    let mut side = column.cut_right(330.0, 20.0);
    let mut action = None;

    format_rows::show(form, &mut column, format);
    if form.button(
        column.cut_top(ROW_HEIGHT, GAP),
        "Begin it, with the next race",
    ) {
        let command = HostCommand::NewSeries(*format);
        let ends_series = match &context.view.phase {
            RacePhase::Lobby { .. } => progress.race > 1,
            RacePhase::Results(results) => !results.series.is_final,
            _ => progress.race < progress.format.races,
        };
        action = Some(if ends_series {
            RaceMenuAction::Confirm(command)
        } else {
            command.into()
        });
    }
    let now = format!("Now: {progress}");
    form.canvas
        .label(&now, column.cut_top(20.0, 28.0).inset(4.0, 0.0), NOTE_STYLE);

    let mut offers_vote = context.view.offers_vote;
    form.switch(
        column.cut_top(ROW_HEIGHT, GAP),
        "Vote on maps",
        &mut offers_vote,
    );
    if offers_vote != context.view.offers_vote {
        action = Some(HostCommand::OfferVote(offers_vote).into());
    }

    if form.button(column.cut_top(ROW_HEIGHT, GAP), "Make a map for this game") {
        action = Some(RaceMenuAction::Edit);
    }

    if let Some(link) = context.guest_link {
        invitation::draw(form.canvas, side.cut_top(140.0, 12.0), link);
        if form.button(side.cut_top(ROW_HEIGHT, 12.0), "Open the board") {
            action = Some(RaceMenuAction::OpenBoard);
        }
    }
    lobby::draw_addresses(form.canvas, &mut side, context);
    action
}

fn buttons(context: RaceMenuContext) -> Vec<(&'static str, RaceMenuAction)> {
    let is_under_way = context.view.phase == RacePhase::Racing;
    let can_give_up = is_under_way && !context.is_solo && context.view.role == PlayerRole::Racing;
    let mut buttons = vec![("Resume", RaceMenuAction::Resume)];
    if context.is_solo && !context.view.is_time_attack() {
        buttons.push(("Restart", HostCommand::Restart.into()));
    }
    if can_give_up {
        buttons.push(("Give up", RaceMenuAction::Command(PlayerCommand::GiveUp)));
    }
    if is_under_way && context.is_host() {
        buttons.push(("End the race", HostCommand::Skip.into()));
    }
    buttons
}
