//! The cast pass: works out what one camera sees, column by column, ready to be painted.
//!
//! Portals are rendered recursively. An open portal gets a [`CastView`] of its own, whose camera is
//! moved by the offset between the portal's two ends, and whose rays start in the exit cell. That
//! view is clipped to the ellipse inside the portal's ring, and may look through portals in turn,
//! as far as [`MAX_PORTAL_VIEWS`] allows.

use std::ops::Range;

use cubrace_core::geometry::Cell;
use fearless_simd::{Level as SimdLevel, dispatch, prelude::*};

use crate::billboard::PortalOpening;
use crate::blocks::BlockGroup;
use crate::column_bounds::ColumnBounds;
use crate::columns::WallColumns;
use crate::floor::FloorProjection;
use crate::lanes::{self, MAX_LANES, MIN_LANES};
use crate::level::RenderLevel;
use crate::light::{Glows, Lighting};
use crate::projection::{Projection, clip};
use crate::ray::{self, RayHit, RayVisitor, WallFace};
use crate::scene::Scene;
use crate::sprites::{MAX_PORTAL_VIEWS, SpriteContext, SpriteList};

/// The initial capacity for visible objects: enough for a full server, so that no ordinary frame
/// allocates.
pub const RESERVED_OBJECTS: usize = 2048;

/// Everything that one camera sees: the player's own, or one that looks out of a portal.
pub struct CastView {
    pub projection: Projection,
    /// The columns of the picture that the view covers.
    pub span: Range<usize>,
    pub floor: FloorProjection,
    glows: Glows,
    pub columns: WallColumns,
    pub bounds: ColumnBounds,
    /// For a view through a portal, the opening's height in each column. Zero where a wall hides
    /// it.
    pub opening_rows: Vec<i32>,
    pub sprites: SpriteList,
    /// What stands in front of the walls, nearest first.
    pub objects: Vec<ForegroundPiece>,
    /// The views through its open portals, nearest first. Those that `objects` does not name are
    /// left over from earlier frames.
    pub portal_views: Vec<CastView>,
    /// How many portals it looks through.
    nesting: usize,
}

/// Something that stands in front of the walls.
pub enum ForegroundPiece {
    /// The part of a billboard that lies in one group of blocks.
    Billboard {
        /// Its index in [`SpriteList::billboards`].
        index: usize,
        rows: Range<i32>,
        /// The blocks in which it is in front of the wall in some column.
        visible: BlockGroup,
        /// The blocks in which it is in front of the wall in every column.
        unoccluded: BlockGroup,
    },
    /// A face of a see-through door, by its index in [`SpriteList::panes`].
    Pane { index: usize },
    /// The view through a portal, by its index in [`CastView::portal_views`].
    Opening { index: usize },
}

/// What the views of one frame share while they are cast.
pub struct CastContext<'a> {
    pub level: &'a RenderLevel,
    pub scene: &'a Scene,
    pub simd: SimdLevel,
    pub visible_cells: &'a mut VisibleCells,
}

/// The set of cells with sprites that the rays of one view have crossed.
#[derive(Default)]
pub struct VisibleCells {
    cells: Vec<Cell>,
    /// A bit for each cell of the map.
    marks: Vec<u64>,
    map_width: usize,
}

impl VisibleCells {
    fn reset(&mut self, level: &RenderLevel) {
        // Clearing only the words in use keeps the cost independent of the map's size.
        for cell in self.cells.drain(..) {
            self.marks[(cell.y as usize * self.map_width + cell.x as usize) / 64] = 0;
        }
        self.cells.reserve(1024);
        self.map_width = level.map().width() as usize;
        self.marks
            .resize(level.map().parts().cells.len().div_ceil(64), 0);
    }
}

impl RayVisitor for VisibleCells {
    fn visit_sprite_cell(&mut self, cell: Cell) {
        let index = cell.y as usize * self.map_width + cell.x as usize;
        let word = &mut self.marks[index / 64];
        let bit = 1 << (index % 64);
        if *word & bit == 0 {
            *word |= bit;
            self.cells.push(cell);
        }
    }
}

