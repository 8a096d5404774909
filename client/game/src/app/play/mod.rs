//! The [`PlayScreen`] is a session as the player meets it: which keys reach the race, and what is
//! drawn over it.

mod controls;
mod ghost_picker;
mod held_keys;
mod overlay;
mod status_line;
mod stick;

use std::mem::discriminant;
use std::time::Duration;

use cubrace_core::protocol::{HostCommand, RoomMember};
use cubrace_core::standings::DriverKind;

use super::GamepadState;
use super::context::AppContext;
use crate::coach::Coach;
use crate::hud::touch_controls::TouchStick;
use crate::menu::race::{PanelState, PauseMenu, podium};
use crate::pace::ReplayGhost;
use crate::platform::{LaunchRequest, LocalGame, PlatformRequest, SessionHandle, SessionTarget};
use crate::replica::PlayerCommand;
use crate::session::{ConnectionState, SessionStatus};
use crate::settings::Settings;
use crate::ui::{Focus, InputDevice, KeyCode};
use crate::view::{FeedbackEvent, PlayerRole, RacePhase, RaceView};
use crate::{finish_camera, start_grid};
pub use controls::{DEGREES_PER_COUNT, TURN_DEGREES_PER_SECOND};
use ghost_picker::{GhostChange, GhostPicker};
pub use held_keys::HeldKeys;

/// How long the results wait, so that the finish is seen before they cover it.
const RESULTS_DELAY: Duration = Duration::from_millis(1100);
/// How long the lobby waits, so that one that is over at once is never shown.
const LOBBY_DELAY: Duration = Duration::from_millis(300);
/// How long the chat stays on show after a message.
const CHAT_DISPLAY_TIME: Duration = Duration::from_secs(9);

/// The screen of a live session.
pub struct PlayScreen {
    session: Box<dyn SessionHandle>,
    /// The request that the session was started for.
    request: LaunchRequest,
    /// Whether a person steers, and not the autopilot or a script.
    is_person: bool,
    /// The session's view and status, as of the last refresh.
    pub view: RaceView,
    status: SessionStatus,
    held_keys: HeldKeys,
    device: InputDevice,
    touch_stick: Option<TouchStick>,
    gamepad: GamepadState,
    /// How long "respawn" has been held, until it acts.
    respawn_held_for: Option<Duration>,
    /// How much longer the list of controls is on show. None until the settings have been asked.
    help_left: Option<Duration>,
    coach: Coach,
    ghosts: GhostPicker,
    pause_menu: Option<PauseMenu>,
    /// The line of chat that is being typed.
    chat_draft: Option<String>,
    /// The keyboard focus in the lobby or results panel.
    panel_focus: Focus,
    panel: PanelState,
    /// The keys that were down when the chat was opened, and still are.
    held_before_chat: Vec<KeyCode>,
    /// Whether the board is to be opened, as soon as its link is known.
    wants_board: bool,
    /// The time of the last refresh.
    now: Duration,
    phase_began_at: Duration,
    /// When the player reached the goal, for as long as they stay there.
    finished_at: Option<Duration>,
    chat_shown_until: Duration,
}

/// What the race's screen asks the app to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayExit {
    Leave,
    /// Open the editor. The game goes on.
    Edit,
    /// Leave for the campaign's ending.
    Ending,
    /// Open the dialog about the withheld images.
    ReviewImages,
    /// Open the dialog that confirms this command.
    Confirm(HostCommand),
}

impl PlayScreen {
    pub fn new(
        session: Box<dyn SessionHandle>,
        request: LaunchRequest,
        context: &AppContext,
        now: Duration,
    ) -> Self {
        let screen = Self {
            ghosts: GhostPicker::new(&request.racer, context.defaults.searched_times.clone()),
            wants_board: matches!(&request.target, SessionTarget::Local(game) if game.opens_board),
            session,
            request,
            is_person: context.is_person,
            view: RaceView::default(),
            status: SessionStatus::default(),
            held_keys: HeldKeys::default(),
            device: InputDevice::Keyboard,
            touch_stick: None,
            gamepad: GamepadState::default(),
            respawn_held_for: None,
            help_left: None,
            coach: Coach::default(),
            pause_menu: None,
            chat_draft: None,
            panel_focus: Focus::default(),
            panel: PanelState::default(),
            held_before_chat: Vec::new(),
            now,
            phase_began_at: now,
            finished_at: None,
            chat_shown_until: now,
        };
        if screen.local_game().is_some_and(|game| game.holds_lobby) {
            screen.command_as_host(HostCommand::Hold(true));
        }
        if let Some(ghost) = &screen.request.racer.replay_ghost {
            screen
                .session
                .command(PlayerCommand::SetGhost(Some(ghost.clone())));
        }
        screen
    }

