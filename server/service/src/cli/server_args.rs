//! The options that `server` and `client --host` share.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use cubrace_core::mode::{GameMode, SeriesFormat};
use cubrace_core::protocol::MAX_ROOM_MEMBERS;
use cubrace_core::time::Millis;
use cubrace_native::net::resolve;
use cubrace_native::program::{UsageError, non_blank_env};

use crate::config::{self, ServerConfig};
use crate::guest_link::PublicUrl;

const MAX_RACERS: u64 = config::MAX_RACERS as u64;
/// The most bots: half a room, so that there is always space for people.
const MAX_BOTS: u64 = 256;
/// The longest that an option in seconds may be.
const MAX_WAIT: Duration = Duration::from_secs(3600);
const TIME_LIMIT_VARIABLE: &str = "CUBRACE_TIME_LIMIT";

#[derive(Clone, Debug, clap::Args)]
pub struct ServerArgs {
    /// The address to listen on, by UDP and TCP; port 0 picks a free one [default: every interface, port 4242]
    #[arg(long, value_name = "ADDR", env = "CUBRACE_BIND", value_parser = parse_address)]
    pub bind: Option<SocketAddr>,
    /// A race waits for this many racers, bots included
    #[arg(
        long,
        value_name = "N",
        env = "CUBRACE_MIN_RACERS",
        default_value_t = 1
    )]
    #[arg(value_parser = count_parser(1, MAX_ROOM_MEMBERS as u64))]
    pub min_racers: usize,
    /// The most racers and spectators, over all rooms
    #[arg(
        long,
        value_name = "N",
        env = "CUBRACE_MAX_RACERS",
        default_value_t = 1024
    )]
    #[arg(value_parser = count_parser(1, MAX_RACERS))]
    pub max_racers: usize,
    /// The most from one address. Docker and NAT can give a whole party the same one [default: no limit]
    #[arg(long, value_name = "N", env = "CUBRACE_MAX_PER_ADDRESS", value_parser = count_parser(1, MAX_RACERS))]
    pub max_per_address: Option<usize>,
    /// Seconds of countdown before each race
    #[arg(long, value_name = "S", env = "CUBRACE_COUNTDOWN", default_value = "3", value_parser = parse_seconds)]
    pub countdown: Duration,
    /// Seconds that the rest get after the first finish, or half the winner's time if that is longer
    #[arg(long, value_name = "S", env = "CUBRACE_GRACE", default_value = "30", value_parser = parse_seconds)]
    pub grace: Duration,
    /// Computer opponents in each room, of mixed skill
    #[arg(long, value_name = "N", env = "CUBRACE_BOTS", default_value_t = 0, value_parser = count_parser(0, MAX_BOTS))]
    pub bots: usize,
    /// race: a series on points. knockout: the slowest go out after each race. time-attack: the best of
    /// many tries wins
    #[arg(
        long,
        value_name = "race|knockout|time-attack",
        env = "CUBRACE_MODE",
        default_value_t
    )]
    pub mode: GameMode,

    #[command(flatten)]
    pub length: LengthArgs,

    /// Let racers choose each next map from three
    #[arg(long, env = "CUBRACE_VOTE", value_parser = BoolishValueParser::new())]
    pub vote: bool,
    /// Also race whatever .cub files are in DIR and its subfolders. A new one is raced next
    #[arg(long, value_name = "DIR", env = "CUBRACE_EXTRA_MAPS")]
    pub extra_maps: Option<PathBuf>,
    /// Serve a page for a projector, /healthz and /metrics at this TCP address, such as 0.0.0.0:8080.
    /// They ask for no password
    #[arg(long, value_name = "ADDR", env = "CUBRACE_HTTP", value_parser = parse_address)]
    pub http: Option<SocketAddr>,
    /// Do not serve the game to browsers, and leave its TCP port alone
    #[arg(long, env = "CUBRACE_NO_WEB", value_parser = BoolishValueParser::new())]
    pub no_web: bool,
    /// The link for guests and the QR code, behind NAT, a proxy or a domain name [default: from this machine's address]
    #[arg(long, value_name = "URL", env = "CUBRACE_PUBLIC_URL")]
    pub public_url: Option<PublicUrl>,
    /// Take guests' addresses from the X-Forwarded-For of the reverse proxy at this address
    #[arg(
        long,
        value_name = "IP",
        env = "CUBRACE_TRUSTED_PROXY",
        value_delimiter = ','
    )]
    pub trusted_proxy: Vec<IpAddr>,
}

