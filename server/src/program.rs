//! What both programs do alike: read their arguments, log, print JSON, and refuse.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::EnvFilter;

const WRONG_USAGE: u8 = 2;

/// Parses the arguments and runs `command`. A failure prints `Error`, and then its cause.
pub fn run<Arguments: Parser>(
    default_log: &str,
    command: impl FnOnce(Arguments) -> anyhow::Result<ExitCode>,
) -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(wrong) => {
            refuse(wrong.to_string().trim_start_matches("error: ").trim_end());
            return ExitCode::from(WRONG_USAGE);
        }
    };
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| default_log.into()))
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    command(arguments).unwrap_or_else(|error| {
        refuse(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

pub fn refuse(cause: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "Error\n{cause}");
}

/// Prints a line at once. A reader that has gone away, as `head` does, is no reason to stop.
pub fn print_line(line: impl std::fmt::Display) {
    let mut out = io::stdout().lock();
    let _ = writeln!(out, "{line}").and_then(|()| out.flush());
}

/// One thread ticks and talks: packets cost less that way than when they hop between cores, and a
/// second core is better used by a second server. Slow chores get a few threads of their own.
pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(4).build()
}

/// Ctrl-C, or the request to stop that a service manager sends. It listens from the call on.
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
