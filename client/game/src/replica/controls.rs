//! What the player can do: hold and press keys, and give commands.

use cubrace_core::protocol::{ClientMessage, HostCommand, RacerId};
use cubrace_core::sim::Buttons;
use cubrace_core::text::{self, MAX_LINE_CHARS};

use super::Replica;
use crate::pace::ReplayGhost;

/// The state of the keys and the mouse, which is sampled once a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// The movement keys that are held.
    pub buttons: Buttons,
    /// The heading, in degrees. The view follows it at once, without waiting for a tick.
    pub look: f64,
    /// A press that the next tick will use up.
    pub press: Option<ButtonPress>,
    /// Whether running at a door opens it, for a player who cannot also press Use.
    pub opens_doors: bool,
    pub(super) paused: bool,
}

impl Controls {
    /// Turns the racer clockwise.
    pub fn turn(&mut self, degrees: f64) {
        self.look = (self.look + degrees).rem_euclid(360.0);
    }
}

/// A key that acts once when pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonPress {
    /// Open or close the door in reach.
    Use,
    /// Go back to the last checkpoint.
    Respawn,
}

/// Something that the player asks for, other than movement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerCommand {
    /// Say whether the player is ready for the next race.
    Ready(bool),
    Chat(String),
    /// See through the next racer's eyes.
    WatchNext,
    /// See through the previous racer's eyes.
    WatchPrevious,
    /// Retire from this race.
    GiveUp,
    /// In time attack, go back to the start for another try.
    Retry,
    /// Vote for this option of the ballot.
    Vote(u8),
    /// Stop or restart the clock. It has effect only in solo play.
    Pause(bool),
    /// Race this ghost whenever its course is on, or go back to the usual one.
    SetGhost(Option<ReplayGhost>),
    /// A command that only the room's host may give.
    Host(HostCommand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WatchStep {
    Next,
    Previous,
}

impl Replica {
    pub fn command(&mut self, command: PlayerCommand) {
        match command {
            PlayerCommand::Ready(ready) => self.send(ClientMessage::Ready(ready)),
            PlayerCommand::Chat(line) => {
                self.send(ClientMessage::Chat(text::sanitise(&line, MAX_LINE_CHARS)));
            }
            PlayerCommand::WatchNext => self.watch_another(WatchStep::Next),
            PlayerCommand::WatchPrevious => self.watch_another(WatchStep::Previous),
            PlayerCommand::GiveUp => self.give_up(),
            PlayerCommand::Retry => self.retry(),
            PlayerCommand::Vote(option) => self.vote(option),
            PlayerCommand::Pause(paused) => self.controls.paused = paused,
            PlayerCommand::SetGhost(ghost) => self.replay_ghost = ghost,
            PlayerCommand::Host(command) => self.send(ClientMessage::Host(command)),
        }
    }

    fn retry(&mut self) {
        if let Some(race) = &mut self.race
            && race.can_retry()
        {
            race.wants_retry = true;
        }
    }

    fn vote(&mut self, option: u8) {
        if let Some(vote) = self.race.as_mut().and_then(|race| race.vote.as_mut()) {
            vote.own = Some(option);
            self.send(ClientMessage::Vote(option));
        }
    }

    fn give_up(&mut self) {
        if let Some(race) = &mut self.race
            && race.is_under_way()
            && !race.has_finished()
        {
            race.has_given_up = true;
            self.send(ClientMessage::GiveUp);
        }
    }

    fn watch_another(&mut self, step: WatchStep) {
        let target = self.racer_to_watch(step);
        if let Some(race) = &mut self.race {
            race.asked_to_watch = target;
        }
        self.send(ClientMessage::Spectate(target));
    }

    /// The racer one step round from the one being watched, of those not known to be out of the race.
    fn racer_to_watch(&self, step: WatchStep) -> Option<RacerId> {
        let race = self.race.as_ref()?;
        let own_id = self.own_id()?;
        let has_finished = |id| {
            let mut leaders = race.standings.top.iter();
            !race.is_time_attack()
                && leaders.any(|leader| leader.racer == id && leader.time.is_some())
        };
        let mut candidates = Vec::new();
        for member in self.members.values() {
            let is_out = member.is_spectator || member.is_away || has_finished(member.id);
            if member.id != own_id && !is_out {
                candidates.push(member.id);
            }
        }
        if step == WatchStep::Previous {
            candidates.reverse();
        }
        let current = race.asked_to_watch.or(race.watched_racer());
        let position = candidates.iter().position(|&id| Some(id) == current);
        let next = position.map_or(0, |index| index + 1);
        candidates.get(next).or(candidates.first()).copied()
    }
}
