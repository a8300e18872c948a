//! Shared with the fuzz target.

use bioreward_core::ted::{self, Places, Tree, TreeBuilder, three_lists};

pub type Lists = [Vec<u32>; 3];

fn tree(lists: &Lists) -> Tree {
    let mut builder = TreeBuilder::default();
    builder.open(0);
    for (key, list) in (1..).zip(lists) {
        builder.open(key);
        list.iter().for_each(|symbol| builder.leaf(4 + symbol));
        builder.close();
    }
    builder.close();
    builder.finish()
}

/// Asserts that both algorithms agree, and returns the distance.
pub fn check(answer: &Lists, gold: &Lists) -> usize {
    let places = |symbol: &u32| {
        let mut places = Places::NOWHERE;
        for (list, symbols) in gold.iter().enumerate() {
            if let Ok(index) = symbols.binary_search(symbol) {
                places.set(list, index);
            }
        }
        places
    };
    let source: [Vec<_>; 3] = answer.each_ref().map(|list| list.iter().map(places).collect());
    let fast =
        three_lists::distance(source.each_ref().map(Vec::as_slice), gold.each_ref().map(Vec::len));
    assert_eq!(
        fast,
        ted::unlimited_distance(&tree(answer), &tree(gold)),
        "{answer:?} against {gold:?}"
    );
    assert_eq!(fast, ted::shallow::distance(&tree(answer), &tree(gold)));
    fast
}
