//! A room's slow work, done on other threads so that no tick waits for a disk.

use std::sync::Arc;

use cubrace_shared::digest::Digest;
use cubrace_shared::protocol::{RacerId, RoundId, ServerMessage};
use tokio::task::JoinSet;
use tracing::{error, warn};

use super::Hub;
use crate::playlist::Entry;
use crate::records::judge;
use crate::room::{Conclusion, Judgement};

pub enum Done {
    /// None if no map loads any more.
    Loaded(Option<Entry>),
    /// The entry's course is a new one if its file was saved and loads.
    LookedAtFile(Entry),
    Judged(Judgement),
    Ghosts(RacerId, ServerMessage),
}

pub struct Chores {
    hub: Arc<Hub>,
    running: JoinSet<Done>,
}

impl Chores {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self { hub, running: JoinSet::new() }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// None if there are none. A panic in a chore is the room's panic.
    pub async fn next_done(&mut self) -> Option<Done> {
        match self.running.join_next().await? {
            Ok(done) => Some(done),
            Err(failure) => std::panic::resume_unwind(failure.try_into_panic().ok()?),
        }
    }

    fn start(&mut self, chore: impl FnOnce(&Hub) -> Done + Send + 'static) {
        let hub = self.hub.clone();
        self.running.spawn_blocking(move || chore(&hub));
    }

    pub fn load_from(&mut self, position: usize) {
        self.start(move |hub| {
            let loaded = hub.options.playlist.load_from(position);
            Done::Loaded(
                loaded.inspect_err(|refusal| error!("no map can be played: {}", refusal.summary())).ok(),
            )
        });
    }

    pub fn look_at_file(&mut self, mut entry: Entry) {
        self.start(move |hub| {
            if let Some(outcome) = hub.options.playlist.reload_if_saved(&mut entry) {
                let refusal = outcome.err().inspect(|refusal| warn!("the last good map is kept:\n{refusal}"));
                *hub.map_fault.lock() = refusal.map(|refusal| refusal.summary());
            }
            Done::LookedAtFile(entry)
        });
    }

    pub fn judge(&mut self, conclusion: Arc<Conclusion>) {
        self.start(move |hub| {
            let checked = judge(&conclusion);
            Done::Judged(hub.with_records(|records| checked.enter_in(records)))
        });
    }

    pub fn find_ghosts(&mut self, to: RacerId, key: Digest, round: RoundId, course: Digest) {
        self.start(move |hub| {
            let ghost = |key| hub.with_records(|records| records?.ghost(course, key).ok()?.map(Arc::new));
            Done::Ghosts(to, ServerMessage::Ghosts { round, own: ghost(Some(key)), record: ghost(None) })
        });
    }
}
