//! What a server gives out under `--http`.

use std::io::{Read, Write};
use std::net::TcpStream;

use cubrace_core::cub::corridor;
use serde_json::Value;

use crate::admin::admin;
use crate::programs::{Running, Sandbox};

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
