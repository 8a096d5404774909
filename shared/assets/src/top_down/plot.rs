//! Draws a whole map into an image, with its route and the cells that have errors.

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Map, Surface};
use cubrace_core::solver::Route;
use image::{Rgb, RgbImage};

use super::{CellFill, MapMarker, TopDownTile, markers_in_rows, route_segments};

/// The image's longer side is about this many pixels, but has at least one for each cell.
const TARGET_SIDE: u32 = 1600;
const MAX_CELL_PIXELS: u32 = 32;

const OUTSIDE: [u8; 3] = [18, 18, 24];
const START: [u8; 3] = [20, 70, 220];
const ROUTE: [u8; 3] = [60, 140, 255];
const ERROR: [u8; 3] = [255, 0, 0];

/// Draws `map` from above, north up, with a red outline round each of `error_cells`.
pub fn plot(map: &Map, route: Option<&Route>, error_cells: &[Cell]) -> RgbImage {
    let scale = (TARGET_SIDE / map.width().max(map.height())).clamp(1, MAX_CELL_PIXELS);
    let mut plot = Plot {
        image: RgbImage::new(map.width() * scale, map.height() * scale),
        scale: scale as i32,
    };
    for (cell, kind) in map.parts().kinds() {
        let colour = fill_colour(TopDownTile::of(kind).fill);
        plot.fill_square(plot.centre(cell), plot.scale, colour);
    }
    if let Some(route) = route {
        for [from, to] in route_segments(route) {
            plot.draw_route_segment(from, to);
        }
    }
    for (cell, marker) in markers_in_rows(map, 0, i32::MAX) {
        plot.draw_marker(cell, marker_colour(marker));
    }
    plot.draw_marker(map.start().cell, START);
    for &cell in error_cells {
        plot.outline_error(cell);
    }
    plot.image
}

fn fill_colour(fill: CellFill) -> [u8; 3] {
    match fill {
        CellFill::Outside => OUTSIDE,
        CellFill::Wall => [84, 88, 104],
        CellFill::Obstacle => [140, 140, 148],
        CellFill::Door(colour) => colour.rgb().0,
        CellFill::Floor => [206, 202, 192],
        CellFill::Surface(Surface::Boost) => [196, 240, 90],
        CellFill::Surface(Surface::Ice) => [160, 222, 245],
        CellFill::Surface(Surface::Mud) => [150, 112, 74],
    }
}

fn marker_colour(marker: MapMarker) -> [u8; 3] {
    match marker {
        MapMarker::Key(colour) => colour.rgb().0,
        MapMarker::Goal => [0, 0, 0],
        MapMarker::Checkpoint => [0, 128, 128],
        MapMarker::Lever(_) => [128, 80, 30],
        MapMarker::Portal { .. } => [230, 40, 200],
        MapMarker::Firepit { .. } | MapMarker::FireballStart => [170, 30, 0],
        MapMarker::WandererStart => [150, 150, 150],
        MapMarker::Flag(_) => [255, 140, 0],
    }
}

/// An image being drawn. Everything in it is made of squares.
struct Plot {
    image: RgbImage,
    /// Pixels along a cell's side.
    scale: i32,
}

impl Plot {
    /// The pixel in the middle of `cell`.
    fn centre(&self, cell: Cell) -> [i32; 2] {
        [cell.x, cell.y].map(|at| at * self.scale + self.scale / 2)
    }

    /// Fills a square of at least one pixel round `[x, y]`, clipped to the image.
    fn fill_square(&mut self, [x, y]: [i32; 2], side: i32, colour: [u8; 3]) {
        let left = x - side / 2;
        let top = y - side / 2;
        let side = side.max(1);
        for row in top..top + side {
            for column in left..left + side {
                // A negative coordinate wraps to one that is out of range.
                if let Some(pixel) = self.image.get_pixel_mut_checked(column as u32, row as u32) {
                    *pixel = Rgb(colour);
                }
            }
        }
    }

    fn draw_marker(&mut self, cell: Cell, colour: [u8; 3]) {
        let side = (self.scale * 3 / 5).max(3);
        self.fill_square(self.centre(cell), side + 2, OUTSIDE);
        self.fill_square(self.centre(cell), side, colour);
    }

    /// Joins the centres of two adjacent cells.
    fn draw_route_segment(&mut self, from: Cell, to: Cell) {
        let [x, y] = self.centre(from);
        for step in 0..=self.scale {
            let point = [x + (to.x - from.x) * step, y + (to.y - from.y) * step];
            self.fill_square(point, self.scale / 6, ROUTE);
        }
    }

    fn outline_error(&mut self, cell: Cell) {
        let [x, y] = self.centre(cell);
        // A leak in a vast map must still catch the eye.
        let side = self.scale.max(9);
        let half = side / 2;
        let thickness = (side / 6).max(2);
        for along in -half..=half {
            for [dx, dy] in [[along, -half], [along, half], [-half, along], [half, along]] {
                self.fill_square([x + dx, y + dy], thickness, ERROR);
            }
        }
    }
}
