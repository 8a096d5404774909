//! Bakes a level's [`Lightmap`]. A sample starts as the ambient light, and gains the sun, glowing
//! surfaces and each lamp that can see it. The walls beside it then darken it, and a blur softens
//! the edges of the shadows.

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Level, MapParts, Rgb, TileKind};

use super::sources::{self, Lamp, Sun};
use super::{Light, Lightmap};

/// The base-2 logarithm of the samples along a cell's side, on all but vast maps.
const MAX_DENSITY_BITS: u32 = 2;
/// A map takes fewer samples in each cell, down to one, rather than have more than this.
const MAX_SAMPLES: usize = 1 << 18;
/// A map with more cells than this has only its ambient light and its fog.
const MAX_BAKED_CELLS: usize = 1 << 21;
/// The most lamps that are baked at one sample a cell. Finer lightmaps allow fewer, in proportion.
/// A map with more is lit by an even share of them.
const MAX_LAMPS: usize = 1 << 15;
/// What light approaches as more is added, as a multiple of a surface's own colour.
const MAX_BRIGHTNESS: f32 = 1.6;
/// How bright a lamp is at its middle, as a multiple of its colour.
const LAMP_STRENGTH: f32 = 1.9;
/// The share of a sun's light that comes from the whole sky, and so fills its shadows.
const SKYLIGHT: f32 = 0.3;
/// The share of the light that a wall takes from the floor at its foot.
const OCCLUSION: f32 = 0.55;
/// How far a wall darkens the floor, and how far a surface glows, in cells.
const OCCLUSION_RANGE: f32 = 0.5;
const GLOW_RANGE: f32 = 0.9;
/// A solid prop's radius in cells, and the share of the light that passes through it.
const PROP_RADIUS: f32 = 0.3;
const PROP_TRANSMISSION: f32 = 0.3;

/// Red, green and blue, of which 1 leaves a surface as it is.
type Brightness = [f32; 3];

/// What a tile does to light.
#[derive(Clone, Copy)]
struct TileOptics {
    kind: TileKind,
    is_wall: bool,
    is_roofed: bool,
    /// The share that it gets of any light above 1, so that a pale floor is not washed out.
    headroom: f32,
    lamp: Option<Lamp>,
    glow: Option<Rgb>,
}

const OUTSIDE: TileOptics = TileOptics {
    kind: TileKind::Void,
    is_wall: true,
    is_roofed: false,
    headroom: 0.0,
    lamp: None,
    glow: None,
};

/// What a bake needs to know of a tile's textures.
pub struct TileSurfaces {
    /// Whether its ceiling hides the sky.
    pub is_roofed: bool,
    /// The mean colour of its floor.
    pub floor: Rgb,
}

/// Bakes `level`, given the `surfaces` of each of its tiles, and the colour of the portal between two
/// cells.
pub fn bake(
    level: &Level,
    surfaces: &[TileSurfaces],
    portal_colour: &dyn Fn(Cell, Cell) -> Rgb,
) -> Lightmap {
    let parts = level.map().parts();
    let ambient = brightness(sources::ambient(level.map()));
    let fog = parts.fog.unwrap_or(Rgb([0; 3]));
    if parts.cells.len() > MAX_BAKED_CELLS {
        return Lightmap::uniform(to_light(ambient), fog);
    }
    let tiles = parts.tiles.iter().zip(surfaces);
    let tiles = tiles.map(|(tile, surfaces)| TileOptics {
        kind: tile.kind,
        is_wall: matches!(tile.kind, TileKind::Wall | TileKind::Void),
        is_roofed: surfaces.is_roofed,
        headroom: headroom(surfaces.floor),
        lamp: sources::tile_lamp(level, tile),
        glow: sources::surface_glow(level, tile),
    });
    let grid = OpticsGrid {
        parts,
        tiles: tiles.collect(),
    };
    let lamps = grid.lamps(portal_colour);
    let fits = |bits: &u32| {
        parts.cells.len() << (2 * bits) <= MAX_SAMPLES && lamps.len() << (2 * bits) <= MAX_LAMPS
    };
    let density_bits = (1..=MAX_DENSITY_BITS).rev().find(fits).unwrap_or(0);
    let mut samples = Samples::new(&grid, density_bits, ambient);
    for &(cell, lamp) in lamps.iter().step_by(lamps.len().div_ceil(MAX_LAMPS).max(1)) {
        samples.add_lamp(cell, lamp);
    }
    let sun = sources::sun_of(level);
    let mut lights = vec![None; samples.values.len()];
    for (cell, _) in parts.kinds() {
        if !grid.at(cell).is_wall {
            samples.finish_cell(cell, sun, &mut lights);
        }
    }
    Lightmap {
        samples: blurred(&lights, samples.width, to_light(ambient)),
        width: samples.width,
        height: lights.len() / samples.width,
        density_bits,
        fog,
    }
}

