//! The download policy: a level comes from the cache, or else from the server. A download
//! that does not match its hash is tried again, but not for ever.

use cubrace_core::digest::Digest;
use cubrace_core::protocol::{LevelInfo, LevelPackage};

use super::level_job::{LevelJob, LevelJobOutcome, LevelJobResult};
use crate::replica::UnpackedLevel;

const MAX_FETCHES: u32 = 3;

/// What the session must do next about a level.
pub enum DownloadStep {
    /// Ask the server for it.
    Fetch(Digest),
    Ready {
        level: UnpackedLevel,
        downloaded_bytes: usize,
    },
    /// End the session, for this reason.
    GiveUp(String),
}

/// Gets one level at a time. It runs one job at a time too, so a server cannot pile them up.
pub struct LevelDownloader {
    needs_route: bool,
    /// The level that is being looked up or downloaded.
    wanted: Option<LevelInfo>,
    /// How many times that level has been asked for.
    fetches: u32,
    /// The job to run next. A newer one replaces it.
    queued_job: Option<LevelJob>,
    is_job_running: bool,
}

impl LevelDownloader {
    pub fn new(needs_route: bool) -> Self {
        Self {
            needs_route,
            wanted: None,
            fetches: 0,
            queued_job: None,
            is_job_running: false,
        }
    }

    /// Starts to get a level. A download of the same level is left to finish.
    pub fn want(&mut self, level: LevelInfo) {
        if !self.is_wanted(level.digest) {
            self.fetches = 0;
            self.queue_job(level.digest, None);
        }
        self.wanted = Some(level);
    }

    /// The share of the download that `bytes_received` is, while there is a download.
    pub fn progress(&self, bytes_received: usize) -> Option<f32> {
        let size = self.downloading()?.bytes.max(1);
        Some((bytes_received as f32 / size as f32).min(1.0))
    }

    /// Takes a download that claims to have the hash `claimed`.
    pub fn receive_package(
        &mut self,
        claimed: Digest,
        package: LevelPackage,
    ) -> Option<DownloadStep> {
        let wanted = self.downloading()?;
        // One that is cut short was cancelled for another, which is on its way.
        if wanted.digest != claimed || package.bytes().len() < wanted.bytes as usize {
            return None;
        }
        if package.digest() != claimed {
            return Some(self.fetch(claimed));
        }
        self.queue_job(claimed, Some(package));
        None
    }

    /// Takes a level from a room in this process.
    pub fn receive_unpacked(&mut self, level: UnpackedLevel) -> Option<DownloadStep> {
        if self.downloading()?.digest != level.digest {
            return None;
        }
        self.stop();
        Some(DownloadStep::Ready {
            level,
            downloaded_bytes: 0,
        })
    }

    /// Takes the next job, unless one is still running.
    pub fn start_job(&mut self) -> Option<LevelJob> {
        if self.is_job_running {
            return None;
        }
        let job = self.queued_job.take()?;
        self.is_job_running = true;
        Some(job)
    }

    pub fn finish_job(&mut self, result: LevelJobResult) -> Option<DownloadStep> {
        self.is_job_running = false;
        if !self.is_wanted(result.digest) {
            return None;
        }
        let step = match result.outcome {
            LevelJobOutcome::CacheMiss => self.fetch(result.digest),
            LevelJobOutcome::Ready {
                level,
                downloaded_bytes,
            } => {
                self.stop();
                DownloadStep::Ready {
                    level,
                    downloaded_bytes,
                }
            }
            LevelJobOutcome::Malformed(error) => {
                self.give_up(format!("its map is malformed: {error}"))
            }
        };
        Some(step)
    }

    fn is_wanted(&self, digest: Digest) -> bool {
        self.wanted.is_some_and(|wanted| wanted.digest == digest)
    }

    /// The wanted level, if it has been asked for.
    fn downloading(&self) -> Option<LevelInfo> {
        if self.fetches == 0 {
            return None;
        }
        self.wanted
    }

    fn queue_job(&mut self, digest: Digest, download: Option<LevelPackage>) {
        self.queued_job = Some(LevelJob {
            digest,
            download,
            needs_route: self.needs_route,
        });
    }

    fn fetch(&mut self, digest: Digest) -> DownloadStep {
        if self.fetches == MAX_FETCHES {
            return self.give_up("its map keeps arriving damaged".into());
        }
        self.fetches += 1;
        DownloadStep::Fetch(digest)
    }

    fn give_up(&mut self, cause: String) -> DownloadStep {
        self.stop();
        DownloadStep::GiveUp(cause)
    }

    /// Stops getting the wanted level.
    pub fn stop(&mut self) {
        self.wanted = None;
        self.queued_job = None;
    }
}

#[cfg(test)]
mod tests {
    use cubrace_core::cub::sketch;
    use cubrace_core::map::Level;

    use super::*;

    fn package() -> LevelPackage {
        LevelPackage::pack(&Level::new(sketch("1111\n1EG1\n1111"), Vec::new()).unwrap())
    }

    fn run_job(downloader: &mut LevelDownloader) -> Option<DownloadStep> {
        let job = downloader.start_job()?;
        downloader.finish_job(job.run(None))
    }

    /// A downloader that has missed the cache and asked for `package` once.
    fn fetching(package: &LevelPackage) -> LevelDownloader {
        let mut downloader = LevelDownloader::new(false);
        downloader.want(package.info());
        let step = run_job(&mut downloader);
        assert!(matches!(step, Some(DownloadStep::Fetch(_))));
        downloader
    }

    #[test]
    fn a_new_round_on_the_same_level_and_a_cancelled_download_do_not_start_it_again() {
        let package = package();
        let digest = package.digest();
        let mut downloader = fetching(&package);
        downloader.want(package.info());
        let cut_short = package.bytes()[..9].to_vec().into();
        assert!(downloader.receive_package(digest, cut_short).is_none());
        assert!(downloader.start_job().is_none());

        downloader.receive_package(digest, package);
        let step = run_job(&mut downloader);
        assert!(matches!(step, Some(DownloadStep::Ready { .. })));
    }

    #[test]
    fn a_level_that_keeps_arriving_damaged_is_given_up() {
        let package = package();
        let damaged = LevelPackage::from(vec![0; package.bytes().len()]);
        let mut downloader = fetching(&package);
        for _ in 1..MAX_FETCHES {
            let step = downloader.receive_package(package.digest(), damaged.clone());
            assert!(matches!(step, Some(DownloadStep::Fetch(_))));
        }
        let step = downloader.receive_package(package.digest(), damaged);
        assert!(matches!(step, Some(DownloadStep::GiveUp(_))));
    }
}
