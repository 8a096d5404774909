//! A [`View`] is all that one eye sees, worked out column by column and ready to be painted.
//! Each open portal in it has a view of its own.

use std::ops::Range;

use cubrace_shared::geometry::Cell;
use fearless_simd::{Level, dispatch, prelude::*};

use super::billboard::{Billboard, Opening};
use super::blocks::Group;
use super::columns::Columns;
use super::eye::{Eye, clip};
use super::ground::Ground;
use super::lanes::{self, NARROWEST_VECTOR, WIDEST_VECTOR};
use super::props::{OPENINGS, Outlook, Props};
use super::ray::{self, Face, Hit, Trail};
use super::stage::Stage;
use super::strips::Strips;
use crate::scene::Scene;

/// Room for a full server, so that no ordinary frame allocates.
pub const USUAL_SIGHTINGS: usize = 2048;

pub struct View {
    pub eye: Eye,
    /// The columns that it has.
    pub span: Range<usize>,
    pub ground: Ground,
    pub columns: Columns,
    pub strips: Strips,
    /// For a view through a portal, the rows of each column that the opening shows.
    pub shown: Vec<i32>,
    pub props: Props,
    /// Nearest first.
    pub sightings: Vec<Sighting>,
    /// The views through its openings, nearest first. Any further ones are stale.
    pub beyond: Vec<View>,
    nesting: usize,
}

/// Something that stands before the walls.
pub enum Sighting {
    /// A billboard's blocks in one group: those where it is before some wall, and before every wall.
    Billboard { index: usize, rows: Range<i32>, glimpsed: Group, clear: Group },
    /// One of the views beyond.
    Opening { index: usize },
}

/// What the views of one frame share while they are surveyed.
pub struct Survey<'a> {
    pub stage: &'a Stage,
    pub scene: &'a Scene,
    pub simd: Level,
    pub seen: &'a mut Seen,
}

/// The furnished cells that the rays of one view have crossed, each once.
#[derive(Default)]
pub struct Seen {
    cells: Vec<Cell>,
    /// A bit for each cell of the map.
    marks: Vec<u64>,
    map_width: usize,
}

impl Seen {
    fn reset(&mut self, stage: &Stage) {
        for cell in self.cells.drain(..) {
            self.marks[(cell.y as usize * self.map_width + cell.x as usize) / 64] = 0;
        }
        self.cells.reserve(1024);
        self.map_width = stage.map().width() as usize;
        self.marks.resize(stage.map().parts().cells.len().div_ceil(64), 0);
    }
}

impl Trail for Seen {
    fn furnished(&mut self, cell: Cell) {
        let index = cell.y as usize * self.map_width + cell.x as usize;
        let (marks, mark) = (&mut self.marks[index / 64], 1 << (index % 64));
        if *marks & mark == 0 {
            *marks |= mark;
            self.cells.push(cell);
        }
    }
}

impl View {
    /// Has room for any eye of this one's width, and for every portal that it may look through.
    pub fn new(eye: Eye, nesting: usize) -> Self {
        let count = eye.width.next_multiple_of(WIDEST_VECTOR);
        let openings = OPENINGS.get(nesting).copied().unwrap_or(0);
        Self {
            eye,
            span: 0..0,
            ground: Ground::new(&eye),
            columns: Columns::new(count),
            strips: Strips::new(count / NARROWEST_VECTOR),
            shown: vec![0; count],
            props: Props::new(),
            sightings: Vec::with_capacity(USUAL_SIGHTINGS),
            beyond: (0..openings).map(|_| Self::new(eye, nesting + 1)).collect(),
            nesting,
        }
    }

    pub fn survey(&mut self, survey: &mut Survey, eye: Eye) {
        (self.eye, self.span) = (eye, 0..eye.width);
        self.look_from(survey, eye.cell(), 0.0);
    }

    #[inline]
    pub fn within(&self, columns: &Range<i32>) -> Range<usize> {
        clip(columns, &self.span)
    }

