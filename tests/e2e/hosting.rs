//! Keeping a dedicated server: its settings, `server status`, `server admin` and `--http`.

use std::io::{Read, Write};
use std::net::TcpStream;

use cubrace_core::cub::corridor;
use serde_json::{Value, json};

use crate::programs::{Ended, Running, Sandbox};

fn admin(sandbox: &Sandbox, order: &str) -> Ended {
    sandbox.server(&format!("admin {order} --json")).end()
}

fn request(address: &Value, line: &str) -> String {
    request_with_headers(address, line, "")
}

fn request_with_headers(address: &Value, line: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address.as_str().unwrap()).unwrap();
    stream
        .write_all(format!("{line} HTTP/1.0\r\n{headers}\r\n").as_bytes())
        .unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    String::from_utf8_lossy(&response).into()
}

#[test]
fn status_finds_the_server_on_its_port_needs_no_password_and_fails_once_it_has_gone() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --name Attic --password sesame");
    let mut racer = sandbox.join(&address, "--password sesame");
    racer.wait_for("start");
    for arguments in [String::new(), format!("{address} --data elsewhere")] {
        let status = &sandbox
            .server(&format!("status {arguments} --json"))
            .end()
            .json()[0];
        assert_eq!(
            [&status["name"], &status["racers"], &status["rooms"]],
            [&json!("Attic"), &json!(1), &json!(1)]
        );
        assert!(status["tick_ms_p99"].is_f64() && status["late_ticks"].is_u64());
    }
    server.kill();
    sandbox.server("status").end().assert_refused(&[&address]);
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
fn a_file_dropped_in_the_folder_is_raced_and_a_broken_one_is_skipped_with_its_reason() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --extra-maps more");
    sandbox
        .map("more/broken.cub", "111\n1N0\n111")
        .map("more/new.cub", &corridor(2));
    let events = sandbox.join(&address, "--autopilot --races 2").end().json();
    assert!(
        events
            .iter()
            .any(|event| event["event"] == "map" && event["name"] == "new"),
        "{events:?}"
    );
    server.wait_for_error("broken.cub");
}

#[test]
fn settings_come_from_flags_else_variables_and_a_bad_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", &corridor(1))
        .write("secret", "\u{feff}open-sesame\r\n")
        .write("blank", "\n");
    let serve = |variables: &[(&str, &str)]| {
        let mut command = sandbox.command("server", "a.cub --bind 127.0.0.1:0 --name Flag --json");
        Running::start(command.envs(variables.iter().copied()))
    };
    let wrong = serve(&[("CUBRACE_BOTS", "many")]).end();
    assert!(
        wrong.code == Some(2) && wrong.errors.contains("CUBRACE_BOTS"),
        "{}",
        wrong.errors
    );
    serve(&[("CUBRACE_PASSWORD_FILE", "blank")])
        .end()
        .assert_refused(&["--password-file", "empty"]);

    serve(&[("CUBRACE_PASSWORD", "")])
        .end()
        .assert_refused(&["CUBRACE_PASSWORD", "empty"]);
    serve(&[("CUBRACE_MIN_RACERS", "4"), ("CUBRACE_MAX_RACERS", "2")])
        .end()
        .assert_refused(&["--min-racers"]);

    let mut server = serve(&[
        ("CUBRACE_NAME", "Variable"),
        ("CUBRACE_PASSWORD_FILE", "secret"),
        ("CUBRACE_LOG_FORMAT", "json"),
        ("RUST_LOG", "trace"),
    ]);
    let address = server.wait_for("listening")["address"]
        .as_str()
        .unwrap()
        .to_owned();
    sandbox
        .join(&address, "")
        .end()
        .assert_refused(&["password"]);
    sandbox
        .join(&address, "--password open-sesame")
        .wait_for("joined");
    server.wait_for_error("joined");
    let log = server.kill().errors;
    let mut lines = log
        .lines()
        .map_while(|line| serde_json::from_str::<Value>(line).ok());
    assert_eq!(
        lines.find(|line| line["message"] == "listening").unwrap()["name"],
        "Flag"
    );
    assert!(!log.contains("sesame"));
}

#[cfg(unix)]
#[test]
fn sigterm_tells_the_racers_and_saves_the_times_set_so_far() {
    let sandbox = Sandbox::new();
    let (server, address) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --min-racers 2");
    let idle = sandbox.join(&address, "");
    let mut quick = sandbox.join(&address, "--autopilot");
    let time = quick.wait_for("finish")["time_ms"].clone();
    server.signal("TERM");
    assert_eq!(server.end().code, Some(0));
    assert!(idle.end().errors.contains("shutting down"));
    assert_eq!(
        sandbox.server("records --json").end().json()[0]["time_ms"],
        time
    );
}

