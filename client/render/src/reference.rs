//! The reference renderer: what a frame is, one pixel at a time and with no thought for speed. The
//! tests hold the real renderer to this, pixel for pixel.

use std::collections::BTreeSet;
use std::ops::Range;

use cubrace_core::geometry::Cell;

use crate::atlas::{FRACTION_BITS, Mip, ONE_TEXEL, Texture};
use crate::billboard::{Billboard, PortalOpening};
use crate::columns::{FaceParams, HALF_TEXEL, MIN_DEPTH, ray_component};
use crate::door_pane::DoorPane;
use crate::filter::{Filter, MAX_WEIGHT_BITS, WHOLE_WEIGHT};
use crate::floor::{CELL_BITS, CELL_MASK, FloorProjection, FloorScanline};
use crate::frame::{DebugView, RenderOptions};
use crate::lanes::MAX_LANES;
use crate::level::{Plane, RenderLevel};
use crate::light::{FACE_LENGTH, FaceLight, Glows, Light, ScanlineLight};
use crate::pixel::{FULL, OPAQUE, Shade, Tint};
use crate::projection::{MAX_DEPTH, Projection, clip};
use crate::ray::{self, RayVisitor, WallFace};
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
    glows: Glows,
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
    down: Filter,
    next_weight: i32,
    stride: u32,
    shade: Shade,
}

impl Column {
    const EMPTY: Self = Self {
        depth: MAX_DEPTH as f32,
        rows: 0,
        middle: 0,
        phase: 0,
        half_step: 0,
        down: Filter::NEAREST,
        next_weight: 0,
        stride: 0,
        shade: Shade::unlit(Tint::light(0)),
    };

