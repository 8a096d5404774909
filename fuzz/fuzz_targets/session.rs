//! A client survives whatever a server says. An autopilot races in a real room, and the fuzzer
//! changes, drops and adds to what the room sends it.

#![no_main]

mod yard;

use std::sync::Arc;
use std::time::Duration;

use cubrace_core::codec;
use cubrace_core::digest::Digest;
use cubrace_core::protocol::{GhostRecording, Hello, ServerMessage};
use cubrace_core::standings::DriverKind;
use cubrace_game::replica::GhostChoice;
use cubrace_game::session::{
    BestRunStore, ClientSession, HarnessOptions, JsonEvent, Pilot, SessionRequest, SoloRoom,
    Transport, TransportEvent,
};
use libfuzzer_sys::arbitrary::{self, Arbitrary};

const STEP: Duration = Duration::from_millis(100);
/// Enough for the countdown, the race and its results.
const STEPS: u32 = 120;

/// What happens to one message or snapshot.
#[derive(Arbitrary, Debug)]
enum Fault {
    Dropped,
    Repeated,
    /// The byte at an offset is replaced by these.
    Changed(u8, Vec<u8>),
    /// This message comes before it.
    Preceded(Vec<u8>),
}

impl Fault {
    fn apply(&self, event: TransportEvent) -> Vec<TransportEvent> {
        let (mut bytes, rebuild): (_, fn(&[u8]) -> _) = match &event {
            TransportEvent::Message(message) => (codec::encode(message), as_message),
            TransportEvent::Datagram(bytes) => (bytes.to_vec(), as_datagram),
            _ => return vec![event],
        };
        match self {
            Self::Dropped => Vec::new(),
            Self::Repeated => rebuild(&bytes).into_iter().chain([event]).collect(),
            Self::Changed(offset, replacement) => {
                let at = usize::from(*offset) % bytes.len();
                bytes.splice(at..=at, replacement.iter().copied());
                rebuild(&bytes).into_iter().collect()
            }
            Self::Preceded(bytes) => as_message(bytes).into_iter().chain([event]).collect(),
        }
    }
}

fn as_message(bytes: &[u8]) -> Option<TransportEvent> {
    let message = codec::decode::<_, { ServerMessage::MAX_BYTES }>(bytes).ok()?;
    Some(TransportEvent::Message(message))
}

fn as_datagram(bytes: &[u8]) -> Option<TransportEvent> {
    Some(TransportEvent::Datagram(bytes.to_vec().into()))
}

struct NoBestRuns;

impl BestRunStore for NoBestRuns {
    fn get(&self, _course: Digest) -> Option<Arc<GhostRecording>> {
        None
    }

    fn put(&self, _course: Digest, _run: GhostRecording) -> bool {
        false
    }
}

// Each fault comes with the number of the event that it befalls.
libfuzzer_sys::fuzz_target!(|faults: Vec<(u16, Fault)>| {
    let load_map = Box::new(|position| Some(yard::entry(position)));
    let mut room = SoloRoom::new(yard::entry(0), load_map, 1, NoBestRuns);
    let hello = Hello {
        wants_recordings: true,
        ..Hello::new("Pilot", DriverKind::Autopilot)
    };
    let options = HarnessOptions {
        pilot: Pilot::Autopilot,
        headless: true,
        races: None,
    };
    let mut session = ClientSession::new(hello, GhostChoice::default(), options);
    session.start(Duration::ZERO);
    let mut count = 0;
    for now in (0..STEPS).map(|step| STEP * step) {
        session.handle_timeout(now, room.stats());
        for request in session.take_requests(now).collect::<Vec<_>>() {
            match request {
                SessionRequest::Transport(request) => room.carry_out(request),
                SessionRequest::RunLevelJob(job) => session.handle_level_job(job.run(None)),
                SessionRequest::Report(event) => drop(JsonEvent::from(&event)),
                SessionRequest::SaveRecording(replay)
                | SessionRequest::SavePersonalBest(replay) => drop(replay.to_bytes()),
                SessionRequest::Reconnecting => {}
                SessionRequest::Ended(_) => return,
            }
        }
        room.advance(now);
        while let Some(event) = room.poll_event() {
            let events = match faults.iter().find(|(number, _)| number % 512 == count) {
                Some((_, fault)) => fault.apply(event),
                None => vec![event],
            };
            count += 1;
            for event in events {
                session.handle_event(event, now);
            }
        }
        drop(session.replica.view(now));
    }
});
