//! Bit-parallel Levenshtein distance (Myers 1999, in Hyyrö's form) to a run of up to three lists.

/// A symbol, known only by where it stands in each of the three target lists.
///
/// No target list repeats a symbol, so this is all that the distance needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places([u32; 3]);

/// Far enough that no offset brings it within a word of the target.
const FAR: u32 = 1 << 30;

impl Places {
    /// A symbol that matches nothing.
    pub const NOWHERE: Self = Self([FAR; 3]);

    pub fn set(&mut self, list: usize, index: usize) {
        self.0[list] = index as u32;
    }

    pub fn is_in(self, list: usize) -> bool {
        self.0[list] != FAR
    }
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
    pub(super) fn distance_from(&self, source: &[&[Places]]) -> usize {
        let source_length = source.iter().map(|list| list.len()).sum();
        let mut distance = source_length;
        // Each 64 target symbols are one pass over the source, which hands its last row to the next.
        let mut carries =
            if self.length > 64 { vec![Carry::TOP_ROW; source_length] } else { Vec::new() };
        for start in (0..self.length).step_by(64) {
            let shifts = self.offsets.map(|offset| offset.wrapping_sub(start as u32));
            let matches = |symbol: &Places| {
                (0..3).fold(0, |bits, list| {
                    bits | 1u64.unbounded_shl(symbol.0[list].wrapping_add(shifts[list]))
                })
            };
            let mut column = Column { rises: !0, falls: 0 };
            let mut carries = carries.iter_mut();
            for &list in source {
                if self.length <= 64 {
                    list.iter()
                        .for_each(|symbol| _ = column.advance(matches(symbol), Carry::TOP_ROW));
                } else {
                    for (symbol, carry) in list.iter().zip(&mut carries) {
                        *carry = column.advance(matches(symbol), *carry);
                    }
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
