//! `server admin`: running the races, and muting and banning racers.

use cubrace_core::cub::corridor;
use serde_json::json;

use crate::programs::{Ended, Running, Sandbox};

pub fn admin(sandbox: &Sandbox, order: &str) -> Ended {
    sandbox.server(&format!("admin {order} --json")).end()
}

#[test]
fn a_ban_keeps_out_one_key_across_a_restart_until_it_is_lifted() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let join = |name: &str| sandbox.join(&address, &format!("--name {name} --data {name}"));
    let [mut pest, mut guest] = ["pest", "guest"].map(join);
    pest.wait_for("joined");
    guest.wait_for("joined");
    admin(&sandbox, "ban PEST").json();
    pest.end().assert_refused(&["banned"]);
    let list = admin(&sandbox, "list").json();
    assert_eq!(
        [
            &list[0]["name"],
            &list[0]["address"],
            &list[1]["ban"]["name"]
        ],
        ["guest", "127.0.0.1", "pest"]
    );
    admin(
        &sandbox,
        &format!("kick {:.8}", list[0]["key"].as_str().unwrap()),
    )
    .json();
    guest.end().assert_refused(&["removed"]);

    server.kill();
    let _again = sandbox.serve_at(&address, "a.cub");
    join("pest").end().assert_refused(&["banned"]);
    admin(&sandbox, "unban pest").json();
    join("pest").wait_for("joined");
    admin(&sandbox, "ban 127.0.0.1").json();
    join("guest").end().assert_refused(&["banned"]);
    admin(&sandbox, "unban 127.0.0.1").json();
    join("guest").wait_for("joined");
}

#[test]
fn a_racer_who_has_left_is_banned_by_the_key_in_the_records() {
    let sandbox = Sandbox::new();
    let (_server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let race = || {
        sandbox
            .join(&address, "--autopilot --races 1 --data pest")
            .end()
    };
    race().event("results");
    let record = sandbox.server("records --json").end().json().remove(0);
    admin(
        &sandbox,
        &format!("ban {:.8}", record["key"].as_str().unwrap()),
    )
    .json();
    race().assert_refused(&["banned"]);
}

#[test]
fn the_keeper_sets_up_an_empty_server_and_then_runs_its_races() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", &corridor(1))
        .map("b.cub", &corridor(2))
        .map("special.cub", &corridor(3));
    let (_server, address) = sandbox.serve("a.cub b.cub");
    admin(&sandbox, "start").assert_refused(&["nobody"]);
    admin(&sandbox, "map missing.cub").assert_refused(&["missing.cub"]);
    admin(&sandbox, "skip --room nowhere").assert_refused(&["nowhere"]);
    admin(&sandbox, "list --data elsewhere").assert_refused(&["--data"]);
    admin(&sandbox, "hold").json();
    admin(&sandbox, "map special.cub").json();

    let mut racer = sandbox.join(&address, "--autopilot --name Émile");
    assert_eq!(racer.wait_for("map")["name"], "special");
    assert_eq!(
        admin(&sandbox, "say good luck").json()[0]["done"],
        "Said in 1 room."
    );
    admin(&sandbox, "start").json();
    racer.wait_for("results");
    assert_eq!(racer.wait_for("map")["name"], "b");
    admin(&sandbox, "skip").json();
    assert_eq!(racer.wait_for("map")["name"], "a");

    assert_eq!(sandbox.server("records --json").end().json().len(), 1);
    admin(&sandbox, "forget émile").json();
    assert_eq!(sandbox.server("records --json").end().json().len(), 0);
    admin(&sandbox, "hold off").json();
    racer.wait_for("start");
}

