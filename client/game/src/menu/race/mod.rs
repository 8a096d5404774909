//! The screens that are laid over a race: loading, the lobby, the results and the [`PauseMenu`].
//! Each is shown a [`RaceMenuContext`], and may make a [`RaceMenuAction`].

mod ballot;
mod headline;
pub mod loading;
pub mod lobby;
mod pause;
pub mod podium;
mod racing_lines;
mod result_tables;
pub mod results;
mod roster;
mod run_summary;
#[cfg(test)]
mod tests;
pub mod withheld_images;

use std::net::SocketAddr;
use std::time::Duration;

use cubrace_core::protocol::{HostCommand, RacerId, RoomMember};

pub use pause::PauseMenu;
use results::ResultsTab;
use roster::RosterList;

use super::page_layout::PageLayout;
use crate::hud::chat;
use crate::replica::PlayerCommand;
use crate::settings::Control;
use crate::ui::{Canvas, Colour, ControlLabels, Form, InputDevice, Rect};
use crate::view::RaceView;

/// What the screens over a race are drawn from.
#[derive(Clone, Copy)]
pub struct RaceMenuContext<'a> {
    pub view: &'a RaceView,
    /// Where guests can reach a host.
    pub addresses: &'a [SocketAddr],
    /// The link at which browsers join.
    pub guest_link: Option<&'a str>,
    /// The line of chat being typed.
    pub chat_draft: Option<&'a str>,
    /// The map's images that a host has not agreed to send. Empty for anyone else.
    pub withheld_images: &'a [String],
    pub is_solo: bool,
    /// Whether the last level leads to the ending.
    pub is_campaign: bool,
    /// Whether the ghost on this course is the searched run.
    pub races_platinum: bool,
    /// How long the results have been on show.
    pub shown_for: Duration,
}

/// What the lobby or the results keep from one frame to the next.
#[derive(Clone, Default)]
pub struct PanelState {
    roster: RosterList,
    /// None until the results have first been shown.
    tab: Option<ResultsTab>,
    /// The page of the tab's table. None is the one with the player's own row.
    page: Option<usize>,
}

/// What the player has asked for on one of those screens.
pub enum RaceMenuAction {
    Command(PlayerCommand),
    /// Give this command, once the host has confirmed it.
    Confirm(HostCommand),
    /// Open the pause menu, on the host's choice of mode.
    ChooseMode,
    /// Race again, with the searched run as the ghost if it was not, and otherwise without it.
    SwitchGhost,
    OpenBoard,
    /// Open the map editor, while the game goes on.
    Edit,
    /// Close the pause menu.
    Resume,
    /// Go on to the campaign's ending.
    Ending,
    Leave,
    /// Open the dialog that lists the withheld images.
    ReviewImages,
}

impl RaceMenuAction {
    /// Whether it cannot be undone.
    fn is_destructive(&self) -> bool {
        use HostCommand::{Restart, Skip, Start};
        matches!(
            self,
            Self::Leave
                | Self::Command(
                    PlayerCommand::GiveUp | PlayerCommand::Host(Start | Skip | Restart)
                )
        )
    }
}

impl From<HostCommand> for RaceMenuAction {
    fn from(command: HostCommand) -> Self {
        Self::Command(PlayerCommand::Host(command))
    }
}

impl RaceMenuContext<'_> {
    /// The player's own entry in the room.
    pub fn own_member(&self) -> Option<&RoomMember> {
        self.view.members.get(&self.own_id()?)
    }

    fn own_id(&self) -> Option<RacerId> {
        Some(self.view.welcome.as_ref()?.id)
    }

    fn is_host(&self) -> bool {
        self.view
            .welcome
            .as_ref()
            .is_some_and(|welcome| welcome.is_host)
    }

    fn is_ready(&self) -> bool {
        self.own_member().is_some_and(|me| me.is_ready)
    }

    fn round_name(&self) -> &str {
        self.view.round.as_ref().map_or("", |round| &round.name)
    }

    /// The label and the action of the "ready" key and button outside a race.
    pub fn ready_button(&self) -> (&'static str, RaceMenuAction) {
        let is_last = self.view.round.as_ref().is_some_and(|round| round.is_last);
        let set_ready = |is_ready| RaceMenuAction::Command(PlayerCommand::Ready(is_ready));
        if !self.is_solo {
            let label = if self.is_ready() {
                "Not ready"
            } else {
                "Ready"
            };
            (label, set_ready(!self.is_ready()))
        } else if !self.is_campaign {
            ("Next race", set_ready(true))
        } else if is_last {
            ("Finish", RaceMenuAction::Ending)
        } else {
            ("Next level", set_ready(true))
        }
    }

    fn draw_chat(&self, canvas: &mut Canvas, rect: Rect, labels: ControlLabels) {
        canvas.rounded_rect(rect, 8.0, Colour::INK);
        let mut inner = rect.inset(5.0, 5.0);
        if self.chat_draft.is_none() {
            let hint = labels.hint(&[Control::Chat], "Chat");
            let height = if hint.touch_controls.is_empty() {
                28.0
            } else {
                36.0
            };
            let strip = inner.cut_bottom(height, 4.0);
            // A gamepad has no button for it.
            if labels.names.device != InputDevice::Gamepad {
                canvas.hints(&[hint], strip.inset(7.0, 0.0));
            }
        }
        chat::draw(canvas, inner, &self.view.chat, self.chat_draft);
    }
}

/// Shows `buttons` from the right, the first of which has the focus, and "Leave" on the left.
fn show_footer(
    form: &mut Form,
    layout: &mut PageLayout,
    buttons: Vec<(&str, RaceMenuAction)>,
) -> Option<RaceMenuAction> {
    let mut pressed = None;
    for (label, action) in buttons {
        let is_pressed = match action {
            // These change their labels when pressed.
            RaceMenuAction::Command(PlayerCommand::Ready(_)) => {
                form.with_key("ready", |form| layout.button(form, label))
            }
            RaceMenuAction::Command(PlayerCommand::Host(HostCommand::Hold(_))) => {
                form.with_key("hold", |form| layout.button(form, label))
            }
            _ if action.is_destructive() => layout.destructive_button(form, label),
            _ => layout.button(form, label),
        };
        if is_pressed {
            pressed = Some(action);
        }
    }
    let leaves = form.destructive_button(layout.leaving_button(), "Leave");
    pressed.or(leaves.then_some(RaceMenuAction::Leave))
}
