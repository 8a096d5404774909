use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use cubrace_shared::digest::Digest;
use cubrace_shared::protocol::{self, Farewell, RacerId};
use cubrace_shared::text::counted;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tracing::info;

use super::bans::{Ban, Bans};
use super::suspects::Who;
use super::{Answer, Listing, Order, Outcome, Status, Task};
use crate::hub::{Hub, RoomHandle, RoomTask, room_name};
use crate::records::{Entry, Records};
use crate::room::Stage;

pub struct Office {
    pub hub: Arc<Hub>,
    pub name: String,
    bans: Mutex<Bans>,
    /// Orders are taken one at a time, so that two changes to the bans cannot undo each other.
    counter: tokio::sync::Mutex<()>,
}

impl Office {
    pub fn open(hub: Arc<Hub>, name: String) -> anyhow::Result<Self> {
        Ok(Self { bans: Mutex::new(Bans::load(&hub.options.data)?), hub, name, counter: Default::default() })
    }

    pub fn status(&self) -> Status {
        Status::of(&self.hub, &self.name)
    }

    pub fn is_banned(&self, key: Digest, address: Option<IpAddr>) -> bool {
        self.bans.lock().cover(&key.to_string(), address)
    }

    pub async fn carry_out(&self, order: Order) -> Answer {
        let _one_at_a_time = self.counter.lock().await;
        let outcome = self.attempt(order.task, order.room.as_deref()).await;
        if let Ok(Outcome::Done(what)) = &outcome {
            info!(what, "admin");
        }
        outcome.map_err(|error| format!("{error:#}"))
    }

    async fn attempt(&self, task: Task, room: Option<&str>) -> anyhow::Result<Outcome> {
        let done = match task {
            Task::List => {
                let racers = self.racers(room).await;
                return Ok(Outcome::List { racers, bans: self.bans.lock().list.clone() });
            }
            Task::Kick { who } => {
                let racers = Who(&who).among_racers(&self.racers(room).await)?;
                ensure!(!racers.is_empty(), "nobody here answers to {who:?}. See `server admin list`");
                format!("Kicked {}.", self.remove(racers, Farewell::Kicked).await)
            }
            Task::Ban { who } => self.ban(Who(&who), room).await?,
            Task::Unban { who } => self.unban(Who(&who)).await?,
            Task::Forget { who } => self.forget(Who(&who)).await?,
            Task::Say { words } => {
                let rooms = self.rooms(room);
                for (_, room) in &rooms {
                    let line = words.join(" ");
                    room.visit(move |task| task.room.say(&line)).await;
                }
                format!("Said in {}.", counted(rooms.len(), "room"))
            }
            Task::Hold { held } => {
                self.in_room(room, move |task| task.room.order(protocol::Order::Hold(held))).await?;
                if held { "The lobby is held." } else { "The lobby is no longer held." }.into()
            }
            Task::Start => self.in_room(room, start).await??,
            Task::Skip => {
                self.in_room(room, |task| task.room.order(protocol::Order::Skip)).await?;
                "Skipped.".into()
            }
            Task::Map { map } => {
                let hub = self.hub.clone();
                let entry =
                    spawn_blocking(move || hub.options.playlist.load_out_of_turn(map.as_ref())).await??;
                let done = format!("The next map is {}.", entry.course.name);
                self.in_room(room, |task| task.play_next(entry)).await?;
                done
            }
        };
        Ok(Outcome::Done(done))
    }

