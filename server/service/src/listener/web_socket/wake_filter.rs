//! Polling a task's quiet sources only when one of them has woken it. With hundreds of connections,
//! each source that is polled for nothing is a cache miss.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

/// A waker that notes that it was woken, and passes that on to the task that made it.
pub struct WakeFilter {
    is_woken: AtomicBool,
    task: Waker,
}

impl Wake for WakeFilter {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::Release);
        self.task.wake_by_ref();
    }
}

impl WakeFilter {
    /// Makes a filter for the calling task, and for no other.
    pub async fn new() -> Arc<Self> {
        Arc::new(Self {
            is_woken: AtomicBool::new(true),
            task: poll_fn(|context| Poll::Ready(context.waker().clone())).await,
        })
    }

    /// Runs `future`. Each call must wait on the same sources, and those must keep their waker when
    /// the future is dropped, as whatever has a `poll_` method does.
    pub async fn run<T>(self: &Arc<Self>, future: impl Future<Output = T>) -> T {
        let mut future = pin!(future);
        poll_fn(|_| {
            if !self.is_woken.swap(false, Ordering::Acquire) {
                return Poll::Pending;
            }
            let waker = Waker::from(self.clone());
            let polled = future.as_mut().poll(&mut Context::from_waker(&waker));
            if polled.is_ready() {
                // More may be ready already.
                self.is_woken.store(true, Ordering::Release);
            }
            polled
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_source_is_polled_only_until_it_is_empty_and_after_it_wakes() {
        let filter = WakeFilter::new().await;
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let mut polls = 0;
        let mut next = || {
            let counted = poll_fn(|context| {
                polls += 1;
                receiver.poll_recv(context)
            });
            filter.run(counted).now_or_never().flatten()
        };
        assert_eq!([next(), next(), next()], [None; 3]);
        sender.send(1).unwrap();
        sender.send(2).unwrap();
        assert_eq!(
            [next(), next(), next(), next()],
            [Some(1), Some(2), None, None]
        );
        assert_eq!(polls, 4);
    }
}
