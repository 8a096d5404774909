//! The course hash, which says whether two maps are the same race.
//!
//! Records are stored under it, so its encoding is frozen: a new kind of tile takes a new tag, and
//! nothing else may change. The hashed bytes are the start's cell and heading, and then, for each
//! cell that is not an obstacle, in reading order, its `x` and `y` as little-endian `i32`s and its
//! kind.

use super::{Circuit, FireAim, FireSpec, KeyColour, Map, SpawnPoint, Surface, TileKind};
use crate::digest::Digest;
use crate::geometry::{Cell, Compass};

/// How many bytes are gathered for each call to the hasher, which is slow on small pieces.
const BATCH_BYTES: usize = 1 << 16;

impl Map {
    /// A hash of all that bears on a time, and nothing else. Records are kept under it, so they
    /// survive a new name or new textures, but not a moved wall or goal.
    pub fn course_hash(&self) -> Digest {
        let parts = self.parts();
        let encoded_kinds: Vec<_> = parts
            .tiles
            .iter()
            .map(|tile| encode_kind(tile.kind))
            .collect();

        let mut hasher = blake3::Hasher::new();
        let mut batch = Vec::new();
        let SpawnPoint { cell, heading } = self.start();
        write_cell(&mut batch, cell);
        write_varint(&mut batch, heading.0.into());
        for ((cell, _), tile) in parts.kinds().zip(&parts.cells) {
            let Some(kind) = &encoded_kinds[usize::from(tile.0)] else {
                continue;
            };
            batch.extend_from_slice(&cell.x.to_le_bytes());
            batch.extend_from_slice(&cell.y.to_le_bytes());
            batch.extend_from_slice(kind);
            if batch.len() > BATCH_BYTES {
                hasher.update(&batch);
                batch.clear();
            }
        }
        Digest(hasher.update(&batch).finalize().into())
    }
}

/// A kind's tag and then its fields. None for an obstacle, since all obstacles race alike.
fn encode_kind(kind: TileKind) -> Option<Vec<u8>> {
    let bytes = match kind {
        TileKind::Void | TileKind::Wall | TileKind::Solid => return None,
        // A wanderer is only scenery.
        TileKind::Floor | TileKind::Wanderer => vec![2],
        TileKind::Door(colour) => vec![4, colour_tag(colour)],
        TileKind::Key(colour) => vec![5, colour_tag(colour)],
        TileKind::Goal => vec![6],
        TileKind::Checkpoint => vec![7],
        TileKind::Lever(Circuit(circuit)) => vec![8, circuit],
        TileKind::Portal { to, opened_by } => {
            let mut bytes = vec![9];
            write_cell(&mut bytes, to);
            let circuit_bits: u8 = opened_by.iter().map(|circuit| 1 << circuit.0).sum();
            bytes.push(circuit_bits);
            bytes
        }
        TileKind::Firepit(fire) => encode_fire(10, fire),
        TileKind::Fireball(fire) => encode_fire(11, fire),
        TileKind::Flag(numbers) => vec![12, numbers.first, numbers.flags_per_lap, numbers.laps],
        TileKind::Surface(Surface::Boost) => vec![13],
        TileKind::Surface(Surface::Ice) => vec![14],
        TileKind::Surface(Surface::Mud) => vec![15],
    };
    Some(bytes)
}

fn encode_fire(tag: u8, fire: FireSpec) -> Vec<u8> {
    let FireSpec { aim, harmless } = fire;
    match aim {
        FireAim::Straight(side) => vec![tag, 0, compass_tag(side), harmless.into()],
        FireAim::Homing => vec![tag, 1, harmless.into()],
    }
}

fn colour_tag(colour: KeyColour) -> u8 {
    match colour {
        KeyColour::Gold => 0,
        KeyColour::Red => 1,
        KeyColour::Green => 2,
        KeyColour::Blue => 3,
        KeyColour::Purple => 4,
        KeyColour::Cyan => 5,
        KeyColour::Orange => 6,
        KeyColour::White => 7,
    }
}

fn compass_tag(side: Compass) -> u8 {
    match side {
        Compass::North => 0,
        Compass::East => 1,
        Compass::South => 2,
        Compass::West => 3,
    }
}

/// Writes `y` and then `x`, each as a zigzag varint.
fn write_cell(bytes: &mut Vec<u8>, cell: Cell) {
    for coordinate in [cell.y, cell.x] {
        let zigzag = (coordinate << 1) ^ (coordinate >> 31);
        write_varint(bytes, zigzag as u32);
    }
}

/// Writes a value up to 250 as one byte, and a larger one as a marker and then little-endian bytes.
fn write_varint(bytes: &mut Vec<u8>, value: u32) {
    const U16_MARKER: u8 = 251;
    const U32_MARKER: u8 = 252;
    if value < U16_MARKER.into() {
        bytes.push(value as u8);
    } else if let Ok(value) = u16::try_from(value) {
        bytes.push(U16_MARKER);
        bytes.extend(value.to_le_bytes());
    } else {
        bytes.push(U32_MARKER);
        bytes.extend(value.to_le_bytes());
    }
}

#[cfg(test)]
mod tests {
    use crate::cub::sketch;

    #[test]
    fn looks_do_not_change_the_course_but_walls_and_goals_do() {
        let course = |text| sketch(text).course_hash();
        let plain = course("111111\n1E00G1\n100001\n111111");
        assert_eq!(
            course("NAME Renamed\nTILE 2 wall 9,9,9\n112211\n1E00G1\n100001\n1111111"),
            plain
        );
        assert_eq!(
            course("AMBIENT 9,9,9\nFOG 1,2,3\nTILE L light 4,5,6\n111111\n1EL0G1\n100001\n111111"),
            plain
        );
        assert_ne!(course("111111\n1E00G1\n100101\n111111"), plain);
        assert_ne!(course("111111\n1E0001\n1000G1\n111111"), plain);
    }
}
