//! Reads a text file that may be gzipped, and names it in every error.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::ParseError;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Malformed(PathBuf, ParseError),
}

pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, ParseError>,
) -> Result<T, FileError> {
    let bytes =
        std::fs::read(path).map_err(|error| FileError::Unreadable(path.to_owned(), error))?;
    decode(bytes)
        .and_then(|text| parse(text.trim_start_matches('\u{feff}')))
        .map_err(|error| FileError::Malformed(path.to_owned(), error))
}

fn decode(mut bytes: Vec<u8>) -> Result<String, ParseError> {
    if bytes.starts_with(&GZIP_MAGIC) {
        let compressed = std::mem::take(&mut bytes);
        MultiGzDecoder::new(&compressed[..]).read_to_end(&mut bytes).map_err(|error| {
            ParseError::whole_file(format!("the gzip data is cut off or damaged ({error})"))
        })?;
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        ParseError::at(1 + memchr::memchr_iter(b'\n', valid).count(), "not UTF-8 text")
    })
}
