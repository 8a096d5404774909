//! The thin shell round a [`Room`]: its clock, its members' lines and its chores. A panic here ends
//! this room and nothing else.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use cubrace_shared::protocol::{ClientMessage, DEFAULT_ROOM, Farewell, RacerId};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval, sleep_until};

use super::chores::{Chores, Done};
use super::membership::{Outlet, PeerId};
use super::pulse::Pulse;
use super::{Hub, Mail, log};
use crate::course::Course;
use crate::net::frames::frame;
use crate::playlist::Entry;
use crate::room::{Arrival, Output, Room};

/// An honest client sends one every other tick, though a link can bunch them up. The rest wait in a
/// small buffer, from which the oldest are dropped.
const DATAGRAMS_A_TICK: usize = 8;
/// Quick enough that an edit seems to show as it is saved.
const FILE_WATCH_INTERVAL: Duration = Duration::from_millis(250);

pub enum Command {
    Join { arrival: Box<Arrival>, outlet: Outlet, reply: oneshot::Sender<Result<PeerId, Farewell>> },
    Message(PeerId, ClientMessage),
    Disconnect(PeerId),
    ShutDown,
}

/// The queue has no bound of its own: each connection's messages are rate-limited.
pub fn spawn(hub: Arc<Hub>, name: String) -> mpsc::UnboundedSender<Command> {
    let (sender, mut commands) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut chores = Chores::new(hub.clone());
        chores.load_from(if name == DEFAULT_ROOM { hub.showing.lock().0 } else { 0 });
        let Some(Done::Loaded(Some(entry))) = chores.next_done().await else {
            commands.close();
            while let Some(command) = commands.recv().await {
                if let Command::Join { reply, .. } = command {
                    let _ = reply.send(Err(Farewell::NoMap));
                }
            }
            return;
        };
        let room = Room::new(name.clone(), hub.room_settings(), entry.course.clone());
        let (outlets, racers) = Default::default();
        let mut task = RoomTask {
            hub,
            name,
            room,
            current: entry.clone(),
            upcoming: entry,
            chores,
            outlets,
            racers,
            peers_so_far: 0,
            seats_counted: 0,
        };
        task.publish_map();
        task.run(&mut commands).await;
    });
    sender
}

struct RoomTask {
    hub: Arc<Hub>,
    name: String,
    room: Room,
    /// The map that was loaded last, which after a race is the next one.
    upcoming: Entry,
    /// The map of the current round.
    current: Entry,
    chores: Chores,
    outlets: HashMap<RacerId, (PeerId, Outlet)>,
    racers: HashMap<PeerId, RacerId>,
    peers_so_far: u64,
    /// This room's share of the hub's count.
    seats_counted: usize,
}

impl RoomTask {
    async fn run(&mut self, commands: &mut mpsc::UnboundedReceiver<Command>) {
        let (mut pulse, mut file_watch) = (Pulse::new(), interval(FILE_WATCH_INTERVAL));
        file_watch.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.close_if_deserted(commands) {
            tokio::select! {
                () = sleep_until(pulse.next()) => {
                    self.tick();
                    pulse.beat();
                }
                Some(done) = self.chores.next_done() => self.finish_chore(done),
                Some(command) = commands.recv() => match command {
                    Command::Join { arrival, outlet, reply } => self.join(*arrival, outlet, reply),
                    Command::Message(peer, message) => {
                        if let Some(&id) = self.racers.get(&peer) {
                            self.room.receive(id, message);
                        }
                    }
                    Command::Disconnect(peer) => {
                        if let Some(&id) = self.racers.get(&peer) {
                            self.disconnect(id);
                        }
                    }
                    Command::ShutDown => return self.shut_down().await,
                },
                _ = file_watch.tick(), if self.hub.options.solo && self.chores.is_idle() => {
                    self.chores.look_at_file(self.current.clone());
                }
            }
            self.carry_out_output();
        }
    }

    /// An empty room stops ticking, so an empty server sleeps.
    fn close_if_deserted(&self, commands: &mut mpsc::UnboundedReceiver<Command>) -> bool {
        if self.seats_counted > 0 || self.room.is_busy() || !self.chores.is_idle() {
            return false;
        }
        let _nobody_can_join = self.hub.rooms.lock();
        if commands.is_empty() {
            commands.close();
        }
        commands.is_closed()
    }

    fn tick(&mut self) {
        for (&id, (_, outlet)) in &mut self.outlets {
            for datagram in std::iter::from_fn(|| outlet.datagrams.try_receive()).take(DATAGRAMS_A_TICK) {
                self.room.receive_datagram(id, &datagram);
            }
        }
        self.room.tick();
    }

