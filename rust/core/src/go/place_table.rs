//! Looks up where a term stands in gold, with no branch on whether it is there.
//!
//! About half of an answer's terms are right, so a general hash map mispredicts on most lookups.
//! It also takes longer to build, which counts when gold comes as text.

use std::hint::select_unpredictable;

use crate::ted::Places;
use crate::term::{Aspect, Term};

/// Leaves about one term in twenty sharing its slot.
const SLOTS_PER_TERM: usize = 16;
/// Points to the first entry, whose places are nowhere whichever term it holds.
const EMPTY: u16 = 0;
/// Points to no entry, so that the lists are searched.
const SHARED: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub(super) struct PlaceTable {
    /// For each hash, an index into `entries`.
    slots: Vec<u16>,
    entries: Vec<(Term, Places)>,
}

impl PlaceTable {
    /// Each list is sorted, without repeats.
    pub fn new(lists: &[Vec<Term>; 3]) -> Self {
        let size: usize = lists.iter().map(Vec::len).sum();
        let slots = vec![EMPTY; size.max(1) * SLOTS_PER_TERM];
        let mut table = Self { slots, entries: Vec::with_capacity(size + 1) };
        table.entries.push((Aspect::MolecularFunction.root(), Places::NOWHERE));
        for (aspect, list) in Aspect::ALL.into_iter().zip(lists) {
            for (index, &term) in list.iter().enumerate() {
                let slot = slot_of(term, table.slots.len());
                let entry = u16::try_from(table.entries.len()).unwrap_or(SHARED);
                let has_room = table.slots[slot] == EMPTY && entry != SHARED;
                table.slots[slot] = if has_room { entry } else { SHARED };
                if !has_room {
                    continue;
                }
                let mut places = Places::NOWHERE;
                places.set(aspect.rank_in_tree(), index);
                table.entries.push((term, places));
            }
        }
        table
    }

    /// A function from a term to its places. `lists` are those that the table was made from.
    #[inline]
    pub fn lookup<'a>(&'a self, lists: &'a [Vec<Term>; 3]) -> impl Fn(Term) -> Places + Copy + 'a {
        let (slots, entries) = (&self.slots[..], &self.entries[..]);
        move |term| match entries.get(usize::from(slots[slot_of(term, slots.len())])) {
            Some((found, places)) => select_unpredictable(*found == term, *places, Places::NOWHERE),
            None => search(term, lists),
        }
    }
}

fn slot_of(term: Term, slot_count: usize) -> usize {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    ((u64::from(term.number().wrapping_mul(GOLDEN_RATIO)) * slot_count as u64) >> 32) as usize
}

#[cold]
fn search(term: Term, lists: &[Vec<Term>; 3]) -> Places {
    let mut places = Places::NOWHERE;
    for (aspect, list) in Aspect::ALL.into_iter().zip(lists) {
        if let Ok(index) = list.binary_search(&term) {
            places.set(aspect.rank_in_tree(), index);
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_searching() {
        let mut rng = fastrand::Rng::with_seed(0);
        for size in [1, 5, 30, 500, 40_000] {
            let mut term =
                || Term::exact(&format!("GO:{:07}", rng.usize(..4 * size) * 61)).unwrap();
            let mut lists = [(); 3].map(|()| (0..size).map(|_| term()).collect::<Vec<_>>());
            lists.iter_mut().for_each(|list| list.sort());
            lists.iter_mut().for_each(Vec::dedup);
            let table = PlaceTable::new(&lists);
            for term in (0..20_000).map(|_| term()).chain([Aspect::MolecularFunction.root()]) {
                assert_eq!(table.lookup(&lists)(term), search(term, &lists));
            }
        }
    }
}
