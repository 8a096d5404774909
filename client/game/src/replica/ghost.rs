//! The choice of a ghost.

use serde::{Deserialize, Serialize};

/// Which ghost the player races against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GhostChoice {
    None,
    /// The player's own best.
    #[default]
    Own,
    /// The server's record.
    Record,
    /// On a bundled level the searched run, which the app supplies. Elsewhere the player's own best.
    Platinum,
}
