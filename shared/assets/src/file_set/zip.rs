//! Reading files out of a zip archive in memory, and making one.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::{
    CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipArchiveWriter, ZipSliceArchive,
};

use super::MAX_FILES;

/// An archive, with its list of files.
pub struct ZipFiles {
    archive: ZipSliceArchive<Vec<u8>>,
    entries: HashMap<PathBuf, ZipEntry>,
}

struct ZipEntry {
    position: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl ZipFiles {
    /// Reads the archive's list of files. It fails if there are more than [`MAX_FILES`].
    pub fn open(bytes: Vec<u8>) -> io::Result<Self> {
        let archive = ZipArchive::from_slice(bytes).map_err(io::Error::other)?;
        let mut entries = HashMap::new();
        let mut records = archive.entries();
        while let Some(record) = records.next_entry().map_err(io::Error::other)? {
            if record.is_dir() {
                continue;
            }
            if entries.len() == MAX_FILES {
                return Err(io::Error::other(format!(
                    "it has more than {MAX_FILES} files"
                )));
            }
            // Some of Windows' tools write backslashes.
            let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
            let entry = ZipEntry {
                position: record.wayfinder(),
                method: record.compression_method(),
                is_encrypted: record.flags().is_encrypted(),
            };
            entries.insert(name.trim_start_matches("./").into(), entry);
        }
        Ok(Self { archive, entries })
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.entries.keys().cloned()
    }

    /// Unpacks one file, of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let entry = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        if entry.is_encrypted {
            return Err(io::Error::other("the archive has a password"));
        }
        let size = entry.position.uncompressed_size_hint();
        if size > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let stored = self
            .archive
            .get_entry(entry.position)
            .map_err(io::Error::other)?;
        let unpacked: Box<dyn Read> = match entry.method {
            CompressionMethod::STORE => Box::new(stored.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.data())),
            _ => return Err(io::Error::other("it is not compressed with Deflate")),
        };
        let mut bytes = Vec::with_capacity(size as usize);
        // Reading on past its stated size has the library check that, and the checksum.
        stored
            .verifying_reader(unpacked)
            .take(size + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 != size {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(bytes)
    }
}

/// An archive of these files, each given as its path and its contents.
pub fn zip_archive<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let file = archive
            .new_file(name)
            .compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().map_err(io::Error::other)?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(contents)?;
        let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(descriptor).map_err(io::Error::other)?;
    }
    archive.finish().map_err(io::Error::other)?;
    Ok(bytes)
}
