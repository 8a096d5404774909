//! Boost, ice and mud, and what must hold at the highest speed.

use super::*;
use crate::cub::sketch;
use crate::geometry::{CELL, Compass, Heading};
use crate::map::{FireAim, FireSpec};
use crate::rng::Rng;
use crate::time::seconds;

const EAST: Heading = Compass::East.heading();
const LEGEND: &str = "TILE b boost\nTILE i ice\nTILE m mud\nTILE o solid\nTILE c checkpoint\n\
                      TILE ( portal )\nTILE ) floor\nTILE ! lever 1\n";

struct Run {
    map: Map,
    timeline: Timeline,
    events: Vec<RaceEvent>,
}

impl Run {
    /// A racer who faces east in the middle of a hall. Each of its columns is one of `floors`, and
    /// the last of them goes on for a long way.
    fn over(floors: &str, half_width: usize) -> Self {
        let floors = floors.to_owned() + &floors[floors.len() - 1..].repeat(80);
        let side = format!("10{floors}1\n").repeat(half_width);
        let wall = "1".repeat(floors.len() + 3);
        Self::on(&format!("{wall}\n{side}1E{floors}1\n{side}{wall}"))
    }

    fn on(grid: &str) -> Self {
        let map = sketch(&format!("{LEGEND}{grid}"));
        Self {
            timeline: Timeline::at_start(&map, 0),
            map,
            events: Vec::new(),
        }
    }

    fn hold(&mut self, buttons: Buttons, heading: Heading, ticks: u64) -> Body {
        for _ in 0..ticks {
            let input = Input::holding(buttons, heading);
            (self.timeline).step_alone(&self.map, input, |event| self.events.push(event));
        }
        self.timeline.racer.body
    }

    fn speed_after_running(&mut self, ticks: u64) -> i32 {
        self.hold(Buttons::FORWARD, EAST, ticks).velocity.length()
    }

    /// Puts the racer at the highest speed.
    fn launch(&mut self, heading: Heading) {
        let body = &mut self.timeline.racer.body;
        body.boost = FULL_BOOST;
        body.velocity = heading.vector(MAX_SPEED);
    }
}

#[test]
fn boost_doubles_the_speed_and_fades_in_two_seconds() {
    assert_eq!(Run::over("b", 0).speed_after_running(60), MAX_SPEED);
    let mut run = Run::over("b0", 0);
    assert!(run.speed_after_running(20) > MAX_SPEED * 9 / 10);
    let halfway = run.speed_after_running(55);
    assert!(halfway.abs_diff(TOP_SPEED * 3 / 2) < TOP_SPEED as u32 / 10);
    assert_eq!(run.speed_after_running(65), TOP_SPEED);
}

#[test]
fn scraping_a_wall_throws_boost_away() {
    let veer = |half_width| {
        let mut run = Run::over("b0", half_width);
        run.speed_after_running(20);
        run.hold(Buttons::FORWARD, EAST.turned(1000), 30)
    };
    assert!(veer(2).velocity.length() > TOP_SPEED * 3 / 2);
    assert_eq!(veer(0).boost, 0);
    assert!(veer(0).velocity.length() <= TOP_SPEED);
}

#[test]
fn mud_slows_and_takes_boost_away() {
    assert_eq!(Run::over("m", 0).speed_after_running(30), MUD_SPEED);
    assert_eq!(Run::over("b0m0", 0).speed_after_running(60), TOP_SPEED);
}

#[test]
fn ice_keeps_momentum_and_boost_and_steers_slowly() {
    let after = |floors, buttons, heading, ticks| {
        let mut run = Run::over(floors, 8);
        run.speed_after_running(60);
        run.hold(buttons, heading, ticks).velocity
    };
    assert!(after("i", Buttons::NONE, EAST, 60).x > TOP_SPEED / 2);
    assert_eq!(after("i", Buttons::NONE, EAST, seconds(4)), Point::ZERO);
    let south = Compass::South.heading();
    assert!(after("i", Buttons::FORWARD, south, 12).x > TOP_SPEED / 2);
    assert_eq!(after("0", Buttons::FORWARD, south, 12).x, 0);
    assert_eq!(after("i", Buttons::FORWARD, south, 60).x, 0);
    assert!(after("bi", Buttons::FORWARD, EAST, seconds(2)).x > TOP_SPEED * 3 / 2);
}

