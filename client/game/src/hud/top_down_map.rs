//! Draws part of a map from above, north up: the minimap, the overview and the racers' trails.
//! What each tile shows is decided in [`cubrace_assets::top_down`].

use cubrace_assets::top_down::{CellFill, MapMarker, TopDownTile, markers_in_rows};
use cubrace_core::geometry::{CELL, Cell, Point};
use cubrace_core::map::{Map, Surface};
use cubrace_render::scene::{EntityKind, Pose, Scene};

use super::flags::{FLAG_COLOUR, draw_badge};
use crate::ui::{Canvas, Colour, Rect, UiPoint};

/// The two colours of the chequered floor.
pub const FLOOR: [Colour; 2] = [Colour::hex(0x2f_2b52), Colour::hex(0x34_305a)];
pub const WALL: Colour = Colour::hex(0x8d_88bd);
pub const OBSTACLE: Colour = Colour::hex(0x5c_578c);
const UNLOCKED_DOOR: Colour = Colour::hex(0xa8_7048);
const FIRE: Colour = Colour::hex(0xf5_6a1f);
const PORTAL: Colour = Colour::hex(0xff_4fb4);
/// The largest side of a cell, in units, so that a small map is not blown up.
const MAX_CELL_SIZE: f64 = 26.0;
/// A smaller flag than this has no room for its number.
const MIN_NUMBERED_RADIUS: f32 = 5.0;
/// Two points of a trail that are this far apart have a portal or a respawn between them.
const TRAIL_BREAK: i32 = 2 * CELL / 3;

/// A viewport on a map: a rectangle of the canvas, and the map's position and scale within it.
#[derive(Clone, Copy)]
pub struct TopDownMap {
    rect: Rect,
    /// Where on the canvas the map's top-left corner would be.
    origin: [f64; 2],
    /// A cell's side, in units.
    cell_size: f64,
}

impl TopDownMap {
    /// A viewport with the map position `centre` in its middle.
    pub fn around(rect: Rect, centre: [f64; 2], cell_size: f64) -> Self {
        Self {
            rect,
            origin: [0, 1].map(|axis| f64::from(rect.centre()[axis]) - centre[axis] * cell_size),
            cell_size,
        }
    }

    /// A viewport that shows all the cells from `first` to `last`. If they would be smaller than
    /// `min_cell_size`, it shows those round `focus` instead.
    pub fn fitting(
        rect: Rect,
        [first, last]: [Cell; 2],
        (min_cell_size, focus): (f64, [f64; 2]),
    ) -> Self {
        let low = [first.x, first.y].map(f64::from);
        let high = [last.x + 1, last.y + 1].map(f64::from);
        let extent = [0, 1].map(|axis| high[axis] - low[axis]);
        let available = [rect.width, rect.height].map(|side| f64::from(side) - 16.0);
        let [fit_x, fit_y] = [0, 1].map(|axis| available[axis] / extent[axis]);
        let cell_size = fit_x.min(fit_y).clamp(min_cell_size, MAX_CELL_SIZE);
        let centre = [0, 1].map(|axis| {
            let middle = low[axis].midpoint(high[axis]);
            // How far the view can scroll either way before it passes the last cell.
            let slack = ((extent[axis] - available[axis] / cell_size) / 2.0).max(0.0);
            focus[axis].clamp(middle - slack, middle + slack)
        });
        Self::around(rect, centre, cell_size)
    }

    /// The top-left and bottom-right cells of `map`.
    pub fn corners_of(map: &Map) -> [Cell; 2] {
        [
            Cell::new(0, 0),
            Cell::new(map.width() as i32 - 1, map.height() as i32 - 1),
        ]
    }

    /// Converts a position in cells to a point on the canvas.
    pub fn to_canvas(self, position: [f64; 2]) -> UiPoint {
        [0, 1].map(|axis| (self.origin[axis] + position[axis] * self.cell_size) as f32)
    }

