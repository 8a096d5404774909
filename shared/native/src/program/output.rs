//! Standard output, standard error and the log, none of which may stop a race by being closed or slow.

use std::io::{self, IsTerminal, Write};

use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use super::non_blank_env;

/// How many lines may wait in a background writer. New ones are then dropped.
const MAX_QUEUED_LINES: usize = 8192;

/// A writer that queues lines for a thread of its own, and never blocks.
pub type BackgroundWriter = NonBlocking;

/// How the log is written.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// Prints `Error`, and then its cause, on standard error.
pub fn print_error(cause: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "Error\n{cause}");
}

/// Prints a line at once. A reader that has gone away, as `head` does, is no reason to stop.
pub fn print_line(line: impl std::fmt::Display) {
    let mut out = io::stdout().lock();
    let _ = writeln!(out, "{line}").and_then(|()| out.flush());
}

/// The outcome of printing, in which a reader that has seen enough, as `head` does, is no failure.
pub fn ignore_broken_pipe(printed: Result<(), impl Into<anyhow::Error>>) -> anyhow::Result<()> {
    let Err(error) = printed else {
        return Ok(());
    };
    let error: anyhow::Error = error.into();
    match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    }
}

/// Writes to `out` from a thread of its own, so that a reader who has stopped reading cannot stop a race.
pub fn background_writer(out: impl Write + Send + 'static) -> (BackgroundWriter, LogFlushGuard) {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_QUEUED_LINES)
        .finish(IgnoreFlushErrors(out));
    let flush_guard = LogFlushGuard {
        writer: writer.clone(),
        guard: Some(guard),
    };
    (writer, flush_guard)
}

/// A writer whose `flush` never fails. The background thread would report a failure with `eprintln!`,
/// which panics once the terminal has closed.
struct IgnoreFlushErrors<W>(W);

impl<W: Write> Write for IgnoreFlushErrors<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let _ = self.0.flush();
        Ok(())
    }
}

/// Flushes a background writer when it is dropped, waiting a second at most.
pub struct LogFlushGuard {
    writer: BackgroundWriter,
    guard: Option<WorkerGuard>,
}

impl Drop for LogFlushGuard {
    fn drop(&mut self) {
        // The guard of a full queue complains on standard output, which may be the pipe that is stuck.
        if self.writer.error_counter().dropped_lines() > 0 {
            std::mem::forget(self.guard.take());
        }
    }
}

/// Sends the log to standard error, until the guard is dropped.
pub fn start_log(default_filter: &str, format: LogFormat) -> LogFlushGuard {
    let (writer, flush_guard) = background_writer(io::stderr());
    let log = tracing_subscriber::fmt()
        .with_env_filter(log_filter(default_filter))
        .with_writer(writer);
    let has_colour = io::stderr().is_terminal() && non_blank_env("NO_COLOR").is_none();
    match format {
        LogFormat::Text => log.with_ansi(has_colour).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    flush_guard
}

/// The filter in `RUST_LOG`, or the default if that is unset, blank or invalid.
fn log_filter(default_filter: &str) -> EnvFilter {
    if non_blank_env(EnvFilter::DEFAULT_ENV).is_some()
        && let Ok(filter) = EnvFilter::try_from_default_env()
    {
        return filter;
    }
    default_filter.into()
}
