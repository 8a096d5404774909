//! The thin shell round a replica: its link to a server, its files and its clock.
//!
//! A [`Session`] carries out a [`Plan`] on a thread of its own, so that a slow frame never makes an
//! input late. The window steers it and takes views; a swarm runs many bare [`Client`]s instead.

mod cache;
mod client;
mod failure;
mod gateway;
mod keeper;
mod known_servers;
mod levels;
mod link;
mod plan;
mod venue;

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;

use cubrace_server::bundle::Bundle;
use cubrace_server::program;
use cubrace_shared::sim::Buttons;
use serde_json::json;
use tokio::sync::watch;

pub use client::{Client, Shared, Tally};
pub use failure::Failure;
pub use gateway::{Gateway, find_addresses};
pub use plan::{Plan, Remote, Venue};

use crate::replica::{Command, Press, Replica};
use crate::view::{Cue, View};

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub connection: Connection,
    /// From 0 to 1, while a level is coming.
    pub download: Option<f32>,
    /// Why the map, as last saved, does not load.
    pub map_fault: Option<String>,
    /// Where guests can reach a host.
    pub addresses: Vec<SocketAddr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    #[default]
    Connecting,
    Online,
    Reconnecting,
    /// Call `Session::finish` to learn why.
    Ended,
}

pub struct Session {
    shared: Arc<Shared>,
    /// Dropping it is a request to stop too.
    stop: watch::Sender<bool>,
    thread: JoinHandle<Result<(), Failure>>,
    json: bool,
}

impl Session {
    pub fn start(plan: Plan, bundle: &'static Bundle) -> Self {
        let (shared, json) = (Shared::new(plan.replica_options()), plan.json);
        let (stop, stopped) = watch::channel(false);
        let on_thread = shared.clone();
        let thread = std::thread::spawn(move || {
            let outcome = program::runtime().map_err(Failure::other).and_then(|runtime| {
                let outcome = runtime.block_on(venue::play(plan, bundle, on_thread.clone(), stopped));
                runtime.shutdown_background();
                outcome
            });
            on_thread.state().status.connection = Connection::Ended;
            outcome
        });
        Self { shared, stop, thread, json }
    }

    pub fn hold(&self, buttons: Buttons) {
        self.with_replica(|replica| replica.controls.buttons = buttons);
    }

    /// Clockwise. It shows in the very next view.
    pub fn turn(&self, degrees: f64) {
        self.with_replica(|replica| {
            replica.controls.look = (replica.controls.look + degrees).rem_euclid(360.0)
        });
    }

    pub fn press(&self, press: Press) {
        self.with_replica(|replica| replica.controls.press = Some(press));
    }

    pub fn command(&self, command: Command) {
        self.with_replica(|replica| replica.command(command));
    }

    pub fn take_cues(&self) -> Vec<Cue> {
        self.with_replica(Replica::take_cues)
    }

    pub fn view(&self) -> View {
        let (mut state, now) = (self.shared.state(), self.shared.now());
        state.replica.advance(now);
        state.replica.view(now)
    }

    pub fn status(&self) -> Status {
        self.shared.state().status.clone()
    }

    /// The ticks up to now are made first, so that a change counts from this moment and no earlier.
    fn with_replica<T>(&self, work: impl FnOnce(&mut Replica) -> T) -> T {
        let replica = &mut self.shared.state().replica;
        replica.advance(self.shared.now());
        work(replica)
    }

    /// Leaves, if it has not ended already, and says how it ended.
    pub fn finish(self) -> Result<(), Failure> {
        self.stop.send_replace(true);
        self.wait()
    }

    /// Waits for it to end by itself.
    pub fn wait(self) -> Result<(), Failure> {
        let outcome = self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if self.json {
            program::print_line(json!(self.shared.state().replica.end_report()));
        }
        outcome
    }
}
