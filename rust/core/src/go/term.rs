//! GO terms and aspects, and the ways in which they are written.

use std::fmt;

use crate::reply::SPACE;

/// The aspects, in the order of their keys in a JSON tree. Arrays of three are in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    BiologicalProcess,
    CellularComponent,
    MolecularFunction,
}

impl Aspect {
    pub const ALL: [Self; 3] =
        [Self::BiologicalProcess, Self::CellularComponent, Self::MolecularFunction];

    /// The aspect's JSON key, which is also its OBO namespace.
    pub fn key(self) -> &'static str {
        ["biological_process", "cellular_component", "molecular_function"][self as usize]
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|aspect| aspect.key() == key)
    }

    pub fn root(self) -> Term {
        Term([8150, 5575, 3674][self as usize])
    }
}

/// The seven digits of a GO ID. Terms sort as their IDs do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// Reads the exact form: `GO:` and seven digits.
    pub fn exact(text: &str) -> Option<Self> {
        Self::from_id(text.as_bytes().try_into().ok()?)
    }

    /// The term that a list item names: `" go_0005524 (ATP binding)"` names `GO:0005524`.
    pub fn named_by(item: &str) -> Option<Self> {
        let (id, after) = item.trim_start_matches(SPACE).as_bytes().split_first_chunk::<10>()?;
        let [b'G' | b'g', b'O' | b'o', b':' | b'_', ..] = id else { return None };
        Self::from_digits(id).filter(|_| !after.first().is_some_and(u8::is_ascii_digit))
    }

    #[inline]
    fn from_id(id: &[u8; 10]) -> Option<Self> {
        if id.starts_with(b"GO:") { Self::from_digits(id) } else { None }
    }

    /// Checks and converts the last seven bytes of `id` as one word.
    #[inline]
    fn from_digits(id: &[u8; 10]) -> Option<Self> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let [_, _, word @ ..] = *id;
        let digits = (u64::from_le_bytes(word) ^ (EACH_BYTE * u64::from(b'0'))) & !0xff;
        if (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
            return None;
        }
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        Some(Self((fours as u32) * 10_000 + (fours >> 32) as u32))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "GO:{:07}", self.0)
    }
}

/// Reads a JSON array of at most `limit` plainly written exact IDs, and returns them with the
/// array's length in bytes. Anything else is left to the JSON parser.
///
/// Such arrays are most of a reply, and fixed-width items need no search for their end.
pub(super) fn read_plain_list(json: &[u8], limit: usize) -> Option<(Vec<Term>, usize)> {
    fn skip_space(mut bytes: &[u8]) -> &[u8] {
        while let [b' ' | b'\t' | b'\r' | b'\n', rest @ ..] = bytes {
            bytes = rest;
        }
        bytes
    }

    let mut rest = skip_space(json.strip_prefix(b"[")?);
    if let [b']', after @ ..] = rest {
        return Some((Vec::new(), json.len() - after.len()));
    }
    let mut terms = Vec::with_capacity(64);
    while terms.len() < limit {
        let ([b'"', id @ .., b'"'], after) = rest.split_first_chunk::<12>()? else { return None };
        terms.push(Term::from_id(id)?);
        rest = match after {
            [b',', b' ', b'"', ..] => &after[2..],
            _ => match skip_space(after) {
                [b',', after @ ..] => skip_space(after),
                [b']', after @ ..] => return Some((terms, json.len() - after.len())),
                _ => return None,
            },
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_reads_back() {
        for number in (0..10_000_000).step_by(37).chain([9_999_999]) {
            assert_eq!(Term::exact(&Term(number).to_string()), Some(Term(number)));
        }
    }

    #[test]
    fn only_digits_are_digits() {
        for position in 3..10 {
            for byte in 0..=u8::MAX {
                for mut id in [*b"GO:0000000", *b"GO:9999999"] {
                    id[position] = byte;
                    assert_eq!(Term::from_id(&id).is_some(), byte.is_ascii_digit());
                }
            }
        }
    }
}
