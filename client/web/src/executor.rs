//! The [`WebExecutor`] carries out the app's requests. Whatever has to wait runs as a task, which puts its
//! answer in the [`Inbox`] and wakes the game.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use cubrace_core::protocol::web_socket::BrowserKey;
use cubrace_core::replay::Replay;
use cubrace_game::app::App;
use cubrace_game::campaign::load_courses;
use cubrace_game::editor::EditorEvent;
use cubrace_game::platform::{
    FilePicker, PlatformEvent, PlatformRequest, ReplaySummary, name_of_copy,
};
use wasm_bindgen_futures::spawn_local;

use crate::bundle::{self, BUNDLE};
use crate::editor;
use crate::files::OpenedFiles;
use crate::options::UrlOptions;
use crate::page::{self, GivenFiles};
use crate::session::WebSession;
use crate::storage::best_runs::BestRuns;
use crate::storage::{answers, identity, replays, settings};

const IN_DOWNLOADS: &str = "among your downloads";

/// The answers that wait for the app.
#[derive(Clone, Default)]
pub struct Inbox(Rc<RefCell<VecDeque<PlatformEvent>>>);

impl Inbox {
    pub fn send(&self, event: PlatformEvent) {
        self.0.borrow_mut().push_back(event);
        page::wake();
    }

    /// Runs a task, and sends its answer if it has one.
    pub fn spawn(&self, task: impl Future<Output = Option<PlatformEvent>> + 'static) {
        let inbox = self.clone();
        spawn_local(async move {
            if let Some(event) = task.await {
                inbox.send(event);
            }
        });
    }

    fn take(&self) -> Option<PlatformEvent> {
        self.0.borrow_mut().pop_front()
    }
}

pub struct WebExecutor {
    pub options: UrlOptions,
    pub key: BrowserKey,
    pub inbox: Inbox,
    /// The files that the page was given last.
    files: Rc<RefCell<Rc<OpenedFiles>>>,
    /// The app's session, and any that are still closing.
    sessions: Vec<WebSession>,
}

impl WebExecutor {
    pub fn new(options: UrlOptions) -> Self {
        Self {
            options,
            key: identity::load_or_create(),
            inbox: Inbox::default(),
            files: Rc::default(),
            sessions: Vec::new(),
        }
    }

    pub fn files(&self) -> Rc<OpenedFiles> {
        self.files.borrow().clone()
    }

    /// Drives the sessions, starts on the app's requests, and gives it the answers that are ready.
    pub fn serve(&mut self, app: &mut App, now: Duration) {
        self.sessions.retain(|session| session.poll(now));
        loop {
            let requests = app.take_requests();
            if !requests.is_empty() {
                for request in requests {
                    self.execute(request, app);
                }
            } else if let Some(event) = self.inbox.take() {
                app.handle_event(event, now);
            } else {
                return;
            }
        }
    }

    pub fn open_files(&self, given: GivenFiles, is_for_editor: bool) {
        let files = self.files.clone();
        self.inbox.spawn(async move {
            let opened = match OpenedFiles::open(given).await {
                Ok(opened) => opened,
                Err(error) if is_for_editor => return Some(PlatformEvent::NotOpened(error)),
                Err(error) => return Some(PlatformEvent::FilesOpened(Err(error))),
            };
            let event = if is_for_editor {
                PlatformEvent::Editor(EditorEvent::FilesGiven(opened.paths().to_vec()))
            } else {
                PlatformEvent::FilesOpened(opened.playable())
            };
            if !matches!(event, PlatformEvent::FilesOpened(Err(_))) {
                files.replace(Rc::new(opened));
            }
            Some(event)
        });
    }

