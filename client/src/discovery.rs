//! Finding games on the LAN, on every interface at once.

use std::collections::BTreeMap;
use std::net::{SocketAddr, SocketAddrV6};
use std::time::{Duration, Instant};

use anyhow::Context;
use cubrace_server::discovery::SERVICE;
use cubrace_shared::text::{self, LINE_LIMIT};
use mdns_sd::{Receiver, ResolvedService, ScopedIp, ServiceDaemon, ServiceEvent};
use serde::Serialize;

/// Long enough for a question to be asked twice, and answered.
pub const SEARCH_TIME: Duration = Duration::from_millis(2500);
/// Anyone on the LAN can announce anything.
const MOST_GAMES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Game {
    pub name: String,
    pub address: SocketAddr,
    pub map: String,
    pub racers: u32,
}

/// It searches until it is dropped.
pub struct Browser {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
    /// By the name of the announcement, so a server that is seen on several interfaces is listed once.
    games: BTreeMap<String, Game>,
}

impl Browser {
    pub fn start() -> anyhow::Result<Self> {
        let searching = ServiceDaemon::new().and_then(|daemon| Ok((daemon.browse(SERVICE)?, daemon)));
        let (events, daemon) = searching.context("the LAN cannot be searched; join by address instead")?;
        Ok(Self { daemon, events, games: BTreeMap::new() })
    }

    /// Those known so far. It never waits.
    pub fn games(&mut self) -> Vec<Game> {
        self.games_after(Duration::ZERO)
    }

    pub fn games_after(&mut self, wait: Duration) -> Vec<Game> {
        let deadline = Instant::now() + wait;
        let mut overtime = 0..MOST_GAMES;
        while let Ok(event) = self.events.recv_deadline(deadline)
            && (Instant::now() < deadline || overtime.next().is_some())
        {
            match event {
                ServiceEvent::ServiceResolved(service) if self.games.len() < MOST_GAMES => {
                    self.games.extend(game(&service).map(|game| (service.fullname, game)));
                }
                ServiceEvent::ServiceRemoved(_, name) => _ = self.games.remove(&name),
                _ => {}
            }
        }
        self.games.values().cloned().collect()
    }

    /// Of the games that have this name.
    pub fn addresses_of(name: &str) -> Vec<SocketAddr> {
        let games = Self::start().map_or(Vec::new(), |mut browser| browser.games_after(SEARCH_TIME));
        games
            .iter()
            .filter(|game| game.name.to_lowercase() == name.to_lowercase())
            .map(|game| game.address)
            .collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.daemon.shutdown();
    }
}

fn game(service: &ResolvedService) -> Option<Game> {
    let entry = |key| service.get_property_val_str(key).map(|value| text::plain(value, LINE_LIMIT));
    let addresses = service.addresses.iter().map(|ip| match ip {
        ScopedIp::V6(v6) if v6.addr().is_unicast_link_local() => {
            SocketAddrV6::new(*v6.addr(), service.port, 0, v6.scope_id().index).into()
        }
        ip => SocketAddr::new(ip.to_ip_addr(), service.port),
    });
    Some(Game {
        name: entry("name")?,
        // The one that is likeliest to work, and to be the same next time.
        address: addresses.min_by_key(|address| (address.ip().is_loopback(), *address))?,
        map: entry("map").unwrap_or_default(),
        racers: entry("racers").and_then(|count| count.parse().ok()).unwrap_or(0),
    })
}
