//! A [`Fault`] is a [`Problem`] at a place. [`Faults`] gathers them, up to a limit.

use std::mem::discriminant;

use super::{Extension, Mode, Place, Problem};

/// Enough to see a pattern, and few enough that one kind of fault never buries another.
const LISTED_OF_A_KIND: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// None if it lies in a `--tile` option.
    pub place: Option<Place>,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gravity {
    /// Worth a word, in any mode.
    Remark,
    /// There is a reasonable guess at what was meant.
    Guessable,
    Fatal,
}

impl Gravity {
    pub fn is_error(self, mode: Mode) -> bool {
        self == Self::Fatal || self == Self::Guessable && mode != Mode::Lenient
    }
}

#[derive(Debug)]
pub struct Faults {
    mode: Mode,
    /// In the order of the file.
    pub listed: Vec<Fault>,
    /// How many more there are, of kinds that are listed.
    pub unlisted: usize,
}

impl Faults {
    pub(super) fn new(mode: Mode) -> Self {
        Self { mode, listed: Vec::new(), unlisted: 0 }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Fault> {
        self.listed.iter().filter(|fault| fault.problem.gravity().is_error(self.mode))
    }

    pub(super) fn add(&mut self, place: Option<Place>, problem: Problem) {
        let alike = self.listed.iter().filter(|fault| discriminant(&fault.problem) == discriminant(&problem));
        if alike.count() < LISTED_OF_A_KIND {
            self.listed.push(Fault { place, problem });
        } else {
            self.unlisted += 1;
        }
    }

    pub(super) fn is_strict(&self) -> bool {
        self.mode == Mode::Strict
    }

    /// Notes something that only strict mode minds. Options are the user's own choice, and pass.
    pub(super) fn extension(&mut self, place: Option<Place>, extension: Extension) {
        if self.is_strict() && place.is_some() {
            self.add(place, Problem::NotInSubject(extension));
        }
    }

    pub(super) fn sort(&mut self) {
        self.listed.sort_by_key(|fault| fault.place);
    }
}
