//! Clients and a server, over loopback.

use std::fs;
use std::net::UdpSocket;

use cubrace_core::cub::corridor;
use image::RgbImage;
use serde_json::{Value, json};

use crate::programs::{KEY_AND_DOOR, Sandbox};

#[test]
fn two_racers_print_the_same_standings_share_a_door_and_each_need_a_key() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", KEY_AND_DOOR)
        .write("steps", "20 forward\n1 use\n999 forward");
    let (mut server, address) = sandbox.serve("a.cub --min-racers 2 --grace 1");
    let with_key = sandbox.join(&address, "--autopilot --races 1 --name twin");
    server.wait_for("join");
    let without = sandbox.join(&address, "--script steps --races 1 --name twin");
    let with_key = with_key.end();
    let without = without.end();

    let standings = server.wait_for("results")["standings"].clone();
    assert_eq!(
        standings[1],
        json!({"name": "twin 2", "driver": "script", "place": 2, "time_ms": null, "points": 0})
    );
    for client in [&with_key, &without] {
        assert_eq!(client.event("results")["standings"], standings);
        assert!(
            client
                .json()
                .contains(&json!({"event": "door", "x": 4, "y": 1, "state": "opening"}))
        );
    }
    assert!(
        without
            .json()
            .contains(&json!({"event": "door", "x": 4, "y": 1, "state": "locked"}))
    );
    assert_eq!(
        (&with_key.event("end")["keys"], &without.event("end")["x"]),
        (&json!(1), &json!(3.75))
    );
}

#[test]
fn a_time_through_a_rivals_door_is_listed_as_assisted_and_its_replay_verifies() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", "111111111\n1E0D000G1\n111111111")
        .write("opener", "1 use\n999 forward walk")
        .write("follower", "999 forward");
    let (_server, address) = sandbox.serve("a.cub --min-racers 2");
    let clients = ["opener", "follower"].map(|name| {
        let options =
            format!("--script {name} --name {name} --data {name}-data --record {name}.replay");
        sandbox.join(&address, &options)
    });
    let [_, follower] = clients.map(|client| client.end());

    let records = sandbox.server("records --json").end().json();
    let listed: Vec<_> = records
        .iter()
        .map(|row| json!([row["name"], row["assisted"]]))
        .collect();
    assert_eq!(
        listed,
        [json!(["opener", false]), json!(["follower", true])]
    );
    assert_eq!(
        sandbox.server("verify follower.replay --json").end().json()[0]["standings"],
        crate::programs::without_points(&follower.event("results"))
    );
}

#[test]
fn a_map_is_downloaded_once_and_again_only_if_the_cache_is_damaged() {
    let sandbox = Sandbox::new();
    let speckled = RgbImage::from_fn(200, 200, |x, y| {
        image::Rgb([(x * y % 251) as u8, (x * x % 241) as u8, y as u8])
    });
    speckled.save(sandbox.path("wall.png")).unwrap();
    let (_server, address) = sandbox
        .map("a.cub", "TILE 2 wall wall.png\n1221\n1EG1\n1111")
        .serve("a.cub");
    let downloaded = || {
        sandbox
            .join(&address, "--autopilot --races 1")
            .end()
            .event("map")["downloaded_bytes"]
            .as_u64()
            .unwrap()
    };

    let size = downloaded();
    assert!(size > 20_000);
    assert_eq!(downloaded(), 0);
    let cached = fs::read_dir(sandbox.path("data/cache/levels"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    fs::write(cached.path(), "damaged").unwrap();
    assert_eq!(downloaded(), size);
}

#[test]
fn a_changed_identity_is_refused_until_it_is_trusted() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let race = |options: &str| {
        sandbox
            .join(&address, &format!("--autopilot --races 1 {options}"))
            .end()
    };
    race("").event("finish");
    server.kill();

    let (server, _) = sandbox.serve_at(&address, "a.cub");
    race("").event("finish");
    server.kill();

    let (_impostor, _) = sandbox.serve_at(&address, "a.cub --data elsewhere");
    race("").assert_refused(&[&address, "--trust"]);
    race("--trust").event("finish");
    race("").event("finish");
}

#[test]
fn a_password_and_a_full_server_turn_racers_away_with_a_reason() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --password sesame --max-racers 1");
    sandbox
        .join(&address, "")
        .end()
        .assert_refused(&[&address, "--password"]);
    sandbox
        .join(&address, "--password Sesame")
        .end()
        .assert_refused(&["wrong"]);
    let mut first = sandbox.join(&address, "--password sesame");
    first.wait_for("start");
    sandbox
        .join(&address, "--password sesame --room other")
        .end()
        .assert_refused(&["full"]);
}

