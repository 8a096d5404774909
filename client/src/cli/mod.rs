//! The command line of `client`.

use std::process::ExitCode;

use clap::Parser;

use cubrace_server::{bundle::Bundle, folders::DataOption, program};

#[derive(Parser)]
#[command(name = "client", version)]
struct Arguments {
    #[command(flatten)]
    data: DataOption,
}

pub fn main(_bundle: &'static Bundle) -> ExitCode {
    program::run("warn", |_: Arguments| Ok(ExitCode::SUCCESS))
}
