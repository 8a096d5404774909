//! Opening and saving, so that nothing is lost: unsaved work is asked about and kept as a draft, and a file
//! that has changed is not replaced unasked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cubrace_assets::{MapRef, has_cub_extension, is_listed_map, printable_path, sort_naturally};
use cubrace_core::cub::MapDocument;
use cubrace_core::digest::Digest;
use cubrace_core::maze::{MazeSize, MazeSpec};
use cubrace_core::text::pluralise;

use super::edited_map::EditedMap;
use super::images::path_within_folder;
use super::ui::EditorPage;
use super::{Editor, EditorExit, EditorRequest, ImageFile, MapDraft, SaveJob, SaveOutcome};

pub const STARTER: &str = include_str!("starter.cub");
/// The least time between two saves of the draft.
const DRAFT_INTERVAL: Duration = Duration::from_secs(1);

/// The state of the document's file and of its draft.
pub struct FileState {
    /// None until it has been opened from a file, or saved.
    pub path: Option<PathBuf>,
    /// The hash of the file when it was read or last written. None if there was none.
    hash: Option<Digest>,
    /// The document as it was opened or last saved. None for a draft, which has no such state.
    saved: Option<MapDocument>,
    saving: Option<PendingSave>,
    /// Whether it was saved as a download. A page cannot tell if that arrived, so the draft is kept.
    is_downloaded: bool,
    draft_id: u64,
    /// The revision that the stored draft has. None if no draft is stored.
    drafted_revision: Option<u64>,
    drafted_at: Duration,
}

/// A save that the platform has not answered yet.
struct PendingSave {
    document: MapDocument,
    path: PathBuf,
    hash: Digest,
    then: Option<NextStep>,
}

/// What is to follow, once unsaved work has been dealt with.
#[derive(Clone)]
pub enum NextStep {
    Close,
    Quit,
    Host,
    Starter,
    Open(MapRef),
    Restore(MapDraft),
}

impl FileState {
    pub fn new(saved: MapDocument, draft_id: u64) -> Self {
        Self {
            path: None,
            hash: None,
            saved: Some(saved),
            saving: None,
            is_downloaded: false,
            draft_id,
            drafted_revision: None,
            drafted_at: Duration::ZERO,
        }
    }
}

impl Editor {
    pub fn has_unsaved_work(&self) -> bool {
        self.file.saved.as_ref() != Some(self.map.document())
    }

    /// Takes `step`, after asking about any unsaved work that it would leave.
    pub(super) fn ask_then(&mut self, step: NextStep) {
        self.end_gesture();
        match step {
            NextStep::Host if self.has_unsaved_work() || self.file.hash.is_none() => {
                self.save(Some(step))
            }
            _ if self.has_unsaved_work() => self.open_page(EditorPage::Unsaved(step)),
            _ => self.take_step(step),
        }
    }

    pub(super) fn discard_then(&mut self, step: NextStep) {
        // Any other step may fail, so it discards only once it has a map to begin on.
        if matches!(step, NextStep::Close | NextStep::Quit) {
            self.discard_unsaved_work();
        }
        self.take_step(step);
    }

    fn discard_unsaved_work(&mut self) {
        if self.has_unsaved_work() {
            self.file.saved = Some(self.map.document().clone());
            self.file.is_downloaded = false;
        }
    }

    fn take_step(&mut self, step: NextStep) {
        self.page = None;
        self.flush_draft();
        match step {
            NextStep::Close => self.exit = Some(EditorExit::Close),
            NextStep::Quit => self.exit = Some(EditorExit::Quit),
            NextStep::Host => self.exit = self.file.path.clone().map(EditorExit::Host),
            NextStep::Starter => {
                self.begin(STARTER.as_bytes());
            }
            NextStep::Open(MapRef::File(path) | MapRef::FromFolder { file: path, .. }) => {
                self.requests.push(EditorRequest::ReadFile(path))
            }
            NextStep::Open(MapRef::Bundled(stem)) => {
                let file = self.config.bundle.maps.get_file(format!("{stem}.cub"));
                self.begin(file.map_or(&[][..], |file| file.contents()));
            }
            NextStep::Open(MapRef::Maze(_) | MapRef::FreshMaze | MapRef::Daily(_)) => {
                let spec = MazeSpec {
                    seed: (self.config.fresh_seed)(),
                    size: MazeSize::DEFAULT,
                    keys: None,
                };
                self.begin(spec.generate().text.as_bytes());
            }
            NextStep::Restore(draft) => {
                if self.begin(&draft.contents) {
                    self.file.saved = None;
                    self.adopt(draft);
                }
            }
        }
    }

