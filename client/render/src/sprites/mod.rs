//! Finds the sprites and floor decals that one view can see, and projects them on to the picture.
//!
//! Objects and scenery come only from the cells that the view's rays crossed, so their cost does
//! not grow with the map. Each sprite becomes a [`Billboard`], unless the walls' depth buffer hides
//! all of it. The billboards are then sorted by depth, for the painter's algorithm.

mod appearance;

use std::ops::Range;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Rgb, TileKind};
use cubrace_core::sim::wanderer;

use crate::atlas::Texture;
use crate::billboard::{Billboard, Footprint, PortalOpening};
use crate::door_pane::{DoorPane, MAX_PANES, panes_of};
use crate::floor::FloorDecal;
use crate::level::{CellShape, RenderLevel};
use crate::light::Lighting;
use crate::projection::{MAX_DEPTH, Projection, clip};
use crate::scene::{Entity, Pose, Scene};

/// How many of the nearest portals show their far side: in the player's view, and then within each
/// of those.
pub const MAX_PORTAL_VIEWS: [usize; 2] = [8, 2];
/// The initial capacity for billboards: enough for a full server, so that no ordinary frame
/// allocates.
const RESERVED_BILLBOARDS: usize = 1024;
/// Sprites fade out between these depths, since racers start in one spot and run through things.
const FADE_DEPTHS: Range<f64> = 0.2..0.45;
const RACER_FADE_DEPTHS: Range<f64> = 0.45..0.9;
/// How many fading sprites are drawn. Each covers most of the picture, so a pack of them would be a
/// costly smear.
const MAX_FADING: usize = 2;
/// Scenery and decals are left out beyond this depth, which bounds the cost of a forest.
const MAX_DETAIL_DEPTH: f64 = 96.0;
/// However far the goal is, it looks no smaller than at this depth.
const GOAL_DEPTH: f64 = 20.0;
/// The radii of shadows, in cells, and the depth beyond which they are too flat to see.
const SHADOW_RADIUS: f64 = 0.24;
const SOLID_SHADOW_RADIUS: f64 = 0.36;
const MAX_SHADOW_DEPTH: f64 = 12.0;
/// How many shadows are drawn: the nearest. A crowd's would add up to a costly black patch.
const MAX_SHADOWS: usize = 16;
const LATER_FLAG_OPACITY: f64 = 0.3;
const WANDERER_COLOUR: Rgb = Rgb([150, 150, 156]);
/// Just above a racer's head, in cells over the horizon.
const LABEL_HEIGHT: f64 = 0.29;

/// The sprites and floor decals in one view.
pub struct SpriteList {
    /// Nearest first.
    pub billboards: Vec<Billboard>,
    pub decals: Vec<FloorDecal>,
    /// Nearest first.
    pub panes: Vec<DoorPane>,
}

/// What is needed to find a view's sprites, once its rays have been cast.
pub struct SpriteContext<'a> {
    pub level: &'a RenderLevel,
    pub scene: &'a Scene,
    pub projection: &'a Projection,
    pub lighting: Option<Lighting<'a>>,
    /// The depth of the portal that it looks out of, or zero.
    pub near: f64,
    /// How many portals it has looked through.
    pub nesting: usize,
    /// The columns that the view covers.
    pub columns: Range<usize>,
    /// The depth buffer: the depth of the wall in each column of the picture.
    pub depths: &'a [f32],
    /// The cells with sprites that its rays crossed, sorted. A sprite never sticks out of its cell.
    pub sprite_cells: &'a [Cell],
}

/// A sprite on the map, before it is projected.
struct Sprite {
    position: [f64; 2],
    texture: Texture,
    /// The longer side of its texture, in cells.
    side: f64,
    mirrored: bool,
    /// The radius of its shadow, in cells, if it has one.
    shadow: Option<f64>,
    colour: Rgb,
    /// Whether it is fully lit at any depth.
    glows: bool,
    opacity: f64,
    /// The depths over which it fades in.
    fade_depths: Range<f64>,
    /// The depth beyond which it looks no smaller.
    max_size_depth: f64,
    /// If it is the ring of an open portal, its cell and the cell that it leads to.
    portal: Option<(Cell, Cell)>,
}

impl Sprite {
    fn new(position: [f64; 2], texture: Texture) -> Self {
        Self {
            position,
            texture,
            side: 1.0,
            mirrored: false,
            shadow: None,
            colour: Rgb::WHITE,
            glows: false,
            opacity: 1.0,
            fade_depths: FADE_DEPTHS,
            max_size_depth: MAX_DEPTH,
            portal: None,
        }
    }
}

impl SpriteList {
    pub fn new() -> Self {
        Self {
            billboards: Vec::with_capacity(RESERVED_BILLBOARDS),
            decals: Vec::with_capacity(64),
            panes: Vec::with_capacity(4 * MAX_PANES),
        }
    }

