//! Running the two programs in a folder of their own, and reading what they print.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

/// Only a program that has hung takes this long, however busy the machine.
const TIMEOUT: Duration = Duration::from_secs(90);

const HEADER: &str = "NO art:wall/stone\nSO art:wall/stone\nWE art:wall/brick\nEA art:wall/brick\nF 90,90,90\nC 40,40,60\n";

pub const KEY_AND_DOOR: &str = "
    111111111
    1KE0D00G1
    111111111";

/// A working folder, which is also the home folder of whatever runs in it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// A map of this grid, in bundled art.
    pub fn map(&self, name: &str, grid: &str) -> &Self {
        self.write(
            name,
            grid.lines()
                .fold(HEADER.to_owned(), |text, row| text + row.trim() + "\n"),
        )
    }

    /// `arguments` are split at spaces. Unless they say otherwise, data goes in the folder `data`.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let path = if program == "server" {
            env!("CARGO_BIN_EXE_server")
        } else {
            env!("CARGO_BIN_EXE_client")
        };
        let mut command = Command::new(path);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        command
            .env("CUBRACE_DATA", self.path("data"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn server(&self, arguments: &str) -> Running {
        Running::start(&mut self.command("server", arguments))
    }

    pub fn client(&self, arguments: &str) -> Running {
        Running::start(&mut self.command("client", arguments))
    }

    /// A server on a free port of loopback with no countdown, and its address.
    pub fn serve(&self, arguments: &str) -> (Running, String) {
        self.serve_at("127.0.0.1:0", arguments)
    }

    pub fn serve_at(&self, address: &str, arguments: &str) -> (Running, String) {
        let mut server = self.server(&format!(
            "--bind {address} --countdown 0 --json {arguments}"
        ));
        let address = server.wait_for("listening")["address"]
            .as_str()
            .unwrap()
            .to_owned();
        (server, address)
    }

    /// A headless client of that server, printing JSON.
    pub fn join(&self, address: &str, arguments: &str) -> Running {
        self.client(&format!(
            "--connect {address} --headless --json {arguments}"
        ))
    }

    pub fn solo(&self, arguments: &str) -> Running {
        self.client(&format!(
            "--solo --countdown 0 --headless --json {arguments}"
        ))
    }
}

/// A program that is killed if the test ends first.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
    seen: Vec<String>,
    errors: NamedTempFile,
}

pub struct Ended {
    pub code: Option<i32>,
    pub lines: Vec<String>,
    pub errors: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let errors = NamedTempFile::new().unwrap();
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(File::create(errors.path()).unwrap());
        let mut child = command.spawn().unwrap();
        let (output, (sender, lines)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            lines,
            seen: Vec::new(),
            errors,
        }
    }

    /// What it has written to standard error so far.
    pub fn errors(&self) -> String {
        fs::read_to_string(self.errors.path()).unwrap()
    }

    /// None if it ends first.
    #[cfg(target_os = "linux")]
    pub fn next_line(&self) -> Option<String> {
        self.lines.recv_timeout(TIMEOUT).ok()
    }

    #[track_caller]
    pub fn wait_for(&mut self, event: &str) -> Value {
        loop {
            let Ok(line) = self.lines.recv_timeout(TIMEOUT) else {
                panic!(
                    "no `{event}` came after {:#?}\n{}",
                    self.seen,
                    self.errors()
                );
            };
            let value: Value = serde_json::from_str(&line).unwrap();
            self.seen.push(line);
            if value["event"] == event {
                return value;
            }
        }
    }

    #[track_caller]
    pub fn wait_for_error(&self, text: &str) {
        let step = Duration::from_millis(20);
        let mut tries = 0..TIMEOUT.div_duration_f64(step) as u32;
        while !self.errors().contains(text) {
            assert!(
                tries.next().is_some(),
                "no `{text}` came in: {}",
                self.errors()
            );
            std::thread::sleep(step);
        }
    }

    #[track_caller]
    pub fn end(mut self) -> Ended {
        loop {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => self.seen.push(line),
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    panic!("it did not end: {:#?}\n{}", self.seen, self.errors())
                }
            }
        }
        let code = self.child.wait().unwrap().code();
        Ended {
            code,
            lines: std::mem::take(&mut self.seen),
            errors: self.errors(),
        }
    }

    /// With no chance to tidy up.
    pub fn kill(mut self) -> Ended {
        self.child.kill().unwrap();
        self.end()
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let order = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &order])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ended {
    /// Every line of the output of a run that went well.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.code, Some(0), "{}", self.errors);
        self.lines
            .iter()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The first event of this name.
    #[track_caller]
    pub fn event(&self, name: &str) -> Value {
        let found = self.json().into_iter().find(|value| value["event"] == name);
        found.unwrap_or_else(|| panic!("no `{name}` in {:#?}", self.lines))
    }

    /// Asserts that it was wrong usage, explained with these words.
    #[track_caller]
    pub fn assert_misused(&self, words: &str) {
        let is_explained = self.errors.starts_with("Error\n") && self.errors.contains(words);
        assert!(
            self.code == Some(2) && is_explained,
            "{:?}: {}",
            self.code,
            self.errors
        );
    }

    /// Asserts that it was refused, as the command line promises, with all these words.
    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        assert!(
            self.code == Some(1) && self.errors.starts_with("Error\n"),
            "{:?}: {}",
            self.code,
            self.errors
        );
        assert!(
            words.iter().all(|word| self.errors.contains(word)),
            "{}",
            self.errors
        );
    }
}

/// The standings of a `results` event as a replay has them, which knows nothing of the series.
pub fn without_points(results: &Value) -> Value {
    let mut standings = results["standings"].clone();
    for line in standings.as_array_mut().unwrap() {
        line.as_object_mut().unwrap().remove("points");
    }
    standings
}