#[test]
fn a_finish_at_speed_is_timed_within_its_tick() {
    let time_from = |offset: i32| {
        let mut run = Run::on("11111111\n1EbbbbG1\n11111111");
        run.timeline.racer.body.position.x += CELL + offset;
        run.launch(EAST);
        run.speed_after_running(60);
        run.timeline.racer.finish_time.unwrap().0 as i32
    };
    for offset in (0..CELL / 2).step_by(999) {
        let exact = (7 * CELL / 2 - offset) * 1000 / (2 * CELLS_PER_SECOND * CELL);
        assert!(time_from(offset).abs_diff(exact) <= 1, "{offset}");
    }
}

#[test]
fn nothing_in_the_way_is_skipped_at_the_highest_speed() {
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let row = "1EbKbcb!b(1)bbG1";
        let mut run = Run::on(&format!("{0}\n{row}\n{0}", "1".repeat(row.len())));
        run.timeline.racer.body.position.x += rng.below(CELL as usize) as i32;
        for _ in 0..60 {
            run.launch(EAST);
            run.speed_after_running(1);
        }
        use RaceEvent::*;
        assert!(matches!(
            run.events[..],
            [Key(..), Checkpoint(..), Portal(_), Finish(_)]
        ));
        assert_eq!(run.timeline.world.levers.iter().count(), 1);
    }
}

#[test]
fn a_fireball_that_would_graze_a_runner_grazes_them_at_the_highest_speed() {
    for offset in (0..CELL / 2).step_by(499) {
        let mut run = Run::over("b", 1);
        run.launch(EAST);
        let racer = &mut run.timeline.racer;
        racer.extra.fireballs.push(Fireball {
            position: racer.body.position + Point::new(4 * CELL + offset, CELL * 36 / 100),
            heading: Compass::West.heading(),
            fire: FireSpec {
                aim: FireAim::Straight(Compass::West),
                harmless: false,
            },
            ticks_left: 100,
        });
        run.speed_after_running(30);
        assert!(matches!(run.events[..], [RaceEvent::Hit(_)]), "{offset}");
    }
}

/// A walled square of boost and ice, with walls, solid sprites and shut doors strewn over it.
fn cluttered_grid(rng: &mut Rng) -> String {
    const SIDE: usize = 9;
    let mut cells: Vec<char> = (0..SIDE * SIDE)
        .map(|_| "bbbbbiiii111oD".as_bytes()[rng.below(14)].into())
        .collect();
    cells[SIDE * SIDE / 2] = 'E';
    let rows = cells
        .chunks(SIDE)
        .map(|row| format!("1{}1\n", String::from_iter(row)));
    let wall = "1".repeat(SIDE + 2);
    format!("{wall}\n{}{wall}", rows.collect::<String>())
}

#[test]
fn nothing_tunnels_at_the_highest_speed() {
    let mut fast_collisions = 0;
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let mut run = Run::on(&cluttered_grid(&mut rng));
        let map = run.map.clone();
        let is_solid =
            |cell| map.kind(cell).is_obstacle() || matches!(map.kind(cell), TileKind::Door(_));
        let mut heading = EAST;
        for tick in 0..1000 {
            let from = run.timeline.racer.body.position;
            if tick % 10 == 0 {
                // Half the time it aims at a corner of its cell, where two walls may touch.
                let corner = from
                    .cell()
                    .offset(rng.below(2) as i32, rng.below(2) as i32)
                    .corner();
                heading = match rng.percent_chance(50) {
                    true => Heading::from_vector(corner - from),
                    false => Heading(rng.below(1 << 16) as u16),
                };
            }
            run.launch(heading);
            let body = run.hold(Buttons::FORWARD, heading, 1);
            let to = body.position;
            fast_collisions += u32::from(body.boost == 0);

            assert!(!from.cells_crossed_to(to).any(is_solid), "seed {seed}");
            let is_sunk_in = |cell: Cell| {
                is_solid(cell) && (to - cell.closest_point(to)).is_shorter_than(RADIUS * 9 / 10)
            };
            assert!(
                !collision::cells_around(to).into_iter().any(is_sunk_in),
                "seed {seed}"
            );
            assert!(run.timeline.is_valid_for(&map), "seed {seed}");
        }
    }
    assert!(fast_collisions > 50_000, "{fast_collisions}");
}
