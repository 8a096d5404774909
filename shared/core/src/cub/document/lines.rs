//! A file as lines that can be written back byte for byte.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::cub::grid::TAB_WIDTH;

/// How a file's text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileEncoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

/// One line of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentLine {
    /// The bytes that were read, which need not be valid UTF-8. None once the line has been edited.
    source: Option<Vec<u8>>,
    /// Its characters, with each tab as the spaces that it counts for in a grid.
    columns: Vec<char>,
    /// The line ending. It is empty for a last line that has none.
    pub end: String,
    /// Whether it is a row of the grid.
    pub is_row: bool,
    /// Whether it was not in the file.
    pub is_added: bool,
}

impl DocumentLine {
    fn from_bytes(bytes: &[u8]) -> Self {
        let length = bytes
            .iter()
            .rposition(|byte| !b"\r\n".contains(byte))
            .map_or(0, |last| last + 1);
        let (source, end) = bytes.split_at(length);
        Self {
            columns: String::from_utf8_lossy(source)
                .replace('\t', &" ".repeat(TAB_WIDTH))
                .chars()
                .collect(),
            source: Some(source.to_vec()),
            end: String::from_utf8_lossy(end).into_owned(),
            is_row: false,
            is_added: false,
        }
    }

    pub fn added(text: &str, is_row: bool) -> Self {
        Self {
            is_row,
            is_added: true,
            ..Self::from_bytes(text.as_bytes())
        }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match &self.source {
            Some(bytes) => String::from_utf8_lossy(bytes),
            None => self.columns.iter().collect::<String>().into(),
        }
    }

    pub fn set_text(&mut self, text: &str) {
        let Self {
            source, columns, ..
        } = Self::from_bytes(text.as_bytes());
        self.source = source;
        self.columns = columns;
    }

    pub fn columns(&self) -> &[char] {
        &self.columns
    }

    /// The characters, for editing. It discards the bytes that were read.
    pub fn columns_mut(&mut self) -> &mut Vec<char> {
        self.source = None;
        &mut self.columns
    }
}

/// Detects a file's encoding, and splits it into lines.
pub fn split(bytes: &[u8]) -> (FileEncoding, Vec<DocumentLine>) {
    let (encoding, body) = match Encoding::for_bom(bytes) {
        None => (FileEncoding::Utf8, bytes.to_vec()),
        Some((encoding, _)) if encoding == UTF_16LE => (
            FileEncoding::Utf16Little,
            crate::text::decode(bytes).as_bytes().to_vec(),
        ),
        Some((encoding, _)) if encoding == UTF_16BE => (
            FileEncoding::Utf16Big,
            crate::text::decode(bytes).as_bytes().to_vec(),
        ),
        Some((_, mark)) => (FileEncoding::Utf8WithMark, bytes[mark..].to_vec()),
    };
    (
        encoding,
        body.split_inclusive(|&byte| byte == b'\n')
            .map(DocumentLine::from_bytes)
            .collect(),
    )
}

/// Reverses [`split`].
pub fn join(encoding: FileEncoding, lines: &[Arc<DocumentLine>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    if encoding != FileEncoding::Utf8 {
        bytes.extend("\u{feff}".bytes());
    }
    for line in lines {
        match &line.source {
            Some(source) => bytes.extend(source),
            None => bytes.extend(line.text().bytes()),
        }
        bytes.extend(line.end.bytes());
    }
    let to_bytes = match encoding {
        FileEncoding::Utf8 | FileEncoding::Utf8WithMark => return bytes,
        FileEncoding::Utf16Little => u16::to_le_bytes,
        FileEncoding::Utf16Big => u16::to_be_bytes,
    };
    String::from_utf8_lossy(&bytes)
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}