    async fn in_room<T: Send + 'static>(
        &self,
        room: Option<&str>,
        work: impl FnOnce(&mut RoomTask) -> T + Send + 'static,
    ) -> anyhow::Result<T> {
        let room = room_name(room.unwrap_or_default());
        self.hub.visit(&room, work).await.with_context(|| format!("no room named {room:?} is open"))
    }

    fn rooms(&self, only: Option<&str>) -> Vec<(String, RoomHandle)> {
        let all = self.hub.rooms().into_iter();
        all.filter(|(name, _)| only.is_none_or(|only| room_name(only) == *name)).collect()
    }

    async fn racers(&self, room: Option<&str>) -> Vec<Listing> {
        let mut racers = Vec::new();
        for (name, room) in self.rooms(room) {
            racers.extend(room.visit(move |task| listings(&name, task)).await.unwrap_or_default());
        }
        racers
    }

    /// Says how many went.
    async fn remove(&self, racers: Vec<Listing>, why: Farewell) -> String {
        for racer in &racers {
            let id = RacerId(racer.id);
            self.hub.visit(&racer.room, move |task| task.room.dismiss(id, why)).await;
        }
        counted(racers.len(), "racer")
    }

    /// A name bans a key and never an address, which a whole party may share.
    async fn ban(&self, who: Who<'_>, room: Option<&str>) -> anyhow::Result<String> {
        let here = who.among_racers(&self.racers(room).await)?;
        let ban = match (who.address(), here.first(), who.0.parse::<Digest>()) {
            (Some(address), ..) => Ban { address: Some(address), ..Ban::default() },
            (_, Some(racer), _) => {
                Ban { name: Some(racer.name.clone()), key: Some(racer.key.clone()), address: None }
            }
            (.., Ok(key)) => Ban { key: Some(key.to_string()), ..Ban::default() },
            _ if who.is_key() => {
                let entry = self.with_records_of(&who, |_, found| Ok(found[0].clone())).await?;
                Ban { name: Some(entry.name), key: Some(entry.key), address: None }
            }
            _ => bail!(
                "nobody here answers to {:?}. For someone who has left, give a key from `server records`",
                who.0
            ),
        };
        let mut bans = self.bans.lock().clone();
        bans.list.retain(|old| (&old.key, old.address) != (&ban.key, ban.address));
        bans.list.push(ban);
        self.adopt(bans.clone()).await?;
        let mut banned = self.racers(None).await;
        banned.retain(|racer| racer.address.is_some() && bans.cover(&racer.key, racer.address));
        Ok(format!("Banned {:?}, and removed {}.", who.0, self.remove(banned, Farewell::Banned).await))
    }

    async fn unban(&self, who: Who<'_>) -> anyhow::Result<String> {
        let before = self.bans.lock().clone();
        let lifted = who.among(&before.list);
        ensure!(!lifted.is_empty(), "no ban answers to {:?}. See `server admin list`", who.0);
        let mut bans = before.clone();
        bans.list.retain(|ban| !lifted.contains(&ban));
        self.adopt(bans).await?;
        Ok(format!("Lifted {}.", counted(lifted.len(), "ban")))
    }

    /// Bans count only once they are saved, so none is lost by a restart.
    async fn adopt(&self, bans: Bans) -> anyhow::Result<()> {
        let data = self.hub.options.data.clone();
        let saved = spawn_blocking(move || bans.save(&data).map(|()| bans)).await??;
        *self.bans.lock() = saved;
        Ok(())
    }

    async fn forget(&self, who: Who<'_>) -> anyhow::Result<String> {
        let strike = |records: &mut Records, found: &[&Entry]| {
            records.forget(found)?;
            Ok(format!("Deleted {}.", counted(found.len(), "record")))
        };
        self.with_records_of(&who, strike).await
    }

    /// There is at least one, and all have the same key: anyone can take an honest racer's name.
    async fn with_records_of<T: Send + 'static>(
        &self,
        who: &Who<'_>,
        work: impl FnOnce(&mut Records, &[&Entry]) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (hub, who) = (self.hub.clone(), who.0.to_owned());
        let look = move |records: Option<&mut Records>| {
            let records = records.context("the records cannot be opened; the server's log says why")?;
            let all = records.list(None)?;
            let found = Who(&who).among(&all);
            ensure!(!found.is_empty(), "no record is in the name or key of {who:?}. See `server records`");
            let keys: BTreeSet<_> = found.iter().map(|entry| format!("{:.12}", entry.key)).collect();
            ensure!(
                keys.len() == 1,
                "{who:?} has records under several keys. Give one: {}",
                Vec::from_iter(keys).join(", ")
            );
            work(records, &found)
        };
        spawn_blocking(move || hub.with_records(look)).await?
    }
}

fn start(task: &mut RoomTask) -> anyhow::Result<String> {
    ensure!(task.room.guests().next().is_some(), "nobody is in the room");
    let stage = task.room.overview().stage;
    ensure!(
        matches!(stage, Stage::Lobby { .. } | Stage::Results),
        "a race is on. End it with `server admin skip`"
    );
    task.room.order(protocol::Order::Start);
    Ok("Starting.".into())
}

fn listings(room: &str, task: &RoomTask) -> Vec<Listing> {
    let listed = task.room.guests().map(|guest| Listing {
        room: room.into(),
        id: guest.id.0,
        name: guest.profile.name,
        driver: guest.profile.driver,
        key: guest.key.to_string(),
        address: task.address_of(guest.id),
        spectator: guest.spectator,
        away: guest.away,
    });
    listed.collect()
}
