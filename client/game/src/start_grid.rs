//! Spreads the field out round the start, so that a crowd looks like one.
//!
//! All racers start on one spot, where none could be seen. This draws each rival a little way from it, and
//! draws them back onto their true path as they run. It changes the picture, and nothing else.

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Map, TileKind};
use cubrace_render::scene::{EntityKind, Scene};

use crate::view::RaceView;

/// The second of the race by which everyone is where they really are.
const END_SECONDS: f64 = 3.0;
/// How far ahead of the start each row is, in cells, in the order in which they are filled.
const ROWS: [f64; 12] = [
    2.1, 2.8, 3.5, 4.2, 1.4, 4.9, 5.6, 0.0, -0.8, -1.5, -2.2, -2.9,
];
/// How far to the right each column is. The middle is left clear, so that the way can be seen.
const COLUMNS: [f64; 6] = [0.32, -0.32, 0.8, -0.8, 1.3, -1.3];
/// Anyone nearer to the camera than this would be faded out.
const MIN_DISTANCE: f64 = 0.75;
/// The space that a racer keeps from a wall.
const CLEARANCE: f64 = 0.17;

/// Moves each rival in the scene towards their spot on the grid, less so as they run and as time passes.
pub fn spread(view: &mut RaceView) {
    let strength = (END_SECONDS - view.clock.0 as f64 / 1000.0).clamp(0.0, 1.0);
    let Some(level) = &view.level else { return };
    if strength == 0.0 || view.is_retry || view.scene.entities.is_empty() {
        return;
    }
    let map = level.map();
    let start = Scene::at_start(map).camera.pose;
    let offsets = grid_offsets(map, start.position, start.heading);
    let own_id = view.welcome.as_ref().map(|welcome| welcome.id);

    for entity in &mut view.scene.entities {
        let EntityKind::Racer {
            name, ghost: false, ..
        } = &entity.kind
        else {
            continue;
        };
        // A rival keeps their spot, whichever others are near enough to be sent.
        let mut rivals = view
            .members
            .values()
            .filter(|member| Some(member.id) != own_id && !member.is_spectator);
        let index = rivals.position(|member| *member.profile.name == **name);
        let Some(&[east, south]) =
            index.and_then(|index| offsets.get(index % offsets.len().max(1)))
        else {
            continue;
        };
        let [x, y] = entity.pose.position;
        let run = (x - start.position[0]).hypot(y - start.position[1]);
        // It takes long enough that a rival ahead never seems to run backwards.
        let share = strength * (1.0 - run / (3.0 * east.hypot(south))).max(0.0);
        (entity.pose.position, _) = walk(map, [x, y], [east * share, south * share]);
    }
}

/// The spots of the grid that can be walked to in a straight line, relative to the start.
fn grid_offsets(map: &Map, start: [f64; 2], heading: f64) -> Vec<[f64; 2]> {
    let (sin, cos) = heading.to_radians().sin_cos();
    let mut offsets = Vec::new();
    for ahead in ROWS {
        for right in COLUMNS {
            let offset = [ahead * sin + right * cos, right * sin - ahead * cos];
            if ahead.hypot(right) >= MIN_DISTANCE {
                let (_, is_reached) = walk(map, start, offset);
                if is_reached {
                    offsets.push(offset);
                }
            }
        }
    }
    offsets
}

/// Moves from `from` by `offset` until something is in the way. Returns the point reached, and whether the
/// whole way was clear.
fn walk(map: &Map, from: [f64; 2], offset: [f64; 2]) -> ([f64; 2], bool) {
    const STEPS: u8 = 40;
    let mut reached = from;
    for step in 1..=STEPS {
        let share = f64::from(step) / f64::from(STEPS);
        let next = [from[0] + offset[0] * share, from[1] + offset[1] * share];
        if !is_clear(map, next) {
            return (reached, false);
        }
        reached = next;
    }
    (reached, true)
}

fn is_clear(map: &Map, [x, y]: [f64; 2]) -> bool {
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    corners.into_iter().all(|[east, south]: [f64; 2]| {
        let cell = Cell::new(
            (x + east * CLEARANCE).floor() as i32,
            (y + south * CLEARANCE).floor() as i32,
        );
        let kind = map.kind(cell);
        !kind.is_obstacle() && !matches!(kind, TileKind::Door(_))
    })
}
