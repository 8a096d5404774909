//! Rate limits on wrong passwords: a token bucket for each source of guesses.
//!
//! One machine can use any address of its IPv6 subnet, and a whole LAN shares that subnet. So an
//! IPv6 guess counts against its address, its /64 and its /48, with larger buckets for the wider
//! two.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr};

use cubrace_core::digest::Digest;
use cubrace_core::time::{TICKS_PER_SECOND, Tick};
use cubrace_room::rate_limiter::RateLimiter;

/// Wrong guesses at once from one address: enough for the typos of a party behind NAT.
const BURST: u64 = 20;
/// How long an address's bucket takes to regain one guess.
const TICKS_PER_GUESS: u64 = 3 * TICKS_PER_SECOND;
/// IPv6 prefix lengths, each with how many addresses' worth of guesses it gets.
const IPV6_PREFIXES: [(u32, u64); 3] = [(128, 1), (64, 4), (48, 12)];
const MAX_BUCKETS: usize = 4096;
/// The most keys in each of the two generations. It is twice the most racers that a server can
/// have.
const MAX_KNOWN_KEYS: usize = 32_768;

/// What a token bucket counts the guesses of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum BucketKey {
    Ipv4(Ipv4Addr),
    Ipv6 {
        prefix: u128,
        length: u32,
        /// How many addresses' worth of guesses this prefix gets.
        scale: u64,
    },
    /// A key that has given the right password. Nobody else's guesses count against it.
    KnownKey(Digest),
    /// All the addresses that there is no room for.
    Overflow,
}

impl BucketKey {
    fn full_bucket(self) -> RateLimiter {
        let scale = match self {
            Self::Ipv6 { scale, .. } => scale,
            _ => 1,
        };
        RateLimiter::new(BURST * scale, TICKS_PER_GUESS / scale)
    }
}

/// Limits the rate of wrong passwords from each address, subnet and known key.
#[derive(Default)]
pub struct GuessLimiter {
    buckets: HashMap<BucketKey, RateLimiter>,
    /// The keys that have lately given the right password.
    known_keys: HashSet<Digest>,
    /// The generation before `known_keys`, which is dropped when that one fills.
    older_known_keys: HashSet<Digest>,
}

impl GuessLimiter {
    /// When this client's next guess may be checked. It is `now` unless a bucket is empty.
    pub fn next_guess_at(&mut self, ip: IpAddr, key: Option<Digest>, now: Tick) -> Tick {
        self.make_room(now);
        let bucket_keys = self.bucket_keys(ip, key);
        let buckets = bucket_keys
            .iter()
            .filter_map(|bucket_key| self.buckets.get(bucket_key));
        buckets.map(RateLimiter::available_at).fold(now, Tick::max)
    }

    /// Counts a wrong guess against each of this client's buckets.
    pub fn record_failure(&mut self, ip: IpAddr, key: Option<Digest>, now: Tick) {
        self.make_room(now);
        for bucket_key in self.bucket_keys(ip, key) {
            self.buckets
                .entry(bucket_key)
                .or_insert_with(|| bucket_key.full_bucket())
                .try_acquire(now);
        }
    }

    /// Remembers that a key gave the right password, which earns it a bucket of its own.
    pub fn record_success(&mut self, key: Digest) {
        if self.known_keys.len() >= MAX_KNOWN_KEYS {
            self.older_known_keys = std::mem::take(&mut self.known_keys);
        }
        self.known_keys.insert(key);
    }

    /// Drops the full buckets if there are too many. The rest stay, so a flood of addresses cannot
    /// reset a count.
    fn make_room(&mut self, now: Tick) {
        if self.buckets.len() >= MAX_BUCKETS {
            self.buckets.retain(|_, bucket| !bucket.is_full(now));
        }
    }

