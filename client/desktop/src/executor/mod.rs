//! The [`RequestExecutor`] carries out the app's requests, so that the window's thread never waits for
//! a disk or a socket.
//!
//! Each request runs on another thread, which puts its answer on a channel and wakes the event loop.

mod campaign;
mod editor_files;
mod folders;
mod lan_search;
mod own_maps;
mod replays;
mod sessions;
mod settings_writer;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use cubrace_assets::bundle::AssetBundle;
use cubrace_game::app::App;
use cubrace_game::campaign::load_courses;
use cubrace_game::editor::{EditorEvent, EditorRequest};
use cubrace_game::platform::{PlatformEvent, PlatformRequest, Screenshot};
use cubrace_game::settings::Settings;
use cubrace_native::app_dirs::AppDirs;
use tracing::warn;

pub use sessions::session_target;

use crate::session::SessionConfig;
use crate::window::screenshot;
use lan_search::LanSearch;
use sessions::SessionLauncher;
use settings_writer::SettingsWriter;

/// How often to check whether a session has finished closing.
const CLOSE_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct RequestExecutor {
    bundle: &'static AssetBundle,
    dirs: AppDirs,
    sender: EventSender,
    events: Receiver<PlatformEvent>,
    sessions: SessionLauncher,
    settings_writer: SettingsWriter,
    lan_search: Option<LanSearch>,
    /// The thread of the latest write. Each waits for the one before.
    last_write: Option<JoinHandle<()>>,
}

/// Sends answers to the app from any thread.
#[derive(Clone)]
struct EventSender {
    events: Sender<PlatformEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    fn send(&self, event: PlatformEvent) {
        // It fails only when the program is exiting.
        if self.events.send(event).is_ok() {
            (self.wake)();
        }
    }
}

impl RequestExecutor {
    /// `base_config` gives each session the options that the app has no say in, and `settings` are
    /// those that were loaded. After a call of `wake`, [`Self::serve`] has something to deliver.
    pub fn new(
        base_config: SessionConfig,
        settings: Settings,
        bundle: &'static AssetBundle,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (event_sender, events) = mpsc::channel();
        let sender = EventSender {
            events: event_sender,
            wake: Arc::new(wake),
        };
        let dirs = base_config.folders.clone();
        Self {
            bundle,
            sessions: SessionLauncher::new(base_config, bundle),
            settings_writer: SettingsWriter::start(settings, dirs.clone(), sender.clone()),
            dirs,
            sender,
            events,
            lan_search: None,
            last_write: None,
        }
    }

    /// Starts on the app's requests, and gives it the answers that are ready. It never waits.
    pub fn serve(&mut self, app: &mut App, now: Duration) {
        loop {
            let requests = app.take_requests();
            if !requests.is_empty() {
                for request in requests {
                    self.execute(request, app);
                }
            } else if let Some(outcome) = self.sessions.take_closed() {
                app.handle_event(PlatformEvent::SessionClosed(outcome), now);
            } else if let Ok(event) = self.events.try_recv() {
                app.handle_event(event, now);
            } else {
                return;
            }
        }
    }

    /// How soon [`Self::serve`] must be called again. With None, not until it wakes the event loop.
    pub fn idle_timeout(&self) -> Option<Duration> {
        self.sessions.has_closing().then_some(CLOSE_POLL_INTERVAL)
    }

    /// Ends the app, waits until every file is saved, and says how it all went. Blocks.
    pub fn finish(&mut self, app: &mut App) -> anyhow::Result<()> {
        let app_outcome = app.finish();
        for request in app.take_requests() {
            if let PlatformRequest::SaveSettings(_)
            | PlatformRequest::SaveScreenshot(_)
            | PlatformRequest::Editor(_) = request
            {
                self.execute(request, app);
            }
        }
        self.lan_search = None;
        let sessions_outcome = self.sessions.wait_for_closing();
        self.settings_writer.finish();
        if let Some(thread) = self.last_write.take() {
            let _ = thread.join();
        }
        // There is no window left to show these in.
        for event in self.events.try_iter() {
            if let PlatformEvent::NotSaved(error) | PlatformEvent::ScreenshotSaved(Err(error)) =
                event
            {
                warn!("{error}");
            }
        }
        app_outcome?;
        Ok(sessions_outcome?)
    }

