//! The exact distance between two trees that are each a root over the same three keyed, flat lists.
//!
//! Adding up one Levenshtein distance for each key is not enough: the best mapping may drop a key
//! and align leaves across lists. But once it is decided which keys map to which, only sequences
//! are left:
//!
//! - two keys mapped to each other cost their lists' distance, plus 1 if the keys differ;
//! - the unmapped lists between two such pairs form a stretch. It costs the distance of its lists
//!   laid end to end, plus 1 for each key that is deleted. The key of an empty list is itself a
//!   leaf, so it stays in the sequence as a symbol that matches nothing.
//!
//! Three keys map to three in 20 order-preserving ways, and lower bounds rule out nearly all.

use std::ops::Range;

use super::levenshtein::{Places, Run, Target};

/// The distance from a tree with the `source` lists to one whose lists have `target_lengths`.
pub fn distance(source: [&[Places]; 3], target_lengths: [usize; 3]) -> usize {
    let shared = source.map(Places::count_in_each);
    let source = [0, 1, 2].map(|i| {
        let only_in = match shared[i] {
            [_, 0, 0] => Some(0),
            [0, _, 0] => Some(1),
            [0, 0, _] => Some(2),
            _ => None,
        };
        Run { symbols: source[i], only_in }
    });
    let mut lists = Lists { source, target_lengths, shared, like_pairs: [0; 3] };
    for key in 0..3 {
        lists.like_pairs[key] = lists.exact(&Part::pair(key, key));
    }
    let key_by_key = lists.like_pairs.iter().sum();

    // Any better mapping pays for the leaves alone, and for at least two keys.
    let leaves = Part { source: 0..3, target: 0..3, keeps_empty_keys: false, key_cost: 2 };
    if key_by_key <= lists.at_least(&leaves) || key_by_key <= lists.exact(&leaves) {
        return key_by_key;
    }
    let mut best = key_by_key;
    lists.search(0, 0, 0, &mut best);
    best
}

/// Neighbouring lists of each tree, compared as two sequences.
struct Part {
    source: Range<usize>,
    target: Range<usize>,
    keeps_empty_keys: bool,
    key_cost: usize,
}

impl Part {
    fn pair(source: usize, target: usize) -> Self {
        let key_cost = usize::from(source != target);
        Self {
            source: source..source + 1,
            target: target..target + 1,
            keeps_empty_keys: false,
            key_cost,
        }
    }

    fn symbols(&self, list_length: usize) -> usize {
        list_length.max(usize::from(self.keeps_empty_keys))
    }
}

struct Lists<'a> {
    source: [Run<'a>; 3],
    target_lengths: [usize; 3],
    /// How many symbols of each source list are in each target list.
    shared: [[usize; 3]; 3],
    /// The exact cost of mapping each key to the same key.
    like_pairs: [usize; 3],
}

// Most parts are known when compiling, so inlining removes the loops over their lists.
impl Lists<'_> {
    /// Lowers `best` by every way to map the keys from `source` and `target` on.
    fn search(&self, source: usize, target: usize, spent: usize, best: &mut usize) {
        let rest = self.stretch(source..3, target..3);
        if spent + self.at_least(&rest) < *best {
            *best = (*best).min(spent + self.exact(&rest));
        }
        for i in source..3 {
            for j in target..3 {
                let (stretch, pair) = (self.stretch(source..i, target..j), Part::pair(i, j));
                let leaves = Part {
                    source: i + 1..3,
                    target: j + 1..3,
                    keeps_empty_keys: false,
                    key_cost: i.abs_diff(j),
                };
                let known = (i == j).then(|| self.like_pairs[i]);
                let pair_bound = known.unwrap_or_else(|| self.at_least(&pair));
                if spent + self.at_least(&stretch) + pair_bound + self.at_least(&leaves) < *best {
                    let pair_cost = known.unwrap_or_else(|| self.exact(&pair));
                    self.search(i + 1, j + 1, spent + self.exact(&stretch) + pair_cost, best);
                }
            }
        }
    }

    #[inline(always)]
    fn stretch(&self, source: Range<usize>, target: Range<usize>) -> Part {
        let key_cost = source.clone().filter(|&i| !self.source[i].symbols.is_empty()).count()
            + target.clone().filter(|&j| self.target_lengths[j] > 0).count();
        Part { source, target, keeps_empty_keys: true, key_cost }
    }

    /// Every symbol of the longer sequence costs 1 unless the other has it too.
    #[inline(always)]
    fn at_least(&self, part: &Part) -> usize {
        let source: usize =
            part.source.clone().map(|i| part.symbols(self.source[i].symbols.len())).sum();
        let target: usize = part.target.clone().map(|j| part.symbols(self.target_lengths[j])).sum();
        part.key_cost + source.max(target) - self.shared_in(part).min(source).min(target)
    }

    #[inline(always)]
    fn exact(&self, part: &Part) -> usize {
        if self.shared_in(part) == 0 { self.at_least(part) } else { self.aligned(part) }
    }

    fn aligned(&self, part: &Part) -> usize {
        let empty: &[Places] = if part.keeps_empty_keys { &[Places::NOWHERE] } else { &[] };
        let source = self
            .source
            .map(|run| if run.symbols.is_empty() { Run { symbols: empty, ..run } } else { run });
        let target =
            Target::new(part.target.clone().map(|j| (j, part.symbols(self.target_lengths[j]))));
        part.key_cost + target.distance_from(&source[part.source.clone()])
    }

    #[inline(always)]
    fn shared_in(&self, part: &Part) -> usize {
        self.shared[part.source.clone()].iter().flat_map(|row| &row[part.target.clone()]).sum()
    }
}