/// A map with the [`TileOptics`] of each of its tiles.
struct OpticsGrid<'a> {
    parts: &'a MapParts,
    tiles: Vec<TileOptics>,
}

impl OpticsGrid<'_> {
    #[inline]
    fn at(&self, cell: Cell) -> &TileOptics {
        match self.parts.index(cell) {
            Some(index) => &self.tiles[usize::from(self.parts.cells[index].0)],
            None => &OUTSIDE,
        }
    }

    fn lamps(&self, portal_colour: &dyn Fn(Cell, Cell) -> Rgb) -> Vec<(Cell, Lamp)> {
        let lamp_in = |(cell, kind): (Cell, TileKind)| {
            let mut lamp = self.at(cell).lamp?;
            if let Some(exit) = kind.portal_exit() {
                lamp.colour = Rgb(portal_colour(cell, exit).0.map(|channel| channel / 2));
            }
            Some((cell, lamp))
        };
        self.parts.kinds().filter_map(lamp_in).collect()
    }

    /// The share of the light from `to` that reaches `from`. Walls stop it, and so do doors that
    /// hold neither point. Props dim it. It walks the grid between the two by DDA.
    fn transmission(&self, from: [f32; 2], to: [f32; 2]) -> f32 {
        let first = cell_at(from);
        let last = cell_at(to);
        let delta = [to[0] - from[0], to[1] - from[1]];
        let mut cell = first;
        let mut share = 1.0;
        while cell != last {
            match self.at(cell).kind {
                TileKind::Wall | TileKind::Void => return 0.0,
                TileKind::Door(_) if cell != first => return 0.0,
                TileKind::Solid if passes_prop(from, delta, cell) => share *= PROP_TRANSMISSION,
                _ => {}
            }
            // Crosses whichever grid line comes first. The comparison is multiplied out.
            let to_line = |axis: usize, at: i32| {
                ((at + i32::from(delta[axis] > 0.0)) as f32 - from[axis]).abs()
                    * delta[1 - axis].abs()
            };
            if cell.y == last.y || (cell.x != last.x && to_line(0, cell.x) < to_line(1, cell.y)) {
                cell.x += (last.x - cell.x).signum();
            } else {
                cell.y += (last.y - cell.y).signum();
            }
        }
        if self.at(last).is_wall { 0.0 } else { share }
    }
}

/// The samples of a lightmap, while they are added up.
struct Samples<'a> {
    grid: &'a OpticsGrid<'a>,
    density_bits: u32,
    width: usize,
    values: Vec<Brightness>,
}

impl<'a> Samples<'a> {
    fn new(grid: &'a OpticsGrid, density_bits: u32, ambient: Brightness) -> Self {
        let width = (grid.parts.width as usize) << density_bits;
        Self {
            grid,
            density_bits,
            width,
            values: vec![ambient; grid.parts.cells.len() << (2 * density_bits)],
        }
    }

