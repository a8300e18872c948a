//! Bit-parallel Levenshtein distance (Myers 1999, in Hyyrö's form) to a run of up to three lists.

/// A symbol, known only by where it stands in each of the three target lists.
///
/// No target list repeats a symbol, so this is all that the distance needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places(u64);

/// Each list has a field of this many bits, which holds an index or `ABSENT`.
const FIELD_BITS: usize = 21;
/// More than any list's length: an ontology has at most a million terms.
const ABSENT: u64 = 1 << (FIELD_BITS - 1);
const EACH_FIELD: u64 = 1 | 1 << FIELD_BITS | 1 << (2 * FIELD_BITS);
/// The offset of a list that is no part of a target.
const FAR: u32 = 1 << 30;

fn field(fields: u64, list: usize) -> u32 {
    (fields >> (list * FIELD_BITS) & (2 * ABSENT - 1)) as u32
}

impl Places {
    /// A symbol that matches nothing.
    pub const NOWHERE: Self = Self(ABSENT * EACH_FIELD);

    /// Places a symbol in a list that did not have it.
    pub fn set(&mut self, list: usize, index: usize) {
        self.0 ^= (ABSENT | index as u64) << (list * FIELD_BITS);
    }

    /// How many of the symbols are in each list. One addition counts for all three.
    pub fn count_in_each(symbols: &[Self]) -> [usize; 3] {
        let absent = symbols.iter().map(|symbol| (symbol.0 / ABSENT) & EACH_FIELD).sum();
        [0, 1, 2].map(|list| symbols.len() - field(absent, list) as usize)
    }
}

/// One of the source lists.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub symbols: &'a [Places],
    /// A target list outside of which the symbols match nothing. There nearly always is one.
    pub only_in: Option<usize>,
}

/// Target lists laid end to end.
pub(super) struct Target {
    offsets: [u32; 3],
    length: usize,
}

impl Target {
    /// Takes each list's index and the number of symbols that it occupies.
    pub(super) fn new(lists: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut target = Self { offsets: [FAR; 3], length: 0 };
        for (list, length) in lists {
            target.offsets[list] = target.length as u32;
            target.length += length;
        }
        target
    }

    /// The distance from the `source` lists, also laid end to end.
    pub(super) fn distance_from(&self, source: &[Run]) -> usize {
        let source_length = source.iter().map(|run| run.symbols.len()).sum();
        let mut distance = source_length;
        // Each 64 target symbols are one pass over the source, which hands its last row to the next.
        let mut carries =
            if self.length > 64 { vec![Carry::TOP_ROW; source_length] } else { Vec::new() };
        for start in (0..self.length).step_by(64) {
            let shifts = self.offsets.map(|offset| offset.wrapping_sub(start as u32));
            let bit = |symbol: &Places, list: usize| {
                1u64.unbounded_shl(field(symbol.0, list).wrapping_add(shifts[list]))
            };
            let mut column = Column { rises: !0, falls: 0 };
            let mut carries = &mut carries[..];
            for &Run { symbols, only_in } in source {
                let carries = carries.split_off_mut(..symbols.len());
                match only_in {
                    Some(list) => column.advance_over(symbols, carries, |symbol| bit(symbol, list)),
                    None => column.advance_over(symbols, carries, |symbol| {
                        bit(symbol, 0) | bit(symbol, 1) | bit(symbol, 2)
                    }),
                }
            }
            let used = !0u64 >> (64 - (self.length - start).min(64));
            distance += (column.rises & used).count_ones() as usize;
            distance -= (column.falls & used).count_ones() as usize;
        }
        distance
    }
}

/// Where the distance rises and falls by one, going down 64 cells of a column of the table.
struct Column {
    rises: u64,
    falls: u64,
}

/// Whether the distance rose or fell from the previous column, in the row above a word.
#[derive(Clone, Copy)]
struct Carry {
    rose: bool,
    fell: bool,
}

impl Carry {
    const TOP_ROW: Self = Self { rose: true, fell: false };
}

impl Column {
    /// A target of one word has no `carries`.
    #[inline(always)]
    fn advance_over(
        &mut self,
        symbols: &[Places],
        carries: Option<&mut [Carry]>,
        matches: impl Fn(&Places) -> u64,
    ) {
        match carries {
            None => {
                symbols.iter().for_each(|symbol| _ = self.advance(matches(symbol), Carry::TOP_ROW))
            }
            Some(carries) => {
                for (symbol, carry) in symbols.iter().zip(carries) {
                    *carry = self.advance(matches(symbol), *carry);
                }
            }
        }
    }

    #[inline(always)]
    fn advance(&mut self, matches: u64, carry: Carry) -> Carry {
        let matches = matches | u64::from(carry.fell);
        let same_as_diagonal =
            ((matches & self.rises).wrapping_add(self.rises) ^ self.rises) | matches | self.falls;
        let rose = self.falls | !(same_as_diagonal | self.rises);
        let fell = same_as_diagonal & self.rises;
        let rose_above = rose << 1 | u64::from(carry.rose);
        let fell_above = fell << 1 | u64::from(carry.fell);
        self.rises = fell_above | !(same_as_diagonal | rose_above);
        self.falls = rose_above & same_as_diagonal;
        Carry { rose: rose >> 63 == 1, fell: fell >> 63 == 1 }
    }
}
