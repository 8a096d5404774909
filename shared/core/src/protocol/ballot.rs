//! The vote on the next map.

use serde::{Deserialize, Serialize};

use super::RoundId;
use crate::time::Millis;

/// The maps that may come after a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ballot {
    pub round: RoundId,
    /// In the playlist's order. Of those that tie, the first wins.
    pub options: Vec<BallotOption>,
}

impl Ballot {
    pub const MAX_OPTIONS: usize = 3;
}

/// One map of a [`Ballot`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BallotOption {
    #[serde(deserialize_with = "crate::text::deserialize_line")]
    pub name: String,
    pub par: Option<Millis>,
    /// The view from the start, which shows nothing of the route, as a JPEG.
    #[serde(with = "serde_bytes")]
    pub picture: Vec<u8>,
}

impl BallotOption {
    /// The picture's width and height.
    pub const PICTURE_SIZE: [usize; 2] = [384, 216];
}
