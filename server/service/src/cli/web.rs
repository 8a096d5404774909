//! `server web`: writes the browser client's files.

use std::path::PathBuf;
use std::process::ExitCode;

use cubrace_assets::bundle::AssetBundle;
use cubrace_native::program;

use super::output_folder;
use crate::http::WebSite;

#[derive(clap::Args)]
pub struct WebArgs {
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl WebArgs {
    pub fn run(self, bundle: &'static AssetBundle) -> anyhow::Result<ExitCode> {
        let folder = &self.output;
        let site = WebSite::new(bundle, None);
        let files = site.files().iter();
        output_folder::write(folder, files.map(|(name, file)| (name, file.plain_bytes())))?;
        program::print_line(format_args!(
            "Serve the files in {folder:?} over http or https."
        ));
        Ok(ExitCode::SUCCESS)
    }
}
