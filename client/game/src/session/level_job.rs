//! The slow parts of getting a level, which a session hands to its driver.

use std::sync::Arc;

use cubrace_core::codec::DecodeError;
use cubrace_core::digest::Digest;
use cubrace_core::map::Level;
use cubrace_core::protocol::LevelPackage;
use cubrace_core::solver;

use crate::pace::SplitGates;
use crate::replica::UnpackedLevel;

/// A platform's cache of downloaded levels.
pub trait LevelStore {
    /// The package with this hash, if it is stored and intact.
    fn get(&self, digest: Digest) -> Option<LevelPackage>;

    /// Stores a package, if it can.
    fn put(&self, package: &LevelPackage);
}

/// A level to look up in the cache, or a download to unpack. Either can take seconds.
pub struct LevelJob {
    pub(super) digest: Digest,
    /// The download, which matches `digest`. None to look in the cache.
    pub(super) download: Option<LevelPackage>,
    /// Whether to solve the map whatever its size, for an autopilot.
    pub(super) needs_route: bool,
}

/// The result of a [`LevelJob`].
pub struct LevelJobResult {
    pub(super) digest: Digest,
    pub(super) outcome: LevelJobOutcome,
}

pub(super) enum LevelJobOutcome {
    Ready {
        level: UnpackedLevel,
        downloaded_bytes: usize,
    },
    CacheMiss,
    Malformed(DecodeError),
}

impl LevelJobResult {
    /// The level, if the job got it.
    pub fn level(&self) -> Option<&Arc<Level>> {
        match &self.outcome {
            LevelJobOutcome::Ready { level, .. } => Some(&level.level),
            LevelJobOutcome::CacheMiss | LevelJobOutcome::Malformed(_) => None,
        }
    }
}

impl LevelJob {
    /// The hash that it will look up in the cache, for a platform that has to read that ahead.
    pub fn cache_lookup(&self) -> Option<Digest> {
        self.download.is_none().then_some(self.digest)
    }

    /// Does the work. A download that unpacks is put in `cache`.
    pub fn run(self, cache: Option<&dyn LevelStore>) -> LevelJobResult {
        let outcome = match &self.download {
            Some(package) => self.unpack_download(package, cache),
            None => self.look_up(cache),
        };
        LevelJobResult {
            digest: self.digest,
            outcome,
        }
    }

    fn look_up(&self, cache: Option<&dyn LevelStore>) -> LevelJobOutcome {
        if let Some(cache) = cache
            && let Some(package) = cache.get(self.digest)
            && let Ok(level) = self.unpack(&package)
        {
            LevelJobOutcome::Ready {
                level,
                downloaded_bytes: 0,
            }
        } else {
            LevelJobOutcome::CacheMiss
        }
    }

    fn unpack_download(
        &self,
        package: &LevelPackage,
        cache: Option<&dyn LevelStore>,
    ) -> LevelJobOutcome {
        let level = match self.unpack(package) {
            Ok(level) => level,
            Err(error) => return LevelJobOutcome::Malformed(error),
        };
        if let Some(cache) = cache {
            cache.put(package);
        }
        LevelJobOutcome::Ready {
            level,
            downloaded_bytes: package.bytes().len(),
        }
    }

    fn unpack(&self, package: &LevelPackage) -> Result<UnpackedLevel, DecodeError> {
        let level = package.unpack()?;
        let route = if self.needs_route {
            solver::find_route(level.map())
        } else if SplitGates::supports(level.map()) {
            solver::find_route_quickly(level.map())
        } else {
            None
        };
        Ok(UnpackedLevel {
            digest: self.digest,
            level: Arc::new(level),
            route,
        })
    }
}
