//! The map [`Editor`]: the grid from above, a live first-person view, and the verdict on what has been drawn.
//!
//! It edits a [`MapDocument`], which is the file's text. [`tools`] turn the pointer into edits, [`check`] judges
//! each revision in the background, [`files`] opens and saves, and [`ui`] draws it all. Like the rest of
//! the app it never waits: it queues an [`EditorRequest`], and the answer comes as an [`EditorEvent`].

mod brush;
mod check;
mod draft;
mod drive;
mod edited_map;
mod files;
mod images;
mod input;
mod requests;
mod shapes;
#[cfg(test)]
mod tests;
mod tools;
mod ui;
mod wiring;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cubrace_assets::bundle::AssetBundle;
use cubrace_core::cub::MapDocument;
use cubrace_core::geometry::Cell;
use cubrace_core::map::Level;
use cubrace_render::scene::{Pose, Scene};

pub use check::{CheckJob, MapVerdict};
pub use draft::MapDraft;
pub use drive::TestDrive;
pub use images::path_within_folder;
pub use requests::{EditorEvent, EditorRequest, ImageFile, SaveJob, SaveOutcome};

use crate::ui::{Focus, Picture, UiPoint};
use edited_map::EditedMap;
use files::{FileState, NextStep, STARTER};
use input::PointerGesture;
use requests::ImageLibrary;
use tools::Toolbox;
use ui::{EditorPage, GridView};

/// The largest map that a browser checks after every edit. It checks on the UI's thread, so a larger map
/// waits for a pause in the drawing.
const MAX_CELLS_CHECKED_AT_ONCE: i32 = 2500;
const PAUSE_BEFORE_CHECK: Duration = Duration::from_millis(400);

/// What the app tells the editor when it opens.
pub struct EditorConfig {
    pub bundle: &'static AssetBundle,
    pub is_browser: bool,
    /// Whether a game is being hosted behind the editor.
    pub is_hosting: bool,
    pub fresh_seed: fn() -> u64,
}

impl EditorConfig {
    fn new_draft_id(&self) -> u64 {
        (self.fresh_seed)() << 32 | (self.fresh_seed)()
    }
}

/// What the editor asks the app to do.
pub enum EditorExit {
    Close,
    Quit,
    /// Race this saved map with guests.
    Host(PathBuf),
    Drive(Box<TestDrive>),
}

/// What the status line says, until the next click.
enum StatusMessage {
    Success(String),
    Warning(String),
}

/// The state of the map editor.
pub struct Editor {
    config: EditorConfig,
    map: EditedMap,
    file: FileState,
    /// The file to open once the drafts are known.
    first_file: Option<PathBuf>,
    /// The drafts of other work than this, newest first.
    drafts: Vec<MapDraft>,
    images: ImageLibrary,
    tools: Toolbox,

    verdict: MapVerdict,
    /// The revision of the latest check that was asked for. None if another is needed anyway.
    checked_revision: Option<u64>,
    /// The number of the latest check that was asked for.
    check_id: u64,
    /// Whether a check is running.
    is_checking: bool,

    /// The live view's camera, in the document's cells. None until there is a start to put it at.
    camera: Option<Pose>,
    /// The live view, as the app has last drawn it.
    pub live_view: Picture,
    /// None until the grid has been fitted to the screen.
    grid_view: Option<GridView>,
    pointer: UiPoint,
    /// The cell under the pointer, if that is over the grid.
    hovered: Option<Cell>,
    gesture: Option<PointerGesture>,
    /// Whether the button that pans is down.
    pub is_panning: bool,
    page: Option<EditorPage>,
    focus: Focus,
    status: Option<StatusMessage>,

    /// The revision at the last poll.
    polled_revision: u64,
    /// When a poll last found a new revision.
    changed_at: Duration,
    requests: Vec<EditorRequest>,
    exit: Option<EditorExit>,
}

impl Editor {
    /// Opens `file`, or else offers what there is to start from.
    pub fn new(config: EditorConfig, file: Option<PathBuf>) -> Self {
        let document = MapDocument::from_bytes(STARTER.as_bytes()).expect("the starter is small");
        Self {
            file: FileState::new(document.clone(), config.new_draft_id()),
            map: EditedMap::new(document),
            page: file.is_none().then(|| EditorPage::new_map(Vec::new())),
            first_file: file,
            config,
            drafts: Vec::new(),
            images: ImageLibrary::new(),
            tools: Toolbox::default(),
            verdict: MapVerdict::default(),
            checked_revision: None,
            check_id: 0,
            is_checking: false,
            camera: None,
            live_view: Picture::default(),
            grid_view: None,
            pointer: [0.0; 2],
            hovered: None,
            gesture: None,
            is_panning: false,
            focus: Focus::default(),
            status: None,
            polled_revision: 0,
            changed_at: Duration::ZERO,
            requests: vec![EditorRequest::ReadDrafts],
            exit: None,
        }
    }

