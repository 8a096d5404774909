//! Each [`Lesson`] that a new player is given, and the [`LessonSet`] of those that are done.

use crate::settings::Control;

/// The first line of a stored set.
const HEADER: &str = "cubrace hints 1";

/// One thing that a hint teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    Move,
    Turn,
    LockedDoor,
    Door,
    Lever,
    Goal,
    Map,
    Respawn,
    Restart,
    Controls,
}

impl Lesson {
    /// Every lesson with its stored name. Of those that are due, the first is shown.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Move, "move"),
        (Self::Turn, "turn"),
        (Self::LockedDoor, "locked-door"),
        (Self::Door, "door"),
        (Self::Lever, "lever"),
        (Self::Goal, "goal"),
        (Self::Map, "map"),
        (Self::Respawn, "respawn"),
        (Self::Restart, "restart"),
        (Self::Controls, "controls"),
    ];

    /// The lesson that a player who presses this control has no need of.
    pub fn taught_by(control: Control) -> Option<Self> {
        match control {
            Control::Standings => Some(Self::Map),
            Control::Respawn => Some(Self::Respawn),
            Control::Restart => Some(Self::Restart),
            Control::Help => Some(Self::Controls),
            _ => None,
        }
    }
}

/// A set of lessons, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LessonSet(u16);

impl LessonSet {
    pub fn contains(self, lesson: Lesson) -> bool {
        self.0 & 1 << lesson as u16 != 0
    }

    pub fn insert(&mut self, lesson: Lesson) {
        self.0 |= 1 << lesson as u16;
    }

    /// Reads what [`Self::to_text`] wrote. None if the text is damaged or from a newer release, and so must
    /// not be replaced.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        if lines.next() != Some(HEADER) {
            return None;
        }
        let mut set = Self::default();
        for line in lines.filter(|line| !line.is_empty()) {
            let &(lesson, _) = Lesson::ALL.iter().find(|(_, name)| *name == line)?;
            set.insert(lesson);
        }
        Some(set)
    }

    /// The set as it is stored: a header, and then a name on each line.
    pub fn to_text(self) -> String {
        let mut text = format!("{HEADER}\n");
        for (lesson, name) in Lesson::ALL {
            if self.contains(lesson) {
                text += name;
                text.push('\n');
            }
        }
        text
    }
}
