//! A running server notes its address in its data folder, so that `server status` and `server admin`
//! find it on whatever port it was given.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use tracing::warn;

use crate::files;

const FILE_NAME: &str = "server.address";

/// The note stands until this is dropped.
pub struct AddressNote {
    data: PathBuf,
    address: SocketAddr,
}

impl AddressNote {
    pub fn leave(data: &Path, address: SocketAddr) -> Self {
        if let Err(error) = files::replace(&data.join(FILE_NAME), format!("{address}\n").as_bytes()) {
            warn!(
                "`server status` and `server admin` will need the address, which cannot be noted in {data:?}: {error}"
            );
        }
        Self { data: data.into(), address }
    }
}

impl Drop for AddressNote {
    fn drop(&mut self) {
        // A later server that shares the folder may have left its own.
        if read(&self.data) == Some(self.address) {
            let _ = std::fs::remove_file(self.data.join(FILE_NAME));
        }
    }
}

pub fn read(data: &Path) -> Option<SocketAddr> {
    String::from_utf8(files::read(&data.join(FILE_NAME), 1024).ok()?).ok()?.trim().parse().ok()
}

/// Where this machine reaches its own server. One on `[::]` takes IPv4 too.
pub fn from_here(bound: SocketAddr) -> SocketAddr {
    if bound.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, bound.port()).into() } else { bound }
}
