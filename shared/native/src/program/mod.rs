//! What both programs do alike: read their arguments, log, print, run tasks, and report errors.

mod arguments;
mod output;
mod runtime;
mod signals;

use std::process::ExitCode;

use clap::FromArgMatches;

pub use arguments::non_blank_env;
pub use output::{
    BackgroundWriter, background_writer, ignore_broken_pipe, print_error, print_line,
};
pub use runtime::new_runtime;
pub use signals::stop_signal;

/// The exit code for wrong usage.
const USAGE_ERROR: u8 = 2;

/// Options that are each valid, but not together. It exits as one that cannot be parsed does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// Parses the arguments as `cli` defines them, starts the log, and runs `command`. A failure prints
/// `Error`, and then its cause.
pub fn run<Arguments: FromArgMatches>(
    cli: clap::Command,
    default_log_filter: &str,
    command: impl FnOnce(Arguments) -> anyhow::Result<ExitCode>,
) -> ExitCode {
    let (log_format, arguments) = match arguments::parse(cli) {
        Ok(parsed) => parsed,
        Err(message) => {
            print_error(&message);
            return ExitCode::from(USAGE_ERROR);
        }
    };
    let log_guard = output::start_log(default_log_filter, log_format);
    let result = command(arguments);
    // Flush the log first, so that the error is the last thing printed.
    drop(log_guard);
    match result {
        Ok(code) => code,
        Err(error) => {
            print_error(&format!("{error:#}"));
            if error.is::<UsageError>() {
                ExitCode::from(USAGE_ERROR)
            } else {
                ExitCode::FAILURE
            }
        }
    }
}
