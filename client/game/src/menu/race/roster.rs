//! Who is in the room, with their ready marks and, for the host, a search and ways to deal with them.

use cubrace_core::mode::GameMode;
use cubrace_core::protocol::{HostCommand, RoomMember};
use cubrace_core::standings::{DriverKind, StandingLine};
use cubrace_core::text::{MAX_NAME_CHARS, pluralise};

use super::{RaceMenuAction, RaceMenuContext};
use crate::hud::standings;
use crate::ui::{Colour, Form, KeyCode, Rect, TextStyle};
use crate::view::RacePhase;

const ROW: f32 = 32.0;

/// The list of a room's members, with the player first.
#[derive(Clone, Default)]
pub struct RosterList {
    page: usize,
    /// Only those with this in their name are listed.
    search: String,
}

impl RosterList {
    /// Shows one page of it.
    pub fn show(
        &mut self,
        form: &mut Form,
        mut rect: Rect,
        context: RaceMenuContext,
    ) -> Option<RaceMenuAction> {
        let mut heading = rect.cut_top(26.0, 4.0);
        let per_page = (rect.height / ROW) as usize;
        let everyone = &context.view.members;
        let pager_rect = heading.cut_right(100.0, 8.0);
        if context.is_host() && (everyone.len() > per_page || !self.search.is_empty()) {
            self.show_search(form, heading.cut_right(220.0, 8.0));
        }
        let wanted = self.search.trim().to_lowercase();
        let is_wanted = |member: &&RoomMember| {
            wanted.is_empty() || member.profile.name.to_lowercase().contains(&wanted)
        };
        let mut members: Vec<&RoomMember> = everyone.values().filter(is_wanted).collect();
        members.sort_by_key(|member| Some(member.id) != context.own_id());
        let listed = form.pager(pager_rect, &mut self.page, members.len(), per_page);
        form.canvas.label(
            &pluralise(members.len(), "racer").to_uppercase(),
            heading,
            TextStyle::caption(),
        );

        let mut action = None;
        for member in &members[listed] {
            action = action.or(show_member(
                form,
                rect.cut_top(ROW - 3.0, 3.0),
                member,
                context,
            ));
        }
        action
    }

    fn show_search(&mut self, form: &mut Form, rect: Rect) {
        let before = self.search.clone();
        let is_entered = form.text_field(
            rect.inset(0.0, -2.0),
            "Find",
            (&mut self.search, MAX_NAME_CHARS),
            "a name",
        );
        if form.is_typing() && form.take_key(KeyCode::Escape) {
            self.search.clear();
            form.reset_focus();
        } else if is_entered {
            form.reset_focus();
        }
        if self.search != before {
            self.page = 0;
        }
    }
}

fn show_member(
    form: &mut Form,
    row: Rect,
    member: &RoomMember,
    context: RaceMenuContext,
) -> Option<RaceMenuAction> {
    let is_own = Some(member.id) == context.own_id();
    form.canvas.rounded_rect(row, 6.0, Colour::INK.faded(0.6));
    let mut rest = row.inset(6.0, 0.0);
    let mut action = None;
    if context.is_host() {
        let buttons = rest.cut_right(140.0, 4.0).inset(0.0, 3.0);
        if !is_own && member.profile.driver != DriverKind::Bot {
            action = form.with_key(member.id, |form| show_moderation(form, buttons, member));
        }
    }

    let (status, colour) = status_label(member, &context.view.phase);
    let style = TextStyle::bold(12.0).colour(colour).right_aligned();
    let width = form.canvas.label(status, rest.inset(4.0, 0.0), style);
    rest.cut_right(width, 10.0);

    let score = score_label(member, context);
    let line = StandingLine::unplaced(&member.profile);
    standings::draw_labelled_row(
        form.canvas,
        rest,
        line,
        is_own,
        Some((&score, Colour::CYAN)),
    );
    action
}

fn show_moderation(form: &mut Form, mut rect: Rect, member: &RoomMember) -> Option<RaceMenuAction> {
    let id = member.id;
    let mute = if member.is_muted {
        ("Unmute", 56.0, HostCommand::Mute(id, false).into())
    } else {
        (
            "Mute",
            56.0,
            RaceMenuAction::Confirm(HostCommand::Mute(id, true)),
        )
    };
    let kick = ("Kick", 40.0, RaceMenuAction::Confirm(HostCommand::Kick(id)));
    let ban = ("Ban", 38.0, RaceMenuAction::Confirm(HostCommand::Ban(id)));
    let mut pressed = None;
    for (label, width, action) in [mute, kick, ban] {
        if form.destructive_button(rect.cut_left(width, 3.0), label) {
            pressed = Some(action);
        }
    }
    pressed
}

fn score_label(member: &RoomMember, context: RaceMenuContext) -> String {
    let round = context.view.round.as_ref();
    let is_knockout = round.is_some_and(|round| round.series.format.mode == GameMode::Knockout);
    if member.is_spectator || member.is_out || member.points == 0 {
        String::new()
    } else if is_knockout {
        "still in".into()
    } else {
        pluralise(member.points as usize, "pt")
    }
}

fn status_label(member: &RoomMember, phase: &RacePhase) -> (&'static str, Colour) {
    match phase {
        _ if member.is_away => ("link lost", Colour::CORAL),
        _ if member.is_spectator => ("watching", Colour::MUTED),
        RacePhase::Countdown { .. } | RacePhase::Racing => ("", Colour::MUTED),
        _ if member.is_ready || member.profile.driver == DriverKind::Bot => {
            ("✓ ready", Colour::MINT)
        }
        _ => ("not ready", Colour::MUTED),
    }
}