    /// Converts a point on the canvas to a position in cells.
    pub fn to_position(self, point: UiPoint) -> [f64; 2] {
        [0, 1].map(|axis| (f64::from(point[axis]) - self.origin[axis]) / self.cell_size)
    }

    /// The cell under a point on the canvas.
    pub fn cell_at(self, point: UiPoint) -> Cell {
        let [x, y] = self.to_position(point).map(|at| at.floor() as i32);
        Cell::new(x, y)
    }

    /// Fills each cell in view with the colour that it is given.
    pub fn fill_cells(self, canvas: &mut Canvas, colour: impl Fn(Cell) -> Colour) {
        canvas.tiles(self.rect, self.origin, self.cell_size, |x, y| {
            colour(Cell::new(x, y))
        });
    }

    /// Where a cell is on the canvas.
    pub fn cell_rect(self, cell: Cell) -> Rect {
        Rect::around(
            self.to_canvas(cell.centre().in_cells()),
            self.cell_size as f32,
            self.cell_size as f32,
        )
    }

    /// Draws the visible cells and their markers, in the state that `scene` gives them.
    pub fn draw(
        self,
        canvas: &mut Canvas,
        map: &Map,
        scene: &Scene,
        is_visible: impl Fn(Cell) -> bool,
    ) {
        self.fill_cells(canvas, |cell| {
            if is_visible(cell) {
                cell_colour(map, scene, cell)
            } else {
                Colour::INK
            }
        });
        let row_at = |y: f32| ((f64::from(y) - self.origin[1]) / self.cell_size).floor() as i32;
        let markers = markers_in_rows(map, row_at(self.rect.y), row_at(self.rect.bottom()));
        canvas.clipped(self.rect, |canvas| {
            for (cell, marker) in markers {
                if is_visible(cell) {
                    self.draw_marker(canvas, scene, cell, marker);
                }
            }
        });
    }

    /// Draws a dot for each rival and fireball that is in a visible cell.
    pub fn draw_entities(
        self,
        canvas: &mut Canvas,
        scene: &Scene,
        is_visible: impl Fn(Cell) -> bool,
    ) {
        for entity in &scene.entities {
            let [x, y] = entity.pose.position;
            let point = self.to_canvas(entity.pose.position);
            if !self.rect.inset(3.0, 3.0).contains(point)
                || !is_visible(Cell::new(x as i32, y as i32))
            {
                continue;
            }
            match entity.kind {
                EntityKind::Racer { colour, ghost, .. } => {
                    let opacity = if ghost { 0.55 } else { 1.0 };
                    canvas.disc(point, 3.2, Colour::from(colour).faded(opacity));
                }
                EntityKind::Fireball(fire) => canvas.disc(point, 2.2, fire_colour(fire.harmless)),
            }
        }
    }

    /// Draws the arrow of the racer whom the camera follows.
    pub fn draw_racer(self, canvas: &mut Canvas, pose: Pose, colour: Colour) {
        let point = self.to_canvas(pose.position);
        canvas.arrow(point, pose.heading as f32, 9.5, Colour::INK);
        canvas.arrow(point, pose.heading as f32, 7.0, colour);
    }

    /// Draws a line through a racer's `points`, with a gap wherever they jump.
    pub fn draw_trail(
        self,
        canvas: &mut Canvas,
        points: impl Iterator<Item = Point>,
        colour: Colour,
    ) {
        let width = (self.cell_size as f32 * 0.14).clamp(1.4, 2.4);
        let mut previous = None;
        canvas.clipped(self.rect, |canvas| {
            for to in points {
                if let Some(from) = previous.replace(to)
                    && (to - from).is_shorter_than(TRAIL_BREAK)
                {
                    let [from, to] = [from, to].map(|point| self.to_canvas(point.in_cells()));
                    canvas.line(from, to, width, colour);
                }
            }
        });
    }

