//! Who drives the player's racer, and the input providers of those that are programs.

use cubrace_core::autopilot::{Autopilot, Bot, BotSkill, LookaheadBudget};
use cubrace_core::sim::Input;
use cubrace_core::standings::DriverKind;

use super::script::{Script, ScriptCursor};
use crate::replica::{Controls, InputContext, InputProvider, PlayerInput, UnpackedLevel};

/// Who drives the player's racer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pilot {
    #[default]
    Person,
    /// The solver's route is followed.
    Autopilot,
    /// An autopilot that loses its way and dawdles, as a bot does. The seed decides where.
    Fallible { skill: BotSkill, seed: u64 },
    /// The script is run from its start in each race.
    Script(Script),
}

impl Pilot {
    /// The kind of driver that the server is told of.
    pub fn driver(&self) -> DriverKind {
        match self {
            Self::Person => DriverKind::Person,
            Self::Autopilot | Self::Fallible { .. } => DriverKind::Autopilot,
            Self::Script(_) => DriverKind::Script,
        }
    }

    pub(crate) fn input_provider(&self) -> Box<dyn InputProvider> {
        match self {
            Self::Person => Box::new(PlayerInput),
            Self::Autopilot => Box::new(AutopilotInput(None)),
            &Self::Fallible { skill, seed } => Box::new(FallibleInput {
                skill,
                seed,
                bot: None,
                lookahead: FALLIBLE_LOOKAHEAD,
            }),
            Self::Script(script) => Box::new(ScriptInput(script.cursor())),
        }
    }
}

/// The autopilot's inputs. It holds None on a map with no goal.
struct AutopilotInput(Option<Autopilot>);

impl InputProvider for AutopilotInput {
    fn start_race(&mut self, level: &UnpackedLevel) {
        self.0 = level.route.clone().map(Autopilot::new);
    }

    fn next_input(&mut self, context: &InputContext, _controls: &mut Controls) -> Input {
        match &mut self.0 {
            Some(autopilot) => autopilot.drive(context.map, context.world, context.racer),
            None => Input::standing(context.racer.body.heading),
        }
    }

    fn retries(&self) -> bool {
        true
    }

    fn has_given_up(&self) -> bool {
        self.0.as_ref().is_none_or(Autopilot::has_given_up)
    }
}

/// What one fallible autopilot may spend on dodging, at once and in a tick. A swarm has many.
const FALLIBLE_LOOKAHEAD: LookaheadBudget = LookaheadBudget::new(30_000, 2_000);

struct FallibleInput {
    skill: BotSkill,
    seed: u64,
    /// None on a map with no goal.
    bot: Option<Bot>,
    lookahead: LookaheadBudget,
}

impl InputProvider for FallibleInput {
    fn start_race(&mut self, level: &UnpackedLevel) {
        self.seed = self.seed.wrapping_add(1 << 32);
        self.bot = level
            .route
            .clone()
            .map(|route| Bot::new(route, self.skill, self.seed));
    }

    fn next_input(&mut self, context: &InputContext, _controls: &mut Controls) -> Input {
        self.lookahead.refill();
        match &mut self.bot {
            Some(bot) => bot.drive(
                context.map,
                context.world,
                context.racer,
                &mut self.lookahead,
            ),
            None => Input::standing(context.racer.body.heading),
        }
    }

    fn retries(&self) -> bool {
        true
    }

    fn has_given_up(&self) -> bool {
        self.bot.is_none()
    }
}

struct ScriptInput(ScriptCursor);

impl InputProvider for ScriptInput {
    fn start_race(&mut self, _level: &UnpackedLevel) {
        self.0.rewind();
    }

    fn next_input(&mut self, context: &InputContext, _controls: &mut Controls) -> Input {
        // Past the script's end, the racer stands still.
        let keys = self.0.next().unwrap_or_default();
        let heading = keys.face.unwrap_or(context.racer.body.heading);
        context.input_from_keys(keys.buttons, heading, keys.press)
    }

    fn is_exhausted(&self) -> bool {
        self.0.is_at_end()
    }
}
