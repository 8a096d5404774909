//! All that is drawn over the scene of a live race.

use std::time::Duration;

use cubrace_core::maze::MapTitle;

use super::controls::RESPAWN_HOLD_TIME;
use super::{PlayExit, PlayScreen, status_line};
use crate::app::context::AppContext;
use crate::app::viewport::Viewport;
use crate::hud::{HudLayout, chat, help, invitation, obstacle_hint, touch_controls};
use crate::menu::race::{RaceMenuContext, loading, lobby, results};
use crate::settings::Control;
use crate::ui::{Canvas, Colour, ControlLabels, Form, Hint, InputDevice, Rect, TextStyle, UiEvent};
use crate::view::{PlayerRole, RacePhase};

/// How far above the bottom of the screen a strip of hints is.
const HINT_MARGIN: f32 = 33.0;
/// The same, when it must clear the list of controls.
const HINT_MARGIN_OVER_HELP: f32 = 111.0;
/// The same for a lesson, which must clear a host's invitation.
const LESSON_MARGIN: f32 = 80.0;

impl PlayScreen {
    pub fn draw(&mut self, canvas: &mut Canvas, viewport: &mut Viewport, context: &mut AppContext) {
        if self.view.level.is_none() {
            loading::draw(canvas, &self.loading_text(), self.status.download_progress);
            let cancel = context.control_labels().hint(&[Control::Leave], "Cancel");
            draw_hints(canvas, &[cancel], HINT_MARGIN);
        } else if !self.shows_form() {
            let shows_overview = self.held_keys.contains(Control::Standings);
            viewport.draw_hud(canvas, &self.view, context, shows_overview, self.now);
            if !shows_overview {
                self.draw_prompts(canvas, context);
            }
        }
        if self.shows_form() {
            self.show_form(canvas, None, context);
        }
        status_line::draw(canvas, &self.status, &self.view);
    }

    /// Passes input that is not a control to the chat or to the form.
    pub fn handle_ui_event(
        &mut self,
        canvas: &mut Canvas,
        event: UiEvent,
        context: &mut AppContext,
    ) -> Option<PlayExit> {
        let is_key = matches!(event, UiEvent::Key(..));
        let is_text = matches!(event, UiEvent::Text(_) | UiEvent::SetText(_));
        if (is_key || is_text) && self.chat_draft.is_some() {
            self.type_chat(&event);
            None
        } else if is_key || self.shows_form() {
            // Enter presses a panel's first button even during the delay before it is shown.
            self.show_form(canvas, Some(event), context)
        } else {
            None
        }
    }

