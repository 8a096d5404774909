//! `--ghost`, and the searched runs that a page is offered.

use std::fs;

use cubrace::BUNDLE;
use cubrace_native::replay_file;
use serde_json::Value;

use crate::programs::{KEY_AND_DOOR, Sandbox};

#[test]
fn a_friends_replay_is_raced_without_its_map_and_not_on_another_course() {
    let friend = Sandbox::new();
    let run = friend
        .map("a.cub", KEY_AND_DOOR)
        .solo("a.cub --autopilot --races 1 --bots 2 --record run.replay")
        .end();
    let sandbox = Sandbox::new();
    sandbox.write("run.replay", fs::read(friend.path("run.replay")).unwrap());
    let own = sandbox
        .client("--ghost run.replay --countdown 0 --headless --json --autopilot --races 1")
        .end();
    assert_eq!(own.event("map")["name"], "a");
    assert_eq!(
        own.event("finish")["time_ms"],
        run.event("finish")["time_ms"]
    );

    sandbox
        .solo("--ghost run.replay --record ./run.replay --autopilot --races 1")
        .end()
        .assert_refused(&["would replace the ghost's own replay"]);

    sandbox.map("same.cub", KEY_AND_DOOR);
    let named = sandbox
        .solo("same.cub maze:1:9x9 --ghost run.replay --autopilot --races 1")
        .end();
    assert_eq!(named.event("map")["name"], "same");
    let other = sandbox.solo("maze:1:9x9 --ghost run.replay").end();
    other.assert_refused(&["run.replay", "another course", "leave the map out"]);
}

#[test]
fn a_replay_with_no_finish_and_a_file_that_is_none_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.map("a.cub", KEY_AND_DOOR).write("wait.txt", "5\n");
    sandbox
        .solo("a.cub --script wait.txt --record idle.replay")
        .end();
    sandbox
        .solo("--ghost idle.replay")
        .end()
        .assert_refused(&["idle.replay", "nobody in it finished"]);
    sandbox
        .solo("--ghost a.cub")
        .end()
        .assert_refused(&["not a Cubrace replay"]);
    sandbox
        .client("--ghost idle.replay --watch idle.replay")
        .end()
        .assert_misused("--ghost");
}

#[test]
fn a_page_knows_each_searched_runs_time_and_where_to_fetch_it() {
    let sandbox = Sandbox::new();
    sandbox.server("web -o site").end();
    let page = fs::read_to_string(sandbox.path("site/index.html")).unwrap();
    let config = &page[page.find("{\"game\"").unwrap()..];
    let config: Value = serde_json::from_str(&config[..config.find("</script>").unwrap()]).unwrap();
    let ghosts = config["ghosts"].as_object().unwrap();
    assert_eq!(ghosts.len(), cubrace_assets::campaign(&BUNDLE).len());
    for (course, ghost) in ghosts {
        let file = format!("site/ghosts/{}.replay", ghost["hash"].as_str().unwrap());
        let replay = replay_file::read(&sandbox.path(&file)).unwrap();
        assert!(
            replay
                .level
                .map()
                .course_hash()
                .to_string()
                .starts_with(course)
        );
        assert_eq!(ghost["time"], replay.recording.placings[0].time.unwrap().0);
    }
}
