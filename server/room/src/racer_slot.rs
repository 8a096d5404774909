//! One racer in a race: their timeline, and where its inputs come from.

use std::collections::VecDeque;

use cubrace_core::autopilot::{Bot, LookaheadBudget};
use cubrace_core::map::Map;
use cubrace_core::protocol::{Confirmation, InputPacket, ServerMessage, StintId};
use cubrace_core::replay::{InputTrack, RecordedRacer};
use cubrace_core::sim::{
    Buttons, RaceEvent, Racer, Span, SpanLog, Timeline, TimelineInput, WINDOW_TICKS,
};
use cubrace_core::time::{Tick, seconds};

use crate::input_queue::InputQueue;
use crate::playout::Playout;
use crate::run_recorder::RunRecorder;
use crate::span_logger::SpanLogger;
use crate::{Participant, RoomOutput};

/// Nobody waits for a racer who has touched nothing for this long.
const IDLE_TICKS: u64 = seconds(20);
/// The events kept for a reconnect: more than can be in flight when a connection fails.
const MAX_RECENT_EVENTS: usize = 32;
/// A racer who is behind is stepped at most this many times in a tick, which bounds its cost.
const MAX_CATCH_UP_STEPS: usize = 16;

/// One racer's timeline, inputs, recording and progress in one race.
pub(crate) struct RacerSlot {
    pub participant: Participant,
    pub timeline: Timeline,
    /// The race tick at which the timeline's own clock reads zero. Only a try in time attack begins later
    /// than the race.
    pub origin: Tick,
    /// In time attack, their fastest finish so far.
    pub best_try: Option<Box<FinishedTry>>,
    source: InputSource,
    pub presence: Presence,
    /// Counts the restarts of their timeline, by a new try or after a freeze. Inputs from an earlier
    /// stint are ignored.
    pub stint: StintId,
    /// Whether they have fallen more than the window behind. They stay so until they are heard from.
    pub is_frozen: bool,
    pub playout: Playout,
    pub recorder: RunRecorder,
    /// The latest events, to send again after a reconnect.
    pub recent_events: VecDeque<(Tick, RaceEvent)>,
    /// Their place, once they have finished and it is final.
    pub place: Option<u32>,
    last_active: Tick,
}

/// A try in time attack, as it stood at the goal.
pub(crate) struct FinishedTry {
    pub timeline: Timeline,
    pub recorder: RunRecorder,
}

/// Where a racer's inputs come from.
pub(crate) enum InputSource {
    Client(InputQueue),
    Bot(Box<Bot>),
}

/// Whether a racer is taking part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Here,
    /// Their connection is down, and they may be back.
    Away,
    /// They gave up or left.
    Out,
}

/// What all of a race's racers are stepped with.
pub(crate) struct StepContext<'a> {
    pub map: &'a Map,
    /// The race's clock.
    pub clock: Tick,
    /// The tick that no timeline may pass: the clock, or the deadline if that is earlier.
    pub limit: Tick,
    /// None if racers share no doors or levers.
    pub spans: Option<&'a mut SpanLogger>,
    pub bot_lookahead: &'a mut LookaheadBudget,
    /// The most changes of input that one racer may have recorded.
    pub change_limit: usize,
    pub output: &'a mut Vec<RoomOutput>,
}

impl RacerSlot {
    pub fn new(participant: Participant, source: InputSource, timeline: Timeline) -> Self {
        let tick = timeline.tick();
        let run = RecordedRacer::new(participant.profile.clone(), InputTrack::late_by(tick.0));
        Self {
            participant,
            source,
            origin: Tick(0),
            best_try: None,
            presence: Presence::Here,
            stint: StintId::default(),
            is_frozen: false,
            playout: Playout::starting_at(tick, &timeline.racer.body),
            recorder: RunRecorder::new(run),
            recent_events: VecDeque::new(),
            place: None,
            last_active: tick,
            timeline,
        }
    }

    /// Begins a try from the start line, at the race tick `origin`.
    pub fn begin_try(&mut self, map: &Map, origin: Tick) {
        self.timeline = Timeline::at_start(map, self.timeline.index);
        self.origin = origin;
        self.stint.0 = self.stint.0.wrapping_add(1);
        self.is_frozen = false;
        self.playout = Playout::starting_at(origin, &self.timeline.racer.body);
        let profile = self.participant.profile.clone();
        self.recorder = RunRecorder::new(RecordedRacer::new(profile, InputTrack::default()));
        self.recent_events.clear();
        self.place = None;
        match &mut self.source {
            InputSource::Client(queue) => *queue = InputQueue::starting_at(Tick(0)),
            InputSource::Bot(bot) => bot.begin_another_run(),
        }
    }

    /// The race tick that the timeline has reached.
    pub fn race_tick(&self) -> Tick {
        self.origin + self.timeline.tick().0
    }

    /// A race tick, by the timeline's own clock.
    fn own_tick(&self, race_tick: Tick) -> Tick {
        Tick(race_tick.since(self.origin))
    }

    /// The tick of their timeline that others see them at.
    pub fn shown_tick(&self) -> Tick {
        self.own_tick(self.playout.tick())
    }

