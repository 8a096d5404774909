//! Reading and writing `settings.toml`. A file that cannot be read is never written over. Every
//! function here blocks.

#[cfg(test)]
mod tests;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;
use cubrace_game::coach::LessonSet;
use cubrace_game::settings::{MAX_FILE_BYTES, Settings};
use cubrace_native::app_dirs::AppDirs;
use cubrace_native::files;

/// The stored settings. With no file, the defaults.
pub fn load(dirs: &AppDirs) -> anyhow::Result<Settings> {
    let (_, mut settings) = read(&settings_path(dirs))?;
    match read_hints(dirs) {
        Some(done) => settings.lessons_done = done,
        None => tracing::warn!(
            "{} is unreadable or from a newer Cubrace, so the hints show again; delete it to start afresh",
            hints_path(dirs).display()
        ),
    }
    Ok(settings)
}

/// Saves these settings, and keeps the rest of the file as it is.
pub fn save(settings: &Settings, dirs: &AppDirs) -> anyhow::Result<()> {
    save_changes(&load(dirs)?, settings, dirs)
}

/// Makes the changes from `before` to `after` in the file as it is now, and leaves the rest alone.
pub fn save_changes(before: &Settings, after: &Settings, dirs: &AppDirs) -> anyhow::Result<()> {
    if before.lessons_done != after.lessons_done && read_hints(dirs).is_some() {
        // Without it a hint is shown once more, which is no cause for a message.
        let _ = files::write_atomic(&hints_path(dirs), after.lessons_done.to_text().as_bytes());
    }
    if !after.differs_in_file(before) {
        return Ok(());
    }
    let path = settings_path(dirs);
    let (bytes, _) = read(&path)?;
    let message = || format!("cannot save the settings in {}", path.display());
    let edited = after.edit_file(&bytes, before).with_context(message)?;
    if edited != bytes {
        files::write_atomic(&path, &edited).with_context(message)?;
    }
    Ok(())
}

fn settings_path(dirs: &AppDirs) -> PathBuf {
    dirs.settings.join("settings.toml")
}

/// The file of the hints that are done.
fn hints_path(dirs: &AppDirs) -> PathBuf {
    dirs.data.join("hints.txt")
}

/// The file's bytes, or those of a new file, and the settings in them.
fn read(path: &Path) -> anyhow::Result<(Vec<u8>, Settings)> {
    let message = || format!("cannot read the settings; fix or delete {}", path.display());
    let bytes = match files::read_limited(path, MAX_FILE_BYTES) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Settings::empty_file()
        }
        result => result.with_context(message)?,
    };
    let settings = Settings::parse(&bytes).with_context(message)?;
    Ok((bytes, settings))
}

/// The hints that are done: an empty set if there is no file. None if there is one that cannot be read.
fn read_hints(dirs: &AppDirs) -> Option<LessonSet> {
    match files::read_text_if_exists(&hints_path(dirs), MAX_FILE_BYTES).ok()? {
        Some(text) => LessonSet::parse(&text),
        None => Some(LessonSet::default()),
    }
}
