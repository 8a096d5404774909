//! The [`MapVerdict`] on a document: its level, its issues, its route and its par. A [`CheckJob`] works that out,
//! on another thread where there is one.

use std::sync::Arc;

use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{LoadIssue, TimedMap, TourChoice, art_name, placeholder_art};
use cubrace_core::cub::{
    self, ImageRef, MapDocument, ParseMode, ParsedMap, Quoted, SourceLocation, TileGuess,
};
use cubrace_core::geometry::Cell;
use cubrace_core::map::{Level, LevelImage, Map, limits};
use cubrace_core::solver::{self, Route};
use cubrace_core::text::{self, capitalise};
use cubrace_core::time::Millis;

use super::requests::ImageLibrary;

/// A request to parse and solve one revision of the document.
pub struct CheckJob {
    /// The number of this check, which its verdict repeats, so that a stale one can be dropped.
    pub(super) check_id: u64,
    pub(super) document: MapDocument,
    pub(super) images: ImageLibrary,
}

/// One line of the verdict.
pub struct VerdictIssue {
    pub text: String,
    pub is_error: bool,
    /// The document's cell that it is about.
    pub cell: Option<Cell>,
    /// The line outside the grid that it is about, counted from 1.
    pub line: Option<usize>,
}

/// The result of a [`CheckJob`].
#[derive(Default)]
pub struct MapVerdict {
    pub(super) check_id: u64,
    /// The map with every fallback applied. None if it has no grid or no start.
    pub level: Option<Arc<Level>>,
    /// The document's cell that is the level's top-left one.
    pub origin: Cell,
    /// The errors, and then the warnings.
    pub issues: Vec<VerdictIssue>,
    /// The cells at which the map is open to the outside. These and the next are the document's cells.
    pub leaks: Vec<Cell>,
    pub unreachable: Vec<Cell>,
    pub guesses: Vec<TileGuess>,
    pub route: Option<Route>,
    pub par: Option<Millis>,
    /// Whether `--strict` opens it.
    pub is_within_subject: bool,
}

impl MapVerdict {
    pub fn has_errors(&self) -> bool {
        self.issues.iter().any(|issue| issue.is_error)
    }

    /// The document's cell for one of the level's.
    pub fn to_document(&self, cell: Cell) -> Cell {
        cell.offset(self.origin.x, self.origin.y)
    }

    fn add(&mut self, text: impl std::fmt::Display, is_error: bool, cell: Option<Cell>) {
        self.issues.push(VerdictIssue {
            text: capitalise(text),
            is_error,
            cell,
            line: None,
        });
    }
}

impl CheckJob {
    pub fn run(self, bundle: &AssetBundle) -> MapVerdict {
        let bytes = self.document.to_bytes();
        let text = text::decode(&bytes);
        let parsed = cub::parse(&text, ParseMode::Normal, &[]);
        let mut verdict = MapVerdict {
            check_id: self.check_id,
            origin: self.origin_of(&parsed),
            ..MapVerdict::default()
        };
        for issue in &parsed.issues.listed {
            let is_error = issue.kind.severity().is_error(ParseMode::Normal);
            verdict
                .issues
                .push(self.issue_at(issue.location, capitalise(&issue.kind), is_error));
        }
        verdict.leaks = parsed
            .leaks
            .iter()
            .map(|&cell| verdict.to_document(cell))
            .collect();
        verdict.guesses = parsed.guesses;
        let images = self.level_images(&parsed.images, bundle, &mut verdict);
        if let Some(map) = parsed.map {
            let map = solve(map, parsed.is_tour, &mut verdict);
            verdict.level = Level::new(map, images).ok().map(Arc::new);
        }
        verdict.issues.sort_by_key(|issue| !issue.is_error);
        verdict.is_within_subject = !verdict.has_errors()
            && cub::parse(&text, ParseMode::Strict, &[])
                .issues
                .errors()
                .next()
                .is_none();
        verdict
    }

    /// The document's cell that is the level's top-left one. They differ because the parser leaves out blank
    /// rows at the top, and adds walls round leaks.
    fn origin_of(&self, parsed: &ParsedMap) -> Cell {
        let corner = parsed.locations.origin();
        let first_row = parsed
            .locations
            .get(corner)
            .and_then(|at| self.document.row_of_line(at.line));
        Cell::new(-corner.x, first_row.unwrap_or(0) - corner.y)
    }

    fn issue_at(
        &self,
        location: Option<SourceLocation>,
        text: String,
        is_error: bool,
    ) -> VerdictIssue {
        let cell = location.and_then(|at| self.document.cell_at(at.line, at.column));
        VerdictIssue {
            text,
            is_error,
            cell,
            line: if cell.is_none() {
                location.map(|at| at.line)
            } else {
                None
            },
        }
    }

    /// The level's images. Bundled art stands in for one that is unusable, has not been read yet, or would
    /// pass the limit on pixels. Each unusable one adds an error to `verdict`.
    fn level_images(
        &self,
        references: &[ImageRef],
        bundle: &AssetBundle,
        verdict: &mut MapVerdict,
    ) -> Vec<LevelImage> {
        let mut pixels = 0;
        let mut images = Vec::new();
        for ImageRef {
            path,
            location,
            role,
        } in references
        {
            let mut image = LevelImage::Bundled(placeholder_art(*role).into());
            let mut fail = |cause: &str| {
                let text = format!(
                    "The image {} cannot be used: {cause}",
                    Quoted::from(path.as_str())
                );
                verdict.issues.push(VerdictIssue {
                    line: None,
                    ..self.issue_at(*location, text, true)
                });
            };
            match (art_name(path), self.images.get(path)) {
                (Some(name), _) if bundle.textures.contains(&name) => {
                    image = LevelImage::Bundled(name)
                }
                (Some(_), _) => fail("no bundled art has that name"),
                (None, Some(Some(Err(cause)))) => fail(cause),
                (None, Some(Some(Ok(file))))
                    if pixels + file.bitmap.pixel_count() <= limits::MAX_PIXELS =>
                {
                    pixels += file.bitmap.pixel_count();
                    image = LevelImage::Pixels(file.bitmap.clone());
                }
                (None, _) => {}
            }
            images.push(image);
        }
        images
    }
}

/// Adds the route, the par and whatever cannot be reached. Returns the map as it would be raced.
fn solve(map: Map, is_tour: bool, verdict: &mut MapVerdict) -> Map {
    verdict.unreachable = solver::unreachable_objects(&map)
        .into_iter()
        .map(|cell| verdict.to_document(cell))
        .collect();
    if let Some(&first) = verdict.unreachable.first() {
        verdict.add(
            format_args!(
                "{} cannot be reached",
                text::pluralise(verdict.unreachable.len(), "thing")
            ),
            false,
            Some(first),
        );
    }
    let solved = match solver::solve(map) {
        Ok(solved) => solved,
        Err(unsolvable) => {
            verdict.add(
                unsolvable.reason,
                true,
                Some(verdict.to_document(unsolvable.goal)),
            );
            return unsolvable.map;
        }
    };
    let tour = if is_tour {
        TourChoice::Always
    } else {
        TourChoice::Never
    };
    let TimedMap { map, route, par } = TimedMap::new(solved.map, solved.route, tour);
    match &route {
        Some(_) if par.is_none() => verdict.add(LoadIssue::NoPar, false, None),
        Some(route) if map.key_colours().count() > 0 && !route.needs_a_key(&map) => {
            verdict.add(LoadIssue::UnusedKeys, false, None)
        }
        _ => {}
    }
    verdict.route = route;
    verdict.par = par;
    map
}
