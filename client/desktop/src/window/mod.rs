//! The game in a window. All of its behaviour is in the sans-I/O `App`. The `WindowShell` gives it
//! input from winit and frames from softbuffer, and has a `RequestExecutor` carry out its requests.

pub mod console;
mod display;
mod frame_size;
mod input;
mod mouse;
mod pacer;
pub mod screenshot;
mod shell;

#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Context;
use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::bundled_ghosts;
use cubrace_core::replay::Replay;
use cubrace_core::standings::DriverKind;
use cubrace_game::app::{App, AppConfig, InitialScreen};
use cubrace_game::medal::SearchedTimes;
use cubrace_game::platform::{LocalGame, PlatformKind, RacerOptions, SessionTarget};
use cubrace_game::settings::Settings;
use cubrace_game::ui::{KeyNames, Typeface};
use cubrace_native::{maps, program};
use winit::event_loop::EventLoopProxy;

use crate::executor::{RequestExecutor, session_target};
use crate::session::SessionConfig;
use crate::settings_file;
use shell::{ShellEvent, WindowShell};

/// What the window first shows.
pub enum StartScreen {
    Menu,
    /// The session that the command line asks for.
    Play,
    Watch(Replay),
    Edit(PathBuf),
}

/// Runs the game until the player leaves. `config` is also the base for the sessions that the menu
/// starts, and `size` is in pixels. It must be called on the main thread.
pub fn run(
    screen: StartScreen,
    config: SessionConfig,
    size: Option<(u32, u32)>,
    bundle: &'static AssetBundle,
) -> anyhow::Result<()> {
    let settings = settings_file::load(&config.folders)?;
    let event_loop = display::connect()?;
    stop_on_signal(event_loop.create_proxy())?;
    let app = new_app(
        screen,
        &config,
        settings.clone(),
        display::key_names(),
        bundle,
    );
    let proxy = event_loop.create_proxy();
    let wake = move || {
        // It fails once the event loop has ended.
        let _ = proxy.send_event(ShellEvent::Wake);
    };
    let executor = RequestExecutor::new(config, settings, bundle, wake);
    let mut shell = WindowShell::new(app, executor, size, bundle);
    let loop_outcome = event_loop.run_app(&mut shell).context("the window failed");
    shell.into_outcome().and(loop_outcome)
}

/// An app with the command line's options, whose clock is at zero.
fn new_app(
    screen: StartScreen,
    config: &SessionConfig,
    settings: Settings,
    key_names: KeyNames,
    bundle: &'static AssetBundle,
) -> App {
    let target = session_target(config);
    let defaults = match &target {
        SessionTarget::Local(game) => game.clone(),
        SessionTarget::Remote(_) => LocalGame::default(),
    };
    let driver = config.pilot.driver();
    let app_config = AppConfig {
        platform: PlatformKind::Desktop,
        bundle,
        typeface: Typeface::FULL,
        settings,
        key_names,
        racer: RacerOptions {
            name: config.name.clone(),
            colour: config.colour,
            ghost: config.ghost,
            replay_ghost: config.replay_ghost.clone(),
        },
        driver,
        is_unattended: config.json || driver != DriverKind::Person,
        password: config.host_password.clone(),
        bots: defaults.bots,
        format: defaults.format,
        offers_vote: defaults.offers_vote,
        load_options: defaults.load_options,
        fresh_seed: maps::fresh_seed,
        searched_times: searched_times(bundle),
        profiling_clock,
    };
    let screen = match screen {
        StartScreen::Menu => InitialScreen::Menu,
        StartScreen::Play => InitialScreen::Play(target),
        StartScreen::Edit(file) => InitialScreen::Edit(file),
        StartScreen::Watch(replay) => InitialScreen::Watch(replay),
    };
    App::new(screen, app_config, Duration::ZERO)
}

/// The searched runs are read when the first time is asked for.
fn searched_times(bundle: &'static AssetBundle) -> SearchedTimes {
    let ghosts = LazyCell::new(move || bundled_ghosts(bundle));
    Rc::new(move |course| Some(ghosts.iter().find(|ghost| ghost.course == course)?.time))
}

/// The time since the first call.
fn profiling_clock() -> Duration {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST_CALL.elapsed()
}

/// Makes Ctrl-C leave as Esc does: guests are told, and the replay and the settings are saved.
fn stop_on_signal(event_loop: EventLoopProxy<ShellEvent>) -> std::io::Result<()> {
    let runtime = program::new_runtime()?;
    let signal = {
        let _guard = runtime.enter();
        program::stop_signal()?
    };
    std::thread::spawn(move || {
        runtime.block_on(signal);
        let _ = event_loop.send_event(ShellEvent::Stop);
    });
    Ok(())
}
