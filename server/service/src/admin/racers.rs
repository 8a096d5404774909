//! Listing and disconnecting racers, across rooms.

use std::sync::Arc;

use cubrace_core::protocol::{DisconnectReason, RacerId};

use super::RacerListing;
use crate::rooms::{RoomHandle, RoomManager, RoomTask, room_name};

/// The open room with this name or, with no name, every open room.
pub fn rooms_named(manager: &RoomManager, name: Option<&str>) -> Vec<(String, RoomHandle)> {
    let mut rooms = manager.rooms();
    if let Some(name) = name {
        let wanted = room_name(name);
        rooms.retain(|name, _| *name == wanted);
    }
    rooms.into_iter().collect()
}

/// The racers and spectators in one room or, with no name, in every room.
pub async fn list(manager: &RoomManager, room: Option<&str>) -> Vec<RacerListing> {
    let mut racers = Vec::new();
    for (name, room) in rooms_named(manager, room) {
        if let Some(listings) = room.run(move |task| listings(&name, task)).await {
            racers.extend(listings);
        }
    }
    racers
}

/// Removes racers from their rooms, and tells them why.
pub async fn disconnect(
    manager: &Arc<RoomManager>,
    racers: &[RacerListing],
    reason: DisconnectReason,
) {
    for racer in racers {
        let id = RacerId(racer.id);
        manager
            .run_in_room(&racer.room, move |task| task.room.remove_member(id, reason))
            .await;
    }
}

fn listings(room: &str, task: &RoomTask) -> Vec<RacerListing> {
    let listings = task.room.guests().map(|guest| RacerListing {
        room: room.into(),
        id: guest.id.0,
        name: guest.profile.name,
        driver: guest.profile.driver,
        key: guest.key.to_string(),
        address: task.address_of(guest.id),
        spectator: guest.is_spectator,
        away: guest.is_away,
        muted: guest.is_muted,
    });
    listings.collect()
}