    pub fn into_session(self) -> (LaunchRequest, Box<dyn SessionHandle>) {
        (self.request, self.session)
    }

    pub fn share_images(&self, images: Vec<String>) {
        self.session.share_images(images);
    }

    /// The images that the player could agree to send.
    pub fn withheld_images(&self) -> &[String] {
        &self.status.withheld_images
    }

    /// Takes the session's latest view. Returns the events since the last refresh, and whether the
    /// screen needs drawing.
    pub fn refresh(&mut self, now: Duration) -> (Vec<FeedbackEvent>, bool) {
        let mut view = self.session.view();
        let mut status = self.session.status();
        let events = self.session.take_feedback();
        // Only a host is asked: solo play sends nothing, and a guest has nothing to send.
        if !self.is_hosting() {
            status.withheld_images.clear();
        }
        if let Some(round) = &view.round {
            view.searched_time = self.ghosts.set_course(round.course);
        }
        let is_same_phase = discriminant(&view.phase) == discriminant(&self.view.phase);
        if !is_same_phase {
            self.phase_began_at = now;
            self.panel_focus = Focus::default();
            self.panel = PanelState::default();
        }
        if events.contains(&FeedbackEvent::Chat) {
            self.chat_shown_until = now + CHAT_DISPLAY_TIME;
        }
        self.move_finish_camera(&mut view, now);
        if matches!(view.phase, RacePhase::Countdown { .. } | RacePhase::Racing) {
            start_grid::spread(&mut view);
        }

        let was_still = self.is_still();
        let needs_drawing =
            !was_still || self.is_podium_moving() || self.changes_still_screen(&view, &status);
        // Behind a still screen the scene's animations stop, so that a redraw does not jerk them.
        if was_still && is_same_phase {
            view.scene.seconds = self.view.scene.seconds;
        }
        self.view = view;
        self.status = status;
        self.now = now;
        (events, needs_drawing)
    }

    /// Lets the coach see the latest view, if a person is playing.
    pub fn update_coach(&mut self, settings: &mut Settings) {
        if self.is_person {
            let can_restart = self.can_restart();
            self.coach
                .update(&self.view, can_restart, &mut settings.lessons_done);
        }
    }

    fn can_restart(&self) -> bool {
        self.is_solo() || self.view.is_time_attack()
    }

    /// Gives the session the ghost that is wanted now, or returns the request that will load it.
    pub fn update_ghost(&mut self) -> Option<PlatformRequest> {
        match self.ghosts.take_change()? {
            GhostChange::Load(course) => return Some(PlatformRequest::OpenGhost(course)),
            GhostChange::Restore(ghost) => self.session.command(PlayerCommand::SetGhost(ghost)),
        }
        None
    }

    /// Races a searched run that has been loaded, unless the player has since gone on without it.
    pub fn race_searched_run(&self, ghost: ReplayGhost) {
        if self.ghosts.platinum_course() == Some(ghost.course) {
            self.session.command(PlayerCommand::SetGhost(Some(ghost)));
        }
    }

    /// The board's link, once, if it has been asked for.
    pub fn take_board_link(&mut self) -> Option<String> {
        let link = self.status.guest_link.as_ref()?;
        if !self.wants_board {
            return None;
        }
        self.wants_board = false;
        let site = link.split('?').next().unwrap_or_default();
        Some(format!("{}/board", site.trim_end_matches('/')))
    }

    /// Whether the session is over, though the player did not leave it.
    pub fn has_ended(&self) -> bool {
        self.status.connection == ConnectionState::Ended
    }