    fn reset_for_new_map(&mut self) {
        self.images.clear();
        self.tools = Toolbox::default();
        self.verdict = MapVerdict::default();
        self.checked_revision = None;
        self.check_id += 1;
        self.camera = None;
        self.grid_view = None;
        self.page = None;
        self.status = None;
    }

    /// Starts whatever is due, and returns all that it has asked for since the last call.
    pub fn poll(&mut self, now: Duration) -> Vec<EditorRequest> {
        if self.polled_revision != self.map.revision {
            self.polled_revision = self.map.revision;
            self.changed_at = now;
        }
        self.request_images();
        self.update_draft(now);
        let document = self.map.document();
        let is_drawing = self.gesture.is_some() || now < self.changed_at + PAUSE_BEFORE_CHECK;
        let would_stall = self.config.is_browser
            && is_drawing
            && document.width() * document.height() > MAX_CELLS_CHECKED_AT_ONCE;
        if self.checked_revision != Some(self.map.revision) && !self.is_checking && !would_stall {
            self.checked_revision = Some(self.map.revision);
            self.is_checking = true;
            self.check_id += 1;
            let job = CheckJob {
                check_id: self.check_id,
                document: document.clone(),
                images: self.images.clone(),
            };
            self.requests.push(EditorRequest::Check(job));
        }
        std::mem::take(&mut self.requests)
    }

    /// Whether it will have something to ask for after a while, with no input.
    pub fn needs_polling(&self) -> bool {
        self.is_draft_stale() || self.checked_revision != Some(self.map.revision)
    }

    pub fn take_exit(&mut self) -> Option<EditorExit> {
        self.exit.take()
    }

    /// Quits, after asking about any unsaved work.
    pub fn ask_to_quit(&mut self) {
        self.ask_then(NextStep::Quit);
    }

    pub fn handle_event(&mut self, event: EditorEvent) {
        match event {
            EditorEvent::FileRead { path, contents } => self.on_file_read(path, contents),
            EditorEvent::ImageRead { written, image } => {
                if let Some(slot @ None) = self.images.get_mut(&written) {
                    *slot = Some(image.map(Arc::new));
                    self.checked_revision = None;
                }
            }
            EditorEvent::ImageAdded(added) => self.on_image_added(added),
            EditorEvent::FilesGiven(files) => self.on_files_given(files),
            EditorEvent::Checked(verdict) => self.on_checked(*verdict),
            EditorEvent::Saved(outcome) => self.on_saved(outcome),
            EditorEvent::DraftsRead(drafts) => {
                self.drafts = drafts;
                self.requests
                    .extend(self.first_file.take().map(EditorRequest::ReadFile));
            }
            EditorEvent::DraftNotSaved(cause) => {
                self.warn(format!("No draft is being kept, so save often: {cause}"))
            }
        }
    }

    fn on_checked(&mut self, verdict: MapVerdict) {
        self.is_checking = false;
        if verdict.check_id != self.check_id {
            return;
        }
        if self.camera.is_none()
            && let Some(level) = &verdict.level
        {
            let start = level.map().start();
            self.camera = Some(Pose {
                position: verdict.to_document(start.cell).centre().in_cells(),
                heading: start.heading.degrees(),
            });
        }
        self.verdict = verdict;
    }

    /// What the live view is to show.
    pub fn live_scene(&self) -> Option<(&Arc<Level>, Scene)> {
        let Pose {
            position: [x, y],
            heading,
        } = self.camera?;
        let origin = self.verdict.origin;
        let mut scene = Scene::default();
        scene.camera.pose = Pose {
            position: [x - f64::from(origin.x), y - f64::from(origin.y)],
            heading,
        };
        Some((self.verdict.level.as_ref()?, scene))
    }

    /// Whether keys go to a text field.
    pub fn is_typing(&self) -> bool {
        self.page.is_some() && self.focus.is_on_text_field()
    }

    /// Drives from the start, or from one of the document's cells.
    fn drive(&mut self, from: Option<Cell>) {
        self.end_gesture();
        let Some(level) = self.verdict.level.clone() else {
            return self.warn("The map needs a start before it can be driven".into());
        };
        let origin = self.verdict.origin;
        let heading = self.camera.map_or(0.0, |camera| camera.heading);
        let from = from.map(|cell| (cell.offset(-origin.x, -origin.y), heading));
        self.exit = Some(EditorExit::Drive(Box::new(TestDrive::new(level, from))));
    }

    fn tell(&mut self, text: &str) {
        self.status = Some(StatusMessage::Success(text.into()));
    }

    fn warn(&mut self, text: String) {
        self.status = Some(StatusMessage::Warning(text));
    }
}
