//! The options in the page's URL.

use cubrace_core::text::{self, MAX_NAME_CHARS};
use cubrace_game::session::{HarnessOptions, Pilot};
use cubrace_game::settings::racer_name;

use crate::page::url_parameter;

#[derive(Clone)]
pub struct UrlOptions {
    pub name: Option<String>,
    /// Empty for the default room.
    pub room: String,
    pub spectate: bool,
    /// The map to race alone. Empty for the campaign.
    pub solo: Option<String>,
    pub harness: HarnessOptions,
    /// Whether to print events to the console.
    pub json: bool,
}

impl UrlOptions {
    /// Reads the URL. The error is a sentence for the player.
    pub fn read() -> Result<Self, String> {
        let races = match url_parameter("races").map(|text| text.parse()) {
            None => None,
            Some(Ok(races @ 1..)) => Some(races),
            Some(_) => return Err("In this link, races must be a whole number from 1 up.".into()),
        };
        let pilot = if is_set("autopilot") {
            Pilot::Autopilot
        } else {
            Pilot::Person
        };
        Ok(Self {
            name: url_parameter("name").map(|name| racer_name(&name)),
            room: text::sanitise(&url_parameter("room").unwrap_or_default(), MAX_NAME_CHARS),
            spectate: is_set("spectate"),
            solo: url_parameter("solo"),
            harness: HarnessOptions {
                pilot,
                headless: false,
                races,
            },
            json: is_set("json"),
        })
    }
}

/// Whether a flag is in the URL, and not turned off.
pub fn is_set(flag: &str) -> bool {
    url_parameter(flag).is_some_and(|value| !matches!(value.as_str(), "0" | "false"))
}