    pub fn outlook<'a>(&'a self, stage: &'a Stage, scene: &'a Scene) -> Outlook<'a> {
        let (columns, depths) = (self.span.clone(), &self.columns.depth);
        Outlook {
            stage,
            scene,
            eye: &self.eye,
            near: 0.0,
            nesting: self.nesting,
            columns,
            depths,
            furnished: &[],
        }
    }

    fn look_from(&mut self, survey: &mut Survey, start: Cell, near: f64) {
        self.ground = Ground::new(&self.eye);
        survey.seen.reset(survey.stage);
        let [first, last] = [self.span.start, self.span.end - 1].map(|x| (x, self.cast(survey, start, x)));
        self.fill(survey, last.0..last.0 + 1, last.1.face);
        self.bisect(survey, start, first, last);

        survey.seen.cells.sort_unstable();
        let Self { eye, span, columns, props, beyond, nesting, .. } = self;
        props.gather(&Outlook {
            stage: survey.stage,
            scene: survey.scene,
            eye,
            near,
            nesting: *nesting,
            columns: span.clone(),
            depths: &columns.depth,
            furnished: &survey.seen.cells,
        });
        let openings = props.billboards.iter().filter_map(|ring| Some((ring.opening?, ring.depth)));
        for ((opening, depth), view) in openings.zip(beyond) {
            view.eye = eye.through(opening.from, opening.to);
            view.frame_by(opening, span, |x| depth < columns.depth[x]);
            if !view.span.is_empty() {
                view.look_from(survey, opening.to, depth.into());
            }
        }
        dispatch!(survey.simd, simd => self.summarise(simd));
    }

    /// Narrows the view to the columns in which `opening` is in sight.
    fn frame_by(&mut self, opening: Opening, outer: &Range<usize>, in_sight: impl Fn(usize) -> bool) {
        self.span = clip(&opening.columns(), outer);
        for x in
            self.span.start / WIDEST_VECTOR * WIDEST_VECTOR..self.span.end.next_multiple_of(WIDEST_VECTOR)
        {
            self.shown[x] = if self.span.contains(&x) && in_sight(x) { opening.rows(x) } else { 0 };
        }
    }

    fn cast(&self, survey: &mut Survey, start: Cell, x: usize) -> Hit {
        ray::cast(survey.stage, survey.scene, &self.eye, start, x, survey.seen)
    }

    /// Fills the columns from `left` up to `right`. Where both rays meet one face, no whole cell can
    /// lie between them, so the rays between need no casting.
    fn bisect(&mut self, survey: &mut Survey, start: Cell, left: (usize, Hit), right: (usize, Hit)) {
        let agree = left.1.face.is_some() && left.1.face == right.1.face;
        if right.0 - left.0 <= 1 || (agree && !left.1.slipped_by && !right.1.slipped_by) {
            return self.fill(survey, left.0..right.0, left.1.face);
        }
        let x = left.0.midpoint(right.0);
        let middle = (x, self.cast(survey, start, x));
        self.bisect(survey, start, left, middle);
        self.bisect(survey, start, middle, right);
    }

    fn fill(&mut self, survey: &Survey, columns: Range<usize>, face: Option<Face>) {
        match face {
            Some(face) => {
                let atlas = &survey.stage.atlas;
                dispatch!(survey.simd, simd => self.columns.fill(simd, atlas, &self.eye, &face, columns))
            }
            None => self.columns.clear(columns),
        }
    }

    /// Works out, vector by vector, what is the same for every band.
    #[inline(always)]
    fn summarise<S: Simd>(&mut self, simd: S) {
        let vectors = lanes::vectors::<S>(&self.span);
        self.columns.clear(vectors.start * S::u32s::LEN..self.span.start);
        self.columns.clear(self.span.end..vectors.end * S::u32s::LEN);
        self.strips.measure(simd, &self.columns, vectors);

        self.sightings.clear();
        let mut far_views = 0..self.beyond.len();
        for (index, Billboard { across, down, depth, opening, .. }) in
            self.props.billboards.iter().enumerate()
        {
            for group in Group::covering(lanes::vectors::<S>(&self.within(&across.pixels))) {
                let (glimpsed, clear) =
                    (self.strips.glimpsing(simd, group, *depth), self.strips.clear_to(simd, group, *depth));
                if !glimpsed.is_empty() {
                    self.sightings.push(Sighting::Billboard {
                        index,
                        rows: down.pixels.clone(),
                        glimpsed,
                        clear,
                    });
                }
            }
            self.sightings
                .extend(opening.and_then(|_| far_views.next()).map(|index| Sighting::Opening { index }));
        }
    }
}