#[test]
fn the_web_pages_are_off_unless_asked_for_and_read_only() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", &corridor(1));
    let listening = |server: &mut Running| server.wait_for("listening");
    assert_eq!(
        listening(&mut sandbox.server("a.cub --bind 127.0.0.1:0 --json")).get("http"),
        None
    );

    let mut server =
        sandbox.server("a.cub --bind 127.0.0.1:0 --countdown 0 --http 127.0.0.1:0 --json");
    let listening = listening(&mut server);
    let mut racer = sandbox.join(
        listening["address"].as_str().unwrap(),
        "--autopilot --name <b>",
    );
    racer.wait_for("results");
    for (line, expected) in [
        ("GET /healthz", "200 OK"),
        ("GET /metrics", "\ncubrace_racers 1\n"),
        ("GET /", "<canvas"),
        (
            "GET /state.json",
            r#""records":[],"autopilot_records":[{"name":"<b>","driver":"autopilot""#,
        ),
        ("GET /view.jpg?room=Main", "JFIF"),
        ("GET /state.json?room=nowhere", "404 Not Found"),
        ("GET /../data/server.identity", "404 Not Found"),
        ("POST /", "405 Method Not Allowed"),
    ] {
        let response = request(&listening["http"], line);
        assert!(response.contains(expected), "{line}: {response}");
    }
}

#[test]
fn the_page_shows_only_the_courses_of_this_game() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", &corridor(1))
        .map("before.cub", &corridor(2))
        .map("meanwhile.cub", &corridor(3));
    sandbox
        .solo("before.cub --autopilot --races 1 --name Private")
        .end()
        .event("results");
    let mut server =
        sandbox.server("a.cub --bind 127.0.0.1:0 --countdown 0 --http 127.0.0.1:0 --json");
    let listening = server.wait_for("listening");
    sandbox
        .solo("meanwhile.cub --autopilot --races 1 --name Private")
        .end()
        .event("results");
    let address = listening["address"].as_str().unwrap();
    sandbox
        .join(address, "--autopilot --races 1 --name Guest --data guest")
        .end()
        .event("results");

    let response = request(&listening["http"], "GET /state.json");
    let state: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(state["autopilot_records"][0]["name"], "Guest");
    assert!(!response.contains("Private"), "{response}");
}

#[test]
fn the_board_is_sent_only_the_cells_that_racers_have_been_near() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", &corridor(40))
        .write("steps", "60 forward\n6000");
    let mut server =
        sandbox.server("a.cub --bind 127.0.0.1:0 --countdown 0 --http 127.0.0.1:0 --json");
    let listening = server.wait_for("listening");
    let farthest_cell = || {
        let response = request(&listening["http"], "GET /explored.json");
        let explored: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        let cells = explored["cells"].as_array().unwrap().iter();
        cells.map(|cell| cell[0].as_i64().unwrap()).max()
    };

    admin(&sandbox, "hold").json();
    let mut racer = sandbox.join(listening["address"].as_str().unwrap(), "--script steps");
    racer.wait_for("map");
    assert_eq!(farthest_cell(), Some(2));
    admin(&sandbox, "start").json();
    racer.wait_for("start");
    let mut seen = (0..600).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        farthest_cell().unwrap()
    });
    assert!((4..10).contains(&seen.find(|&x| x > 3).unwrap()));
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
fn a_page_on_loopback_answers_to_no_name_that_could_be_rebound() {
    let sandbox = Sandbox::new();
    let mut server = sandbox
        .map("a.cub", &corridor(1))
        .server("a.cub --bind 127.0.0.1:0 --http 127.0.0.1:0 --json");
    let http = server.wait_for("listening")["http"].clone();
    let get =
        |host: &str| request_with_headers(&http, "GET /state.json", &format!("Host: {host}\r\n"));
    for host in [
        "127.0.0.1:8080",
        "[::1]:80",
        "LocalHost",
        "board.localhost.:9",
    ] {
        assert!(get(host).contains("200 OK"), "{host}");
    }
    for host in [
        "site.example",
        "localhost.example:80",
        "127.0.0.1.example",
        "notlocalhost",
        "",
    ] {
        assert!(get(host).contains("403 Forbidden"), "{host}");
    }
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
fn both_programs_print_completions() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .server("--completions bash")
            .end()
            .lines
            .concat()
            .contains("--max-racers")
    );
    assert!(
        sandbox
            .client("--completions fish")
            .end()
            .lines
            .concat()
            .contains("autopilot")
    );
}

#[test]
fn maze_is_a_map_among_options_for_serving_and_no_option_is_ignored() {
    let sandbox = Sandbox::new();
    for arguments in [
        "maze --bind 127.0.0.1:0 --json",
        "--bind 127.0.0.1:0 --json maze",
    ] {
        sandbox.server(arguments).wait_for("listening");
    }
    let misplaced = sandbox.server("--json records").end();
    assert!(
        misplaced.code == Some(2) && misplaced.errors.contains("--json"),
        "{}",
        misplaced.errors
    );
    assert_eq!(
        sandbox
            .server("--data elsewhere records --json")
            .end()
            .json()
            .len(),
        0
    );
}
