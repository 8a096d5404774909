//! Any bytes are refused as a replay, or run again without a panic.

#![no_main]

use cubrace_core::replay::Replay;
use cubrace_core::solver::{self, DistanceField};

/// Longer races are legal, but would leave the fuzzer no time to explore.
const MAX_STEPS: u64 = 2000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No mutation gets past a checksum, so the input is also taken as a bare payload.
    let as_payload = |format| Replay::from_payload::<{ 1 << 20 }>(format, bytes);
    let rewritten = as_payload(1)
        .or_else(|_| as_payload(4))
        .or_else(|_| as_payload(3))
        .or_else(|_| as_payload(2))
        .map(|replay| replay.to_bytes());
    let Ok(Replay {
        level, recording, ..
    }) = Replay::from_bytes(rewritten.as_deref().unwrap_or(bytes))
    else {
        return;
    };
    if recording.length.0 * recording.racers.len() as u64 <= MAX_STEPS {
        let map = level.map();
        let distances = solver::find_route(map).map(|route| DistanceField::new(map, &route));
        if let Some(placings) = recording.resimulate(map, distances.as_ref()) {
            assert_eq!(
                recording.standing_lines(&placings).len(),
                recording.standing_lines(&recording.placings).len()
            );
        }
        assert!(recording.path(map, 0, 100).segments.concat().len() <= 100);
    }
});
