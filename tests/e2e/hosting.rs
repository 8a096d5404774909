//! Keeping a dedicated server: its settings, its folder of maps, `server status` and stopping it.

use cubrace_core::cub::corridor;
use serde_json::{Value, json};

use crate::programs::{Running, Sandbox};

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

#[test]
fn a_length_that_does_not_fit_the_mode_is_wrong_usage() {
    let sandbox = Sandbox::new();
    for (mode, option, words) in [
        ("race", "--time-limit 60", "only for time attack"),
        ("knockout", "--time-limit 60", "only for time attack"),
        ("knockout", "--series 9", "8 races at most"),
        ("time-attack", "--time-limit 0.5", "at least 1 s"),
    ] {
        for running in [
            sandbox.server(&format!("--bind 127.0.0.1:0 --mode {mode} {option}")),
            sandbox.server(&format!("admin mode {mode} {option}")),
            sandbox.solo(&format!("--mode {mode} {option}")),
        ] {
            running.end().assert_misused(words);
        }
    }
}

#[test]
fn a_time_limit_in_a_variable_does_not_rule_out_the_other_modes() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", &corridor(1));
    let start = |arguments| {
        let mut command = sandbox.command("server", arguments);
        Running::start(command.env("CUBRACE_TIME_LIMIT", "60"))
    };
    let mut server = start("a.cub --bind 127.0.0.1:0 --json");
    server.wait_for("listening");
    let answer = start("admin mode knockout --series 8 --json").end().json();
    assert!(answer[0]["done"].as_str().unwrap().contains("knockout"));
}

#[test]
fn options_for_browsers_get_a_warning_with_no_web() {
    let sandbox = Sandbox::new();
    let (server, _) = sandbox
        .map("a.cub", &corridor(1))
        .serve("a.cub --no-web --public-url https://race.example.org");
    server.wait_for_error("do nothing with --no-web");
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
