//! `server pack`: writes a map and its images into a folder that opens anywhere.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use cubrace_assets::bundle::AssetBundle;
use cubrace_assets::{MapRef, printable_path};
use cubrace_core::text::pluralise;
use cubrace_native::maps::{self, MapArgs};
use cubrace_native::program;

use super::output_folder;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  server pack maps/bonus.cub -o bonus
  server pack maps/bonus.cub -o bonus --tour --tile '2 door'")]
pub struct PackArgs {
    /// A .cub file, a bundled level, daily, or maze:SEED[:WxH]
    map: OsString,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    map_args: MapArgs,
}

impl PackArgs {
    pub fn run(self, bundle: &AssetBundle) -> anyhow::Result<ExitCode> {
        let sources = maps::expand(&self.map, bundle)?;
        let [source] = &sources[..] else {
            bail!(
                "that folder has {} maps; name one of them, such as {}",
                sources.len(),
                sources[0]
            );
        };
        let loaded = maps::load(source, &self.map_args.load_options(), bundle)?;
        let files = cubrace_assets::pack(&stem_of(source), &loaded.level, bundle)?;
        // The map is written last, so that a server that watches the folder never finds it without
        // its images.
        output_folder::write(
            &self.output,
            files.iter().rev().map(|(name, bytes)| (name, bytes)),
        )?;

        // With standard error closed there is nobody left to tell.
        if !loaded.warnings.is_empty() {
            let _ = writeln!(io::stderr(), "{}\n", loaded.warnings);
        }
        if let Some(withheld) = &loaded.withheld {
            let names = withheld.file_names().join(", ");
            let _ = writeln!(
                io::stderr(),
                "Bundled art stands in for images outside the map's project: {names}. To pack them too, pass --share-images."
            );
        }
        let map_file = printable_path(&self.output.join(&files[0].0));
        program::print_line(format_args!(
            "{map_file}, with {}",
            pluralise(files.len() - 1, "image")
        ));
        Ok(ExitCode::SUCCESS)
    }
}

/// The name of the packed map's file, without its extension.
fn stem_of(source: &MapRef) -> String {
    match source.file().and_then(Path::file_stem) {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None => source.to_string().replace(':', "-"),
    }
}
