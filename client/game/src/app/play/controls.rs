//! What each control does in a race.

use std::path::PathBuf;
use std::time::Duration;

use cubrace_core::protocol::HostCommand;
use cubrace_core::sim::Buttons;
use cubrace_core::text::MAX_LINE_CHARS;

use super::{PlayExit, PlayScreen, stick};
use crate::app::GamepadState;
use crate::app::view_options::ViewOptions;
use crate::coach::Lesson;
use crate::hud::touch_controls::TouchStick;
use crate::menu::race::{PauseMenu, RaceMenuAction};
use crate::replica::{ButtonPress, PlayerCommand};
use crate::settings::{Control, Settings};
use crate::ui::{InputDevice, KeyCode, UiEvent, edit_text};
use crate::view::{PlayerRole, RacePhase};

/// How fast the turn keys turn.
pub const TURN_DEGREES_PER_SECOND: f64 = 150.0;
/// How far the mouse turns at 100% sensitivity: a full turn in about 10 cm at 800 dpi.
pub const DEGREES_PER_COUNT: f64 = 0.12;
/// How far a thumb turns at 100% sensitivity: a right angle in under 3 cm.
const DEGREES_PER_UNIT: f64 = 0.55;
/// How long "respawn" must be held, so that brushing the key loses no ground.
pub const RESPAWN_HOLD_TIME: Duration = Duration::from_millis(600);
/// For this long after a race comes on the screen, Enter does not open the chat.
const ARRIVAL_TIME: Duration = Duration::from_secs(5);
/// How long the list of controls stays in a race before it goes by itself.
const HELP_DISPLAY_TIME: Duration = Duration::from_secs(20);

impl PlayScreen {
    /// Applies the keys that are held down, and runs the help's timer, for the time that has passed.
    pub fn apply_held_keys(
        &mut self,
        elapsed: Duration,
        settings: &Settings,
        view_options: &mut ViewOptions,
    ) {
        let turn = self.axis(Control::TurnLeft, Control::TurnRight);
        let mut rate = turn * TURN_DEGREES_PER_SECOND;
        if !self.shows_form() {
            rate += stick::turn_rate(self.gamepad.turn) * f64::from(settings.sensitivity.factor());
        }
        self.session.turn(rate * elapsed.as_secs_f64());
        view_options.advance(elapsed, self.axis(Control::ZoomOut, Control::ZoomIn));

        if let Some(held_for) = self.respawn_held_for.take()
            && self.held_keys.contains(Control::Respawn)
        {
            let held_for = held_for + elapsed;
            if held_for >= RESPAWN_HOLD_TIME {
                self.session.press(ButtonPress::Respawn);
            } else {
                self.respawn_held_for = Some(held_for);
            }
        }
        let help_left = self.help_left.get_or_insert(if settings.show_controls {
            HELP_DISPLAY_TIME
        } else {
            Duration::ZERO
        });
        if self.view.phase == RacePhase::Racing && self.pause_menu.is_none() {
            *help_left = help_left.saturating_sub(elapsed);
        }
    }

    /// Turns by a motion of the mouse. Zoomed in, it turns as many pixels as ever, so fewer degrees.
    pub fn look(&self, counts: f64, settings: &Settings, view_options: &ViewOptions) {
        let magnification = view_options.magnification().max(1.0);
        let sensitivity = f64::from(settings.sensitivity.factor()) / magnification;
        self.session.turn(counts * DEGREES_PER_COUNT * sensitivity);
    }

    /// Turns by a thumb that has moved so many units to the right.
    pub fn turn_by_thumb(&self, units: f32, settings: &Settings) {
        if !self.shows_form() {
            self.session
                .turn(f64::from(units * settings.sensitivity.factor()) * DEGREES_PER_UNIT);
        }
    }

    /// Notes what the player is playing with. With touch or a gamepad, running at a door opens it.
    pub fn set_device(&mut self, device: InputDevice) {
        if self.device != device {
            self.device = device;
            self.session
                .set_opens_doors(device != InputDevice::Keyboard);
        }
    }

    pub fn set_touch_stick(&mut self, stick: Option<TouchStick>) {
        self.touch_stick = stick;
        self.update_buttons();
    }

    pub fn set_gamepad(&mut self, state: GamepadState) {
        self.gamepad = state;
        self.update_buttons();
    }

    /// Tells the session what the keys and the sticks add up to.
    fn update_buttons(&self) {
        let mut buttons = self.held_keys.buttons();
        if self.pause_menu.is_none() {
            let push = self
                .touch_stick
                .map_or(self.gamepad.movement, TouchStick::deflection);
            buttons = buttons | stick::buttons(push);
        }
        self.session.set_held_buttons(buttons);
    }

    /// Whether the key goes to the pause menu, the chat or a panel's buttons, and not to a control.
    pub fn is_key_for_form(&self, key: KeyCode) -> bool {
        use KeyCode::*;
        if self.pause_menu.is_some() || self.is_typing() {
            return true;
        }
        match key {
            Tab | ArrowLeft | ArrowRight | ArrowUp | ArrowDown | PageUp | PageDown => {
                self.shows_panel()
            }
            Enter | NumpadEnter => self.is_between_races(),
            _ => false,
        }
    }

