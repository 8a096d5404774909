//! The reference renderer: what a frame is, one pixel at a time and with no thought for speed. The
//! tests hold the real renderer to this, pixel for pixel.

use std::collections::BTreeSet;
use std::ops::Range;

use cubrace_core::geometry::Cell;

use crate::atlas::{Atlas, FRACTION_BITS, Mip, ONE_TEXEL, Texture};
use crate::billboard::{Billboard, PortalOpening};
use crate::columns::{FaceParams, HALF_TEXEL, MIN_DEPTH, ray_component};
use crate::door_pane::DoorPane;
use crate::floor::{CELL_BITS, CELL_MASK, FloorProjection};
use crate::frame::{DebugView, RenderOptions};
use crate::lanes::MAX_LANES;
use crate::level::{Plane, RenderLevel};
use crate::pixel::{FULL, OPAQUE, Tint};
use crate::projection::{MAX_DEPTH, Projection, clip};
use crate::ray::{self, RayVisitor};
use crate::scene::Scene;
use crate::sky::Sky;
use crate::sprites::{SpriteContext, SpriteList};

/// The pixels of a frame, in rows.
pub fn draw(
    level: &RenderLevel,
    scene: &Scene,
    options: RenderOptions,
    width: usize,
    height: usize,
) -> Vec<u32> {
    let projection = Projection::new(
        scene.camera,
        options.scaled(width),
        options.scaled(height),
        options,
    );
    let view = ReferenceView::new(
        level,
        scene,
        projection,
        0..projection.width,
        projection.cell(),
        0.0,
        0,
    );
    let pixel = |x: usize, y: usize| {
        if x >= options.debug_view.columns_drawn(width) {
            return DebugView::UNDRAWN;
        }
        // The picture is enlarged into the frame, across in 16.16 fixed point.
        let picture_x = (x * ((projection.width << 16) / width)) >> 16;
        let picture_y = y * projection.height / height;
        view.pixel(picture_x, picture_y as i32)
    };
    (0..width * height)
        .map(|index| pixel(index % width, index / width))
        .collect()
}

/// What one camera sees in some columns: the player's own, or one that looks out of a portal.
struct ReferenceView<'a> {
    level: &'a RenderLevel,
    projection: Projection,
    columns: Vec<Column>,
    sprites: SpriteList,
    /// For each billboard, what its opening shows.
    portal_views: Vec<Option<ReferenceView<'a>>>,
}

/// The slice of wall that one ray sees. `WallColumns` describes the fields.
#[derive(Clone, Copy)]
struct Column {
    depth: f32,
    rows: i32,
    middle: i32,
    phase: i32,
    half_step: i32,
    light: u32,
}

impl Column {
    const EMPTY: Self = Self {
        depth: MAX_DEPTH as f32,
        rows: 0,
        middle: 0,
        phase: 0,
        half_step: 0,
        light: 0,
    };

    fn new(atlas: &Atlas, projection: &Projection, params: &FaceParams, x: usize) -> Self {
        let [facing, sideways] = [params.axis, 1 - params.axis].map(|axis| {
            let (start, step) = ray_component(projection, x, axis);
            start + (x % MAX_LANES) as f32 * step
        });
        let depth = (params.distance * facing.recip()).max(MIN_DEPTH);
        let along = params.offset + depth * sideways;
        let from_left = if params.starts_on_left {
            along
        } else {
            1.0 - along
        };

        let cells_per_pixel =
            (depth * (projection.focal as f32).recip()).max(params.min_cells_per_pixel);
        let texels = (params.texels_across * facing.recip().abs()).max(params.texture.width.into());
        let mip = atlas.mip(params.texture, cells_per_pixel * texels);
        let texture_row = ((from_left * mip.height as f32) as u32).min(mip.height - 1);
        let half_height = (0.5 / cells_per_pixel + 0.5).min(projection.height as f32) as i32;
        Self {
            depth,
            rows: (2 * half_height).min(params.max_rows),
            middle: mip.row(texture_row) as i32 + mip.width as i32 / 2,
            phase: mip.width as i32 % 2 * ONE_TEXEL / 2,
            half_step: ((mip.width as f32 * cells_per_pixel * HALF_TEXEL) as i32)
                .min(ONE_TEXEL / 2),
            light: projection.light(depth) * params.side_light / FULL,
        }
    }
}

impl RayVisitor for BTreeSet<Cell> {
    fn visit_sprite_cell(&mut self, cell: Cell) {
        self.insert(cell);
    }
}

impl<'a> ReferenceView<'a> {
    /// Casts a ray for each column from the cell `start`, gathers the sprites beyond the depth
    /// `near`, and then looks through the portals.
    fn new(
        level: &'a RenderLevel,
        scene: &Scene,
        projection: Projection,
        span: Range<usize>,
        start: Cell,
        near: f64,
        nesting: usize,
    ) -> Self {
        let mut columns = vec![Column::EMPTY; projection.width];
        let mut sprite_cells = BTreeSet::new();
        for x in span.clone() {
            if let Some(face) =
                ray::cast(level, scene, &projection, start, x, &mut sprite_cells).face
            {
                columns[x] = Column::new(
                    &level.atlas,
                    &projection,
                    &FaceParams::of(&face, &projection),
                    x,
                );
            }
        }
        let depths = &columns
            .iter()
            .map(|column| column.depth)
            .collect::<Vec<_>>();
        let sprite_cells = &Vec::from_iter(sprite_cells);
        let mut sprites = SpriteList::new();
        sprites.gather(&SpriteContext {
            level,
            scene,
            projection: &projection,
            near,
            nesting,
            columns: span.clone(),
            depths,
            sprite_cells,
        });

        let look_through = |opening: PortalOpening, depth: f32| {
            let span = clip(&opening.columns(), &span);
            Self::new(
                level,
                scene,
                projection.through(opening.from, opening.to),
                span,
                opening.to,
                depth.into(),
                nesting + 1,
            )
        };
        let portal_views = sprites
            .billboards
            .iter()
            .map(|ring| Some(look_through(ring.opening?, ring.depth)))
            .collect();
        Self {
            level,
            projection,
            columns,
            sprites,
            portal_views,
        }
    }