    /// Whether nothing moves on the screen by itself.
    pub fn is_still(&self) -> bool {
        self.shows_panel() || (self.pause_menu.is_some() && self.is_solo())
    }

    pub fn wants_mouse(&self) -> bool {
        self.is_person && self.view.level.is_some() && !self.shows_form()
    }

    /// Whether the next key is to be bound to a control.
    pub fn is_binding(&self) -> bool {
        self.pause_menu.as_ref().is_some_and(PauseMenu::is_binding)
    }

    /// Whether keys go to a text field or to the chat.
    pub fn is_typing(&self) -> bool {
        let is_in_field = match &self.pause_menu {
            Some(menu) => menu.is_typing(),
            None => self.shows_panel() && self.panel_focus.is_on_text_field(),
        };
        self.chat_draft.is_some() || is_in_field
    }

    /// Whether a server has let the player in.
    pub fn has_joined(&self) -> bool {
        self.view.welcome.is_some()
    }

    pub fn is_solo(&self) -> bool {
        self.local_game().is_some_and(|game| !game.is_hosted)
    }

    pub fn is_hosting(&self) -> bool {
        self.local_game().is_some_and(|game| game.is_hosted)
    }

    /// How many other players' games end if this one does.
    pub fn guest_count(&self) -> usize {
        if self.local_game().is_none() {
            return 0;
        }
        let own_id = self.view.welcome.as_ref().map(|welcome| welcome.id);
        let is_guest = |member: &&RoomMember| {
            Some(member.id) != own_id && member.profile.driver != DriverKind::Bot
        };
        self.view.members.values().filter(is_guest).count()
    }

    fn local_game(&self) -> Option<&LocalGame> {
        match &self.request.target {
            SessionTarget::Local(game) => Some(game),
            SessionTarget::Remote(_) => None,
        }
    }

    fn command_as_host(&self, command: HostCommand) {
        self.session.command(PlayerCommand::Host(command));
    }

    /// Backs the camera away from the goal, once the player has reached it.
    fn move_finish_camera(&mut self, view: &mut RaceView, now: Duration) {
        if !matches!(view.role, PlayerRole::Finished { .. }) {
            self.finished_at = None;
            return;
        }
        let finished_at = *self.finished_at.get_or_insert(now);
        if let Some(level) = &view.level {
            let elapsed = now.saturating_sub(finished_at);
            finish_camera::back_away(&mut view.scene.camera.pose, level.map(), elapsed);
        }
    }

    /// Whether a new view and status differ from the last in anything that a still screen shows.
    fn changes_still_screen(&self, view: &RaceView, status: &SessionStatus) -> bool {
        view.phase != self.view.phase
            || view.round != self.view.round
            || view.members != self.view.members
            || view.chat != self.view.chat
            || view.vote != self.view.vote
            || view.offers_vote != self.view.offers_vote
            || view.network.is_silent != self.view.network.is_silent
            || status.connection != self.status.connection
            || status.map_error != self.status.map_error
            || status.guest_link != self.status.guest_link
            || status.withheld_images != self.status.withheld_images
    }

    /// How long the results have been on show.
    fn results_shown_for(&self) -> Duration {
        self.now.saturating_sub(self.phase_began_at + RESULTS_DELAY)
    }

    fn is_podium_moving(&self) -> bool {
        let has_podium =
            matches!(&self.view.phase, RacePhase::Results(results) if results.has_podium());
        has_podium && self.results_shown_for() <= podium::DURATION
    }

    fn is_between_races(&self) -> bool {
        matches!(
            self.view.phase,
            RacePhase::Lobby { .. } | RacePhase::Results(_)
        )
    }

    /// Whether the lobby or the results cover the race.
    fn shows_panel(&self) -> bool {
        match self.view.phase {
            RacePhase::Lobby { .. } => {
                !self.is_solo() && self.now >= self.phase_began_at + LOBBY_DELAY
            }
            RacePhase::Results(_) => self.now >= self.phase_began_at + RESULTS_DELAY,
            _ => false,
        }
    }

    /// Whether a panel or the pause menu covers the race.
    pub fn shows_form(&self) -> bool {
        self.shows_panel() || self.pause_menu.is_some()
    }
}