/// A column, and what its ray hit.
#[derive(Clone, Copy)]
struct ColumnHit {
    x: usize,
    hit: RayHit,
}

impl CastView {
    /// Allocates for any picture as wide as `projection`'s, and for every portal view that it may
    /// need.
    pub fn new(projection: Projection, nesting: usize) -> Self {
        let count = projection.width.next_multiple_of(MAX_LANES);
        let openings = MAX_PORTAL_VIEWS.get(nesting).copied().unwrap_or(0);
        Self {
            projection,
            span: 0..0,
            floor: FloorProjection::new(&projection),
            glows: Glows::default(),
            columns: WallColumns::new(count),
            bounds: ColumnBounds::new(count / MIN_LANES),
            opening_rows: vec![0; count],
            sprites: SpriteList::new(),
            objects: Vec::with_capacity(RESERVED_OBJECTS),
            portal_views: (0..openings)
                .map(|_| Self::new(projection, nesting + 1))
                .collect(),
            nesting,
        }
    }

    /// Casts the player's own view, across the whole picture.
    pub fn cast(&mut self, context: &mut CastContext, projection: Projection) {
        self.projection = projection;
        self.span = 0..projection.width;
        self.cast_from(context, projection.cell(), 0.0);
    }

    /// Those of `columns` that the view covers.
    #[inline]
    pub fn clip_columns(&self, columns: &Range<i32>) -> Range<usize> {
        clip(columns, &self.span)
    }

    /// The light in this view. None unless the level is lit.
    #[inline(always)]
    pub fn lighting<'a>(&'a self, level: &'a RenderLevel) -> Option<Lighting<'a>> {
        level.lighting(&self.projection, &self.glows)
    }

