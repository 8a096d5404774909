//! The contents of `settings.toml`: parsing them, and working out what a save is to write. The
//! platform does the reading and the writing.

use cubrace_core::text;
use serde::{Deserialize, Serialize};

use super::{Settings, edit};

/// The size of the largest settings file. A full one is under a kilobyte.
pub const MAX_FILE_BYTES: u64 = 64 << 10;

/// Why a settings file cannot be parsed or edited.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("line {line}: {message}")]
    Invalid { line: usize, message: String },
    #[error("it would pass its limit of {} KiB", MAX_FILE_BYTES >> 10)]
    TooLarge,
    #[error("the keys are not a table")]
    KeysNotTable,
    #[error(transparent)]
    Deserialise(#[from] toml::de::Error),
    #[error(transparent)]
    Serialise(#[from] toml::ser::Error),
    #[error(transparent)]
    Edit(#[from] toml_edit::TomlError),
}

/// The version of the file's format. Only the current one can be deserialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub struct SettingsVersion(u32);

impl SettingsVersion {
    pub const CURRENT: Self = Self(1);
}

impl TryFrom<u32> for SettingsVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let current = Self::CURRENT.0;
        if version != current {
            return Err(format!(
                "this release reads version {current}, not {version}"
            ));
        }
        Ok(Self::CURRENT)
    }
}

/// The file's version alone. It is read first, so that a newer file is rejected for its version, and
/// not for a setting that it has gained.
#[derive(Deserialize)]
struct Header {
    #[serde(rename = "version")]
    _version: Option<SettingsVersion>,
}

impl Settings {
    /// The contents that stand in for a file that does not exist yet.
    pub fn empty_file() -> Vec<u8> {
        format!("version = {}\n", SettingsVersion::CURRENT.0).into_bytes()
    }

    /// The settings in a file, with the default for each that it leaves out.
    pub fn parse(file: &[u8]) -> Result<Self, SettingsError> {
        let source = text::decode(file);
        let locate = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start.min(source.len()));
            let before = &source.as_bytes()[..offset];
            SettingsError::Invalid {
                line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
                message: text::sanitise(error.message(), text::MAX_LINE_CHARS),
            }
        };
        toml::from_str::<Header>(&source).map_err(locate)?;
        toml::from_str(&source).map_err(locate)
    }

    /// Whether these settings differ from `other` in anything that the file holds.
    pub fn differs_in_file(&self, other: &Self) -> bool {
        let mut other = other.clone();
        other.lessons_done = self.lessons_done;
        *self != other
    }

    /// A valid `file` with the changes from `before` to these settings made to it, and no others.
    pub fn edit_file(&self, file: &[u8], before: &Self) -> Result<Vec<u8>, SettingsError> {
        let edited = edit::apply(file, before, self)?;
        if edited.len() as u64 > MAX_FILE_BYTES {
            return Err(SettingsError::TooLarge);
        }
        Self::parse(&edited)?;
        Ok(edited)
    }
}
