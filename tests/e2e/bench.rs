//! `client bench`: what it reports, but never how fast.

use serde_json::Value;

use crate::shot::Room;

#[test]
fn each_way_to_bench_prints_one_line_of_figures() {
    let room = Room::new();
    for way in ["room.cub", "room.cub --threads 3", "maze:1 --route", "--racers 256"] {
        let output = room.client(&format!("bench {way} --size 161x90 --frames 8 --json"));
        assert!(output.status.success(), "{way}: {}", String::from_utf8_lossy(&output.stderr));
        let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
        let [frame, p99, fill] =
            ["frame_ms", "p99_ms", "fill_ms"].map(|name| figures[name].as_f64().unwrap());
        assert!(0.0 < frame && frame <= p99 && 0.0 < fill, "{way}: {figures}");
    }
}

#[test]
fn a_count_past_its_limit_is_refused() {
    let room = Room::new();
    for (option, count) in [("--frames", 0), ("--threads", 0), ("--threads", 9999), ("--racers", 9999)] {
        room.assert_refuses(&format!("bench room.cub {option} {count}"), 2, option);
    }
}