    /// The index and the position of each sample in a cell of the map.
    fn in_cell(&self, cell: Cell) -> impl Iterator<Item = (usize, [f32; 2])> + use<> {
        let bits = self.density_bits;
        let width = self.width;
        let spacing = 1.0 / (1 << bits) as f32;
        (0..1 << (2 * bits)).map(move |index: i32| {
            let x = (cell.x << bits) + (index & ((1 << bits) - 1));
            let y = (cell.y << bits) + (index >> bits);
            let position = [(x as f32 + 0.5) * spacing, (y as f32 + 0.5) * spacing];
            (y as usize * width + x as usize, position)
        })
    }

    fn add_lamp(&mut self, home: Cell, lamp: Lamp) {
        let middle = [home.x as f32 + 0.5, home.y as f32 + 0.5];
        let colour = brightness(lamp.colour);
        for cell in square(home, lamp.radius.round() as i32) {
            if self.grid.at(cell).is_wall {
                continue;
            }
            for (index, position) in self.in_cell(cell) {
                let squared = (position[0] - middle[0]).powi(2) + (position[1] - middle[1]).powi(2);
                let nearness = 1.0 - squared / (lamp.radius * lamp.radius);
                if nearness > 0.0 {
                    let falloff = LAMP_STRENGTH * nearness * nearness / (1.0 + 0.3 * squared);
                    let strength = falloff * self.grid.transmission(position, middle);
                    add(&mut self.values[index], colour, strength);
                }
            }
        }
    }

    /// Adds the sun and the glows to the samples of an open cell, darkens them near walls, and
    /// stores them in `lights`.
    fn finish_cell(&self, cell: Cell, sun: Option<Sun>, lights: &mut [Option<Light>]) {
        let around: [_; 9] = std::array::from_fn(|index| {
            let neighbour = cell.offset(index as i32 % 3 - 1, index as i32 / 3 - 1);
            (neighbour, self.grid.at(neighbour))
        });
        // A diagonal neighbour counts only where it sticks out as a corner.
        let is_exposed = |index: usize| {
            index % 2 == 1
                || index == 4
                || !(around[3 + index % 3].1.is_wall || around[index / 3 * 3 + 1].1.is_wall)
        };
        for (index, position) in self.in_cell(cell) {
            let mut value = self.values[index];
            if let Some(sun) = sun {
                let strength = self.sunlight(position, sun, around[4].1.is_roofed);
                add(&mut value, brightness(sun.colour), strength);
            }
            let mut open = 1.0;
            let mut strongest_glow = (Rgb::WHITE, 0.0);
            for (place, &(neighbour, optics)) in around.iter().enumerate() {
                if !(optics.is_wall || optics.glow.is_some()) || !is_exposed(place) {
                    continue;
                }
                let distance = distance_to_cell(position, neighbour);
                let within = |range: f32| (1.0 - distance / range).max(0.0);
                if optics.is_wall {
                    open *= 1.0 - OCCLUSION * within(OCCLUSION_RANGE).powi(2);
                }
                if let Some(colour) = optics.glow
                    && within(GLOW_RANGE) > strongest_glow.1
                {
                    strongest_glow = (colour, within(GLOW_RANGE));
                }
            }
            value = value.map(|channel| channel * open);
            add(&mut value, brightness(strongest_glow.0), strongest_glow.1);
            let headroom = around[4].1.headroom;
            value = value.map(|channel| channel.min(1.0 + (channel - 1.0).max(0.0) * headroom));
            lights[index] = Some(to_light(value));
        }
    }

    /// The share of the sun's light that reaches a point on the floor.
    fn sunlight(&self, position: [f32; 2], sun: Sun, is_roofed: bool) -> f32 {
        // Where the ray to the sun reaches the height of the ceiling.
        let top = [position[0] + sun.offset[0], position[1] + sun.offset[1]];
        let direct = if self.grid.at(cell_at(top)).is_roofed {
            0.0
        } else {
            self.grid.transmission(position, top)
        };
        (1.0 - SKYLIGHT) * direct + if is_roofed { 0.0 } else { SKYLIGHT }
    }
}

