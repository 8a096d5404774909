//! Adding, lifting and enforcing bans.

use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Context, ensure};
use cubrace_core::digest::Digest;
use cubrace_core::protocol::DisconnectReason;
use cubrace_core::text::pluralise;
use tokio::sync::mpsc;
use tracing::{info, warn};

use super::ban_list::{Ban, BanList};
use super::ban_store::BanStore;
use super::selector::RacerSelector;
use super::{RacerListing, racers, record_search};
use crate::rooms::RoomManager;

/// How often the file of bans is read for changes by another server, or by hand.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Saves a ban, and disconnects everyone whom the bans now cover.
pub async fn ban(
    manager: &Arc<RoomManager>,
    store: &Arc<BanStore>,
    who: &RacerSelector,
    room: Option<&str>,
) -> anyhow::Result<String> {
    let ban = ban_for(manager, who, room).await?;
    let everyone = racers::list(manager, None).await;
    let add = move |bans: &mut BanList| {
        bans.add(ban);
        bans.add_keys_at_banned_addresses(&everyone);
        Ok(())
    };
    store.update(add).await?;
    let banned = banned_racers(manager, store).await;
    racers::disconnect(manager, &banned, DisconnectReason::Banned).await;
    let removed = pluralise(banned.len(), "racer");
    Ok(format!("Banned {who}, and removed {removed}."))
}

/// The ban that `who` stands for. A name bans a key and never an address, which a whole party may
/// share.
async fn ban_for(
    manager: &RoomManager,
    who: &RacerSelector,
    room: Option<&str>,
) -> anyhow::Result<Ban> {
    if let Some(address) = who.address() {
        return Ok(Ban {
            address: Some(address),
            ..Ban::default()
        });
    }
    let present = who.select_racers(&racers::list(manager, room).await)?;
    if let Some(racer) = present.into_iter().next() {
        return Ok(Ban {
            name: Some(racer.name),
            key: Some(racer.key),
            address: None,
        });
    }
    if let Ok(key) = who.text().parse::<Digest>() {
        return Ok(Ban {
            key: Some(key.to_string()),
            ..Ban::default()
        });
    }
    ensure!(
        who.is_key(),
        "nobody here matches {who}. For someone who has left, give a key from `server records`"
    );
    // Only the start of a key was given, and the records may have the rest.
    let records = record_search::find(&manager.config.data_dir, who).await?;
    Ok(Ban {
        name: Some(records.name),
        key: Some(records.key),
        address: None,
    })
}

/// Lifts the bans that `who` selects.
pub async fn unban(store: &Arc<BanStore>, who: RacerSelector) -> anyhow::Result<String> {
    store.update(move |bans| lift(bans, &who)).await
}

fn lift(bans: &mut BanList, who: &RacerSelector) -> anyhow::Result<String> {
    let lifted = who.select(&bans.entries);
    ensure!(
        !lifted.is_empty(),
        "no ban matches {who}. See `server admin list`"
    );
    bans.entries.retain(|ban| !lifted.contains(ban));
    let mut message = format!("Lifted {}.", pluralise(lifted.len(), "ban"));
    let mut addresses = lifted.iter().filter_map(|ban| ban.address);
    if let Some(address) = addresses.find(|&address| bans.covers_address(address)) {
        message += &format!(" The address {address} is still banned.");
    }
    Ok(message)
}

/// Saves the bans that a host makes in the game, until the store is dropped. [`watch_file`] then enforces
/// them in the other rooms.
pub async fn save_host_bans(mut to_save: mpsc::UnboundedReceiver<Ban>, store: Weak<BanStore>) {
    while let Some(ban) = to_save.recv().await {
        let Some(store) = store.upgrade() else { return };
        let add = move |bans: &mut BanList| {
            bans.add(ban);
            Ok(())
        };
        if let Err(error) = store.update(add).await {
            warn!("a ban was not saved: {error:#}");
        }
    }
}

/// Enforces the changes that others make to the file of bans, until the store is dropped.
pub async fn watch_file(manager: Arc<RoomManager>, store: Weak<BanStore>) {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let Some(store) = store.upgrade() else { return };
        if let Err(error) = reload_and_enforce(&manager, &store).await {
            warn!("{error:#}");
        }
    }
}

async fn reload_and_enforce(
    manager: &Arc<RoomManager>,
    store: &Arc<BanStore>,
) -> anyhow::Result<()> {
    let has_changed = store
        .reload()
        .await
        .context("the bans that were read last still apply")?;
    if !has_changed {
        return Ok(());
    }
    let banned = banned_racers(manager, store).await;
    if banned.is_empty() {
        return Ok(());
    }
    let to_record = banned.clone();
    let add_keys = move |bans: &mut BanList| {
        bans.add_keys_at_banned_addresses(&to_record);
        Ok(())
    };
    // The racers go even if their keys cannot be saved.
    let saved = store.update(add_keys).await;
    racers::disconnect(manager, &banned, DisconnectReason::Banned).await;
    let removed = pluralise(banned.len(), "racer");
    info!(removed, "the bans have changed");
    saved
}

/// The racers whom a ban covers. A host, who has no address, is never one.
async fn banned_racers(manager: &RoomManager, store: &BanStore) -> Vec<RacerListing> {
    let mut banned = racers::list(manager, None).await;
    let bans = store.current();
    banned.retain(|racer| racer.address.is_some() && bans.covers(&racer.key, racer.address));
    banned
}