    fn join(&mut self, arrival: Arrival, outlet: Outlet, reply: oneshot::Sender<Result<PeerId, Farewell>>) {
        let id = match self.room.join(arrival, self.hub.racers() < self.hub.max_racers()) {
            Ok(id) => id,
            Err(farewell) => {
                let _ = reply.send(Err(farewell));
                return;
            }
        };
        self.hang_up(id, Farewell::Replaced);
        self.peers_so_far += 1;
        let peer = PeerId(self.peers_so_far);
        self.outlets.insert(id, (peer, outlet));
        self.racers.insert(peer, id);
        if reply.send(Ok(peer)).is_err() {
            self.disconnect(id);
        }
    }

    fn hang_up(&mut self, id: RacerId, farewell: Farewell) {
        if let Some((peer, outlet)) = self.outlets.remove(&id) {
            self.racers.remove(&peer);
            outlet.post(Mail::Farewell(farewell));
        }
    }

    fn disconnect(&mut self, id: RacerId) {
        self.hang_up(id, Farewell::Goodbye);
        self.room.disconnect(id);
    }

    fn post(&mut self, id: RacerId, mail: Mail) {
        if self.outlets.get(&id).is_some_and(|(_, outlet)| !outlet.post(mail)) {
            self.disconnect(id);
        }
    }

    fn carry_out_output(&mut self) {
        for output in self.room.take_output() {
            match output {
                Output::Datagram(id, bytes) => {
                    if let Some((_, outlet)) = self.outlets.get(&id) {
                        outlet.datagrams.send(bytes);
                    }
                }
                Output::Message(id, message) => self.post(id, Mail::Frame(frame(&message))),
                Output::Broadcast(ids, message) => {
                    let frame = frame(&message);
                    ids.into_iter().for_each(|id| self.post(id, Mail::Frame(frame.clone())));
                }
                Output::Upload(id, package) => self.post(id, Mail::Level(package)),
                Output::Dismiss(id, farewell) => self.hang_up(id, farewell),
                Output::WantGhosts { to, key, round, course } => {
                    self.chores.find_ghosts(to, key, round, course)
                }
                Output::WantCourse => self.chores.load_from(self.current.position + 1),
                Output::Opened(course) => self.note_round(&course),
                Output::Concluded(conclusion) => self.chores.judge(conclusion),
                Output::Note(note) => log::note(&self.name, &note, self.hub.options.json),
            }
        }
        self.count_seats(self.room.guests());
    }

    fn count_seats(&mut self, seats: usize) {
        let change = seats.wrapping_sub(std::mem::replace(&mut self.seats_counted, seats));
        self.hub.seats.fetch_add(change, Ordering::Relaxed);
    }

    fn finish_chore(&mut self, done: Done) {
        match done {
            Done::Loaded(entry) => {
                self.upcoming = entry.unwrap_or_else(|| self.current.clone());
                self.room.offer(self.upcoming.course.clone());
                self.publish_map();
            }
            Done::LookedAtFile(entry) if entry.position == self.current.position => {
                if !Arc::ptr_eq(&entry.course, &self.current.course) {
                    self.room.reload(entry.course.clone());
                }
                self.current = entry;
            }
            Done::LookedAtFile(_) => {}
            Done::Judged(judgement) => self.room.announce(judgement),
            Done::Ghosts(id, ghosts) => self.post(id, Mail::Frame(frame(&ghosts))),
        }
    }

    /// A restart opens a round on the current map, whatever has been loaded since.
    fn note_round(&mut self, course: &Arc<Course>) {
        if Arc::ptr_eq(course, &self.upcoming.course) {
            self.current = self.upcoming.clone();
        }
    }

    fn publish_map(&self) {
        if self.name == DEFAULT_ROOM {
            *self.hub.showing.lock() = (self.upcoming.position, self.upcoming.course.name.clone());
        }
    }

    async fn shut_down(&mut self) {
        self.room.wind_up();
        self.carry_out_output();
        while self.room.is_judging()
            && let Some(done) = self.chores.next_done().await
        {
            self.finish_chore(done);
            self.carry_out_output();
        }
        for id in self.outlets.keys().copied().collect::<Vec<_>>() {
            self.hang_up(id, Farewell::ShuttingDown);
        }
    }
}

impl Drop for RoomTask {
    fn drop(&mut self) {
        self.count_seats(0);
    }
}
