use std::path::PathBuf;

use anyhow::{Context, ensure};
use cubrace_shared::cub;

use crate::files;

const FILE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub struct PasswordOption {
    /// The password that racers must give
    #[arg(long, env = "CUBRACE_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// Read the password from the first line of FILE, which keeps it out of the list of processes
    #[arg(long, value_name = "FILE", env = "CUBRACE_PASSWORD_FILE", conflicts_with = "password")]
    password_file: Option<PathBuf>,
}

impl PasswordOption {
    pub fn read(&self) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.password_file else { return Ok(self.password.clone()) };
        let bytes = files::read(path, FILE_BYTES)
            .with_context(|| format!("--password-file {path:?} cannot be read"))?;
        let password = cub::decode(&bytes).trim().lines().next().unwrap_or_default().trim().to_owned();
        // Otherwise a secret that failed to arrive would leave the server open to all.
        ensure!(!password.is_empty(), "--password-file {path:?} is empty. Write the password in it");
        Ok(Some(password))
    }
}
