//! The dialogs that the app opens: why a session failed, and whether the player means to leave.

use cubrace_core::protocol::{DisconnectReason, HostCommand};
use cubrace_core::text::capitalise;

use super::play::PlayScreen;
use crate::menu::Dialog;
use crate::platform::{FailureKind, LaunchRequest, SessionFailure, SessionTarget};
use crate::view::RaceView;

/// The dialog that is on the screen.
pub struct OpenDialog {
    pub dialog: Dialog,
    pub on_yes: DialogAction,
}

/// What follows a dialog's "yes".
pub enum DialogAction {
    Nothing,
    /// Start this session, in place of one that failed.
    Retry(Box<LaunchRequest>),
    Leave,
    /// Give this command, as the host.
    Command(HostCommand),
    /// Take the name that was typed, and join the game at this address.
    JoinUnderName(String),
    /// Load the page again.
    Reload,
    /// Send these withheld images, which the dialog listed.
    ShareImages(Vec<String>),
}

impl OpenDialog {
    /// A dialog that can only be closed.
    pub fn message(title: &'static str, text: String) -> Self {
        Self {
            dialog: Dialog::new(title, text),
            on_yes: DialogAction::Nothing,
        }
    }

    /// Asks a guest who has no name yet for one, on the way into the game at `address`.
    pub fn ask_name(address: String) -> Self {
        let text =
            "The other racers and the board will show it. You can change it in the settings.";
        Self {
            dialog: Dialog::new("What is your name?", text.into()).with_name(),
            on_yes: DialogAction::JoinUnderName(address),
        }
    }

    /// The question to ask a host before a command. None if its racer has gone, or it needs none.
    pub fn confirm_command(command: HostCommand, view: &RaceView) -> Option<Self> {
        let name = |id| view.members.get(&id).map(|member| &member.profile.name);
        let (title, text, accept) = match command {
            HostCommand::Mute(id, _) => (
                "Mute this racer?",
                format!(
                    "{} can race on, but cannot chat. Their lines are erased.",
                    name(id)?
                ),
                "Mute",
            ),
            HostCommand::Kick(id) => (
                "Kick this racer?",
                format!(
                    "{} leaves the game, and their lines are erased. They can join again.",
                    name(id)?
                ),
                "Kick",
            ),
            HostCommand::Ban(id) => (
                "Ban this racer?",
                format!(
                    "{} leaves the game and the standings, and their lines are erased. They stay out of \
                     every game that you host, until you run `server admin unban`.",
                    name(id)?
                ),
                "Ban",
            ),
            HostCommand::NewSeries(_) => (
                "Begin afresh?",
                "The series under way ends with no champion, and everyone starts from zero.".into(),
                "Begin afresh",
            ),
            _ => return None,
        };
        Some(Self {
            dialog: Dialog::new(title, text).with_accept(accept).destructive(),
            on_yes: DialogAction::Command(command),
        })
    }

    /// The question to ask before leaving a game, if there is anything to lose.
    pub fn confirm_leaving(play: &PlayScreen, is_unattended: bool) -> Option<Self> {
        let dialog = if play.guest_count() > 0 {
            let text = "You are the host, so the game ends for everyone if you leave.";
            Dialog::new("End the game?", text.into()).with_accept("End it")
        } else if play.is_solo() || !play.has_joined() || is_unattended {
            return None;
        } else {
            let text = if play.is_hosting() {
                "You are the host, so nobody can join once you leave."
            } else {
                "The game goes on without you, and you drop out of any race under way."
            };
            Dialog::new("Leave the game?", text.into())
                .with_accept("Leave")
                .with_decline("Stay")
        };
        Some(Self {
            dialog: dialog.destructive(),
            on_yes: DialogAction::Leave,
        })
    }

    /// Explains a failure, and offers to retry `request` with any change that might get past it.
    pub fn explain_failure(mut request: LaunchRequest, failure: &SessionFailure) -> Self {
        let dialog = match (&failure.kind, &mut request.target) {
            (
                FailureKind::Map {
                    file,
                    diagnostics,
                    lenient_would_open,
                    ..
                },
                SessionTarget::Local(game),
            ) => {
                let title = "That map does not open";
                if *lenient_would_open && !game.load_options.lenient {
                    game.load_options.lenient = true;
                    game.accepts_warnings = true;
                    let text = format!("{file} has errors, which the game can guess past.");
                    Dialog::new(title, text).with_accept("Play anyway")
                } else {
                    Dialog::new(title, format!("{file} has errors."))
                }
                .with_list(diagnostics.clone())
            }
            (FailureKind::MapWarnings(warnings), SessionTarget::Local(game)) => {
                game.accepts_warnings = true;
                Dialog::new(
                    "That map has warnings",
                    "It can be raced all the same.".into(),
                )
                .with_list(warnings.clone())
                .with_accept("Race")
            }
            (FailureKind::Outdated, _) => {
                let text = format!(
                    "{}.\n\nReload the page to get the server's version.",
                    capitalise(failure)
                );
                return Self {
                    dialog: Dialog::new("This page is out of date", text).with_accept("Reload"),
                    on_yes: DialogAction::Reload,
                };
            }
            (FailureKind::IdentityChanged { address, was, now }, SessionTarget::Remote(game)) => {
                game.trust = true;
                let text = format!(
                    "The server at {address} was {was:.16}, and is now {now:.16}.\n\n\
                     It may have been set up afresh, or another machine may be posing as it. \
                     Ask its host."
                );
                Dialog::new("Its identity has changed", text)
                    .with_accept("Trust it")
                    .destructive()
            }
            (FailureKind::Disconnected { address, reason }, _) => disconnected(address, reason),
            (_, SessionTarget::Remote(_)) => {
                Dialog::new("No connection", capitalise(failure)).with_accept("Try again")
            }
            (_, SessionTarget::Local(_)) => {
                Dialog::new("The game cannot go on", capitalise(failure))
            }
        };
        Self {
            dialog,
            on_yes: DialogAction::Retry(Box::new(request)),
        }
    }
}

fn disconnected(address: &str, reason: &DisconnectReason) -> Dialog {
    let title = match reason {
        DisconnectReason::PasswordNeeded => "Password needed",
        DisconnectReason::WrongPassword => "Wrong password",
        DisconnectReason::ServerFull | DisconnectReason::RoomFull => {
            let text = "Try again when someone has left, or ask its host to make room.";
            return Dialog::new("The game is full", text.into()).with_accept("Try again");
        }
        DisconnectReason::ShuttingDown
        | DisconnectReason::Replaced
        | DisconnectReason::RoomFailed => {
            return Dialog::new("Disconnected", capitalise(reason)).with_accept("Join again");
        }
        _ => return Dialog::new("Disconnected", capitalise(reason)),
    };
    Dialog::new(title, format!("Ask the host of {address} for it.")).with_password()
}
