//! The menu's search for games on the LAN.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use cubrace_game::platform::PlatformEvent;

use super::{EventSender, describe};
use crate::discovery::LanBrowser;

/// How often the app is sent the list of games.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);
/// How soon a search that has failed is started again. A running one is never restarted, so
/// that its queries back off.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

/// A thread that searches until this is dropped.
pub struct LanSearch {
    /// Nothing is sent on it. The thread stops when it disconnects.
    _keep_alive: Sender<()>,
}

impl LanSearch {
    pub(super) fn start(sender: EventSender) -> Self {
        let (keep_alive, stop) = mpsc::channel();
        std::thread::spawn(move || search(&sender, &stop));
        Self {
            _keep_alive: keep_alive,
        }
    }
}

fn search(sender: &EventSender, stop: &Receiver<()>) {
    let mut browser = LanBrowser::start().map_err(describe);
    let mut started_at = Instant::now();
    loop {
        let games = match &mut browser {
            Ok(browser) => Ok(browser.games()),
            Err(error) => Err(error.clone()),
        };
        sender.send(PlatformEvent::LanSearched(games));
        if stop.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
        let is_running = browser.as_ref().is_ok_and(|browser| !browser.has_stopped());
        if !is_running && started_at.elapsed() > RETRY_INTERVAL {
            drop(browser);
            browser = LanBrowser::start().map_err(describe);
            started_at = Instant::now();
        }
    }
}
