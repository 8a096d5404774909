//! Reading and writing `settings.toml`. A file that cannot be read is never written over.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cubrace_server::files;
use cubrace_server::folders::Folders;
use cubrace_shared::text;
use serde::{Deserialize, Serialize};

use super::Settings;

/// A full file is under a kilobyte.
const MOST_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct Version(u32);

impl Version {
    pub const CURRENT: Self = Self(1);
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let refusal = || format!("this release reads version {}, not {version}", Self::CURRENT.0);
        (Self(version) == Self::CURRENT).then_some(Self::CURRENT).ok_or_else(refusal)
    }
}

/// Read first, so that a newer file is refused for its version and not for a setting it has gained.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "version")]
    _version: Option<Version>,
}

impl Settings {
    /// With no file, the defaults.
    pub fn load(folders: &Folders) -> anyhow::Result<Self> {
        let path = path(folders);
        read(&path).with_context(|| format!("cannot read the settings; mend or delete {}", path.display()))
    }

    pub fn save(&self, folders: &Folders) -> anyhow::Result<()> {
        Self::load(folders)?;
        let path = path(folders);
        files::replace(&path, toml::to_string(self)?.as_bytes())
            .with_context(|| format!("cannot save the settings in {}", path.display()))
    }
}

fn path(folders: &Folders) -> PathBuf {
    folders.settings.join("settings.toml")
}

fn read(path: &Path) -> anyhow::Result<Settings> {
    let Some(source) = files::read_text_if_any(path, MOST_BYTES)? else { return Ok(Settings::default()) };
    toml::from_str::<Header>(&source).and_then(|_| toml::from_str(&source)).map_err(|error| {
        let before = &source.as_bytes()[..error.span().map_or(0, |span| span.start.min(source.len()))];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("line {line}: {}", text::plain(error.message(), text::LINE_LIMIT))
    })
}
