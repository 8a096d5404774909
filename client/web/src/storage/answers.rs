//! What the player has said about each of their own maps.

use cubrace_game::map_answers::MapAnswers;

use super::LOCAL;
use crate::page;

pub fn load(key: &str) -> Option<MapAnswers> {
    MapAnswers::from_toml(&page::read_text(LOCAL, &format!("answers/{key}"))?)
}

pub fn save(key: &str, answers: &MapAnswers) -> Result<(), String> {
    page::write_text(LOCAL, &format!("answers/{key}"), Some(&answers.to_toml()))
        .map_err(|_| "This browser does not let the page remember your answers".into())
}
