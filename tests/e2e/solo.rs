//! `client --solo`, without a window.

use cubrace_core::cub::corridor;
use serde_json::json;

use crate::programs::{KEY_AND_DOOR, Sandbox};

#[test]
fn the_autopilot_reports_each_event_and_finishes_in_par() {
    let sandbox = Sandbox::new();
    let par = sandbox
        .map("a.cub", KEY_AND_DOOR)
        .server("check a.cub --json")
        .end()
        .json()[0]["par_ms"]
        .clone();
    let mut events = sandbox
        .solo("a.cub --autopilot --races 1 --name Zoë")
        .end()
        .json();
    let end = events.pop().unwrap();
    let winner =
        json!({"name": "Zoë", "driver": "autopilot", "place": 1, "time_ms": par, "points": 5});
    assert_eq!(
        events,
        [
            json!({"event": "joined", "name": "Zoë", "room": "main"}),
            json!({"event": "map", "name": "a", "downloaded_bytes": 0}),
            json!({"event": "start", "racers": 1}),
            json!({"event": "key", "x": 1, "y": 1}),
            json!({"event": "door", "x": 4, "y": 1, "state": "opening"}),
            json!({"event": "finish", "time_ms": par, "place": 1}),
            json!({"event": "results", "standings": [winner]}),
        ]
    );
    assert_eq!(
        [&end["event"], &end["keys"], &end["corrections"]],
        [&json!("end"), &json!(1), &json!(0)]
    );
    assert_eq!(end["x"].as_f64().unwrap().floor(), 7.0);
}

#[test]
fn a_script_drives_and_the_client_exits_at_its_last_tick() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", KEY_AND_DOOR).write(
        "steps",
        "\u{feff}30 face=90 forward # to the door\r\n1 use\r\n",
    );
    let ended = sandbox.solo("a.cub --script steps").end();
    assert_eq!(ended.event("door")["state"], "locked");
    assert_eq!(
        ["x", "y", "heading"].map(|field| ended.event("end")[field].as_f64().unwrap()),
        [3.75, 1.5, 90.0]
    );
}

#[cfg(unix)]
#[test]
fn a_machine_that_freezes_causes_no_misprediction_and_no_other_time() {
    let sandbox = Sandbox::new();
    let mut client = sandbox
        .map("a.cub", &corridor(14))
        .write("steps", "999 forward")
        .solo("a.cub --script steps");
    client.wait_for("start");
    for signal in ["STOP", "CONT", "STOP", "CONT"] {
        std::thread::sleep(std::time::Duration::from_millis(400));
        client.signal(signal);
    }
    let ended = client.end();
    assert_eq!(
        (
            &ended.event("finish")["time_ms"],
            &ended.event("end")["corrections"]
        ),
        (&json!(2121), &json!(0))
    );
}

#[cfg(unix)]
#[test]
fn a_saved_map_is_reloaded_and_a_faulty_save_keeps_the_last_good_one() {
    let sandbox = Sandbox::new();
    let mut client = sandbox.map("a.cub", &corridor(3)).solo("a.cub");
    client.wait_for("start");
    sandbox.map("a.cub", "1111\n1E0G\n1111");
    client.wait_for_error("the last good map is kept");
    sandbox.map("a.cub", "NAME Fixed\n1111111\n100N0G1\n1111111");
    assert_eq!(client.wait_for("map")["name"], "Fixed");
    client.wait_for("start");
    client.signal("INT");
    // The start has moved, but the player has not.
    assert_eq!(client.end().event("end")["x"], 1.5);
}

#[test]
fn with_no_map_it_plays_the_campaign() {
    let sandbox = Sandbox::new();
    let first = sandbox
        .write("steps", "1")
        .solo("--script steps")
        .end()
        .event("map")["name"]
        .clone();
    let text = cubrace::BUNDLE
        .maps
        .files()
        .min_by_key(|file| file.path())
        .unwrap()
        .contents_utf8()
        .unwrap();
    assert!(text.contains(&format!("NAME {}", first.as_str().unwrap())));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", KEY_AND_DOOR)
        .map("leaky.cub", "111\n1N0\n111")
        .write("steps", "5 forward\n5 jump");
    sandbox
        .solo("missing.cub")
        .end()
        .assert_refused(&["missing.cub"]);
    sandbox
        .solo("leaky.cub")
        .end()
        .assert_refused(&["leaky.cub:8:3", "--lenient"]);
    sandbox
        .solo("a.cub --script steps")
        .end()
        .assert_refused(&["line 2", "`jump`"]);
    sandbox
        .solo("a.cub --record steps")
        .end()
        .assert_refused(&["steps", "not a Cubrace replay"]);
    sandbox
        .solo("a.cub --countdown=-1")
        .end()
        .assert_misused("--countdown");
}

#[test]
fn a_data_folder_that_cannot_be_written_does_not_stop_the_race() {
    let sandbox = Sandbox::new();
    let ended = sandbox
        .map("a.cub", &corridor(1))
        .solo("a.cub --autopilot --races 1 --data a.cub/data")
        .end();
    assert_eq!(ended.event("results")["standings"][0]["place"], 1);
    assert!(ended.errors.contains("writable"), "{}", ended.errors);
}