    /// A context for placing labels in this view. It lists no sprite cells.
    pub fn label_context<'a>(
        &'a self,
        level: &'a RenderLevel,
        scene: &'a Scene,
    ) -> SpriteContext<'a> {
        let columns = self.span.clone();
        let depths = &self.columns.depth;
        SpriteContext {
            level,
            scene,
            projection: &self.projection,
            lighting: None,
            near: 0.0,
            nesting: self.nesting,
            columns,
            depths,
            sprite_cells: &[],
        }
    }

    /// Casts rays that start in the cell `start`, and leaves out sprites nearer than `near`.
    fn cast_from(&mut self, context: &mut CastContext, start: Cell, near: f64) {
        self.floor = FloorProjection::new(&self.projection);
        self.glows = Glows::new(context.scene, &self.projection);
        self.cast_walls(context, start);
        context.visible_cells.cells.sort_unstable();
        self.sprites.gather(&SpriteContext {
            level: context.level,
            scene: context.scene,
            projection: &self.projection,
            lighting: context.level.lighting(&self.projection, &self.glows),
            near,
            nesting: self.nesting,
            columns: self.span.clone(),
            depths: &self.columns.depth,
            sprite_cells: &context.visible_cells.cells,
        });
        self.cast_portal_views(context);
        dispatch!(context.simd, simd => self.summarise(simd));
    }

    fn cast_walls(&mut self, context: &mut CastContext, start: Cell) {
        context.visible_cells.reset(context.level);
        let first = self.cast_column(context, start, self.span.start);
        let last = self.cast_column(context, start, self.span.end - 1);
        self.fill(context, last.x..last.x + 1, last.hit.face);
        self.bisect(context, start, first, last);
    }

    fn cast_portal_views(&mut self, context: &mut CastContext) {
        let openings = self
            .sprites
            .billboards
            .iter()
            .filter_map(|ring| Some((ring.opening?, ring.depth)));
        for ((opening, depth), view) in openings.zip(&mut self.portal_views) {
            view.projection = self.projection.through(opening.from, opening.to);
            view.clip_to_opening(opening, &self.span, |x| depth < self.columns.depth[x]);
            if !view.span.is_empty() {
                view.cast_from(context, opening.to, depth.into());
            }
        }
    }

    /// Narrows the view to the columns of `outer` that `opening` covers, and records its height in
    /// each.
    fn clip_to_opening(
        &mut self,
        opening: PortalOpening,
        outer: &Range<usize>,
        is_unoccluded: impl Fn(usize) -> bool,
    ) {
        self.span = clip(&opening.columns(), outer);
        // The kernels load whole vectors, so the columns on either side are zeroed too.
        let start = self.span.start / MAX_LANES * MAX_LANES;
        let end = self.span.end.next_multiple_of(MAX_LANES);
        for x in start..end {
            self.opening_rows[x] = if self.span.contains(&x) && is_unoccluded(x) {
                opening.rows(x)
            } else {
                0
            };
        }
    }

    fn cast_column(&self, context: &mut CastContext, start: Cell, x: usize) -> ColumnHit {
        let hit = ray::cast(
            context.level,
            context.scene,
            &self.projection,
            start,
            x,
            context.visible_cells,
        );
        ColumnHit { x, hit }
    }

    /// Fills the columns from `left` up to `right` by recursive subdivision. Where both rays meet
    /// the same face, no whole cell can lie between them, so the rays between need no casting. A
    /// door is thinner than a cell, so a ray that passed one proves nothing.
    fn bisect(
        &mut self,
        context: &mut CastContext,
        start: Cell,
        left: ColumnHit,
        right: ColumnHit,
    ) {
        let same_face = left.hit.face.is_some() && left.hit.face == right.hit.face;
        if right.x - left.x <= 1 || (same_face && !left.hit.passed_door && !right.hit.passed_door) {
            self.fill(context, left.x..right.x, left.hit.face);
            return;
        }
        let middle = self.cast_column(context, start, left.x.midpoint(right.x));
        self.bisect(context, start, left, middle);
        self.bisect(context, start, middle, right);
    }

    /// Records that all of `columns` see `face`, or no wall.
    fn fill(&mut self, context: &CastContext, columns: Range<usize>, face: Option<WallFace>) {
        match face {
            Some(face) => {
                let atlas = &context.level.atlas;
                let lighting = context.level.lighting(&self.projection, &self.glows);
                dispatch!(context.simd, simd => self.columns.fill(simd, atlas, lighting, &self.projection, &face, columns))
            }
            None => self.columns.clear(columns),
        }
    }

    /// Works out what every band needs to know: the bounds of each block, and the blocks in which
    /// each sprite is in front of the walls.
    #[inline(always)]
    fn summarise<S: Simd>(&mut self, simd: S) {
        let vectors = lanes::vectors::<S>(&self.span);
        self.columns
            .clear(vectors.start * S::u32s::LEN..self.span.start);
        self.columns
            .clear(self.span.end..vectors.end * S::u32s::LEN);
        self.bounds.measure(simd, &self.columns, vectors);

        self.objects.clear();
        let mut portal_indices = 0..self.portal_views.len();
        let mut panes = self.sprites.panes.iter().enumerate().peekable();
        for (index, billboard) in self.sprites.billboards.iter().enumerate() {
            while let Some((index, _)) = panes.next_if(|(_, pane)| pane.depth < billboard.depth) {
                self.objects.push(ForegroundPiece::Pane { index });
            }
            let columns = self.clip_columns(&billboard.across.pixels);
            for group in BlockGroup::covering(lanes::vectors::<S>(&columns)) {
                let visible = self.bounds.partly_visible(simd, group, billboard.depth);
                let unoccluded = self.bounds.fully_visible(simd, group, billboard.depth);
                if !visible.is_empty() {
                    self.objects.push(ForegroundPiece::Billboard {
                        index,
                        rows: billboard.down.pixels.clone(),
                        visible,
                        unoccluded,
                    });
                }
            }
            // After its ring, so that the ring is painted over it.
            if billboard.opening.is_some()
                && let Some(index) = portal_indices.next()
            {
                self.objects.push(ForegroundPiece::Opening { index });
            }
        }
        self.objects
            .extend(panes.map(|(index, _)| ForegroundPiece::Pane { index }));
    }
}
