//! What comes out of a replica, apart from the view.

use std::sync::Arc;

use cubrace_core::geometry::Cell;
use cubrace_core::protocol::{ClientMessage, DisconnectReason, LevelInfo, RaceResults};
use cubrace_core::replay::Replay;
use cubrace_core::time::Millis;

/// Something that a replica asks its owner to do.
pub enum ReplicaOutput {
    /// Send this reliably.
    Send(ClientMessage),
    /// Send this unreliably.
    Datagram(Vec<u8>),
    /// Get this level, in place of any other that was wanted, and pass it to `Replica::load_level`.
    WantLevel(LevelInfo),
    /// The level that was wanted no longer is.
    CancelLevel,
    Report(ConfirmedEvent),
    /// Save the replay of a whole race.
    SaveRecording(Replay),
    /// Save the replay of the player's new best time.
    SavePersonalBest(Replay),
    /// The server has ended the connection.
    Disconnected(DisconnectReason),
}

/// Something that the server has confirmed. It is never a prediction, and is reported once.
#[derive(Clone, Debug, PartialEq)]
pub enum ConfirmedEvent {
    /// The player has a new seat. A reconnect to the same seat is not reported.
    Joined { name: String, room: String },
    /// The round's level is loaded.
    Map {
        name: String,
        downloaded_bytes: usize,
    },
    /// The race has started.
    Start { racers: u32 },
    /// The player picked up a key.
    Key(Cell),
    /// A door moved, or the player found it locked.
    Door { cell: Cell, state: DoorState },
    /// Somebody pulled a lever.
    Lever(Cell),
    /// The player went through a portal.
    Portal(Cell),
    /// The player passed a checkpoint.
    Checkpoint(Cell),
    /// A fireball hit the player.
    Hit(Cell),
    /// The player reached the goal.
    Finish { time: Millis, place: u32 },
    /// The race is over.
    Results(Arc<RaceResults>),
    /// These results, which have just been reported, end a series.
    Series(Arc<RaceResults>),
}

/// What happened at a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorState {
    Opening,
    Closing,
    /// The player lacks its key.
    Locked,
}
