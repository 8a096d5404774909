//! Reading the player's own map for its sheet, and saving the answers or a copy. All of it blocks.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cubrace_assets::printable_path;
use cubrace_core::text;
use cubrace_game::map_answers::MapAnswers;
use cubrace_game::platform::{MapSource, name_of_copy};
use cubrace_native::{files, maps};

/// Past either limit, the oldest answers are forgotten.
const MAX_ANSWER_FILES: usize = 10_000;
const MAX_ANSWER_BYTES: u64 = 16 << 20;
const MAX_COPIES: u32 = 1000;

fn answers_file(data: &Path, key: &str) -> PathBuf {
    data.join("answers").join(format!("{key}.toml"))
}

pub fn read(path: &Path, data: &Path) -> Option<MapSource> {
    let text = text::decode(&maps::read_map_file(path).ok()?).into_owned();
    let answers_key = MapAnswers::key(&path.canonicalize().ok()?, &text);
    let stored = files::read_text(&answers_file(data, &answers_key), MAX_ANSWER_BYTES).ok();
    Some(MapSource {
        text,
        answers_key,
        answers: stored.as_deref().and_then(MapAnswers::from_toml),
    })
}

pub fn save_answers(data: &Path, key: &str, answers: &MapAnswers) -> io::Result<()> {
    let path = answers_file(data, key);
    match files::read_text(&path, MAX_ANSWER_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        stored => MapAnswers::ensure_replaceable(&stored?)
            .map_err(|cause| io::Error::other(format!("{cause}; delete {}", path.display())))?,
    }
    files::write_atomic(&path, answers.to_toml().as_bytes())?;
    let is_ours = |file: &Path| file.extension().is_some_and(|ending| ending == "toml");
    files::prune(
        &data.join("answers"),
        is_ours,
        MAX_ANSWER_FILES,
        MAX_ANSWER_BYTES,
    )
}

/// Saves `text` as a new file beside the original, so that its image paths stay valid. Returns its name.
pub fn save_copy(original: &Path, text: &str) -> io::Result<String> {
    for attempt in 1..=MAX_COPIES {
        let name = name_of_copy(original, attempt);
        match File::create_new(original.with_file_name(&name)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            file => {
                return file?
                    .write_all(text.as_bytes())
                    .map(|()| printable_path(&name));
            }
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_that_cannot_be_read_are_not_replaced() {
        let data = tempfile::tempdir().unwrap();
        let save = || save_answers(data.path(), "key", &MapAnswers::default());
        save().unwrap();
        save().unwrap();
        let path = answers_file(data.path(), "key");
        for stored in ["version = 2", "[answers"] {
            std::fs::write(&path, stored).unwrap();
            assert!(save().unwrap_err().to_string().contains("key.toml"));
            assert_eq!(std::fs::read_to_string(&path).unwrap(), stored);
        }
    }
}
