//! Questions at a terminal. Where there is none, the answer is no.

use std::fmt::Display;
use std::io::{self, IsTerminal};

use cubrace_assets::bundle::AssetBundle;
use cubrace_game::session::Pilot;
use cubrace_native::maps;
use cubrace_room::PlaylistItem;

use crate::session::{ServerTarget, SessionConfig};

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Shows an error, and asks a question about it. Returns whether the answer was yes.
pub fn confirm(error: &impl Display, question: &str) -> bool {
    if !can_ask() {
        return false;
    }
    eprint!("Error\n{error}\n\n{question} [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok() && answer.trim().to_lowercase().starts_with('y')
}

/// Offers to turn on `--lenient`, if the first map is a file that loads only with it. Fails if the
/// answer is no. If the only errors are unknown characters and a person has a window, that asks instead.
pub fn offer_lenient(config: &mut SessionConfig, bundle: &AssetBundle) -> anyhow::Result<()> {
    let can_ask_in_window =
        !config.headless && !config.json && matches!(config.pilot, Pilot::Person);
    let ServerTarget::Local {
        maps, load_options, ..
    } = &mut config.target
    else {
        return Ok(());
    };
    if load_options.lenient || !can_ask() {
        return Ok(());
    }
    let Some(PlaylistItem::Argument(first)) = maps.first() else {
        return Ok(());
    };
    let Ok(sources) = maps::expand(first, bundle) else {
        return Ok(());
    };
    if let [only] = &sources[..]
        && only.file().is_some()
        && let Err(error) = maps::load(only, load_options, bundle)
        && error.lenient_would_open()
        && !(can_ask_in_window && maps.len() == 1 && error.diagnostics().lacks_only_meanings())
    {
        load_options.lenient = confirm(&error, "Play it anyway?");
        anyhow::ensure!(load_options.lenient, "{}", error.summary());
    }
    Ok(())
}
