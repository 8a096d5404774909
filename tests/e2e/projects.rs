//! From a student's project to a race on a friend's server: guesses, tours, `server pack` and `--extra-maps`.

use std::fs;

use image::{Rgb, RgbImage};
use serde_json::Value;

use crate::programs::Sandbox;

const BONUS: &str = "NO ./old/tex/wall.tga\nSO ./tex/wall.tga\nWE ./tex/wall.tga\nEA ./tex/wall.tga\nF 1,2,3\nC 4,5,6\nMUSIC a.wav\n
111111111
1N001X001
100020001
100010001
111111111
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("cub3d/Makefile", "")
        .write("cub3d/tex/.keep", "")
        .write("cub3d/a/maps/bonus/good/b.cub", BONUS);
    RgbImage::from_pixel(4, 4, Rgb([200, 0, 0]))
        .save(sandbox.path("cub3d/tex/wall.tga"))
        .unwrap();
    sandbox
}

fn check(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox
        .server(&format!("check --json {arguments}"))
        .end()
        .json()
        .remove(0)
}

#[test]
fn a_packed_map_is_the_same_tour_with_no_options_and_no_warnings() {
    let sandbox = project();
    let options = "cub3d/a/maps/bonus/good/b.cub --lenient --tour";
    let original = check(&sandbox, options);
    assert_eq!(
        original["warnings"].as_array().unwrap().len(),
        4,
        "{original}"
    );
    sandbox.server(&format!("pack {options} -o packed")).end();
    sandbox
        .server(&format!("pack {options} -o packed"))
        .end()
        .assert_refused(&["not an empty folder"]);
    fs::remove_dir_all(sandbox.path("cub3d")).unwrap();

    let packed = check(&sandbox, "packed");
    assert_eq!(packed["warnings"], Value::Array(Vec::new()));
    assert_eq!(
        (&packed["name"], &packed["doors"]),
        (&"b (tour)".into(), &1.into())
    );
    for field in ["flags", "goal", "par_ms"] {
        assert_eq!(packed[field], original[field]);
    }
    assert_eq!(
        image::open(sandbox.path("packed/images/2.png"))
            .unwrap()
            .to_rgb8()[(0, 0)],
        Rgb([200, 0, 0])
    );
}

#[test]
fn a_stranger_cannot_have_private_images_packed() {
    let sandbox = project();
    sandbox.write("Downloads/b.cub", BONUS.replace("./old/", "./"));
    fs::rename(sandbox.path("cub3d/tex"), sandbox.path("Downloads/tex")).unwrap();
    sandbox
        .server("pack Downloads/b.cub --lenient -o packed")
        .end();
    assert!(sandbox.path("packed/b.cub").exists() && !sandbox.path("packed/images").exists());
}

#[test]
fn a_tour_has_splits_a_replay_and_records_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", "1111111\n1E000G1\n1111111");
    let tour = check(&sandbox, "a.cub --tour");
    let events = sandbox
        .solo("a.cub --tour --autopilot --races 1 --record a.replay")
        .end()
        .json();
    let splits = events.iter().filter(|event| event["event"] == "checkpoint");
    let cells: Vec<Value> = splits
        .map(|event| [event["x"].clone(), event["y"].clone()].into())
        .collect();
    assert!(!cells.is_empty());
    assert_eq!(Value::from(cells), tour["flags"]);
    assert_eq!(
        sandbox.server("verify a.replay --json").end().json()[0]["standings"][0]["time_ms"],
        tour["par_ms"]
    );
    assert_eq!(
        sandbox.server("records a.cub --tour --json").end().json()[0]["map"],
        "a (tour)"
    );
    assert!(
        sandbox
            .server("records a.cub --json")
            .end()
            .json()
            .is_empty()
    );
}

#[test]
fn records_from_before_a_character_was_taken_for_a_door_stay_listed() {
    let sandbox = Sandbox::new();
    sandbox
        .map("a.cub", "1111111\n1E00001\n1111111")
        .solo("a.cub --autopilot --races 1")
        .end();
    sandbox.map("a.cub", "1111111\n1E02001\n1111111");
    assert_eq!(check(&sandbox, "a.cub --lenient")["doors"], 1);
    assert_eq!(
        sandbox
            .server("records a.cub --lenient --json")
            .end()
            .json()
            .len(),
        1
    );
}

#[test]
fn records_from_before_door_was_a_header_key_stay_listed() {
    let sandbox = Sandbox::new();
    // Release 0.1.0 skipped the line, and took the `2` for floor and the `3` for a wall.
    sandbox
        .map("a.cub", "11111111\n1EK000G1\n11111111")
        .solo("a.cub --autopilot --races 1")
        .end();
    let records = |arguments: &str| {
        let ended = sandbox.server(&format!("records {arguments} --json")).end();
        ended.json().len()
    };
    sandbox.map("a.cub", "DOOR art:wall/brick\n11111111\n1EK020G1\n11111111");
    assert_eq!(check(&sandbox, "a.cub")["doors"], 1);
    assert_eq!(records("a.cub"), 1);
    sandbox.map("a.cub", "DOOR art:wall/brick\n11131111\n1EK020G1\n11111111");
    assert_eq!(records("a.cub --lenient"), 1);

    // `DO` always made doors.
    sandbox.map("a.cub", "DO art:wall/brick\n11111111\n1EK020G1\n11111111");
    assert_eq!(records("a.cub"), 0);
}

#[test]
fn a_course_that_several_maps_of_a_folder_share_has_its_records_listed_once() {
    let sandbox = Sandbox::new();
    sandbox
        .map("maps/a.cub", "11111\n1E0G1\n11111")
        .map("maps/b.cub", "111111\n1E00G1\n111111")
        .map("maps/c.cub", "11111\n1E0G1\n11111")
        .solo("maps/a.cub --autopilot --races 1")
        .end();
    assert_eq!(sandbox.server("records maps --json").end().json().len(), 1);
}

#[test]
fn keys_that_the_route_does_not_need_get_a_warning() {
    let sandbox = Sandbox::new();
    let report = check(sandbox.map("a.cub", "1111111\n1KE00G1\n1111111"), "a.cub");
    assert!(
        report["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("needs none of the map's keys")
    );
    assert_eq!(report["ok"], true);
}

#[test]
fn a_server_logs_what_it_takes_and_skips_of_a_dropped_project() {
    let sandbox = project();
    sandbox
        .write("cub3d/maps/bad.cub", "111")
        .write("extra/.keep", "");
    let (server, _) = sandbox.serve("--extra-maps extra --lenient");
    fs::rename(sandbox.path("cub3d"), sandbox.path("extra/cub3d")).unwrap();
    server.wait_for_error("took a map: extra");
    server.wait_for_error("skipped a map: extra");
}