    fn execute(&mut self, request: PlatformRequest, app: &mut App) {
        let data = self.dirs.data.clone();
        match request {
            PlatformRequest::StartSession(request) => {
                let session = self.sessions.start(&request);
                app.attach_session(request, session);
            }
            PlatformRequest::SaveSettings(settings) => self.settings_writer.save(settings),
            PlatformRequest::SaveScreenshot(screenshot) => self.save_screenshot(screenshot),
            PlatformRequest::LoadCampaign => {
                let bundle = self.bundle;
                self.spawn(move || PlatformEvent::CampaignLoaded(load_courses(bundle)));
            }
            PlatformRequest::ReadBestTimes(courses) => {
                self.spawn(move || campaign::read_best_times(&data, &courses));
            }
            PlatformRequest::StartLanSearch => {
                self.lan_search = Some(LanSearch::start(self.sender.clone()));
            }
            PlatformRequest::StopLanSearch => self.lan_search = None,
            PlatformRequest::ListReplays => {
                self.spawn(move || replays::list(&data));
            }
            PlatformRequest::SummariseReplays(paths) => {
                self.spawn(move || replays::summarise(paths));
            }
            PlatformRequest::OpenReplay(path) => {
                self.spawn(move || replays::open(path));
            }
            PlatformRequest::OpenGhost(course) => {
                let bundle = self.bundle;
                self.spawn(move || replays::open_ghost(course, bundle));
            }
            PlatformRequest::ListFolder(folder) => {
                self.spawn(move || folders::list(&folder));
            }
            PlatformRequest::ReadMap(path) => {
                self.spawn(move || PlatformEvent::MapRead {
                    source: own_maps::read(&path, &data),
                    path,
                });
            }
            PlatformRequest::SaveAnswers { key, answers } => self.spawn_write(move || {
                let error = own_maps::save_answers(&data, &key, &answers).err()?;
                Some(PlatformEvent::NotSaved(format!(
                    "Your answers were not saved: {error}"
                )))
            }),
            PlatformRequest::SaveMapCopy { original, text } => self.spawn_write(move || {
                let saved = own_maps::save_copy(&original, &text);
                Some(PlatformEvent::CopySaved(
                    saved.map_err(|error| format!("The copy was not saved: {error}")),
                ))
            }),
            PlatformRequest::Editor(request) => self.execute_for_editor(request),
            PlatformRequest::BakeLight(job) => {
                self.spawn(move || PlatformEvent::LightBaked(job.run()))
            }
            PlatformRequest::OpenLink(link) => self.open_link(link),
            // Only the menu of a browser asks for these.
            PlatformRequest::PickFiles(_) | PlatformRequest::Reload => {}
        }
    }

    fn execute_for_editor(&mut self, request: EditorRequest) {
        use PlatformEvent::Editor;
        let data = self.dirs.data.clone();
        let bundle = self.bundle;
        match request {
            EditorRequest::ReadFile(path) => {
                self.spawn(move || Editor(editor_files::read_map(path)))
            }
            EditorRequest::ReadImages { map, written } => {
                let sender = self.sender.clone();
                std::thread::spawn(move || {
                    for path in written {
                        let event = editor_files::read_image(map.as_deref(), path, &data);
                        sender.send(Editor(event));
                    }
                });
            }
            EditorRequest::AddImage { map, file } => {
                self.spawn(move || Editor(editor_files::add_image(map.as_deref(), &file, &data)))
            }
            EditorRequest::Check(job) => {
                self.spawn(move || Editor(EditorEvent::Checked(Box::new(job.run(bundle)))))
            }
            EditorRequest::Save(job) => {
                self.spawn_write(move || Some(Editor(editor_files::save(&job, &data))))
            }
            // It waits for the writes, so that it lists no draft that has just been deleted.
            EditorRequest::ReadDrafts => {
                self.spawn_write(move || Some(Editor(editor_files::read_drafts(&data))))
            }
            EditorRequest::SaveDraft(draft) => {
                self.spawn_write(move || editor_files::save_draft(&draft, &data).map(Editor))
            }
            EditorRequest::DeleteDraft(id) => self.spawn_write(move || {
                editor_files::delete_draft(id, &data);
                None
            }),
            // Only a browser has a picker.
            EditorRequest::PickFiles { .. } => {}
        }
    }

    fn open_link(&self, link: String) {
        let sender = self.sender.clone();
        // The launcher may not return until the browser is closed.
        std::thread::spawn(move || {
            if open::that(&link).is_err() {
                sender.send(PlatformEvent::NotOpened(format!(
                    "No browser opened. Go to {link}"
                )));
            }
        });
    }

    fn save_screenshot(&mut self, screenshot: Screenshot) {
        let data = self.dirs.data.clone();
        self.spawn_write(move || {
            let saved = screenshot::save(screenshot, &data).map_err(describe);
            Some(PlatformEvent::ScreenshotSaved(
                saved.map(|path| path.display().to_string()),
            ))
        });
    }

    /// Runs `job` on another thread after every earlier write, and before the program ends.
    fn spawn_write(&mut self, job: impl FnOnce() -> Option<PlatformEvent> + Send + 'static) {
        let sender = self.sender.clone();
        let earlier = self.last_write.take();
        self.last_write = Some(std::thread::spawn(move || {
            if let Some(earlier) = earlier {
                let _ = earlier.join();
            }
            if let Some(event) = job() {
                sender.send(event);
            }
        }));
    }

    /// Runs `job` on a thread of its own, and sends the app its answer.
    fn spawn(&self, job: impl FnOnce() -> PlatformEvent + Send + 'static) {
        let sender = self.sender.clone();
        std::thread::spawn(move || sender.send(job()));
    }
}

/// An error with all its causes, as the app shows it.
fn describe(error: anyhow::Error) -> String {
    format!("{error:#}")
}
