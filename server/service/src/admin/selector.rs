//! Matching an admin's `WHO` argument against racers and bans.

use std::fmt;
use std::net::IpAddr;

use anyhow::ensure;

use super::{Ban, RacerListing};

/// The fewest digits that count as a key. Fewer would be likely to match a stranger, or to be meant
/// as a name.
const MIN_KEY_DIGITS: usize = 8;

/// An address, the start of a key, or a name, as an admin typed it. It displays in quotes.
#[derive(Clone)]
pub struct RacerSelector(String);

impl RacerSelector {
    pub fn new(text: String) -> Self {
        Self(text)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The IP address, if it is one.
    pub fn address(&self) -> Option<IpAddr> {
        let address: IpAddr = self.0.trim_matches(['[', ']']).parse().ok()?;
        Some(address.to_canonical())
    }

    /// Whether it could be a key, or the start of one.
    pub fn is_key(&self) -> bool {
        self.0.len() >= MIN_KEY_DIGITS && self.0.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Selects the items at the address, else those with the key, else those with the name. In that
    /// order, nobody can draw a ban meant for a key onto a bystander, or off themselves, by their
    /// choice of name.
    pub fn select<T: Selectable>(&self, items: &[T]) -> Vec<T> {
        if let Some(address) = self.address() {
            return matching(items, |item| item.address() == Some(address));
        }
        let wanted = self.0.to_lowercase();
        if self.is_key() {
            let by_key = matching(items, |item| {
                item.key().is_some_and(|key| key.starts_with(&wanted))
            });
            if !by_key.is_empty() {
                return by_key;
            }
        }
        matching(items, |item| {
            item.name()
                .is_some_and(|name| name.to_lowercase() == wanted)
        })
    }

    /// The items with the text anywhere in their name, and those with the key or at the address.
    pub fn search<T: Selectable>(&self, items: &[T]) -> Vec<T> {
        let wanted = self.0.to_lowercase();
        matching(items, |item| {
            item.name()
                .is_some_and(|name| name.to_lowercase().contains(&wanted))
                || self.is_key() && item.key().is_some_and(|key| key.starts_with(&wanted))
                || self.address().is_some() && item.address() == self.address()
        })
    }

    /// As [`Self::select`], but a name or key that matches several people is an error. Two people
    /// in different rooms may share a name.
    pub fn select_racers(&self, racers: &[RacerListing]) -> anyhow::Result<Vec<RacerListing>> {
        let selected = self.select(racers);
        let is_one_person = selected.iter().all(|racer| racer.key == selected[0].key);
        ensure!(
            is_one_person || self.address().is_some(),
            "more than one racer matches {self}. Give a key from `server admin list`"
        );
        Ok(selected)
    }
}

impl fmt::Display for RacerSelector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

fn matching<T: Clone>(items: &[T], is_match: impl Fn(&T) -> bool) -> Vec<T> {
    items
        .iter()
        .filter(|item| is_match(item))
        .cloned()
        .collect()
}

/// Something that a [`RacerSelector`] can match.
pub trait Selectable: Clone {
    fn name(&self) -> Option<&str>;
    fn key(&self) -> Option<&str>;
    fn address(&self) -> Option<IpAddr>;
}

impl Selectable for RacerListing {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn key(&self) -> Option<&str> {
        Some(&self.key)
    }

    fn address(&self) -> Option<IpAddr> {
        self.address
    }
}

impl Selectable for Ban {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    fn address(&self) -> Option<IpAddr> {
        self.address
    }
}
