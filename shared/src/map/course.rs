//! What makes two maps the same race.

use std::collections::HashMap;

use super::{Kind, Map};
use crate::codec;
use crate::digest::Digest;

impl Map {
    /// A hash of all that bears on a time, and nothing else. Records are kept under it, so they
    /// survive a new name or new textures, but not a moved wall or goal.
    pub fn course(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&codec::encode(&self.start()));
        let mut encodings = HashMap::new();
        let mut batch = Vec::new();
        for (cell, kind) in self.parts().kinds() {
            let kind = match kind {
                Kind::Void | Kind::Wall | Kind::Solid => continue,
                Kind::Wanderer => Kind::Floor,
                kind => kind,
            };
            batch.extend([cell.x, cell.y].iter().flat_map(|side| side.to_le_bytes()));
            batch.extend_from_slice(encodings.entry(kind).or_insert_with(|| codec::encode(&kind)));
            if batch.len() > 1 << 16 {
                hasher.update(&std::mem::take(&mut batch));
            }
        }
        Digest(hasher.update(&batch).finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use crate::cub::sketch;

    #[test]
    fn looks_do_not_change_the_course_but_walls_and_goals_do() {
        let course = |text| sketch(text).course();
        let plain = course("111111\n1E00G1\n100001\n111111");
        assert_eq!(course("NAME Renamed\nTILE 2 wall 9,9,9\n112211\n1E00G1\n100001\n1111111"), plain);
        assert_ne!(course("111111\n1E00G1\n100101\n111111"), plain);
        assert_ne!(course("111111\n1E0001\n1000G1\n111111"), plain);
    }
}
