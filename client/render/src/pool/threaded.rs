//! A rayon thread pool that shares out the painting of large pictures.

use std::cell::OnceCell;
use std::num::NonZero;
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::paint::ThreadScratch;

/// The smallest picture that is shared among threads by default. A smaller one takes about a
/// millisecond, and waking threads would cost more processor time than it saves waiting.
const MIN_PARALLEL_PIXELS: usize = 4_000_000;
/// The most threads used by default. More would only queue for the memory.
const MAX_DEFAULT_THREADS: usize = 4;

thread_local! {
    /// A thread can join only one pool, so its renderers share it. The first picture that needs the
    /// pool starts it, and sets its size. None if it could not be started.
    static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
}

/// The threads that paint a frame, each with a [`ThreadScratch`] of its own.
pub(crate) struct RenderPool {
    /// The smallest picture that is shared out.
    min_parallel_pixels: usize,
    /// One for each thread.
    scratches: Vec<ThreadScratch>,
}

impl RenderPool {
    /// A given count of `threads` paints every picture. By default only large ones are shared.
    pub fn new(threads: Option<usize>) -> Self {
        let count = threads.unwrap_or_else(default_thread_count).max(1);
        Self {
            min_parallel_pixels: if threads.is_some() {
                0
            } else {
                MIN_PARALLEL_PIXELS
            },
            scratches: (0..count).map(|_| ThreadScratch::default()).collect(),
        }
    }

    /// Runs `job` once on each thread that a picture of this size uses, and waits for them all.
    pub fn run(&mut self, width: usize, height: usize, job: impl Fn(&mut ThreadScratch) + Sync) {
        let parallel = self.scratches.len() > 1 && width * height >= self.min_parallel_pixels;
        let count = if parallel { self.scratches.len() } else { 1 };
        let scratches = &mut self.scratches[..count];
        for scratch in scratches.iter_mut() {
            scratch.resize(width);
        }
        POOL.with(|pool| {
            if parallel && let Some(pool) = pool.get_or_init(|| start_pool(count)) {
                pool.install(|| fork_join(scratches, &job));
            } else {
                job(&mut scratches[0]);
            }
        });
    }
}

/// Starts a pool of `count` threads, of which the caller is one. It then paints while the others
/// wake, and does not itself have to be woken at the end.
fn start_pool(count: usize) -> Option<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(count)
        .use_current_thread()
        .thread_name(|index| format!("paint-{index}"))
        .build()
        .inspect_err(|error| tracing::warn!("drawing on one thread: {error}"))
        .ok()
}

fn default_thread_count() -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    cores.min(MAX_DEFAULT_THREADS)
}

/// Runs `job` on each of `scratches` in parallel. Unlike spawning, `join` does not allocate.
fn fork_join(scratches: &mut [ThreadScratch], job: &(impl Fn(&mut ThreadScratch) + Sync)) {
    if let [scratch] = scratches {
        job(scratch);
        return;
    }
    let (left, right) = scratches.split_at_mut(scratches.len() / 2);
    rayon::join(|| fork_join(left, job), || fork_join(right, job));
}
