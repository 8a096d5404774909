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
