//! A [`WebSession`] is a session as the app holds it. Its [`Driver`] is polled between the page's events.

mod driver;
mod remote;
mod solo;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use cubrace_core::sim::Buttons;
use cubrace_game::platform::{LaunchRequest, SessionFailure, SessionHandle};
use cubrace_game::replica::{ButtonPress, PlayerCommand, Replica};
use cubrace_game::session::SessionStatus;
use cubrace_game::view::{FeedbackEvent, RaceView};

use crate::executor::WebExecutor;
use crate::page;
use driver::Driver;

#[derive(Clone)]
pub struct WebSession(Rc<RefCell<Driver>>);

impl WebSession {
    pub fn start(request: &LaunchRequest, executor: &WebExecutor) -> Self {
        Self(Rc::new(Driver::start(request, executor).into()))
    }

    /// Does all that is due. Returns false once the session needs no more polling.
    pub fn poll(&self, now: Duration) -> bool {
        self.0.borrow_mut().poll(now)
    }

    /// Runs `work` on the replica. The ticks up to now are made first, so that a change counts from
    /// this moment and no earlier.
    fn with_replica<T>(&self, work: impl FnOnce(&mut Replica, Duration) -> T) -> T {
        let replica = &mut self.0.borrow_mut().session.replica;
        let now = page::now();
        replica.advance(now);
        work(replica, now)
    }
}

impl SessionHandle for WebSession {
    fn set_held_buttons(&self, buttons: Buttons) {
        self.with_replica(|replica, _| replica.controls.buttons = buttons);
    }

    fn turn(&self, degrees: f64) {
        self.with_replica(|replica, _| replica.controls.turn(degrees));
    }

    fn set_opens_doors(&self, opens_doors: bool) {
        self.with_replica(|replica, _| replica.controls.opens_doors = opens_doors);
    }

    fn press(&self, press: ButtonPress) {
        self.with_replica(|replica, _| replica.controls.press = Some(press));
    }

    fn command(&self, command: PlayerCommand) {
        self.with_replica(|replica, _| replica.command(command));
    }

    fn view(&self) -> RaceView {
        self.with_replica(|replica, now| replica.view(now))
    }

    fn status(&self) -> SessionStatus {
        self.0.borrow().session.status.clone()
    }

    fn take_feedback(&self) -> Vec<FeedbackEvent> {
        self.0.borrow_mut().session.replica.take_feedback()
    }

    /// A page has no guests to send images to.
    fn share_images(&self, _images: Vec<String>) {}

    /// A page hosts no game.
    fn race_next(&self, _map: std::path::PathBuf) {}

    fn server_label(&self) -> String {
        page::server_address()
    }

    fn leave(self: Box<Self>) {
        self.0.borrow_mut().leave(page::now());
    }

    fn into_outcome(self: Box<Self>) -> Result<(), SessionFailure> {
        self.0.borrow_mut().outcome.take().unwrap_or(Ok(()))
    }
}