    /// Acts on a key that is bound to `control`.
    pub fn press_key(
        &mut self,
        key: KeyCode,
        control: Control,
        settings: &mut Settings,
    ) -> Option<PlayExit> {
        self.held_keys.press(key, control, settings.arrows_move);
        self.update_buttons();
        let is_racing = self.view.role == PlayerRole::Racing;
        if let Some(lesson) = Lesson::taught_by(control) {
            settings.lessons_done.insert(lesson);
        }
        match control {
            Control::Use => self.session.press(ButtonPress::Use),
            Control::Respawn if is_racing && self.view.phase == RacePhase::Racing => {
                self.respawn_held_for = Some(Duration::ZERO);
            }
            Control::Restart if self.view.is_time_attack() && !self.is_between_races() => {
                self.session.command(PlayerCommand::Retry)
            }
            Control::Ready if self.enter_retries() => self.session.command(PlayerCommand::Retry),
            Control::Restart if self.is_solo() => self.command_as_host(HostCommand::Restart),
            Control::Ready if self.is_between_races() => {
                let (_label, action) = self.menu_context().ready_button();
                return self.handle_menu_action(action);
            }
            Control::Ready if self.is_solo() && !is_racing => {
                self.command_as_host(HostCommand::Skip);
            }
            Control::Ready if self.is_enter_stray() => {}
            Control::Ready | Control::Chat if !self.is_solo() => {
                self.held_before_chat = self.held_keys.keys();
                self.release_all_keys();
                self.chat_draft = Some(String::new());
            }
            Control::TurnLeft | Control::Left if !is_racing => {
                self.session.command(PlayerCommand::WatchPrevious);
            }
            Control::TurnRight | Control::Right if !is_racing => {
                self.session.command(PlayerCommand::WatchNext);
            }
            Control::Settings => self.set_paused(true),
            Control::Help if self.shows_help() => self.help_left = Some(Duration::ZERO),
            Control::Help => self.help_left = Some(HELP_DISPLAY_TIME),
            Control::Leave => return Some(PlayExit::Leave),
            _ => {}
        }
        None
    }

    /// Whether "ready" begins another try, as it does after a finish in time attack.
    pub fn enter_retries(&self) -> bool {
        let has_finished = matches!(self.view.role, PlayerRole::Finished { .. });
        self.view.is_time_attack() && self.view.phase == RacePhase::Racing && has_finished
    }

    /// Whether "ready" in a race was meant for the lobby, or was brushed on the run, and not for the chat.
    fn is_enter_stray(&self) -> bool {
        self.view.phase != RacePhase::Racing
            || self.now < self.phase_began_at + ARRIVAL_TIME
            || self.held_keys.buttons() != Buttons::NONE
    }

    pub fn was_held_before_chat(&self, key: KeyCode) -> bool {
        self.held_before_chat.contains(&key)
    }

    pub fn release_key(&mut self, key: KeyCode) {
        self.held_before_chat.retain(|&held| held != key);
        self.held_keys.release(key);
        self.update_buttons();
    }

    pub fn release_all_keys(&mut self) {
        self.held_keys.release_all();
        self.touch_stick = None;
        self.gamepad = GamepadState::default();
        self.update_buttons();
    }

    /// Edits, sends or abandons the line of chat that is being typed.
    pub(super) fn type_chat(&mut self, event: &UiEvent) {
        let Some(mut line) = self.chat_draft.take() else {
            return;
        };
        match event {
            UiEvent::Key(KeyCode::Escape, _) => {}
            UiEvent::Key(KeyCode::Enter | KeyCode::NumpadEnter, _) => {
                self.session.command(PlayerCommand::Chat(line));
            }
            _ => {
                edit_text(&mut line, MAX_LINE_CHARS, event);
                self.chat_draft = Some(line);
            }
        }
    }

    /// Does what a button of the lobby, the results or the pause menu asks for.
    pub fn handle_menu_action(&mut self, action: RaceMenuAction) -> Option<PlayExit> {
        match action {
            RaceMenuAction::Command(command) => {
                // After these the menu stays open, for the next.
                use HostCommand::{Ban, Kick, Mute, OfferVote};
                if !matches!(
                    command,
                    PlayerCommand::Host(Mute(..) | Kick(_) | Ban(_) | OfferVote(_))
                ) {
                    self.set_paused(false);
                }
                self.session.command(command);
            }
            RaceMenuAction::Confirm(command) => return Some(PlayExit::Confirm(command)),
            RaceMenuAction::ChooseMode => self.pause_menu = Some(PauseMenu::at_mode()),
            RaceMenuAction::SwitchGhost => {
                self.ghosts.switch();
                self.command_as_host(HostCommand::Restart);
            }
            RaceMenuAction::OpenBoard => self.wants_board = true,
            RaceMenuAction::Resume => self.set_paused(false),
            RaceMenuAction::Ending => return Some(PlayExit::Ending),
            RaceMenuAction::Edit => return Some(PlayExit::Edit),
            RaceMenuAction::Leave => return Some(PlayExit::Leave),
            RaceMenuAction::ReviewImages => return Some(PlayExit::ReviewImages),
        }
        None
    }

    /// Makes a map the next to be raced, and closes the menu.
    pub fn race_next(&mut self, map: PathBuf) {
        self.session.race_next(map);
        self.set_paused(false);
    }

    /// The direction that two opposite controls give. It is 0 while a panel covers the race.
    fn axis(&self, minus: Control, plus: Control) -> f64 {
        if self.shows_panel() {
            0.0
        } else {
            self.held_keys.axis(minus, plus)
        }
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.release_all_keys();
        self.session.command(PlayerCommand::Pause(is_paused));
        self.pause_menu = is_paused.then(PauseMenu::default);
    }
}