    /// Replaces the contents with what `context`'s view can see.
    pub fn gather(&mut self, context: &SpriteContext) {
        self.billboards.clear();
        self.decals.clear();
        self.panes.clear();
        for &cell in context.sprite_cells {
            if context.level.material(cell).shape == CellShape::SeeThroughDoor {
                self.panes.extend(panes_of(context, cell));
            }
            self.add_object(context, cell);
            self.add_scenery(context, cell);
        }
        self.add_wanderers(context);
        for (index, entity) in context.scene.entities.iter().enumerate() {
            self.add(context, context.entity_sprite(entity, index));
        }
        self.billboards.sort_unstable_by(|a, b| {
            a.depth
                .total_cmp(&b.depth)
                .then(a.sequence.cmp(&b.sequence))
        });
        self.limit_fading();
        self.limit_shadows();
        self.panes.sort_unstable_by(|a, b| {
            a.depth
                .total_cmp(&b.depth)
                .then(a.columns.start.cmp(&b.columns.start))
        });
        self.panes.truncate(MAX_PANES);
        let allowed = MAX_PORTAL_VIEWS.get(context.nesting).copied().unwrap_or(0);
        let portals = self
            .billboards
            .iter_mut()
            .filter(|billboard| billboard.opening.is_some());
        for billboard in portals.skip(allowed) {
            billboard.opening = None;
        }
    }

    /// Drops all but [`MAX_FADING`] of the fading sprites. The nearest go, as they are the
    /// faintest.
    fn limit_fading(&mut self) {
        let fading = self.billboards.iter().filter(|billboard| billboard.fading);
        let mut surplus = fading.count().saturating_sub(MAX_FADING);
        self.billboards.retain(|billboard| {
            let dropped = billboard.fading && surplus > 0;
            surplus -= usize::from(dropped);
            !dropped
        });
    }

    fn limit_shadows(&mut self) {
        let mut count = 0;
        self.billboards.retain(|billboard| {
            count += usize::from(billboard.is_shadow);
            !billboard.is_shadow || count <= MAX_SHADOWS
        });
    }

    /// Adds the sprite that the map gives `cell`, if any.
    fn add_scenery(&mut self, context: &SpriteContext, cell: Cell) {
        let position = cell.centre().in_cells();
        let material = context.level.material(cell);
        if let Some(frames) = &material.scenery
            && context.projection.project(position).1 < MAX_DETAIL_DEPTH
        {
            let texture = context.frame(frames, (cell.x + 3 * cell.y) as usize);
            let radius = match context.level.map().kind(cell) {
                TileKind::Solid => SOLID_SHADOW_RADIUS,
                _ => SHADOW_RADIUS,
            };
            let sprite = Sprite {
                glows: material.is_lamp && context.lighting.is_some(),
                shadow: material.is_prop.then_some(radius),
                ..Sprite::new(position, texture)
            };
            self.add(context, sprite);
        }
    }

    /// Adds the key, goal, lever or the like in `cell`, if any, with its decal.
    fn add_object(&mut self, context: &SpriteContext, cell: Cell) {
        let SpriteContext {
            level,
            scene,
            projection,
            ..
        } = *context;
        let material = level.material(cell);
        let kind = level.map().kind(cell);
        let position = cell.centre().in_cells();
        let Some(animations) = &material.object else {
            return;
        };
        let active = match kind {
            TileKind::Key(_) if scene.collected.contains(&cell) => return,
            TileKind::Goal
                if level.map().parts().goal_is_automatic
                    && !projection.options.show_automatic_goal =>
            {
                return;
            }
            TileKind::Goal if level.map().next_flag(scene.flags_taken).is_some() => return,
            // Only the next flag shows, and faintly the one after it.
            TileKind::Flag(numbers) => match numbers.next_after(scene.flags_taken) {
                Some(number) if number - scene.flags_taken <= 1 => number == scene.flags_taken,
                _ => return,
            },
            TileKind::Checkpoint => scene.collected.contains(&cell),
            TileKind::Lever(circuit) => scene.live_circuits.contains(circuit),
            TileKind::Portal { opened_by, .. } => scene.live_circuits.opens_portal(opened_by),
            _ => true,
        };
        let is_later_flag = matches!(kind, TileKind::Flag(_)) && !active;
        if let Some(decals) = material.decal
            && !is_later_flag
            && projection.project(position).1 < MAX_DETAIL_DEPTH
        {
            let flat = decals[usize::from(active)];
            self.decals
                .push(FloorDecal::new(projection, cell, flat, active));
        }
        let mut sprite = Sprite::new(position, context.frame(&animations[usize::from(active)], 0));
        sprite.glows = active;
        match kind {
            TileKind::Flag(_) if is_later_flag => sprite.opacity = LATER_FLAG_OPACITY,
            TileKind::Goal | TileKind::Flag(_) => sprite.max_size_depth = GOAL_DEPTH,
            TileKind::Key(_) | TileKind::Firepit(_) => sprite.shadow = Some(SHADOW_RADIUS),
            TileKind::Portal { to, .. } => {
                sprite.colour = level.portal_colour(cell, to);
                sprite.portal = active.then_some((cell, to));
            }
            _ => {}
        }
        self.add(context, sprite);
    }

