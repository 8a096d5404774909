//! A k-d tree, to find each racer's nearest rivals without looking at the whole field.
//!
//! The tree is implicit in the order of one list. The middle item of a part splits the rest of it, by
//! x and by y in turn.

use std::collections::BinaryHeap;

use cubrace_core::geometry::Point;

/// A part of this size or less is searched item by item.
const LEAF_SIZE: usize = 8;

/// Points, each with an index of the caller's.
pub(crate) struct KdTree(Vec<(Point, usize)>);

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

impl Axis {
    fn of(self, point: Point) -> i32 {
        match self {
            Self::X => point.x,
            Self::Y => point.y,
        }
    }

    fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

impl KdTree {
    pub fn new(mut items: Vec<(Point, usize)>) -> Self {
        split(&mut items, Axis::X);
        Self(items)
    }

    /// The indices of the `count` points nearest to `centre`, in no order, apart from `except`.
    pub fn nearest(
        &self,
        centre: Point,
        count: usize,
        except: Option<usize>,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut search = Search {
            centre,
            count,
            except,
            found: BinaryHeap::with_capacity(count),
        };
        search.visit(&self.0, Axis::X);
        search.found.into_iter().map(|(_, index)| index)
    }
}

fn split(items: &mut [(Point, usize)], axis: Axis) {
    if items.len() > LEAF_SIZE {
        let middle = items.len() / 2;
        let (low, _, high) = items.select_nth_unstable_by_key(middle, |&(point, _)| axis.of(point));
        split(low, axis.other());
        split(high, axis.other());
    }
}

struct Search {
    centre: Point,
    count: usize,
    except: Option<usize>,
    /// The nearest so far, by squared distance, with the farthest on top.
    found: BinaryHeap<(i64, usize)>,
}

impl Search {
    fn visit(&mut self, items: &[(Point, usize)], axis: Axis) {
        if items.len() <= LEAF_SIZE {
            items.iter().for_each(|&item| self.consider(item));
            return;
        }
        let middle = items.len() / 2;
        let low = &items[..middle];
        let high = &items[middle + 1..];
        let gap = i64::from(axis.of(self.centre)) - i64::from(axis.of(items[middle].0));
        let (near, far) = if gap < 0 { (low, high) } else { (high, low) };
        self.visit(near, axis.other());
        if self.would_keep(gap * gap) {
            self.consider(items[middle]);
            self.visit(far, axis.other());
        }
    }

    fn would_keep(&self, distance: i64) -> bool {
        let is_nearer = |&(farthest, _): &(i64, usize)| distance < farthest;
        self.found.len() < self.count || self.found.peek().is_some_and(is_nearer)
    }

    fn consider(&mut self, (point, index): (Point, usize)) {
        if Some(index) == self.except {
            return;
        }
        let entry = ((point - self.centre).length_squared(), index);
        if self.found.len() < self.count {
            self.found.push(entry);
        } else if let Some(mut farthest) = self.found.peek_mut()
            && entry.0 < farthest.0
        {
            *farthest = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use cubrace_core::rng::Rng;

    use super::*;

    #[test]
    fn it_finds_what_sorting_the_whole_field_does() {
        let mut rng = Rng::new(1);
        for _ in 0..300 {
            // A small spread puts many on one spot.
            let spread = 1 << rng.below(28);
            let size = rng.below(400);
            let mut anywhere = || Point::new(rng.below(spread) as i32, rng.below(spread) as i32);
            let centre = anywhere();
            let points: Vec<Point> = (0..size).map(|_| anywhere()).collect();
            let distances = |indices: Vec<usize>| {
                let distance = |index: usize| (points[index] - centre).length_squared();
                let mut distances: Vec<_> = indices.into_iter().map(distance).collect();
                distances.sort_unstable();
                distances
            };
            let tree = KdTree::new(points.iter().copied().zip(0..).collect());
            let found = distances(tree.nearest(centre, 25, Some(0)).collect());
            let all = distances((1..size).collect());
            assert_eq!(found, all[..all.len().min(25)]);
        }
    }
}