#[test]
fn an_admin_finds_and_mutes_a_racer_and_chooses_the_mode_and_a_map_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox
        .map("maps/a.cub", &corridor(1))
        .map("maps/b.cub", &corridor(2));
    let titled = std::fs::read_to_string(sandbox.path("maps/b.cub")).unwrap();
    sandbox.write("maps/c.cub", format!("NAME Deep End\n{titled}"));
    let (_server, address) = sandbox.serve("maps");
    admin(&sandbox, "hold").json();
    let join = |name: &str| {
        sandbox.join(
            &address,
            &format!("--autopilot --name {name} --data {name}"),
        )
    };
    let [mut pest, mut guest] = ["pest", "guest"].map(join);
    pest.wait_for("map");
    guest.wait_for("map");

    admin(&sandbox, "mute pest").json();
    let found = admin(&sandbox, "list PES").json();
    assert_eq!((found.len(), &found[0]["muted"]), (1, &json!(true)));
    admin(&sandbox, "unmute pest").json();
    assert_eq!(admin(&sandbox, "list pest").json()[0]["muted"], false);

    for (typed, name) in [
        ("B", "b"),
        ("deep end", "Deep End"),
        ("old town", "Old Town"),
        ("a.cub", "a"),
    ] {
        Running::start(sandbox.command("server", "admin --json map").arg(typed))
            .end()
            .json();
        assert_eq!(guest.wait_for("map")["name"], name);
    }
    admin(&sandbox, "map nowhere").assert_refused(&["nowhere"]);

    admin(&sandbox, "mode knockout --series 1").json();
    admin(&sandbox, "vote").json();
    admin(&sandbox, "hold off").json();
    assert_eq!(guest.wait_for("series")["standings"][0]["points"], 1);
}

#[test]
fn servers_that_share_a_data_folder_keep_and_honour_each_others_bans() {
    let sandbox = Sandbox::new();
    let (_first, first) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let (_second, second) = sandbox.serve("a.cub");
    let join = |address: &str, name: &str| {
        let mut racer = sandbox.join(address, &format!("--name {name} --data {name}"));
        racer.wait_for("joined");
        racer
    };
    let _one = join(&first, "one");
    let _two = join(&second, "two");
    let one_elsewhere = join(&second, "one");
    let orders = [
        format!("one --server {first}"),
        format!("two --server {second}"),
    ];
    for order in orders.map(|order| sandbox.server(&format!("admin ban {order} --json"))) {
        order.end().json();
    }
    one_elsewhere.end().assert_refused(&["banned"]);
    sandbox
        .join(&first, "--data two")
        .end()
        .assert_refused(&["banned"]);
    let file = std::fs::read_to_string(sandbox.path("data/bans.toml")).unwrap();
    assert!(
        file.contains("\"one\"") && file.contains("\"two\""),
        "{file}"
    );
}

#[test]
fn banning_an_address_bans_the_keys_at_it_until_the_address_is_unbanned() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox.map("a.cub", &corridor(1)).serve("a.cub");
    let mut pest = sandbox.join(&address, "--name pest --data pest");
    pest.wait_for("joined");
    let key = admin(&sandbox, "list").json()[0]["key"].clone();
    admin(&sandbox, "ban 127.0.0.1").json();
    pest.end().assert_refused(&["banned"]);
    assert_eq!(admin(&sandbox, "list").json()[1]["ban"]["key"], key);

    // Not every machine has a second loopback address, so it is the banned address that changes.
    server.kill();
    let file = std::fs::read_to_string(sandbox.path("data/bans.toml")).unwrap();
    sandbox.write("data/bans.toml", file.replace("127.0.0.1", "192.0.2.1"));
    let _again = sandbox.serve_at(&address, "a.cub");
    sandbox
        .join(&address, "--data pest")
        .end()
        .assert_refused(&["banned"]);
    assert_eq!(
        admin(&sandbox, "unban 192.0.2.1").json()[0]["done"],
        "Lifted 2 bans."
    );
    sandbox.join(&address, "--data pest").wait_for("joined");
}

#[test]
fn a_command_for_every_room_takes_no_room() {
    let sandbox = Sandbox::new();
    for order in ["forget pest --room red", "unban pest --room red"] {
        admin(&sandbox, order).assert_misused("Leave out --room");
    }
}
