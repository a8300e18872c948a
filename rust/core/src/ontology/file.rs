//! Reads a text file that may be gzipped, and names it in every error.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::ParseError;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Holds before and after gzip. The whole of `go.obo` is about a quarter of this.
const MAX_FILE_MIB: usize = 128;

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
    let bytes = File::open(path)
        .and_then(read_past_limit)
        .map_err(|error| FileError::Unreadable(path.to_owned(), error))?;
    decode(bytes)
        .and_then(|text| parse(text.trim_start_matches('\u{feff}')))
        .map_err(|error| FileError::Malformed(path.to_owned(), error))
}

/// Reads no more than it takes to know that the limit is passed.
fn read_past_limit(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take((MAX_FILE_MIB << 20) as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(mut bytes: Vec<u8>) -> Result<String, ParseError> {
    let is_too_large = |bytes: &[u8]| bytes.len() > MAX_FILE_MIB << 20;
    if bytes.starts_with(&GZIP_MAGIC) && !is_too_large(&bytes) {
        bytes = read_past_limit(MultiGzDecoder::new(&bytes[..])).map_err(|error| {
            ParseError::whole_file(format!("the gzip data is cut off or damaged ({error})"))
        })?;
    }
    if is_too_large(&bytes) {
        return Err(ParseError::whole_file(format!(
            "it holds more than the limit of {MAX_FILE_MIB} MiB, which no release of GO comes near"
        )));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        ParseError::at(1 + memchr::memchr_iter(b'\n', valid).count(), "not UTF-8 text")
    })
}
