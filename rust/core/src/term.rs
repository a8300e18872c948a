//! GO terms and aspects, and the ways in which they are written.

use std::fmt;

use crate::reply::SPACE;

/// The aspects, in the order of the prompt. Arrays of three are in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    MolecularFunction,
    BiologicalProcess,
    CellularComponent,
}

impl Aspect {
    pub const ALL: [Self; 3] =
        [Self::MolecularFunction, Self::BiologicalProcess, Self::CellularComponent];

    /// The aspect's JSON key, which is also its OBO namespace.
    pub fn key(self) -> &'static str {
        ["molecular_function", "biological_process", "cellular_component"][self as usize]
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|aspect| aspect.key() == key)
    }

    /// Where the aspect stands in a JSON tree, whose keys are sorted.
    pub(crate) fn rank_in_tree(self) -> usize {
        [2, 0, 1][self as usize]
    }

    pub fn root(self) -> Term {
        Term([3674, 8150, 5575][self as usize])
    }
}

/// The sum of one value for each aspect. The grouping fixes the last bit of released scores.
pub(crate) fn sum_over_aspects([function, process, component]: [f64; 3]) -> f64 {
    function + (process + component)
}

/// Sorts terms. A short list is ranked by comparing every pair, which vectorises and has no branch
/// to mispredict.
pub(crate) fn sort(terms: &mut [Term]) {
    fn by_rank<const N: usize>(terms: &mut [Term]) {
        // Seven digits leave room for the index, which keeps repeats apart.
        let mut keys = [0; N];
        for ((key, term), index) in keys.iter_mut().zip(&*terms).zip(0..) {
            *key = (term.0 << 6 | index) as i32;
        }
        let mut ranks = [0u32; N];
        for &other in &keys[..terms.len()] {
            ranks.iter_mut().zip(keys).for_each(|(rank, key)| *rank += u32::from(other < key));
        }
        for (key, rank) in keys.into_iter().zip(ranks).take(terms.len()) {
            terms[rank as usize] = Term(key as u32 >> 6);
        }
    }

    match terms.len() {
        _ if terms.is_sorted() => {}
        ..=8 => by_rank::<8>(terms),
        9..=16 => by_rank::<16>(terms),
        17..=24 => by_rank::<24>(terms),
        25..=32 => by_rank::<32>(terms),
        33..=40 => by_rank::<40>(terms),
        _ => terms.sort_unstable(),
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

    pub(crate) fn number(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn from_id(id: &[u8; 10]) -> Option<Self> {
        if id.starts_with(b"GO:") { Self::from_digits(id) } else { None }
    }

    /// Checks and converts the last seven bytes of `id` as one word.
    #[inline]
    pub(crate) fn from_digits(id: &[u8; 10]) -> Option<Self> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let [_, _, word @ ..] = *id;
        let digits = (u64::from_le_bytes(word) ^ (EACH_BYTE * u64::from(b'0'))) & !0xff;
        if (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
            return None;
        }
        // Each multiplication joins neighbours: digits into pairs, then fours, then all eight.
        let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        Some(Self((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "GO:{:07}", self.0)
    }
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
    fn lists_of_every_length_are_sorted() {
        let mut rng = fastrand::Rng::with_seed(0);
        for length in 0..100 {
            let mut terms: Vec<_> = (0..length).map(|_| Term(rng.u32(..=27) * 370_370)).collect();
            let mut expected = terms.clone();
            expected.sort();
            sort(&mut terms);
            assert_eq!(terms, expected);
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