    /// Begins to edit these contents, which have no file. Returns false if they are past a limit.
    fn begin(&mut self, contents: &[u8]) -> bool {
        let document = match MapDocument::from_bytes(contents) {
            Ok(document) => document,
            Err(limit) => {
                self.warn(format!("That map has more than {limit}"));
                return false;
            }
        };
        self.discard_unsaved_work();
        self.flush_draft();
        self.file = FileState::new(document.clone(), self.config.new_draft_id());
        self.map = EditedMap::new(document);
        self.reset_for_new_map();
        true
    }

    pub(super) fn on_file_read(
        &mut self,
        path: PathBuf,
        contents: Result<Option<Vec<u8>>, String>,
    ) {
        let contents = match contents {
            Ok(contents) => contents,
            Err(cause) => {
                return self.warn(format!("{} does not open: {cause}", printable_path(&path)));
            }
        };
        if !self.begin(contents.as_deref().unwrap_or(STARTER.as_bytes())) {
            return;
        }
        self.file.hash = contents.as_deref().map(Digest::of);
        let name = path.to_string_lossy().into_owned();
        self.file.path = Some(path);
        let Some(draft) = self
            .drafts
            .iter()
            .find(|draft| draft.path.as_ref() == Some(&name))
            .cloned()
        else {
            return;
        };
        match MapDocument::from_bytes(&draft.contents) {
            Ok(drafted) if draft.file_hash == self.file.hash.map(|hash| hash.0) => {
                self.map.change(|document| *document = drafted);
                self.map.commit();
                self.adopt(draft);
                if self.has_unsaved_work() {
                    self.tell("Your unsaved changes are back. Undo gives the file as it was saved");
                }
            }
            _ => self.warn(
                "This file has changed since your unsaved draft of it, which is under New".into(),
            ),
        }
    }

    /// Carries on with a draft whose contents are being edited. It moves to this editor's id, since
    /// another window may still be writing under the old one.
    fn adopt(&mut self, draft: MapDraft) {
        self.drafts.retain(|other| other.id != draft.id);
        self.file.path = draft.path.map(PathBuf::from);
        self.file.hash = draft.file_hash.map(Digest);
        for (written, bytes) in draft.images {
            let image = ImageFile::decode(Path::new(&written), bytes, true);
            self.images.insert(written, Some(image.map(Arc::new)));
        }
        self.flush_draft();
        self.requests.push(EditorRequest::DeleteDraft(draft.id));
    }

    /// Opens the one map among these files, lists several, or else adds them as images.
    pub(super) fn on_files_given(&mut self, files: Vec<PathBuf>) {
        let mut maps: Vec<_> = files
            .iter()
            .filter(|file| is_listed_map(file))
            .cloned()
            .collect();
        sort_naturally(&mut maps);
        match &maps[..] {
            [] => {
                let add = |file| EditorRequest::AddImage {
                    map: self.file.path.clone(),
                    file,
                };
                self.requests.extend(
                    files
                        .into_iter()
                        .take(cubrace_core::map::limits::MAX_IMAGES)
                        .map(add),
                );
            }
            [only] => self.ask_then(NextStep::Open(MapRef::File(only.clone()))),
            _ => self.open_page(EditorPage::new_map(maps)),
        }
    }

    pub(super) fn save(&mut self, then: Option<NextStep>) {
        self.end_gesture();
        match self.file.path.clone() {
            Some(path) => self.save_to(path, self.file.hash, then),
            None => self.open_page(EditorPage::save_as(then)),
        }
    }

    /// Saves under a name that was typed, beside the map's file if it has one.
    pub(super) fn save_as(&mut self, name: &str, then: Option<NextStep>) {
        let name = if has_cub_extension(Path::new(name)) {
            name.into()
        } else {
            format!("{name}.cub")
        };
        let path = self
            .file
            .path
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .join(name);
        let is_own_file = self.file.path.as_ref() == Some(&path);
        let replaces = if is_own_file { self.file.hash } else { None };
        self.save_to(path, replaces, then);
    }