    /// The racer as they are ranked: at the end of their best try, or else as they are now.
    pub fn ranked_racer(&self) -> &Racer {
        match &self.best_try {
            Some(best) => &best.timeline.racer,
            None => &self.timeline.racer,
        }
    }

    pub fn is_bot(&self) -> bool {
        matches!(self.source, InputSource::Bot(_))
    }

    /// Sets their presence, unless they are out, which is final.
    pub fn set_presence(&mut self, presence: Presence, clock: Tick) {
        if self.presence != Presence::Out {
            self.presence = presence;
            self.last_active = clock;
        }
    }

    pub fn can_still_finish(&self) -> bool {
        !self.timeline.has_finished() && self.presence != Presence::Out
    }

    /// Whether their timeline goes on when its inputs come.
    pub fn is_running(&self) -> bool {
        self.can_still_finish() && !self.is_frozen
    }

    /// Whether they are shown to others. A finisher is, until they have been seen to finish.
    pub fn is_visible(&self) -> bool {
        self.is_running() || self.timeline.has_finished() && !self.playout.is_drained()
    }

    pub fn is_idle(&self, clock: Tick) -> bool {
        let now = if self.is_frozen {
            clock
        } else {
            self.timeline.tick()
        };
        self.presence == Presence::Here && now.since(self.last_active) >= IDLE_TICKS
    }

    /// Whether their timeline cannot go on until another input comes.
    pub fn is_waiting_for_input(&self) -> bool {
        self.is_running() && matches!(&self.source, InputSource::Client(queue) if queue.is_empty())
    }

    /// Takes a packet from the racer's client. One who was frozen goes on from the tick `now`.
    pub fn receive(&mut self, map: &Map, packet: &InputPacket, now: Tick) {
        let now = self.own_tick(now);
        let can_still_finish = self.can_still_finish();
        let InputSource::Client(queue) = &mut self.source else {
            return;
        };
        if !can_still_finish {
            return;
        }
        if self.is_frozen {
            *queue = InputQueue::starting_at(now);
            self.recorder
                .record_absence(now.since(self.timeline.tick()));
            self.timeline.skip_to(map, now);
            self.playout = Playout::starting_at(self.race_tick(), &self.timeline.racer.body);
            self.stint.0 = self.stint.0.wrapping_add(1);
            self.is_frozen = false;
        } else if packet.stint == self.stint {
            queue.accept(packet.first_tick, &packet.inputs, now);
        }
    }

    /// Steps the timeline through the inputs that have come. Returns whether the racer finished.
    pub fn advance(&mut self, context: &mut StepContext) -> bool {
        if !self.is_running() {
            return false;
        }
        for _ in 0..MAX_CATCH_UP_STEPS {
            if self.race_tick() >= context.limit {
                break;
            }
            let Some(input) = self.next_input(context) else {
                self.is_frozen = context.clock.since(self.race_tick()) > WINDOW_TICKS;
                break;
            };
            self.step(input, context);
            if self.timeline.has_finished() {
                return true;
            }
        }
        false
    }

    fn next_input(&mut self, context: &mut StepContext) -> Option<TimelineInput> {
        let Timeline { world, racer, .. } = &self.timeline;
        match &mut self.source {
            InputSource::Client(queue) => queue.take(),
            InputSource::Bot(bot) => Some(TimelineInput {
                input: bot.drive(context.map, world, racer, context.bot_lookahead),
                spans_seen: context.spans.as_ref().map_or(0, |spans| spans.log.count()),
            }),
        }
    }

    fn step(&mut self, timeline_input: TimelineInput, context: &mut StepContext) {
        let tick = self.timeline.tick();
        let input = timeline_input.input;
        if input.buttons != Buttons::NONE
            || input.action.is_some()
            || input.heading != self.timeline.racer.body.heading
        {
            self.last_active = self.last_active.max(tick);
        }

        let on_event = |event| {
            if self.recent_events.len() == MAX_RECENT_EVENTS {
                self.recent_events.pop_front();
            }
            self.recent_events.push_back((tick, event));
            let message = ServerMessage::Event(tick, event);
            let id = self.participant.id;
            context.output.push(RoomOutput::Message(id, message));
        };
        let no_spans = SpanLog::default();
        let log = context.spans.as_ref().map_or(&no_spans, |spans| &spans.log);
        let used = self
            .timeline
            .step(context.map, log, timeline_input, on_event);
        if let Some(spans) = &mut context.spans {
            for cell in used.into_iter().flatten() {
                spans.offer(Span {
                    cell,
                    from: tick,
                    racer: self.timeline.index,
                    logged_at: context.clock,
                });
            }
        }
        self.playout.push(&self.timeline.racer.body);
        let spans_seen = self.timeline.spans_seen;
        self.recorder
            .record(tick, input, spans_seen, context.change_limit);
    }

    /// How far their timeline has got. None for a bot.
    pub fn confirmation(&self) -> Option<Confirmation> {
        let InputSource::Client(queue) = &self.source else {
            return None;
        };
        let last_event = self.recent_events.back();
        Some(Confirmation {
            stint: self.stint,
            tick: self.timeline.tick(),
            checksum: self.timeline.checksum(),
            received_until: queue.received_until(),
            events_until: last_event.map_or(Tick(0), |&(tick, _)| tick + 1),
        })
    }
}
