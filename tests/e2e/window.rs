//! The real window, on a virtual X display, driven by real key presses.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(30);
/// East through a key and a door to the goal. The sky is pure blue.
const MAP: &str = "NO art:wall/stone\nSO art:wall/stone\nWE art:wall/stone\nEA art:wall/stone\n\
                   F 40,40,40\nC 0,0,255\n\n11111111\n1E0K0DG1\n11111111\n";

/// Ends its process when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    client: Running,
    events: Receiver<Value>,
    window: String,
    display: String,
    home: tempfile::TempDir,
    _server: Running,
}

impl Desktop {
    fn playing() -> Self {
        let (server, display) = (50..60).find_map(display).expect("a free display");
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("race.cub"), MAP).unwrap();
        let mut client = Command::new(env!("CARGO_BIN_EXE_client"))
            .args("--solo race.cub --data . --size 640x400 --countdown 0 --json".split(' '))
            .current_dir(&home)
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let ((sender, events), lines) =
            (mpsc::channel(), BufReader::new(client.stdout.take().unwrap()).lines());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        let mut desktop =
            Self { client: Running(client), events, window: String::new(), display, home, _server: server };
        desktop.event("start");
        desktop.window = desktop.xdotool("search --sync --onlyvisible --name ^Cubrace$");
        desktop.xdotool(&format!("windowfocus --sync {} sleep 0.5", desktop.window));
        desktop
    }

    fn xdotool(&self, words: &str) -> String {
        let run = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        let output = run.expect("xdotool is installed");
        assert!(output.status.success(), "xdotool {words}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn event(&self, name: &str) -> Value {
        let mut events = std::iter::from_fn(|| self.events.recv_timeout(PATIENCE).ok());
        events.find(|event| event["event"] == name).unwrap_or_else(|| panic!("no {name} event"))
    }

    fn screenshot(&self) -> image::RgbImage {
        self.xdotool("key F12");
        let (folder, deadline) = (self.home.path().join("screenshots"), Instant::now() + PATIENCE);
        loop {
            let mut files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
            if let Some(picture) = files.find_map(|file| image::open(file.path()).ok()) {
                return picture.into_rgb8();
            }
            assert!(Instant::now() < deadline, "no screenshot");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn quit(mut self) -> Value {
        self.xdotool("key Escape");
        let end = self.event("end");
        assert!(self.client.0.wait().unwrap().success());
        end
    }
}

/// None if the number is taken.
fn display(number: u32) -> Option<(Running, String)> {
    let name = format!(":{number}");
    let mut command = Command::new("Xvfb");
    command.arg(&name).args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -terminate 30".split(' '));
    let mut server =
        Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
    BufReader::new(server.0.stdout.as_mut()?).lines().next()?.ok()?;
    Some((server, name))
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_person_takes_the_key_opens_the_door_and_finishes() {
    let desktop = Desktop::playing();
    desktop.xdotool("keydown w");
    desktop.event("key");
    desktop.xdotool("sleep 0.5 key space");
    assert_eq!(desktop.event("door")["state"], "opening");
    assert_eq!(desktop.event("results")["standings"][0]["driver"], "person");
    let end = desktop.quit();
    assert_eq!((&end["keys"], &end["corrections"]), (&1.into(), &0.into()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_count_of_the_mouse_turns_the_view_once() {
    let desktop = Desktop::playing();
    desktop.xdotool("mousemove_relative 100 0 mousemove_relative 100 0 mousemove_relative 50 0 sleep 1");
    let heading = desktop.quit()["heading"].as_f64().unwrap();
    assert!((heading - 120.0).abs() < 0.1, "{heading}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_picture_follows_the_window_down_to_a_pixel_and_back() {
    let desktop = Desktop::playing();
    for size in ["1 1", "901 503"] {
        desktop.xdotool(&format!("windowsize --sync {} {size} sleep 0.3", desktop.window));
    }
    let picture = desktop.screenshot();
    let [red, green, blue] = picture.get_pixel(450, 90).0;
    assert!(picture.dimensions() == (901, 503) && (red, green) == (0, 0) && blue > 100);
    desktop.quit();
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_client_says_so() {
    let home = tempfile::tempdir().unwrap();
    let mut client = Command::new(env!("CARGO_BIN_EXE_client"));
    let output = client.args(["--solo", "--data"]).arg(home.path()).env_clear().output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        said.starts_with("Error\ncannot open a window: neither") && said.contains("--headless"),
        "{said}"
    );
}
