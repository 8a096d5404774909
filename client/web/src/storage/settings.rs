//! The settings, as JSON with the keys and the version of `settings.toml`.

use cubrace_core::text::DEFAULT_NAME;
use cubrace_game::coach::LessonSet;
use cubrace_game::settings::Settings;

use super::LOCAL;
use crate::page;

const KEY: &str = "settings";
/// The hints that are done.
const HINTS_KEY: &str = "hints";

fn read() -> serde_json::Result<Settings> {
    match page::read_text(LOCAL, KEY) {
        Some(text) => serde_json::from_str(&text),
        None => Ok(Settings::default()),
    }
}

/// The hints that are done. None if what is stored is damaged or newer, and so must not be replaced.
fn read_hints() -> Option<LessonSet> {
    match page::read_text(LOCAL, HINTS_KEY) {
        Some(text) => LessonSet::parse(&text),
        None => Some(LessonSet::default()),
    }
}

/// The stored settings, or else the defaults.
pub fn load() -> Settings {
    let mut settings = read().unwrap_or_default();
    settings.lessons_done = read_hints().unwrap_or_default();
    // A guest should not have to delete it before typing their own.
    if settings.name == DEFAULT_NAME {
        settings.name.clear();
    }
    settings
}

pub fn save(settings: &Settings) -> Result<(), String> {
    if read().is_err() {
        return Err("Settings are not saved: those here are from a newer Cubrace".into());
    }
    if read_hints().is_some() {
        let _ = page::write_text(LOCAL, HINTS_KEY, Some(&settings.lessons_done.to_text()));
    }
    page::write_text(LOCAL, KEY, Some(&page::to_json(settings)))
        .map_err(|_| "This browser does not let the page save its settings".into())
}