    /// The buckets that a guess counts against.
    fn bucket_keys(&self, ip: IpAddr, key: Option<Digest>) -> Vec<BucketKey> {
        let has_room =
            |bucket_key| self.buckets.len() < MAX_BUCKETS || self.buckets.contains_key(&bucket_key);
        if let Some(key) = key
            && (self.known_keys.contains(&key) || self.older_known_keys.contains(&key))
        {
            let bucket_key = BucketKey::KnownKey(key);
            return if has_room(bucket_key) {
                vec![bucket_key]
            } else {
                Vec::new()
            };
        }
        let mut bucket_keys = match ip.to_canonical() {
            IpAddr::V4(ip) => vec![BucketKey::Ipv4(ip)],
            IpAddr::V6(ip) => IPV6_PREFIXES
                .map(|(length, scale)| BucketKey::Ipv6 {
                    prefix: ip.to_bits() >> (128 - length),
                    length,
                    scale,
                })
                .to_vec(),
        };
        if !bucket_keys.iter().all(|&bucket_key| has_room(bucket_key)) {
            bucket_keys.retain(|&bucket_key| has_room(bucket_key));
            bucket_keys.push(BucketKey::Overflow);
        }
        bucket_keys
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRANGER: Digest = Digest([0; 32]);
    const RACER: Digest = Digest([1; 32]);

    /// Makes a wrong guess from each address, and counts those that were checked.
    fn checked(
        limiter: &mut GuessLimiter,
        now: Tick,
        addresses: impl Iterator<Item = String>,
    ) -> u64 {
        let mut count = 0;
        for address in addresses {
            let ip = address.parse().unwrap();
            if limiter.next_guess_at(ip, Some(STRANGER), now) == now {
                limiter.record_failure(ip, Some(STRANGER), now);
                count += 1;
            }
        }
        count
    }

    fn repeated(address: &str) -> impl Iterator<Item = String> {
        std::iter::repeat_n(address.to_owned(), 1000)
    }

    #[test]
    fn an_address_gets_a_burst_and_then_a_steady_rate() {
        let mut limiter = GuessLimiter::default();
        assert_eq!(checked(&mut limiter, Tick(0), repeated("192.0.2.1")), BURST);
        assert_eq!(
            checked(&mut limiter, Tick(0), repeated("::ffff:192.0.2.1")),
            0
        );
        assert_eq!(checked(&mut limiter, Tick(0), repeated("192.0.2.2")), BURST);
        assert_eq!(
            checked(
                &mut limiter,
                Tick(2 * TICKS_PER_GUESS),
                repeated("192.0.2.1")
            ),
            2
        );
    }

    #[test]
    fn an_ipv6_subnet_is_limited_but_one_address_does_not_block_its_neighbours() {
        let mut limiter = GuessLimiter::default();
        assert_eq!(
            checked(&mut limiter, Tick(0), repeated("2001:db8::ffff")),
            BURST
        );
        assert_eq!(
            checked(
                &mut limiter,
                Tick(0),
                (0..1000).map(|n| format!("2001:db8::{n}"))
            ),
            3 * BURST
        );
        assert_eq!(
            checked(
                &mut limiter,
                Tick(0),
                (1..1000).map(|n| format!("2001:db8:0:{n}::"))
            ),
            8 * BURST
        );
    }

    #[test]
    fn a_flood_of_addresses_is_bounded_and_blocks_no_known_key() {
        let mut limiter = GuessLimiter::default();
        limiter.record_success(RACER);
        checked(&mut limiter, Tick(0), repeated("192.0.2.1"));
        checked(
            &mut limiter,
            Tick(0),
            (0..5000).map(|n| Ipv4Addr::from_bits(n).to_string()),
        );
        assert_eq!(limiter.buckets.len(), MAX_BUCKETS + 1);
        assert_eq!(checked(&mut limiter, Tick(0), repeated("192.0.2.1")), 0);
        assert_eq!(
            limiter.next_guess_at([192, 0, 2, 1].into(), Some(RACER), Tick(0)),
            Tick(0)
        );
        assert_eq!(
            checked(
                &mut limiter,
                Tick(BURST * TICKS_PER_GUESS),
                repeated("192.0.2.9")
            ),
            BURST
        );
    }
}
