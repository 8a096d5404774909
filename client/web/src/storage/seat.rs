//! The seat in a game, so that a reload or a second scan of the code gets it back.

use cubrace_core::protocol::{Hello, ReconnectToken};
use serde::{Deserialize, Serialize};

use super::{LOCAL, SESSION};
use crate::page;

const KEY: &str = "seat";
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredSeat {
    version: u32,
    /// The name that was asked for.
    pub name: String,
    pub room: String,
    pub spectate: bool,
    token: ReconnectToken,
    /// The game's password, which is kept only for as long as the tab is open.
    pub password: Option<String>,
}

fn read(area: &str) -> Option<StoredSeat> {
    let seat: StoredSeat = serde_json::from_str(&page::read_text(area, KEY)?).ok()?;
    (seat.version == VERSION).then_some(seat)
}

/// The seat that this tab had before it was reloaded.
pub fn of_this_tab() -> Option<StoredSeat> {
    read(SESSION)
}

/// The token of a seat that this browser took with the same request, in any tab.
pub fn token_for(hello: &Hello) -> Option<ReconnectToken> {
    let mut seats = [SESSION, LOCAL].into_iter().filter_map(read);
    let seat = seats.find(|seat| {
        seat.name == hello.name && seat.room == hello.room && seat.spectate == hello.spectator
    })?;
    Some(seat.token)
}

/// Stores the seat. Without storage a reload just takes a new one, so a failure needs no message.
pub fn remember(hello: &Hello, token: ReconnectToken, password: Option<String>) {
    let mut seat = StoredSeat {
        version: VERSION,
        name: hello.name.clone(),
        room: hello.room.clone(),
        spectate: hello.spectator,
        token,
        password: None,
    };
    let _ = page::write_text(LOCAL, KEY, Some(&page::to_json(&seat)));
    seat.password = password;
    let _ = page::write_text(SESSION, KEY, Some(&page::to_json(&seat)));
}

/// Notes the name that the room gave, by which the board finds the racer's own row.
pub fn remember_name(name: &str) {
    let _ = page::write_text(LOCAL, "racer", Some(name));
}

/// Keeps a reload of this tab from joining again.
pub fn forget() {
    let _ = page::write_text(SESSION, KEY, None);
}
