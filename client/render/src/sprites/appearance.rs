//! How a sprite looks at this moment: its frame, its light and its shadow.

use std::f64::consts::TAU;

use cubrace_core::map::Rgb;

use super::{MAX_SHADOW_DEPTH, RACER_FADE_DEPTHS, SHADOW_RADIUS, Sprite, SpriteContext};
use crate::atlas::Texture;
use crate::billboard::{Billboard, Footprint};
use crate::level::RenderLevel;
use crate::light::{Light, light_point};
use crate::pixel::{FULL, Shade, Tint};
use crate::racer_sheet;
use crate::scene::{Entity, EntityKind, Pose};

const FRAMES_PER_SECOND: f64 = 10.0;
const STRIDES_PER_SECOND: f64 = 16.0;
/// On a lit map a sprite's light is this share of [`FULL`] of the way to plain white, so that racers
/// and what they look for stand out in the dark.
const SPRITE_LIGHT_BLEND: u32 = 110;
const GHOST_OPACITY: f64 = 0.45;

impl SpriteContext<'_> {
    pub(super) fn shade(&self, sprite: &Sprite, depth: f32, opacity: f64) -> Shade {
        if sprite.glows {
            return Shade::unlit(Tint::new(sprite.colour, FULL, opacity));
        }
        let visibility = self.projection.light(depth);
        let Some(lighting) = self.lighting else {
            return Shade::unlit(Tint::new(sprite.colour, visibility, opacity));
        };
        let light = lighting
            .at(light_point(sprite.position), lighting.glows.at_depth(depth))
            .lerp(Light::new([Light::UNIT; 3]), SPRITE_LIGHT_BLEND);
        lighting.sprite_shade(sprite.colour, light, visibility, opacity)
    }

    /// A round shadow on the floor, as the ellipse that it looks like from the camera.
    pub(super) fn shadow(&self, x: f64, depth: f64, radius: f64, opacity: f64) -> Billboard {
        let projection = self.projection;
        let floor_row =
            |depth: f64| f64::from(projection.horizon()) + projection.focal / 2.0 / depth;
        let height = floor_row(depth - radius) - floor_row(depth + radius);
        let footprint = Footprint {
            x,
            bottom: floor_row(depth) + height / 2.0,
            width: 2.0 * radius * projection.focal / depth,
            height,
            mirrored: false,
        };
        let opacity = opacity * (1.0 - (depth / MAX_SHADOW_DEPTH).powi(2));
        let shade = Shade::unlit(Tint::new(Rgb::WHITE, FULL, opacity));
        let RenderLevel { atlas, shadow, .. } = self.level;
        Billboard {
            is_shadow: true,
            ..Billboard::new(atlas, projection, *shadow, footprint, depth, shade)
        }
    }

    /// The count of animation frames so far. `phase` keeps neighbours out of step.
    fn frame_number(&self, per_second: f64, phase: usize) -> usize {
        ((self.scene.seconds * per_second) as usize).wrapping_add(phase)
    }

    /// The current frame of a looping animation.
    pub(super) fn frame(&self, frames: &[Texture], phase: usize) -> Texture {
        frames[self.frame_number(FRAMES_PER_SECOND, phase) % frames.len()]
    }

    pub(super) fn entity_sprite(&self, entity: &Entity, index: usize) -> Sprite {
        match entity.kind {
            EntityKind::Racer {
                colour,
                running,
                ghost,
                ..
            } => Sprite {
                opacity: if ghost { GHOST_OPACITY } else { 1.0 },
                ..self.racer_sprite(entity.pose, colour, running.then_some(index))
            },
            EntityKind::Fireball(fire) => {
                let texture = self.frame(self.level.fireball(fire), 0);
                Sprite {
                    glows: true,
                    ..Sprite::new(entity.pose.position, texture)
                }
            }
        }
    }

    /// A racer as seen from the camera's side. `running_phase` is None for one who is standing
    /// still.
    pub(super) fn racer_sprite(
        &self,
        pose: Pose,
        colour: Rgb,
        running_phase: Option<usize>,
    ) -> Sprite {
        let [east, south] = [0, 1].map(|axis| self.projection.position[axis] - pose.position[axis]);
        let turned_from_eye = (pose.heading.to_radians() - east.atan2(-south)) / TAU;
        let sides = racer_sheet::SIDES as i64;
        let side = ((turned_from_eye * sides as f64).round() as i64).rem_euclid(sides);
        let stride = running_phase.map(|phase| self.frame_number(STRIDES_PER_SECOND, phase));
        let (frame, mirrored) = racer_sheet::frame_for(side as usize, stride);
        let texture = self.level.racer[frame];
        Sprite {
            mirrored,
            side: racer_sheet::FRAME_HEIGHT,
            shadow: Some(SHADOW_RADIUS),
            colour,
            fade_depths: RACER_FADE_DEPTHS,
            ..Sprite::new(pose.position, texture)
        }
    }
}