    /// Adds the wanderers whose homes are near enough to the bounding box of the view's rays.
    fn add_wanderers(&mut self, context: &SpriteContext) {
        let SpriteContext {
            level,
            scene,
            projection,
            ..
        } = *context;
        if level.wanderers.is_empty() {
            return;
        }
        let mut min = projection.position;
        let mut max = projection.position;
        for x in context.columns.clone() {
            let end = projection.point_at(x, context.depths[x].into());
            min = [min[0].min(end[0]), min[1].min(end[1])];
            max = [max[0].max(end[0]), max[1].max(end[1])];
        }
        let range = wanderer::RANGE + 2;
        let [xs, ys] = [0, 1].map(|axis| min[axis] as i32 - range..max[axis] as i32 + range);
        // The homes are in reading order, so those in the rows `ys` are together.
        let first = level.wanderers.partition_point(|home| home.y < ys.start);
        let homes = level.wanderers[first..]
            .iter()
            .take_while(|home| home.y < ys.end)
            .filter(|home| xs.contains(&home.x));
        for &home in homes {
            let (point, heading) =
                wanderer::pose_at(level.map(), home, (scene.seconds * 1000.0) as u64);
            let pose = Pose {
                position: point.in_cells(),
                heading: heading.degrees(),
            };
            let sprite = context.racer_sprite(pose, WANDERER_COLOUR, Some(home.x as usize));
            self.add(context, sprite);
        }
    }

    /// Projects `sprite`, and keeps its billboard if any of it can be seen.
    fn add(&mut self, context: &SpriteContext, sprite: Sprite) {
        let projection = context.projection;
        let (x, depth) = projection.project(sprite.position);
        // The portal that it looks out of stands at `near`, give or take rounding.
        let min_depth = sprite.fade_depths.start.max(context.near + 1e-3);
        if !(min_depth..MAX_DEPTH).contains(&depth) {
            return;
        }
        let Range { start, end } = sprite.fade_depths;
        let fade = ((depth - start) / (end - start)).min(1.0);
        let shade = context.shade(&sprite, depth as f32, sprite.opacity * fade);
        let size = projection.focal / depth.min(sprite.max_size_depth);
        let texture = sprite.texture;
        let pixels_per_texel = sprite.side * size / f64::from(texture.width.max(texture.height));
        let footprint = Footprint {
            x,
            bottom: f64::from(projection.horizon()) + size / 2.0,
            width: f64::from(texture.width) * pixels_per_texel,
            height: f64::from(texture.height) * pixels_per_texel,
            mirrored: sprite.mirrored,
        };
        let atlas = &context.level.atlas;
        let billboard = Billboard {
            fading: fade < 1.0 && sprite.portal.is_none(),
            opening: sprite
                .portal
                .map(|(from, to)| PortalOpening { from, to, x, size }),
            ..Billboard::new(atlas, projection, texture, footprint, depth, shade)
        };
        self.add_if_visible(context, billboard);
        if let Some(radius) = sprite.shadow
            && fade >= 1.0
            && depth < MAX_SHADOW_DEPTH
        {
            self.add_if_visible(context, context.shadow(x, depth, radius, sprite.opacity));
        }
    }

    fn add_if_visible(&mut self, context: &SpriteContext, mut billboard: Billboard) {
        billboard.sequence = self.billboards.len();
        let columns = clip(&billboard.across.pixels, &context.columns);
        if billboard.down.pixels.is_empty() {
            return;
        }
        let wall_depths = &context.depths[columns];
        if wall_depths.iter().any(|&wall| billboard.depth < wall) {
            self.billboards.push(billboard);
        }
    }
}

impl SpriteContext<'_> {
    /// The picture's `x` and `y` for a racer's name, and its depth. None if the racer is hidden.
    pub fn label_anchor(&self, entity: &Entity) -> Option<[f64; 3]> {
        let (x, depth) = self.projection.project(entity.pose.position);
        if x < 0.0 {
            return None;
        }
        let wall = self.depths[self.columns.clone()].get(x as usize)?;
        let y = f64::from(self.projection.horizon()) - LABEL_HEIGHT * self.projection.focal / depth;
        (RACER_FADE_DEPTHS.start..f64::from(*wall))
            .contains(&depth)
            .then_some([x, y, depth])
    }
}
