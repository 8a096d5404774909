//! The modes from the command line, and `server results`.

use std::time::Duration;

use cubrace_core::cub::corridor;
use cubrace_core::rng::Rng;
use serde_json::{Value, json};

use crate::programs::Sandbox;

fn events<'a>(lines: &'a [Value], name: &'a str) -> impl Iterator<Item = &'a Value> {
    lines.iter().filter(move |line| line["event"] == name)
}

/// The fields that an event and the export have in common.
fn common_fields(result: &Value) -> Value {
    json!(["name", "driver", "place", "time_ms", "points"].map(|field| &result[field]))
}

#[test]
fn a_series_ends_with_its_standings_and_its_results_are_exported_as_text() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.server("results --csv").end().lines,
        ["race,map,name,driver,place,time_ms,points"]
    );
    sandbox
        .map("a.cub", &corridor(2))
        .write("slow", "20\n600 forward");
    let (mut server, address) = sandbox.serve("a.cub --series 2 --min-racers 2");
    let quick = sandbox.join(&address, "--autopilot --races 2 --name =1+1,\"x\"");
    let slow = sandbox.join(&address, "--script slow --races 2 --name slow");

    let standings = json!([
        { "name": "=1+1,\"x\"", "driver": "autopilot", "place": 1, "points": 12 },
        { "name": "slow", "driver": "script", "place": 2, "points": 6 },
    ]);
    for racer in [quick, slow] {
        assert_eq!(racer.end().event("series")["standings"], standings);
    }
    assert_eq!(server.wait_for("series")["standings"], standings);

    let exported = sandbox.server("results --json").end().json();
    let column = |field| json!(exported.iter().map(|row| &row[field]).collect::<Vec<_>>());
    assert_eq!(column("race"), json!([1, 1, 2, 2]));
    assert_eq!(column("final_place"), json!([null, null, 1, 2]));
    let csv = sandbox.server("results --csv").end().lines;
    assert_eq!(
        csv[1],
        format!(
            "1,a,\"'=1+1,\"\"x\"\"\",autopilot,1,{},6",
            exported[0]["time_ms"]
        )
    );

    sandbox.server("admin forget slow --json").end().json();
    assert!(
        !sandbox
            .server("results")
            .end()
            .lines
            .concat()
            .contains("slow")
    );
}

#[test]
fn a_racer_who_is_forgotten_leaves_the_saved_series_and_the_others_stay() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --series 3 --min-racers 2");
    let racers = ["Comet", "Pest"].map(|name| {
        sandbox.join(
            &address,
            &format!("--autopilot --races 1 --name {name} --data {name}"),
        )
    });
    for racer in racers {
        racer.end().event("results");
    }

    sandbox.server("admin forget Pest --json").end().json();
    let database = rusqlite::Connection::open(sandbox.path("data/records.sqlite")).unwrap();
    let state: String = database
        .query_row("SELECT state FROM series", [], |row| row.get(0))
        .unwrap();
    assert!(
        state.contains("Comet") && !state.contains("Pest"),
        "{state}"
    );
}

#[test]
fn in_time_attack_an_autopilot_goes_again_by_itself_and_the_replay_names_the_mode() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", &corridor(1));
    let options = "a.cub --autopilot --races 1 --mode time-attack --time-limit 4 --record a.replay";
    let lines = sandbox.solo(options).end().json();
    let tries: Vec<_> = events(&lines, "finish")
        .map(|finish| &finish["time_ms"])
        .collect();
    assert!(tries.len() >= 3, "{tries:?}");
    let results = events(&lines, "results").next().unwrap();
    assert_eq!(&results["standings"][0]["time_ms"], tries[0]);
    assert_eq!(
        sandbox.server("verify a.replay --json").end().json()[0]["mode"],
        "time-attack"
    );
}

#[test]
fn a_server_that_is_killed_at_random_moments_has_every_result_that_it_announced_and_its_series() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", &corridor(1));
    let mut rng = Rng::new(1);
    let mut stored = 0;
    for _ in 0..6 {
        let (server, address) = sandbox.serve("a.cub --series 1000 --bots 3");
        let mut racer = sandbox.join(&address, "--autopilot --name steady");
        racer.wait_for("finish");
        std::thread::sleep(Duration::from_millis(rng.below(1500) as u64));
        let outputs = [server.kill().lines, racer.kill().lines];

        let exported = sandbox.server("results --json").end().json();
        let new: Vec<Value> = exported[stored..].iter().map(common_fields).collect();
        for lines in outputs {
            let lines: Vec<Value> = lines
                .iter()
                .flat_map(|line| serde_json::from_str(line))
                .collect();
            let standings = events(&lines, "results")
                .flat_map(|results| results["standings"].as_array().unwrap());
            let announced: Vec<Value> = standings.map(common_fields).collect();
            assert!(
                new.starts_with(&announced),
                "{new:?} lacks some of {announced:?}"
            );
        }
        assert_eq!(new.len() % 4, 0, "a race is stored whole or not at all");
        stored = exported.len();
    }
    assert!(stored > 0);

    // The series has gone on through every restart, so it has the points of them all.
    let (_server, address) = sandbox.serve("a.cub --series 1000 --bots 3");
    drop(
        sandbox
            .join(&address, "--autopilot --name steady --races 1")
            .end(),
    );
    let exported = sandbox.server("results --json").end().json();
    let own = exported.iter().filter(|row| row["name"] == "steady");
    let points: u64 = own.map(|row| row["points"].as_u64().unwrap()).sum();
    let database = rusqlite::Connection::open(sandbox.path("data/records.sqlite")).unwrap();
    let state: String = database
        .query_row("SELECT state FROM series", [], |row| row.get(0))
        .unwrap();
    let state: Value = serde_json::from_str(&state).unwrap();
    let mut entrants = state["entrants"].as_array().unwrap().iter();
    assert_eq!(
        entrants
            .find(|entrant| entrant["name"] == "steady")
            .unwrap()["points"],
        points
    );
}
