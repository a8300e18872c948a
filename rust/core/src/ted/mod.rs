//! Ordered tree edit distance, where an insertion, a deletion and a relabelling each cost 1.

mod levenshtein;
pub mod shallow;
pub mod three_lists;
mod tree;
mod zhang_shasha;

pub use levenshtein::Places;
pub use tree::{Tree, TreeBuilder};
pub use zhang_shasha::unlimited_distance;

/// Stops the conversion of a cyclic or exponentially shared structure.
pub const MAX_TREE_NODES: usize = 1_000_000;
/// Two tables hold four bytes for each pair of nodes: 200 MB at this limit.
pub const MAX_NODE_PAIRS: u64 = 25_000_000;
/// Some shapes take time in the fourth power of their size. This many steps take about 25 s.
pub const MAX_STEPS: u64 = 20_000_000_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TooCostly {
    #[error("a tree has more nodes than the limit MAX_TREE_NODES = {MAX_TREE_NODES}")]
    Nodes,
    #[error("trees of {0} and {1} nodes are over the limit MAX_NODE_PAIRS = {MAX_NODE_PAIRS}")]
    NodePairs(usize, usize),
    #[error("these trees need {0} steps, over the limit MAX_STEPS = {MAX_STEPS}")]
    Steps(u64),
}

/// The distance between any two trees that are within the limits.
pub fn distance(a: &Tree, b: &Tree) -> Result<usize, TooCostly> {
    if a.size() as u64 * b.size() as u64 > MAX_NODE_PAIRS {
        return Err(TooCostly::NodePairs(a.size(), b.size()));
    }
    let plan = zhang_shasha::Plan::cheapest(a, b);
    match plan.steps() {
        steps if steps > MAX_STEPS => Err(TooCostly::Steps(steps)),
        _ => Ok(plan.run()),
    }
}
