//! Carries out the editor's requests in a page. Every image is carried with its map, and saving is a download.

use std::path::Path;
use std::rc::Rc;

use cubrace_assets::MAX_MAP_BYTES;
use cubrace_game::editor::{EditorEvent, EditorRequest, ImageFile, MapDraft, SaveOutcome};
use cubrace_game::platform::PlatformEvent;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;

use crate::bundle::BUNDLE;
use crate::executor::Inbox;
use crate::files::OpenedFiles;
use crate::page;

const DRAFTS: &str = "drafts";

pub fn execute(request: EditorRequest, files: Rc<OpenedFiles>, inbox: &Inbox) {
    // A browser grants a picker only during the input's own event.
    if let EditorRequest::PickFiles { is_folder } = request {
        return page::pick_files(is_folder);
    }
    let sender = inbox.clone();
    inbox.spawn(async move {
        carry_out(request, &files, &sender)
            .await
            .map(PlatformEvent::Editor)
    });
}

/// Carries out a request, and returns its answer if it has one.
async fn carry_out(
    request: EditorRequest,
    files: &OpenedFiles,
    inbox: &Inbox,
) -> Option<EditorEvent> {
    Some(match request {
        EditorRequest::PickFiles { .. } => return None,
        EditorRequest::ReadFile(path) => EditorEvent::FileRead {
            contents: files.read(&path, MAX_MAP_BYTES).await.map(Some),
            path,
        },
        EditorRequest::ReadImages { map, written } => {
            for written in written {
                let image = read_image(files, &map.clone().unwrap_or_default(), &written).await;
                inbox.send(PlatformEvent::Editor(EditorEvent::ImageRead {
                    written,
                    image,
                }));
            }
            return None;
        }
        EditorRequest::AddImage { file, .. } => EditorEvent::ImageAdded(
            files
                .read(&file, ImageFile::MAX_BYTES)
                .await
                .and_then(|bytes| ImageFile::import(&file, bytes)),
        ),
        EditorRequest::Check(job) => {
            // The edit is drawn first.
            page::next_task().await;
            EditorEvent::Checked(Box::new(job.run(&BUNDLE)))
        }
        EditorRequest::Save(job) => EditorEvent::Saved(match job.to_download() {
            Ok((name, bytes)) => {
                page::save_file(&name, bytes);
                SaveOutcome::Saved {
                    path: job.path,
                    images_lost: 0,
                }
            }
            Err(error) => SaveOutcome::Failed(error.to_string()),
        }),
        EditorRequest::ReadDrafts => {
            EditorEvent::DraftsRead(read_drafts().await.unwrap_or_default())
        }
        EditorRequest::SaveDraft(draft) => EditorEvent::DraftNotSaved(page::describe(
            page::write_blob(DRAFTS, &draft.id.to_string(), draft.to_bytes())
                .await
                .err()?,
        )),
        EditorRequest::DeleteDraft(id) => {
            // A failure is harmless: the draft is offered again.
            let _ = page::delete_blob(DRAFTS, &id.to_string()).await;
            return None;
        }
    })
}

async fn read_image(files: &OpenedFiles, map: &Path, written: &str) -> Result<ImageFile, String> {
    let file = files
        .find_image(map, written)
        .ok_or("it is not among the files that were given")?;
    ImageFile::decode(&file, files.read(&file, ImageFile::MAX_BYTES).await?, true)
}

/// The newest drafts that fit in [`MapDraft::MAX_LISTED_BYTES`] together.
async fn read_drafts() -> Option<Vec<MapDraft>> {
    let mut drafts = Vec::new();
    let mut spare_bytes = MapDraft::MAX_LISTED_BYTES;
    for key in Array::from(&page::list_blobs(DRAFTS).await.ok()?).iter() {
        let blob = page::read_blob(DRAFTS, &key.as_string()?).await.ok()?;
        // The size is checked before the copy, because WebAssembly's memory never shrinks.
        if let Some(bytes) = blob.dyn_ref::<Uint8Array>()
            && bytes.length() as usize <= spare_bytes
            && let Some(draft) = MapDraft::from_bytes(&bytes.to_vec())
        {
            spare_bytes -= bytes.length() as usize;
            drafts.push(draft);
        }
    }
    Some(drafts)
}
