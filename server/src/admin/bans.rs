//! The keys and addresses that may not join, in a file that the keeper can read.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cubrace_shared::digest::Digest;
use serde::{Deserialize, Serialize};

use crate::files;

const VERSION: u32 = 1;
const MOST_BANS: usize = 10_000;
const FILE_BYTES: u64 = 4 << 20;

/// Of a key or an address. The name is a reminder of whose key it was.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    pub name: Option<String>,
    pub key: Option<String>,
    pub address: Option<IpAddr>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bans {
    version: u32,
    #[serde(default, rename = "ban")]
    pub list: Vec<Ban>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn path_in(data: &Path) -> PathBuf {
    data.join("bans.toml")
}

impl Bans {
    pub fn load(data: &Path) -> anyhow::Result<Self> {
        let path = path_in(data);
        let bans =
            files::read_text_if_any(&path, FILE_BYTES).map_err(Into::into).and_then(|text| match text {
                Some(text) => Self::parse(&text),
                None => Ok(Self { version: VERSION, list: Vec::new() }),
            });
        bans.with_context(|| format!("the bans in {path:?} cannot be used. Mend the file, or move it away"))
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let Versioned { version } = toml::from_str(text)?;
        ensure!(version == VERSION, "they are in format {version}, which needs a newer Cubrace");
        let mut bans: Self = toml::from_str(text)?;
        for key in bans.list.iter_mut().filter_map(|ban| ban.key.as_mut()) {
            *key = key.parse::<Digest>().with_context(|| format!("{key:?} is not a whole key"))?.to_string();
        }
        Ok(bans)
    }

    pub fn save(&self, data: &Path) -> anyhow::Result<()> {
        ensure!(self.list.len() <= MOST_BANS, "there are {MOST_BANS} bans already, which is the limit");
        let path = path_in(data);
        files::replace(&path, toml::to_string(self)?.as_bytes())
            .with_context(|| format!("{path:?} cannot be written"))
    }

    pub fn cover(&self, key: &str, address: Option<IpAddr>) -> bool {
        self.list
            .iter()
            .any(|ban| ban.key.as_deref() == Some(key) || address.is_some() && ban.address == address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_by_hand_reads_as_a_clean_one_and_a_faulty_or_newer_one_is_refused() {
        let (folder, key) = (tempfile::tempdir().unwrap(), Digest::of(b"key").to_string());
        let load = |text: &str| {
            std::fs::write(path_in(folder.path()), text).unwrap();
            Bans::load(folder.path()).map_err(|error| format!("{error:#}"))
        };
        let by_hand = format!("\u{feff}version = 1\r\n\r\n[[ban]]\r\n\tkey = '{}'\r\n", key.to_uppercase());
        let bans = load(&by_hand).ok().unwrap();
        assert!(bans.cover(&key, None) && !bans.cover("another", None));
        assert!(load("version = 1\n[[ban]]\nadress = '10.0.0.1'").err().unwrap().contains("line 3"));
        assert!(load("version = 2\nmuted = []").err().unwrap().contains("newer"));
    }
}
