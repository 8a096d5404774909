//! What each admin command does. Most return a sentence that says what was done.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, ensure};
use cubrace_core::mode::SeriesFormat;
use cubrace_core::protocol::{DisconnectReason, HostCommand, RacerId};
use cubrace_core::text::pluralise;
use cubrace_room::RoomStage;
use tokio::task::spawn_blocking;

use super::ban_store::BanStore;
use super::selector::RacerSelector;
use super::{AdminCommand, AdminOutcome, AdminRequest, RacerListing, bans, racers, record_search};
use crate::records::RecordId;
use crate::rooms::{RoomManager, RoomTask, room_name};

/// How many records are deleted in one transaction, for which a race's results may have to wait.
const FORGET_BATCH: usize = 1000;

/// Runs one command.
pub async fn execute(
    manager: &Arc<RoomManager>,
    store: &Arc<BanStore>,
    request: AdminRequest,
) -> anyhow::Result<AdminOutcome> {
    let room = request.room.as_deref();
    let message = match request.command {
        AdminCommand::List { filter } => {
            let mut racers = racers::list(manager, room).await;
            let mut bans = store.current().entries.clone();
            if let Some(filter) = filter.map(RacerSelector::new) {
                racers = filter.search(&racers);
                bans = filter.search(&bans);
            }
            return Ok(AdminOutcome::List { racers, bans });
        }
        AdminCommand::Mute { who, muted } => {
            mute(manager, &RacerSelector::new(who), muted, room).await?
        }
        AdminCommand::NewSeries { format } => {
            in_room(manager, room, move |task| new_series(task, format)).await?
        }
        AdminCommand::Vote { offered } => {
            in_room(manager, room, move |task| offer_vote(task, offered)).await?
        }
        AdminCommand::Kick { who } => kick(manager, &RacerSelector::new(who), room).await?,
        AdminCommand::Ban { who } => {
            bans::ban(manager, store, &RacerSelector::new(who), room).await?
        }
        AdminCommand::Unban { who } => bans::unban(store, RacerSelector::new(who)).await?,
        AdminCommand::Forget { who } => forget(manager, &RacerSelector::new(who)).await?,
        AdminCommand::Say { words } => say(manager, &words.join(" "), room).await,
        AdminCommand::Hold { held } => in_room(manager, room, move |task| hold(task, held)).await?,
        AdminCommand::Start => in_room(manager, room, start).await??,
        AdminCommand::Skip => in_room(manager, room, skip).await?,
        AdminCommand::Map { map } => change_map(manager, map.into(), room).await?,
    };
    Ok(AdminOutcome::Done(message))
}

/// Runs `work` on a room's task. With no name, it is the default room.
async fn in_room<T: Send + 'static>(
    manager: &Arc<RoomManager>,
    room: Option<&str>,
    work: impl FnOnce(&mut RoomTask) -> T + Send + 'static,
) -> anyhow::Result<T> {
    let room = room_name(room.unwrap_or_default());
    let result = manager.run_in_room(&room, work).await;
    result.with_context(|| format!("no room named {room:?} is open"))
}

/// The racers whom `who` selects. None is an error.
async fn select_present(
    manager: &RoomManager,
    who: &RacerSelector,
    room: Option<&str>,
) -> anyhow::Result<Vec<RacerListing>> {
    let selected = who.select_racers(&racers::list(manager, room).await)?;
    ensure!(
        !selected.is_empty(),
        "nobody here matches {who}. See `server admin list`"
    );
    Ok(selected)
}

async fn mute(
    manager: &Arc<RoomManager>,
    who: &RacerSelector,
    muted: bool,
    room: Option<&str>,
) -> anyhow::Result<String> {
    let selected = select_present(manager, who, room).await?;
    for racer in &selected {
        let command = HostCommand::Mute(RacerId(racer.id), muted);
        manager
            .run_in_room(&racer.room, move |task| task.room.apply_command(command))
            .await;
    }
    let verb = if muted { "Muted" } else { "Unmuted" };
    Ok(format!("{verb} {}.", pluralise(selected.len(), "racer")))
}