    /// A wall or else the floor or ceiling, and over that the sprites and see-through doors from back
    /// to front.
    fn pixel(&self, x: usize, y: i32) -> u32 {
        let column = self.columns[x];
        let rank = self.projection.rank(y);
        let mut pixel = if rank < column.rows {
            self.wall(column, y)
        } else {
            self.floor(x, y)
        };
        let mut panes = self.sprites.panes.iter().rev().peekable();
        for (billboard, portal_view) in self.sprites.billboards.iter().zip(&self.portal_views).rev()
        {
            while let Some(pane) = panes.next_if(|pane| pane.depth >= billboard.depth) {
                pixel = over(self.pane(pane, x, y), pixel & !OPAQUE);
            }
            if billboard.depth < column.depth {
                if let Some(opening) = billboard.opening
                    && let Some(portal_view) = portal_view
                    && rank < opening.rows(x)
                {
                    pixel = portal_view.pixel(x, y);
                }
                pixel = over(self.sprite(billboard, x as i32, y), pixel & !OPAQUE);
            }
        }
        for pane in panes {
            pixel = over(self.pane(pane, x, y), pixel & !OPAQUE);
        }
        pixel & !OPAQUE
    }

    fn pane(&self, pane: &DoorPane, x: usize, y: i32) -> u32 {
        if !pane.columns.contains(&x) {
            return 0;
        }
        let params = FaceParams::of(&pane.face, &self.projection);
        let column = Column::new(&self.level.atlas, &self.projection, &params, x);
        let is_shown =
            column.depth < self.columns[x].depth && self.projection.rank(y) < column.rows;
        if is_shown { self.wall(column, y) } else { 0 }
    }

    fn sprite(&self, billboard: &Billboard, x: i32, y: i32) -> u32 {
        if !billboard.across.pixels.contains(&x) || !billboard.down.pixels.contains(&y) {
            return 0;
        }
        let column = billboard.across.at(x) as u32 >> FRACTION_BITS;
        let row = billboard.down.at(y) as u32 >> FRACTION_BITS;
        billboard.tint.apply(self.texel(billboard.mip, column, row))
    }

    fn wall(&self, column: Column, y: i32) -> u32 {
        let from_middle = (column.phase
            + column.half_step * (2 * (y - self.projection.horizon()) + 1))
            >> FRACTION_BITS;
        Tint::light(column.light)
            .apply(self.level.atlas.texels()[(column.middle + from_middle) as usize])
    }

    /// The floor with its decal, or the ceiling with the sky above it.
    fn floor(&self, x: usize, y: i32) -> u32 {
        let scanline = FloorProjection::new(&self.projection).scanline(&self.projection, y);
        let lit = |texture: Texture, light: u32| {
            let mip = scanline.mip(&self.level.atlas, texture);
            let texel = |position: i32, size: u32| {
                (((position & CELL_MASK) as u64 * u64::from(size)) >> CELL_BITS) as u32
            };
            let [east, south] = scanline.position(x);
            let column = texel(east, mip.width);
            let row = texel(south, mip.height);
            Tint::light(light).apply(self.texel(mip, column, row))
        };
        let flat = self.level.material(scanline.cell(x)).flats[scanline.plane as usize];
        let surface = lit(flat.rows, scanline.light);
        let decal = self
            .sprites
            .decals
            .iter()
            .find(|decal| decal.cell == scanline.cell(x) && decal.rows.contains(&y));
        if scanline.plane == Plane::Floor
            && let Some(decal) = decal
        {
            let light = if decal.glows { FULL } else { scanline.light };
            return over(lit(decal.flat.rows, light), surface);
        }
        if scanline.plane == Plane::Ceiling
            && let Some(sky) = &self.level.sky
        {
            return over(surface, self.sky(sky, x, y));
        }
        surface
    }

    fn sky(&self, sky: &Sky, x: usize, y: i32) -> u32 {
        let mip = sky.mip(&self.level.atlas, &self.projection);
        let angle = Sky::heading(&self.projection).wrapping_add(Sky::bearing(&self.projection, x));
        self.texel(
            mip,
            sky.column(mip, angle),
            sky.row(mip, &self.projection, y),
        )
    }

    fn texel(&self, mip: Mip, x: u32, y: u32) -> u32 {
        assert!(
            x < mip.width && y < mip.height,
            "({x}, {y}) is outside {mip:?}"
        );
        self.level.atlas.texels()[mip.row(y) + x as usize]
    }
}

/// The Porter-Duff "over" operator, for premultiplied pixels.
fn over(front: u32, back: u32) -> u32 {
    let transparency = (FULL - (front >> 24)) * 0x1_0001;
    let fade = Tint {
        red_blue: transparency,
        alpha_green: transparency,
    };
    front + fade.apply(back)
}