    /// Draws the goal's icon, a little chequered flag.
    pub(super) fn draw_goal(canvas: &mut Canvas, centre: UiPoint, side: f32) {
        let flag = Rect::around(centre, side, side);
        canvas.fill(flag.inset(-1.5, -1.5), Colour::GOLD);
        for (index, square) in flag.grid(3, 3, 0.0).enumerate() {
            canvas.fill(square, [Colour::INK, Colour::CREAM][index % 2]);
        }
    }

    pub fn draw_marker(self, canvas: &mut Canvas, scene: &Scene, cell: Cell, marker: MapMarker) {
        let centre = self.to_canvas(cell.centre().in_cells());
        let radius = (self.cell_size as f32 * 0.33).max(2.0);
        match marker {
            MapMarker::Goal => Self::draw_goal(canvas, centre, 2.0 * radius),
            MapMarker::Key(colour) => {
                if !scene.collected.contains(&cell) {
                    draw_key(canvas, centre, radius, colour.rgb().into());
                }
            }
            MapMarker::Flag(numbers) => {
                if let Some(index) = numbers.next_after(scene.flags_taken) {
                    let is_next = index == scene.flags_taken;
                    if radius < MIN_NUMBERED_RADIUS {
                        canvas.disc(centre, radius, dim_unless(is_next, FLAG_COLOUR));
                    } else {
                        draw_badge(canvas, centre, 1.25 * radius, index, is_next);
                    }
                }
            }
            MapMarker::Checkpoint => {
                let colour = dim_unless(scene.collected.contains(&cell), Colour::MINT);
                canvas.arrow(centre, 0.0, radius, colour);
            }
            MapMarker::Lever(circuit) => {
                let colour = dim_unless(scene.live_circuits.contains(circuit), Colour::CYAN);
                canvas.fill(Rect::around(centre, 1.5 * radius, 1.5 * radius), colour);
            }
            MapMarker::Portal { opened_by } => {
                let colour = dim_unless(scene.live_circuits.opens_portal(opened_by), PORTAL);
                canvas.disc(centre, radius, colour);
                canvas.disc(centre, 0.55 * radius, Colour::INK);
            }
            MapMarker::Firepit { harmless } => {
                canvas.disc(centre, 0.8 * radius, fire_colour(harmless))
            }
            // These have moved on since the start.
            MapMarker::FireballStart | MapMarker::WandererStart => {}
        }
    }
}

#[inline]
fn cell_colour(map: &Map, scene: &Scene, cell: Cell) -> Colour {
    match TopDownTile::of(map.kind(cell)).fill {
        CellFill::Outside => Colour::INK,
        CellFill::Wall => WALL,
        CellFill::Obstacle => OBSTACLE,
        CellFill::Door(colour) if scene.door_gap(cell) <= 0.5 => {
            // A door is locked only if the map has a key for it.
            if map.key_colours().contains(colour) {
                colour.rgb().into()
            } else {
                UNLOCKED_DOOR
            }
        }
        CellFill::Door(_) | CellFill::Floor => FLOOR[((cell.x ^ cell.y) & 1) as usize],
        CellFill::Surface(surface) => surface_colour(surface),
    }
}

pub fn surface_colour(surface: Surface) -> Colour {
    match surface {
        Surface::Boost => Colour::hex(0x7f_b82a),
        Surface::Ice => Colour::hex(0x4f_94b8),
        Surface::Mud => Colour::hex(0x54_3a22),
    }
}

fn draw_key(canvas: &mut Canvas, [x, y]: UiPoint, radius: f32, colour: Colour) {
    canvas.disc([x, y - 0.45 * radius], 0.7 * radius, colour);
    canvas.line([x, y], [x, y + radius], 0.5 * radius, colour);
}

fn fire_colour(harmless: bool) -> Colour {
    if harmless { Colour::MINT } else { FIRE }
}

pub(super) fn dim_unless(is_active: bool, colour: Colour) -> Colour {
    if is_active {
        colour
    } else {
        colour.faded(0.45)
    }
}