    pub(super) fn menu_context(&self) -> RaceMenuContext<'_> {
        RaceMenuContext {
            view: &self.view,
            addresses: &self.status.addresses,
            guest_link: self.status.guest_link.as_deref(),
            chat_draft: self.chat_draft.as_deref(),
            withheld_images: self.withheld_images(),
            is_solo: self.is_solo(),
            is_campaign: self.local_game().is_some_and(|game| game.is_campaign),
            races_platinum: self.ghosts.platinum_course().is_some(),
            shown_for: self.results_shown_for(),
        }
    }

    /// Whether the list of controls is on show.
    pub(super) fn shows_help(&self) -> bool {
        self.help_left.is_some_and(|left| !left.is_zero())
            && self.is_person
            && self.pause_menu.is_none()
            && self.view.role == PlayerRole::Racing
    }

    /// Runs the pause menu if it is open, or else the lobby or the results.
    fn show_form(
        &mut self,
        canvas: &mut Canvas,
        event: Option<UiEvent>,
        context: &mut AppContext,
    ) -> Option<PlayExit> {
        // The form's state is taken out for a moment, because `menu_context` borrows all of `self`.
        let mut pause_menu = self.pause_menu.take();
        let mut focus = self.panel_focus;
        let mut panel = std::mem::take(&mut self.panel);
        let race = self.menu_context();
        let action = match &mut pause_menu {
            Some(menu) => menu.show(
                canvas,
                event,
                race,
                &mut context.settings,
                &context.key_names,
            ),
            None => Form::run(canvas, &mut focus, event, |form| {
                let labels = context.control_labels();
                let lobby_action = lobby::show(form, race, labels, &mut panel);
                let results_action = results::show(form, race, labels, &mut panel);
                lobby_action.or(results_action)
            }),
        };
        self.pause_menu = pause_menu;
        self.panel_focus = focus;
        self.panel = panel;
        self.handle_menu_action(action?)
    }

    fn loading_text(&self) -> String {
        let is_remote = self.local_game().is_none();
        match &self.view.round {
            Some(round) if is_remote && self.status.download_progress.is_some() => {
                format!("Fetching {}", MapTitle::of(&round.name).title)
            }
            Some(round) => MapTitle::of(&round.name).title,
            None if is_remote => format!("Connecting to {}…", self.session.server_label()),
            None => "Loading…".into(),
        }
    }

    /// Draws the list of controls, hints, the chat and the respawn bar, each if it is due.
    fn draw_prompts(&self, canvas: &mut Canvas, context: &AppContext) {
        let labels = context.control_labels();
        let shows_help = self.shows_help();
        if shows_help {
            help::draw(
                canvas,
                labels,
                context.settings.arrows_move,
                self.can_restart(),
            );
        } else {
            self.draw_lesson(canvas, labels);
        }
        if self.device == InputDevice::Touch {
            self.draw_touch_controls(canvas);
        }

        let is_alone = self.is_solo() && self.view.standings.racers <= 1;
        let is_spectating =
            self.view.phase == RacePhase::Racing && self.view.role != PlayerRole::Racing;
        if is_spectating && (!is_alone || self.view.is_time_attack()) {
            draw_hints(canvas, &self.spectator_hints(labels), HINT_MARGIN);
        } else if self.guest_count() == 0
            && let Some(link) = &self.status.guest_link
        {
            invitation::draw_over_race(canvas, link);
        } else if self.guest_count() == 0
            && let Some(address) = self.status.addresses.first()
        {
            let invitation = format!("Guests can join now, by the menu or at {address}");
            let margin = if shows_help {
                HINT_MARGIN_OVER_HELP
            } else {
                HINT_MARGIN
            };
            draw_hints(canvas, &[Hint::fixed(&[], &invitation)], margin);
        }
        if self.chat_draft.is_some() || self.now < self.chat_shown_until {
            let margin = if shows_help { 100.0 } else { 60.0 };
            let area = HudLayout::new(canvas).area;
            // On a phone it is above the thumbs and the keyboard.
            let rect = canvas.shape().pick(
                Rect::new(
                    area.x,
                    canvas.screen().bottom() - margin - 150.0,
                    380.0,
                    150.0,
                ),
                Rect::new(area.x + 190.0, area.y + 66.0, 340.0, 84.0),
                Rect::new(area.x, area.y + 116.0, area.width - 44.0, 130.0),
            );
            chat::draw(canvas, rect, &self.view.chat, self.chat_draft.as_deref());
        }
        if let Some(held_for) = self.respawn_held_for {
            draw_respawn_bar(canvas, held_for);
        }
    }

    /// Draws the coach's hint, unless the HUD has one of its own on show.
    fn draw_lesson(&self, canvas: &mut Canvas, labels: ControlLabels) {
        if let Some(lesson) = self.coach.shown
            && let Some(level) = &self.view.level
            && obstacle_hint(&self.view, level.map(), labels).is_none()
            && let Some(hint) = help::lesson_hint(lesson, labels)
        {
            let margin = canvas.shape().pick(LESSON_MARGIN, HINT_MARGIN, HINT_MARGIN);
            draw_hints(canvas, &[hint], margin);
        }
    }

    fn draw_touch_controls(&self, canvas: &mut Canvas) {
        let mut buttons = vec![Control::Settings];
        if self.view.role == PlayerRole::Racing && self.is_person {
            touch_controls::draw_stick(canvas, self.touch_stick, self.coach.shown);
            buttons.push(if self.view.is_time_attack() {
                Control::Restart
            } else {
                Control::Respawn
            });
        }
        if !self.is_solo() {
            buttons.push(Control::Chat);
        }
        touch_controls::draw_buttons(canvas, &buttons);
    }

    /// Hints for a player who is not racing, while others are.
    fn spectator_hints(&self, labels: ControlLabels) -> Vec<Hint> {
        let switch_keys = [Control::TurnLeft, Control::TurnRight];
        let watch_hint = if let PlayerRole::Watching(id) = self.view.role
            && let Some(member) = self.view.members.get(&id)
        {
            labels.hint(&switch_keys, format!("Watching {}", member.profile.name))
        } else if self.view.standings.racers > 1 {
            labels.hint(&switch_keys, "Watch the others")
        } else {
            Hint::fixed(&[], "Waiting for the results")
        };
        if self.view.is_time_attack() && self.view.best_time.is_some() {
            let mut hints = vec![labels.hint(&[Control::Restart], "Try again")];
            if self.view.standings.racers > 1 {
                hints.push(watch_hint);
            }
            return hints;
        }
        let mut hints = vec![watch_hint];
        if self.is_solo() {
            hints.push(labels.hint(&[Control::Ready], "Results now"));
        } else if self.device == InputDevice::Keyboard {
            hints.push(labels.hint(&[Control::Ready], "Chat"));
        }
        hints
    }
}

/// Draws a strip of hints in the middle of the screen's width, `margin` above its bottom.
fn draw_hints(canvas: &mut Canvas, hints: &[Hint], margin: f32) {
    let area = canvas.safe_area();
    canvas.hint_strip(hints, [area.centre()[0], area.bottom() - margin]);
}

fn draw_respawn_bar(canvas: &mut Canvas, held_for: Duration) {
    let mut panel = Rect::around(canvas.screen().centre(), 190.0, 50.0);
    canvas.rounded_rect(panel, 10.0, Colour::BACKDROP);
    canvas.label(
        "Hold to respawn",
        panel.cut_top(34.0, 0.0),
        TextStyle::bold(15.0).centred(),
    );
    canvas.progress_bar(
        panel.cut_top(6.0, 0.0).inset(14.0, 0.0),
        held_for.div_duration_f32(RESPAWN_HOLD_TIME),
        Colour::GOLD,
    );
}
