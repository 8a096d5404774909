//! The light that follows fireballs. It casts no shadows, and ends short of a wall's far side.

use super::sources::fire_colour;
use super::{Light, LightPoint, POINT_BITS, light_point};
use crate::pixel::FULL;
use crate::projection::Projection;
use crate::scene::{EntityKind, Scene};

/// How many fireballs glow in one view: the nearest.
const MAX_GLOWS: usize = GlowSet::BITS as usize;
/// How far a glow reaches, in cells.
const RADIUS: f32 = 1.75;
/// The share of [`FULL`] of its fire's colour that a glow adds at its middle.
const STRENGTH: u32 = 150;

/// A set of [`Glows`], with a bit for each.
pub type GlowSet = u16;

#[derive(Clone, Copy, Default)]
struct Glow {
    point: LightPoint,
    depth: f32,
    distance: f32,
    light: Light,
}

/// The glows in one view.
#[derive(Default)]
pub struct Glows {
    glows: [Glow; MAX_GLOWS],
    count: usize,
}

impl Glows {
    pub fn new(scene: &Scene, projection: &Projection) -> Self {
        let mut glows = Self::default();
        for entity in &scene.entities {
            let EntityKind::Fireball(fire) = entity.kind else {
                continue;
            };
            let position = entity.pose.position;
            let depth = projection.project(position).1 as f32;
            let [east, south] = [0, 1].map(|axis| position[axis] - projection.position[axis]);
            if depth > -RADIUS {
                glows.keep_if_near(Glow {
                    point: light_point(position),
                    depth,
                    distance: (east * east + south * south).sqrt() as f32,
                    light: Light::new(fire_colour(fire).0).scaled(STRENGTH),
                });
            }
        }
        glows
    }

    fn keep_if_near(&mut self, glow: Glow) {
        if self.count < MAX_GLOWS {
            self.glows[self.count] = glow;
            self.count += 1;
            return;
        }
        let glows = self.glows.iter_mut();
        if let Some(farthest) = glows.max_by(|a, b| a.distance.total_cmp(&b.distance))
            && glow.distance < farthest.distance
        {
            *farthest = glow;
        }
    }

    /// The glows that can reach something at `depth`.
    #[inline(always)]
    pub fn at_depth(&self, depth: f32) -> GlowSet {
        self.matching(|glow| (glow.depth - depth).abs() < RADIUS)
    }

    /// The glows that can reach something within a cell of `point` along each axis.
    #[inline(always)]
    pub fn around(&self, point: LightPoint) -> GlowSet {
        const RANGE: u32 = ((RADIUS + 1.0) * (1 << POINT_BITS) as f32) as u32;
        self.matching(|glow| (0..2).all(|axis| glow.point[axis].abs_diff(point[axis]) < RANGE))
    }

    #[inline(always)]
    fn matching(&self, is_wanted: impl Fn(&Glow) -> bool) -> GlowSet {
        let glows = self.glows[..self.count].iter().enumerate();
        glows.fold(0, |set, (index, glow)| {
            set | GlowSet::from(is_wanted(glow)) << index
        })
    }

    /// `light`, with what the glows in `set` give to `point`.
    #[inline(always)]
    pub fn add_to(&self, mut light: Light, point: LightPoint, mut set: GlowSet) -> Light {
        const SCALE: f32 = 1.0 / (RADIUS * (1 << POINT_BITS) as f32);
        while set != 0 {
            let glow = &self.glows[set.trailing_zeros() as usize % MAX_GLOWS];
            set &= set - 1;
            let east = point[0].wrapping_sub(glow.point[0]) as f32 * SCALE;
            let south = point[1].wrapping_sub(glow.point[1]) as f32 * SCALE;
            let nearness = 1.0 - (east * east + south * south);
            if nearness > 0.0 {
                let share = nearness * nearness * nearness * FULL as f32;
                light = light.saturating_add(glow.light.scaled(share as u32));
            }
        }
        light
    }
}