    fn execute(&mut self, request: PlatformRequest, app: &mut App) {
        let inbox = &self.inbox;
        match request {
            PlatformRequest::StartSession(request) => {
                let session = WebSession::start(&request, self);
                self.sessions.push(session.clone());
                app.attach_session(request, Box::new(session));
            }
            PlatformRequest::SaveSettings(changed) => {
                if let Err(error) = settings::save(&changed) {
                    inbox.send(PlatformEvent::NotSaved(error));
                }
            }
            PlatformRequest::SaveScreenshot(_) => {
                page::save_screenshot();
                inbox.send(PlatformEvent::ScreenshotSaved(Ok(IN_DOWNLOADS.into())));
            }
            PlatformRequest::LoadCampaign => inbox.spawn(async {
                page::next_task().await;
                Some(PlatformEvent::CampaignLoaded(load_courses(&BUNDLE)))
            }),
            PlatformRequest::ReadBestTimes(courses) => {
                let reading = BestRuns::read(inbox.clone());
                inbox.spawn(async move {
                    let bests = reading.await;
                    let times = courses.into_iter().map(|course| bests.time(course));
                    Some(PlatformEvent::BestTimesRead(Ok(times.collect())))
                });
            }
            PlatformRequest::ListReplays => {
                inbox.spawn(async { Some(PlatformEvent::ReplaysListed(replays::list().await)) })
            }
            PlatformRequest::SummariseReplays(paths) => inbox.spawn(summarise(paths, self.files())),
            PlatformRequest::OpenReplay(path) => {
                let files = self.files();
                inbox.spawn(async move {
                    let replay = read_replay(&path, &files).await;
                    if let Ok(replay) = &replay {
                        bundle::fetch_art(&replay.level).await;
                    }
                    Some(PlatformEvent::ReplayOpened { path, replay })
                });
            }
            PlatformRequest::OpenGhost(course) => inbox.spawn(async move {
                Some(PlatformEvent::GhostOpened(
                    bundle::fetch_ghost(course).await,
                ))
            }),
            PlatformRequest::ReadMap(path) => {
                let files = self.files();
                inbox.spawn(async move {
                    Some(PlatformEvent::MapRead {
                        source: files.read_map(&path).await,
                        path,
                    })
                });
            }
            PlatformRequest::SaveAnswers { key, answers } => {
                if let Err(error) = answers::save(&key, &answers) {
                    inbox.send(PlatformEvent::NotSaved(error));
                }
            }
            PlatformRequest::SaveMapCopy { original, text } => {
                page::save_file(
                    &name_of_copy(&original, 1).to_string_lossy(),
                    text.into_bytes(),
                );
                inbox.send(PlatformEvent::CopySaved(Ok(IN_DOWNLOADS.into())));
            }
            PlatformRequest::Editor(request) => editor::execute(request, self.files(), inbox),
            PlatformRequest::BakeLight(job) => inbox.spawn(async move {
                // The edit is drawn first.
                page::next_task().await;
                Some(PlatformEvent::LightBaked(job.run()))
            }),
            PlatformRequest::PickFiles(picker) => page::pick_files(picker == FilePicker::Folder),
            PlatformRequest::Reload => page::reload(),
            // Only the desktop's menu asks for these.
            PlatformRequest::StartLanSearch
            | PlatformRequest::StopLanSearch
            | PlatformRequest::ListFolder(_)
            | PlatformRequest::OpenLink(_) => {}
        }
    }
}

async fn summarise(paths: Vec<PathBuf>, files: Rc<OpenedFiles>) -> Option<PlatformEvent> {
    let mut summaries = Vec::new();
    for path in paths {
        summaries.push(match read_replay(&path, &files).await {
            Ok(replay) => ReplaySummary::new(path, &replay),
            Err(_) => ReplaySummary::unreadable(path),
        });
    }
    Some(PlatformEvent::ReplaysSummarised(summaries))
}

async fn read_replay(path: &Path, files: &OpenedFiles) -> Result<Replay, String> {
    match replays::name_in(path) {
        Some(name) => replays::read(name).await,
        None => files.read_replay(path).await,
    }
}