#[test]
fn rooms_race_apart_through_the_maps_in_turn_and_a_spectator_is_not_in_the_standings() {
    let sandbox = Sandbox::new();
    sandbox
        .map("maps/a.cub", &corridor(1))
        .map("maps/b.cub", "111\n1N0\n111")
        .map("maps/c.cub", &corridor(2));
    let (_server, address) = sandbox.serve("maps");
    let mut spectator = sandbox.join(&address, "--spectate --room Red --races 2");
    spectator.wait_for("map");
    let racers = ["red", "blue"].map(|room| {
        sandbox.join(
            &address,
            &format!("--autopilot --races 2 --room {room} --name {room}"),
        )
    });

    let of = |events: Vec<Value>, name, field: fn(&Value) -> String| -> Vec<String> {
        events
            .iter()
            .filter(|event| event["event"] == name)
            .map(field)
            .collect()
    };
    for racer in racers {
        assert_eq!(
            of(racer.end().json(), "map", |map| map["name"].to_string())[..2],
            ["\"a\"", "\"c\""]
        );
    }
    let names = |results: &Value| {
        results["standings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["name"].to_string())
            .collect()
    };
    assert_eq!(
        of(spectator.end().json(), "results", names),
        ["\"red\"", "\"red\""]
    );
}

#[test]
fn a_port_in_use_and_an_address_where_no_server_answers_are_named() {
    let sandbox = Sandbox::new();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    sandbox
        .server(&format!("--bind {address}"))
        .end()
        .assert_refused(&[&address, "in use"]);
    sandbox
        .join(&address, "")
        .end()
        .assert_refused(&[&address, "nothing answers"]);
}

#[test]
fn a_host_plays_and_serves() {
    let sandbox = Sandbox::new();
    let options = "--countdown 0 --min-racers 2 --headless --json --autopilot --races 1";
    let mut host = sandbox
        .map("a.cub", KEY_AND_DOOR)
        .client(&format!("--host a.cub --bind 127.0.0.1:0 {options}"));
    let address = host.wait_for("listening")["address"]
        .as_str()
        .unwrap()
        .to_owned();
    let guest = sandbox.join(&address, "--autopilot --races 1").end();
    assert_eq!(guest.event("results"), host.end().event("results"));
    assert_eq!(guest.event("start")["racers"], 2);
}

#[cfg(unix)]
#[test]
fn a_client_reconnects_by_itself_and_finishes_the_same_race() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox
        .map(
            "a.cub",
            &format!("{0}\n1KE0D{1}G1\n{0}", "1".repeat(27), "0".repeat(20)),
        )
        .serve("a.cub");
    let mut client = sandbox.join(&address, "--autopilot --races 1");
    client.wait_for("key");
    server.signal("STOP");
    client.wait_for_error("reconnecting");
    server.signal("CONT");

    let events: Vec<_> = client
        .end()
        .json()
        .iter()
        .map(|event| event["event"].as_str().unwrap().to_owned())
        .collect();
    let once = ["joined", "map", "start", "key", "finish", "results", "end"];
    assert_eq!(
        events
            .iter()
            .filter(|event| *event != "door")
            .collect::<Vec<_>>(),
        once
    );
}

#[test]
fn a_swarm_races_on_real_connections() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox
        .map("a.cub", &corridor(7))
        .serve("a.cub --min-racers 4");
    let figures = &sandbox
        .client(&format!(
            "swarm {address} --racers 8 --rooms 2 --seconds 8 --json"
        ))
        .end()
        .json()[0];
    assert_eq!(
        (&figures["connected"], &figures["dropped"]),
        (&json!(8), &json!(0))
    );
    assert!(
        figures["finishes"].as_u64() >= Some(8)
            && figures["others_per_snapshot"].as_f64() <= Some(3.0),
        "{figures}"
    );
}