    fn new(
        level: &RenderLevel,
        projection: &Projection,
        glows: &Glows,
        face: &WallFace,
        x: usize,
    ) -> Self {
        let params = &FaceParams::of(face, projection);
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
        let mip = level.atlas.mip(params.texture, cells_per_pixel * texels);
        // Only the finest mip is filtered, and no more finely across than down.
        let smooth = params.texture.smooth && cells_per_pixel * texels <= 1.0;
        let down = Filter::new(smooth, mip.width as f32 * cells_per_pixel);
        let across_step = mip.height as f32 * cells_per_pixel * facing.recip().abs();
        let across = Filter::new(smooth, across_step).min(down);
        let position = (from_left * across.span(mip.height)).clamp(0.0, (mip.height - 1) as f32);

        let visibility = projection.light(depth);
        let shade = match level.lighting(projection, glows) {
            Some(lighting) => {
                let position = ((along * FACE_LENGTH as f32) as i32).clamp(0, FACE_LENGTH - 1);
                let index = position / FULL as i32;
                let share = position as u32 % FULL;
                let mut nodes = FaceLight::new(lighting, face);
                let light = nodes.node(index).lerp(nodes.node(index + 1), share);
                lit_shade(light.scaled(visibility), lighting.fog(visibility))
            }
            None => Shade::unlit(Tint::light(visibility * params.side_light / FULL)),
        };
        let half_height = (0.5 / cells_per_pixel + 0.5).min(projection.height as f32) as i32;
        Self {
            depth,
            rows: (2 * half_height).min(params.max_rows),
            middle: mip.row(position as u32) as i32 + mip.width as i32 / 2,
            phase: mip.width as i32 % 2 * ONE_TEXEL / 2
                - ((1.0 - down.step()) * (ONE_TEXEL / 2) as f32) as i32,
            half_step: ((down.span(mip.width) * cells_per_pixel * HALF_TEXEL) as i32)
                .min(ONE_TEXEL / 2),
            down,
            next_weight: (position.fract() * WHOLE_WEIGHT) as i32 & across.mask(),
            stride: mip.stride() as u32,
            shade,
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
        let glows = Glows::new(scene, &projection);
        let mut columns = vec![Column::EMPTY; projection.width];
        let mut sprite_cells = BTreeSet::new();
        for x in span.clone() {
            if let Some(face) =
                ray::cast(level, scene, &projection, start, x, &mut sprite_cells).face
            {
                columns[x] = Column::new(level, &projection, &glows, &face, x);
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
            lighting: level.lighting(&projection, &glows),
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
            glows,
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
            self.wall(column, y, shaded_as_opaque)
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
        let column = Column::new(self.level, &self.projection, &self.glows, &pane.face, x);
        let is_shown =
            column.depth < self.columns[x].depth && self.projection.rank(y) < column.rows;
        if is_shown {
            self.wall(column, y, shaded)
        } else {
            0
        }
    }

    fn sprite(&self, billboard: &Billboard, x: i32, y: i32) -> u32 {
        let Billboard { across, down, .. } = billboard;
        if !across.pixels.contains(&x) || !down.pixels.contains(&y) {
            return 0;
        }
        let column = across.at(x) as u32 >> FRACTION_BITS;
        let row = down.at(y) as u32 >> FRACTION_BITS;
        filtered(
            [
                weight(across.filter, across.at(x)),
                weight(down.filter, down.at(y)),
            ],
            |right, below| {
                let columns = billboard.oriented(column + right..column + right + 1);
                self.texel(billboard.mip, columns.start, row + below)
            },
            |texel| shaded_as_sprite(billboard.shade, texel),
        )
    }

    /// A column's pixel, given the way to shade a texel.
    fn wall(&self, column: Column, y: i32, shade: fn(Shade, u32) -> u32) -> u32 {
        let from_middle =
            column.phase + column.half_step * (2 * (y - self.projection.horizon()) + 1);
        let first = (column.middle + (from_middle >> FRACTION_BITS)) as u32;
        filtered(
            [column.next_weight, weight(column.down, from_middle)],
            |right, below| {
                self.level.atlas.texels()[(first + right * column.stride + below) as usize]
            },
            |texel| shade(column.shade, texel),
        )
    }

    /// The floor with its decal, or the ceiling with the sky above it.
    fn floor(&self, x: usize, y: i32) -> u32 {
        let scanline = FloorProjection::new(&self.projection).scanline(&self.projection, y);
        let texel = |texture: Texture| {
            let mip = scanline.mip(&self.level.atlas, texture);
            let index = |position: i32, size: u32| {
                (((position & CELL_MASK) as u64 * u64::from(size)) >> CELL_BITS) as u32
            };
            let [east, south] = scanline.position(x);
            self.texel(mip, index(east, mip.width), index(south, mip.height))
        };
        let shade = self.floor_shade(&scanline, x, y);
        let flat = self.level.material(scanline.cell(x)).flats[scanline.plane as usize];
        if scanline.plane == Plane::Ceiling
            && let Some(sky) = &self.level.sky
        {
            return over(shaded(shade, texel(flat.rows)), self.sky(sky, x, y));
        }
        let surface = shaded_as_opaque(shade, texel(flat.rows));
        let decal = self
            .sprites
            .decals
            .iter()
            .find(|decal| decal.cell == scanline.cell(x) && decal.rows.contains(&y));
        match decal {
            Some(decal) if scanline.plane == Plane::Floor => {
                let glowing = Shade::unlit(Tint::light(FULL));
                let shade = if decal.glows { glowing } else { shade };
                over(shaded(shade, texel(decal.flat.rows)), surface)
            }
            _ => surface,
        }
    }

    fn floor_shade(&self, scanline: &FloorScanline, x: usize, y: i32) -> Shade {
        let Some(lighting) = self.level.lighting(&self.projection, &self.glows) else {
            return Shade::unlit(Tint::light(scanline.light));
        };
        let floor = FloorProjection::new(&self.projection);
        let light = ScanlineLight::of_row(lighting, &self.projection, &floor, y);
        let spacing = 1 << light.spacing_bits;
        let share = (x % spacing * FULL as usize / spacing) as u32;
        let between = light
            .node(x / spacing)
            .lerp(light.node(x / spacing + 1), share);
        lit_shade(between, light.fog)
    }

    fn sky(&self, sky: &Sky, x: usize, y: i32) -> u32 {
        let mip = sky.mip(&self.level.atlas, &self.projection);
        let filter = sky.filter(&self.projection);
        let angle = Sky::heading(&self.projection).wrapping_add(Sky::bearing(&self.projection, x));
        let (column, across) = sky.column(mip, filter, angle);
        let (row, down) = sky.row(mip, filter, &self.projection, y);
        filtered(
            [across, down],
            |right, below| self.texel(mip, (column + right) % mip.width, row + below),
            |texel| texel,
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

/// A bilinear sample, given the weights of the texels to the right and below. `texel` is asked for
/// those that count, by their offsets. Each row is mixed and shaded, and then the rows are mixed.
fn filtered(
    [across, down]: [i32; 2],
    texel: impl Fn(u32, u32) -> u32,
    shade: impl Fn(u32) -> u32,
) -> u32 {
    mix(down, |below| {
        shade(mix(across, |right| texel(right, below)))
    })
}

/// Goes from `side(0)` towards `side(1)`: halfway to one or the other for each bit of `weight`,
/// from the lowest.
fn mix(weight: i32, side: impl Fn(u32) -> u32) -> u32 {
    (31 - MAX_WEIGHT_BITS..31).fold(side(0), |mixed, bit| {
        let towards = side(weight as u32 >> bit & 1);
        each_channel(mixed, towards, |a, b| (a + b).div_ceil(2))
    })
}

/// The weight of the next texel, at a fixed-point texture coordinate.
fn weight(filter: Filter, position: i32) -> i32 {
    position << (31 - FRACTION_BITS) & filter.mask()
}

fn lit_shade(light: Light, fog: u32) -> Shade {
    let mut tint = light.tint();
    tint.alpha_green |= FULL << 16;
    Shade {
        tint,
        fog: Some(fog),
    }
}

/// A texel, tinted. On a lit map its colour is then doubled, and takes as much fog as it is opaque.
fn shaded(shade: Shade, texel: u32) -> u32 {
    let tinted = shade.tint.apply(texel);
    let Some(fog) = shade.fog else {
        return tinted;
    };
    let alpha = tinted >> 24;
    let fog = Tint::light(alpha + alpha / 128).apply(fog);
    add(add(tinted, tinted & !OPAQUE), fog)
}

/// [`shaded`] for a surface with nothing behind it.
fn shaded_as_opaque(shade: Shade, texel: u32) -> u32 {
    shaded(shade, texel | OPAQUE)
}

/// [`shaded`] for a sprite, whose texels take all of the fog if they are over half opaque, or none.
fn shaded_as_sprite(shade: Shade, texel: u32) -> u32 {
    let without_fog = Shade {
        fog: shade.fog.and(Some(0)),
        ..shade
    };
    let fog = shade.fog.filter(|_| texel >> 24 >= 128).unwrap_or(0);
    add(shaded(without_fog, texel), fog)
}

/// The Porter-Duff "over" operator, for premultiplied pixels.
fn over(front: u32, back: u32) -> u32 {
    let transparency = (FULL - (front >> 24)) * 0x1_0001;
    let fade = Tint {
        red_blue: transparency,
        alpha_green: transparency,
    };
    add(front, fade.apply(back))
}

fn add(a: u32, b: u32) -> u32 {
    each_channel(a, b, |a, b| (a + b).min(255))
}

fn each_channel(a: u32, b: u32, combine: impl Fn(u32, u32) -> u32) -> u32 {
    let channels =
        [0, 8, 16, 24].map(|shift| combine(a >> shift & 0xff, b >> shift & 0xff) << shift);
    channels.into_iter().sum()
}
