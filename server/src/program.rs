//! What both programs do alike: read their arguments, log, print JSON, and refuse.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{Args, FromArgMatches, Parser, ValueEnum};
use clap_complete::Shell;
use tracing_subscriber::EnvFilter;

const WRONG_USAGE: u8 = 2;

#[derive(Args)]
#[command(next_help_heading = "General")]
struct General {
    /// How the log on standard error is written
    #[arg(long, value_name = "FORMAT", env = "CUBRACE_LOG_FORMAT", default_value = "text", global = true)]
    log_format: LogFormat,
    /// Print a script that lets this shell complete commands and options
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// Parses the arguments and runs `command`. A failure prints `Error`, and then its cause.
pub fn run<Arguments: Parser>(
    default_log: &str,
    command: impl FnOnce(Arguments) -> anyhow::Result<ExitCode>,
) -> ExitCode {
    let mut grammar = General::augment_args(Arguments::command());
    let parsed = grammar.try_get_matches_from_mut(std::env::args_os()).and_then(|matches| {
        Ok((General::from_arg_matches(&matches)?, Arguments::from_arg_matches(&matches)?))
    });
    let (general, arguments) = match parsed {
        Ok(parsed) => parsed,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(wrong) => {
            refuse(&explain(&wrong, &grammar));
            return ExitCode::from(WRONG_USAGE);
        }
    };
    if let Some(shell) = general.completions {
        let (name, mut script) = (grammar.get_name().to_owned(), Vec::new());
        clap_complete::generate(shell, &mut grammar, name, &mut script);
        print_line(String::from_utf8_lossy(&script));
        return ExitCode::SUCCESS;
    }
    start_log(default_log, general.log_format);
    command(arguments).unwrap_or_else(|error| {
        refuse(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

/// clap names the option at fault, even when its value came from a variable.
fn explain(wrong: &clap::Error, grammar: &clap::Command) -> String {
    let at_fault =
        [ContextKind::InvalidArg, ContextKind::PriorArg].map(|kind| wrong.get(kind).map(ToString::to_string));
    let options = grammar.get_arguments().filter(|option| at_fault.contains(&Some(option.to_string())));
    let mut text = wrong.to_string().trim_start_matches("error: ").trim_end().to_owned();
    for variable in options.filter_map(clap::Arg::get_env).filter(|&name| std::env::var_os(name).is_some()) {
        text += &format!("\nThe variable {} sets that option.", variable.display());
    }
    text
}

fn start_log(default_filter: &str, format: LogFormat) {
    let log = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| default_filter.into()))
        .with_writer(io::stderr);
    match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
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