/// How long a series is.
#[derive(Clone, Debug, clap::Args)]
pub struct LengthArgs {
    /// Races that lead to a champion; a knockout takes 8 at most [default: 5, or 1 in time attack]
    #[arg(long, value_name = "N", env = "CUBRACE_SERIES", value_parser = count_parser(1, SeriesFormat::MAX_RACES.into()))]
    series: Option<usize>,

    /// Seconds on each map in time attack [default: 180]
    #[arg(long, value_name = "S", env = TIME_LIMIT_VARIABLE, value_parser = parse_seconds)]
    time_limit: Option<Duration>,
}

impl LengthArgs {
    /// The format of a series in `mode`, unless an option does not fit that mode.
    pub fn format(&self, mode: GameMode) -> Result<SeriesFormat, UsageError> {
        let mut format = SeriesFormat::new(mode);
        if let Some(races) = self.series {
            format.races = races as u32;
        }
        if let Some(limit) = self.time_limit {
            // The variable may be set for a later `server admin mode time-attack`.
            if mode != GameMode::TimeAttack && time_limit_variable() != Some(limit) {
                return Err(UsageError(format!(
                    "--time-limit is only for time attack, and the mode is {mode}. Choose the mode \
                     time-attack, or leave it out"
                )));
            }
            format.time_limit = Millis(limit.as_millis() as u64);
        }

        let allowed = format.clamped();
        if format.races != allowed.races {
            return Err(UsageError(format!(
                "--series or CUBRACE_SERIES is {}, but a {mode} has {} races at most. Give fewer",
                format.races, allowed.races
            )));
        }
        if format.time_limit != allowed.time_limit {
            return Err(UsageError(format!(
                "--time-limit or {TIME_LIMIT_VARIABLE} is too short. Give at least {} s",
                allowed.time_limit.0 / 1000
            )));
        }
        Ok(format)
    }
}

/// The time limit in the environment, if there is one.
fn time_limit_variable() -> Option<Duration> {
    parse_seconds(non_blank_env(TIME_LIMIT_VARIABLE)?.to_str()?).ok()
}

impl ServerArgs {
    /// The settings that the options give.
    pub fn config(&self) -> Result<ServerConfig, UsageError> {
        Ok(ServerConfig {
            bind: self.bind,
            min_racers: self.min_racers,
            max_racers: self.max_racers,
            max_per_address: self.max_per_address,
            countdown: self.countdown,
            grace: self.grace,
            bots: self.bots,
            format: self.length.format(self.mode)?,
            offers_vote: self.vote,
            extra_maps: self.extra_maps.clone(),
            http: self.http,
            serves_web: !self.no_web,
            public_url: self.public_url.clone(),
            trusted_proxies: self
                .trusted_proxy
                .iter()
                .map(IpAddr::to_canonical)
                .collect(),
        })
    }
}

/// A parser for a whole number from `min` to `max`.
pub fn count_parser(min: u64, max: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(min..=max)
}

/// Parses a number of seconds, up to an hour.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.parse()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
        && duration <= MAX_WAIT
    {
        return Ok(duration);
    }
    Err(format!(
        "give a number of seconds from 0 to {}",
        MAX_WAIT.as_secs()
    ))
}

/// Parses an address to listen on. Of a name's several addresses, it prefers IPv4.
fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let addresses = resolve(text).unwrap_or_default();
    let preferred = addresses.into_iter().min_by_key(SocketAddr::is_ipv6);
    preferred.ok_or_else(|| "give an address such as 0.0.0.0:4242, 127.0.0.1:0 or [::]:4242".into())
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn the_options_defaults_are_the_configs() {
        let command = ServerArgs::augment_args(Command::new("server"))
            .mut_args(|argument| argument.env(None));
        let arguments =
            ServerArgs::from_arg_matches(&command.get_matches_from(["server"])).unwrap();
        assert_eq!(arguments.config().unwrap(), ServerConfig::default());
    }
}
