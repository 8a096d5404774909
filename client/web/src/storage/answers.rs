//! What the player has said about each of their own maps.

use cubrace_game::map_answers::MapAnswers;

use super::LOCAL;
use crate::page;

pub fn load(key: &str) -> Option<MapAnswers> {
    MapAnswers::from_toml(&page::read_text(LOCAL, &format!("answers/{key}"))?)
}

pub fn save(key: &str, answers: &MapAnswers) -> Result<(), String> {
    let key = format!("answers/{key}");
    if let Some(stored) = page::read_text(LOCAL, &key) {
        MapAnswers::ensure_replaceable(&stored)
            .map_err(|cause| format!("Your answers are not remembered: {cause}"))?;
    }
    page::write_text(LOCAL, &key, Some(&answers.to_toml()))
        .map_err(|_| "This browser does not let the page remember your answers".into())
}