/// Blurs the samples with a 3×3 binomial kernel, leaving out the walls', which are None. Those next
/// to the floor take its light, so that none is lost at their foot. The rest take `ambient`.
fn blurred(lights: &[Option<Light>], width: usize, ambient: Light) -> Vec<Light> {
    // A light's factors have room to be summed, and the weight goes in the bits above them.
    const WEIGHT_SHIFT: u32 = 48;
    let weighted = |index: usize| match lights.get(index) {
        Some(Some(light)) => light.0 | 1 << WEIGHT_SHIFT,
        _ => 0,
    };
    // Walls enclose a map, so nothing is carried from one row's end to the next one's start.
    let across: Vec<u64> = (0..lights.len())
        .map(|index| weighted(index.wrapping_sub(1)) + 2 * weighted(index) + weighted(index + 1))
        .collect();
    let row_sum = |index: usize| across.get(index).copied().unwrap_or(0);
    let blurred_at = |index: usize| {
        let sum = row_sum(index.wrapping_sub(width)) + 2 * across[index] + row_sum(index + width);
        let weight = (sum >> WEIGHT_SHIFT) as u16;
        if weight == 0 {
            return ambient;
        }
        Light::new([16, 32, 0].map(|shift| ((sum >> shift) as u16 / weight) as u8))
    };
    (0..lights.len()).map(blurred_at).collect()
}

/// The share of the way from 1 to [`MAX_BRIGHTNESS`] at which light makes a floor of this colour white.
fn headroom(floor: Rgb) -> f32 {
    let palest = brightness(floor).into_iter().fold(f32::EPSILON, f32::max);
    ((palest.recip() - 1.0) / (MAX_BRIGHTNESS - 1.0)).min(1.0)
}

/// Adds light, of which less counts the brighter `value` already is.
#[inline]
fn add(value: &mut Brightness, colour: Brightness, strength: f32) {
    for (channel, added) in value.iter_mut().zip(colour) {
        *channel += (MAX_BRIGHTNESS - *channel) * (added * strength / MAX_BRIGHTNESS).min(1.0);
    }
}

#[inline]
fn brightness(colour: Rgb) -> Brightness {
    colour.0.map(|channel| f32::from(channel) * (1.0 / 255.0))
}

#[inline]
fn to_light(value: Brightness) -> Light {
    Light::new(value.map(|channel| (channel * f32::from(Light::UNIT) + 0.5) as u8))
}

/// The cell that holds a position. Those just outside the map may round into its walls.
#[inline]
fn cell_at(position: [f32; 2]) -> Cell {
    Cell::new(position[0] as i32, position[1] as i32)
}

/// The cells within `range` of `middle` along each axis.
fn square(middle: Cell, range: i32) -> impl Iterator<Item = Cell> {
    (-range..=range).flat_map(move |y| (-range..=range).map(move |x| middle.offset(x, y)))
}

#[inline]
fn distance_to_cell(position: [f32; 2], cell: Cell) -> f32 {
    let outside = |at: f32, side: i32| ((at - side as f32 - 0.5).abs() - 0.5).max(0.0);
    (outside(position[0], cell.x).powi(2) + outside(position[1], cell.y).powi(2)).sqrt()
}

/// Whether the line from `from` along `delta` meets the prop in `cell`.
fn passes_prop(from: [f32; 2], delta: [f32; 2], cell: Cell) -> bool {
    let to_prop = [cell.x as f32 + 0.5 - from[0], cell.y as f32 + 0.5 - from[1]];
    let along = (to_prop[0] * delta[0] + to_prop[1] * delta[1])
        / (delta[0] * delta[0] + delta[1] * delta[1]);
    let miss = [0, 1].map(|axis| to_prop[axis] - delta[axis] * along);
    along > 0.0 && miss[0] * miss[0] + miss[1] * miss[1] < PROP_RADIUS * PROP_RADIUS
}
