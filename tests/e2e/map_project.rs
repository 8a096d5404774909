//! A folder of maps and images, in which `server check` and `server maze` are run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use cubrace_assets::{LoadOptions, MapRef};
use cubrace_native::maps::{self, TrackedMap};
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::Value;

/// A student's project: `tex/wall.png`, and a folder of maps beside it.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for folder in ["tex", "maps"] {
            fs::create_dir(project.path(folder)).unwrap();
        }
        project.write_texture("wall.png", 4, ImageFormat::Png);
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(file), contents).unwrap();
        self
    }

    pub fn write_texture(&self, name: &str, side: u32, format: ImageFormat) {
        let image = RgbImage::from_pixel(side, side, Rgb([200, 100, 50]));
        image
            .save_with_format(self.path("tex").join(name), format)
            .unwrap();
    }

    pub fn server(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_server"))
            .current_dir(self.0.path())
            .args(arguments)
            .output()
            .unwrap()
    }

    /// Saves `map`, and returns what `server check --json` says of it.
    pub fn check(&self, map: &str, options: &[&str]) -> Value {
        let output = self
            .write("maps/a.cub", map)
            .server(&[&["check", "--json", "maps/a.cub"], options].concat());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            output.status.code(),
            Some(if report["ok"] == true { 0 } else { 1 })
        );
        report
    }

    pub fn load(&self, map: &str) -> TrackedMap {
        let source = MapRef::File(self.write("maps/a.cub", map).path("maps/a.cub"));
        maps::load(&source, &LoadOptions::default(), &cubrace::BUNDLE)
            .unwrap_or_else(|error| panic!("{error}"))
    }
}

/// Asserts that the program failed with an error, and returns its standard error.
pub fn expect_error(output: &Output) -> String {
    let text = String::from_utf8(output.stderr.clone()).unwrap();
    assert!(
        output.status.code() == Some(1) && text.starts_with("Error\n"),
        "{output:?}"
    );
    text
}

#[track_caller]
pub fn assert_contains_all(text: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| text.contains(part)),
        "expected {parts:?} in:\n{text}"
    );
}
