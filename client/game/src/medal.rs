//! Medals, which a time earns by how near it comes to the map's par, or to a bundled level's searched run.

use std::rc::Rc;

use cubrace_core::digest::Digest;
use cubrace_core::time::Millis;

/// Platinum's target, in percent of the searched run's time.
const PLATINUM_PERCENT: u64 = 105;
/// That target is rounded up to this many milliseconds, and is at least as far under Gold's.
const PLATINUM_STEP: u64 = 100;

/// Gives the time of the searched run on a course, if it is a bundled level's.
pub type SearchedTimes = Rc<dyn Fn(Digest) -> Option<Millis>>;

/// A better medal sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    Platinum,
    Gold,
    Silver,
    Bronze,
}

impl Medal {
    /// Every medal, best first.
    pub const ALL: [Self; 4] = [Self::Platinum, Self::Gold, Self::Silver, Self::Bronze];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Platinum => "Platinum",
            Self::Gold => "Gold",
            Self::Silver => "Silver",
            Self::Bronze => "Bronze",
        }
    }

    /// The name of the medal's bundled image.
    pub const fn image_name(self) -> &'static str {
        match self {
            Self::Platinum => "ui/medal-platinum",
            Self::Gold => "ui/medal-gold",
            Self::Silver => "ui/medal-silver",
            Self::Bronze => "ui/medal-bronze",
        }
    }
}

/// The reference times from which one course's medal targets are worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MedalTimes {
    pub par: Millis,
    /// The time of its searched run. Without one there is no Platinum.
    pub searched: Option<Millis>,
}

impl MedalTimes {
    /// The slowest time that earns a medal.
    ///
    /// Par is an autopilot that knows the way and makes no mistakes, so even gold leaves room for a
    /// person. Rounding up to a second leaves a little more on the shortest maps.
    pub fn target(self, medal: Medal) -> Option<Millis> {
        let share = |time: Millis, percent: u64, step: u64| {
            time.0.saturating_mul(percent).div_ceil(100 * step) * step
        };
        let gold = share(self.par, 130, 1000);
        Some(Millis(match medal {
            Medal::Platinum => share(self.searched?, PLATINUM_PERCENT, PLATINUM_STEP)
                .min(gold.saturating_sub(PLATINUM_STEP)),
            Medal::Gold => gold,
            Medal::Silver => share(self.par, 200, 1000),
            Medal::Bronze => share(self.par, 400, 1000),
        }))
    }

    /// The course's medals with their targets, best first.
    pub fn targets(self) -> impl DoubleEndedIterator<Item = (Medal, Millis)> {
        Medal::ALL
            .into_iter()
            .filter_map(move |medal| Some((medal, self.target(medal)?)))
    }

    /// The best medal that `time` earns.
    pub fn earned(self, time: Millis) -> Option<Medal> {
        Some(self.targets().find(|&(_, target)| time <= target)?.0)
    }

    /// The medal to aim for with this best time, and its target. None once they have all been earned.
    pub fn next_after(self, best: Option<Millis>) -> Option<(Medal, Millis)> {
        self.targets()
            .rfind(|&(_, target)| best.is_none_or(|best| best > target))
    }
}

#[cfg(test)]
mod tests {
    use super::{Medal::*, *};

    fn times(searched: Option<u64>) -> MedalTimes {
        MedalTimes {
            par: Millis(10_400),
            searched: searched.map(Millis),
        }
    }

    #[test]
    fn medals_follow_from_par_rounded_up_to_a_second() {
        let earned = [1, 14_000, 14_001, 21_000, 21_001, 42_000, 42_001]
            .map(|ms| times(None).earned(Millis(ms)));
        let expected = [Gold, Gold, Silver, Silver, Bronze, Bronze].map(Some);
        assert_eq!((&earned[..6], earned[6]), (&expected[..], None));
    }

    #[test]
    fn platinum_is_a_twentieth_over_the_searched_run_and_always_under_gold() {
        let earned = [9500, 9501].map(|ms| times(Some(9001)).earned(Millis(ms)));
        assert_eq!(earned, [Some(Platinum), Some(Gold)]);
        assert_eq!(times(Some(99_000)).target(Platinum), Some(Millis(13_900)));
    }

    #[test]
    fn the_next_medal_is_the_least_that_is_missing() {
        let next = |best: Option<u64>| Some(times(Some(9000)).next_after(best.map(Millis))?.0);
        assert_eq!(
            [None, Some(15_000), Some(14_000), Some(9500)].map(next),
            [Some(Bronze), Some(Gold), Some(Platinum), None]
        );
    }
}
