//! Finding games on the LAN with mDNS, on every interface at once.

use std::collections::BTreeMap;
use std::net::{SocketAddr, SocketAddrV6};
use std::time::{Duration, Instant};

use anyhow::Context;
use cubrace_core::text::{self, MAX_LINE_CHARS};
use cubrace_native::net::interfaces::sort_by_reachability;
use cubrace_service::discovery::SERVICE_TYPE;
use mdns_sd::{Receiver, ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent};

pub use cubrace_game::platform::LanGame;

/// How long a single search lasts. The second query goes out by 1.1 s and the third not before 3 s,
/// so this leaves half a second for the second's answers.
pub const SEARCH_TIME: Duration = Duration::from_millis(1600);
// Anyone on the LAN can announce anything, so there are limits on what is kept.
const MAX_GAMES: usize = 256;
const MAX_ADDRESSES_PER_GAME: usize = 16;

/// A search for games, until it is dropped. The daemon doubles the time between queries up to an hour
/// (RFC 6762, section 5.2), and hears of a later game from that game's own announcements.
pub struct LanBrowser {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
    /// The games by the name of their announcement, so that a server that is seen on several
    /// interfaces is listed once.
    games: BTreeMap<String, LanGame>,
}

impl LanBrowser {
    pub fn start() -> anyhow::Result<Self> {
        let message = "the LAN cannot be searched; join by address instead";
        let daemon = ServiceDaemon::new().context(message)?;
        let events = daemon.browse(SERVICE_TYPE).context(message)?;
        Ok(Self {
            daemon,
            events,
            games: BTreeMap::new(),
        })
    }

    /// The games that are known so far. It never waits.
    pub fn games(&mut self) -> Vec<LanGame> {
        self.games_after(Duration::ZERO)
    }

    /// Listens for as long as `wait`, and returns the games that are known by then.
    pub fn games_after(&mut self, wait: Duration) -> Vec<LanGame> {
        let deadline = Instant::now() + wait;
        let mut late_events = 0;
        while let Ok(event) = self.events.recv_deadline(deadline) {
            // Queued events still come after the deadline, and a flood of them must not keep it here.
            if Instant::now() >= deadline {
                late_events += 1;
                if late_events > MAX_GAMES {
                    break;
                }
            }
            self.handle_event(event);
        }
        self.games.values().cloned().collect()
    }

    /// Whether the daemon has ended the search, as it does when its events are not read in time.
    pub fn has_stopped(&self) -> bool {
        self.events.is_disconnected()
    }

    /// Searches for the games that have this name, in any case. Blocks for [`SEARCH_TIME`].
    pub fn games_named(name: &str) -> Vec<LanGame> {
        let name = text::sanitise(name, MAX_LINE_CHARS).to_lowercase();
        let Ok(mut browser) = Self::start() else {
            return Vec::new();
        };
        let mut games = browser.games_after(SEARCH_TIME);
        games.retain(|game| game.name.to_lowercase() == name);
        games
    }

    fn handle_event(&mut self, event: ServiceEvent) {
        match event {
            ServiceEvent::ServiceResolved(service) => {
                let has_room =
                    self.games.len() < MAX_GAMES || self.games.contains_key(&service.fullname);
                if has_room && let Some(game) = game_of(&service) {
                    self.games.insert(service.fullname, game);
                }
            }
            ServiceEvent::ServiceRemoved(_, name) => {
                self.games.remove(&name);
            }
            _ => {}
        }
    }
}

impl Drop for LanBrowser {
    fn drop(&mut self) {
        let _ = self.daemon.shutdown();
    }
}

/// The game that an announcement describes. None if it gives no address.
fn game_of(service: &ResolvedService) -> Option<LanGame> {
    let property = |key| {
        Some(text::sanitise(
            service.get_property_val_str(key)?,
            MAX_LINE_CHARS,
        ))
    };
    let addresses = addresses_of(service);
    let racers = property("racers").and_then(|count| count.parse().ok());
    Some(LanGame {
        name: property("name").unwrap_or_else(|| instance_name(&service.fullname)),
        address: *addresses.first()?,
        addresses,
        map: property("map").unwrap_or_default(),
        racers: racers.unwrap_or(0),
    })
}

/// The addresses in an announcement, the likeliest to work first.
fn addresses_of(service: &ResolvedService) -> Vec<SocketAddr> {
    let with_port = |ip: &ScopedIp| match ip {
        // A link-local address means nothing without its interface.
        ScopedIp::V6(v6) if v6.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*v6.addr(), service.port, 0, v6.scope_id().index).into()
        }
        ip => SocketAddr::new(ip.to_ip_addr(), service.port),
    };
    let mut addresses: Vec<SocketAddr> = service.addresses.iter().map(with_port).collect();
    // A game on this machine is announced on loopback too.
    if addresses.iter().any(|address| !address.ip().is_loopback()) {
        addresses.retain(|address| !address.ip().is_loopback());
    }
    sort_by_reachability(&mut addresses);
    addresses.dedup();
    addresses.truncate(MAX_ADDRESSES_PER_GAME);
    addresses
}

/// The game's name from `NAME (ID)._cubrace._udp.local.`. The daemon counts an answer without its TXT
/// record as complete and never asks for the rest, so such a game is listed under this name.
fn instance_name(fullname: &str) -> String {
    let instance = fullname
        .strip_suffix(SERVICE_TYPE)
        .unwrap_or(fullname)
        .trim_end_matches('.');
    let name = match instance.rsplit_once(" (") {
        Some((name, _id)) => name,
        None => instance,
    };
    text::sanitise(name, MAX_LINE_CHARS)
}

#[cfg(test)]
mod tests {
    use mdns_sd::ServiceInfo;

    use super::*;

    #[test]
    fn an_answer_without_its_txt_record_is_listed_with_every_address() {
        let no_entries: &[(&str, &str)] = &[];
        let addresses = "127.0.0.1,192.0.2.9,192.0.2.8";
        let service = ServiceInfo::new(
            SERVICE_TYPE,
            "Attic (abc123-7)",
            "host.local.",
            addresses,
            7,
            no_entries,
        );
        let game = game_of(&service.unwrap().as_resolved_service()).unwrap();
        assert_eq!(game.name, "Attic");
        assert_eq!(game.address_list(), "192.0.2.8:7, 192.0.2.9:7");
    }
}
