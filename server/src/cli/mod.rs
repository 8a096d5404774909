//! The command line of `server`.

use std::process::ExitCode;

use clap::Parser;

use crate::{bundle::Bundle, folders::DataOption, program};

#[derive(Parser)]
#[command(name = "server", version)]
struct Arguments {
    #[command(flatten)]
    data: DataOption,
}

pub fn main(_bundle: &'static Bundle) -> ExitCode {
    program::run("warn", |_: Arguments| Ok(ExitCode::SUCCESS))
}