async fn kick(
    manager: &Arc<RoomManager>,
    who: &RacerSelector,
    room: Option<&str>,
) -> anyhow::Result<String> {
    let kicked = select_present(manager, who, room).await?;
    racers::disconnect(manager, &kicked, DisconnectReason::Kicked).await;
    Ok(format!("Kicked {}.", pluralise(kicked.len(), "racer")))
}

/// Deletes a racer's records and results.
async fn forget(manager: &Arc<RoomManager>, who: &RacerSelector) -> anyhow::Result<String> {
    let matches = record_search::find(&manager.config.data_dir, who).await?;
    let (results, records): (Vec<_>, Vec<_>) =
        matches.rows.into_iter().partition(|id| id.is_result());
    let records = delete_in_batches(manager, &matches.key, &records).await?;
    let results = delete_in_batches(manager, &matches.key, &results).await?;
    let mut message = format!("Deleted {}.", pluralise(records, "record"));
    if results > 0 {
        message += &format!(" Deleted {}.", pluralise(results, "race result"));
    }
    Ok(message)
}

async fn delete_in_batches(
    manager: &Arc<RoomManager>,
    key: &str,
    rows: &[RecordId],
) -> anyhow::Result<usize> {
    let mut deleted = 0;
    for batch in rows.chunks(FORGET_BATCH) {
        let manager = manager.clone();
        let key = key.to_owned();
        let rows = batch.to_vec();
        deleted += spawn_blocking(move || delete_rows(&manager, &key, &rows)).await??;
    }
    Ok(deleted)
}

/// Deletes one batch of records, and returns how many. Blocks.
fn delete_rows(manager: &RoomManager, key: &str, rows: &[RecordId]) -> anyhow::Result<usize> {
    manager.with_records(|records| {
        let records = records.context("the records cannot be opened; the server's log says why")?;
        Ok(records.delete(key, rows)?)
    })
}

async fn say(manager: &RoomManager, line: &str, room: Option<&str>) -> String {
    let rooms = racers::rooms_named(manager, room);
    for (_, room) in &rooms {
        let line = line.to_owned();
        room.run(move |task| task.room.say(&line)).await;
    }
    format!("Said in {}.", pluralise(rooms.len(), "room"))
}

fn hold(task: &mut RoomTask, held: bool) -> String {
    task.room.apply_command(HostCommand::Hold(held));
    if held {
        "The lobby is held.".into()
    } else {
        "The lobby is no longer held.".into()
    }
}

fn new_series(task: &mut RoomTask, format: SeriesFormat) -> String {
    task.room.apply_command(HostCommand::NewSeries(format));
    format!(
        "A new {} begins with the next race.",
        format.mode.title().to_lowercase()
    )
}

fn offer_vote(task: &mut RoomTask, offered: bool) -> String {
    task.room.apply_command(HostCommand::OfferVote(offered));
    if offered {
        "Racers vote on each next map.".into()
    } else {
        "Maps come in turn.".into()
    }
}

fn start(task: &mut RoomTask) -> anyhow::Result<String> {
    ensure!(task.room.guests().next().is_some(), "nobody is in the room");
    let stage = task.room.overview().stage;
    ensure!(
        matches!(stage, RoomStage::Lobby { .. } | RoomStage::Results),
        "a race is on. End it with `server admin skip`"
    );
    task.room.apply_command(HostCommand::Start);
    Ok("Starting.".into())
}

fn skip(task: &mut RoomTask) -> String {
    task.room.apply_command(HostCommand::Skip);
    "Skipped.".into()
}

/// Loads a map that need not be in the playlist, and makes it a room's next.
pub async fn change_map(
    manager: &Arc<RoomManager>,
    map: OsString,
    room: Option<&str>,
) -> anyhow::Result<String> {
    let loader = manager.clone();
    let entry =
        spawn_blocking(move || loader.config.playlist.load_out_of_turn(map.as_ref())).await??;
    let message = format!("The next map is {}.", entry.course.name);
    in_room(manager, room, |task| task.room.play_next(entry)).await?;
    Ok(message)
}