    pub(super) fn save_to(
        &mut self,
        path: PathBuf,
        replaces: Option<Digest>,
        then: Option<NextStep>,
    ) {
        self.page = None;
        if self.file.saving.is_some() {
            return self.warn("Not saved: the last save has not finished".into());
        }
        let document = self.map.document().clone();
        let contents = document.to_bytes();
        self.file.saving = Some(PendingSave {
            document,
            path: path.clone(),
            hash: Digest::of(&contents),
            then,
        });
        let images = self
            .carried_images()
            .map(|(written, bytes)| (path_within_folder(written), bytes.clone()))
            .collect::<BTreeMap<_, _>>();
        self.requests.push(EditorRequest::Save(SaveJob {
            path,
            contents,
            replaces,
            images,
            old_path: self.file.path.clone(),
            linked_images: self.linked_images(),
        }));
    }

    pub(super) fn on_saved(&mut self, outcome: SaveOutcome) {
        let Some(PendingSave {
            document,
            path,
            hash,
            then,
        }) = self.file.saving.take()
        else {
            return;
        };
        match outcome {
            SaveOutcome::Failed(cause) => self.warn(format!("Not saved: {cause}")),
            SaveOutcome::Conflict(found) => {
                self.open_page(EditorPage::Conflict { path, found, then })
            }
            SaveOutcome::Saved { path, images_lost } => {
                let place = if self.config.is_browser {
                    "among your downloads".into()
                } else {
                    printable_path(&path)
                };
                if &document == self.map.document() {
                    self.tell(&format!("Saved {place}"));
                } else {
                    self.warn(format!("Saved without your latest changes: {place}"));
                }
                if self.file.path.as_ref() != Some(&path) {
                    // From another folder, its paths may mean other images.
                    self.images.retain(
                        |_, image| matches!(image, Some(Ok(file)) if file.carried.is_some()),
                    );
                }
                self.file.path = Some(path);
                self.file.hash = Some(hash);
                self.file.saved = Some(document);
                if self.config.is_browser {
                    self.file.is_downloaded = true;
                    self.file.drafted_revision = None;
                }
                if images_lost > 0 {
                    // The next step is dropped, because it would take the warning off the screen.
                    let images = pluralise(images_lost, "image");
                    self.warn(format!(
                        "Saved without {images}, which you must copy by hand: {place}"
                    ));
                } else if let Some(step) = then {
                    self.ask_then(step);
                }
            }
        }
    }

    pub(super) fn is_draft_stale(&self) -> bool {
        self.file.drafted_revision != self.revision_to_draft()
    }

    fn revision_to_draft(&self) -> Option<u64> {
        (self.has_unsaved_work() || self.file.is_downloaded).then_some(self.map.revision)
    }

    pub(super) fn update_draft(&mut self, now: Duration) {
        if self.is_draft_stale() && now >= self.file.drafted_at + DRAFT_INTERVAL {
            self.file.drafted_at = now;
            self.flush_draft();
        }
    }

    /// Stores the draft at once, or deletes it if there is no unsaved work.
    pub fn flush_draft(&mut self) {
        if !self.is_draft_stale() {
            return;
        }
        self.file.drafted_revision = self.revision_to_draft();
        let image_bytes: usize = self.carried_images().map(|(_, bytes)| bytes.len()).sum();
        if self.file.drafted_revision.is_some() && image_bytes > MapDraft::MAX_IMAGE_BYTES {
            return self.warn("Its images are too large for a draft, so save the map".into());
        }
        let request = match self.file.drafted_revision {
            None => EditorRequest::DeleteDraft(self.file.draft_id),
            Some(_) => EditorRequest::SaveDraft(MapDraft {
                id: self.file.draft_id,
                path: self
                    .file
                    .path
                    .as_ref()
                    .map(|path| path.to_string_lossy().into()),
                file_hash: self.file.hash.map(|hash| hash.0),
                contents: self.map.document().to_bytes(),
                images: self
                    .carried_images()
                    .map(|(written, bytes)| (written.clone(), bytes.to_vec()))
                    .collect(),
            }),
        };
        self.requests.push(request);
    }
}
