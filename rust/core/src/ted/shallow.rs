//! The exact distance between shallow trees, in memory that grows with their sum, not their product.
//!
//! Zhang-Shasha keeps a cell for each pair of nodes. Here nearly every node is a leaf, and mapping
//! a leaf to a node costs a relabelling and the node's descendants, so only pairs of inner nodes
//! are kept. The table of forests is filled a row at a time, with one saved row for each level.
//! The time is the product of the two trees' sums of depths.

use super::Tree;

/// More than any distance.
const NEVER: u32 = 1 << 30;

/// The roots must match. Recurses as deep as `a` is, and keeps a cell for each pair of inner nodes.
pub fn distance(a: &Tree, b: &Tree) -> usize {
    let (root_a, root_b) = (a.size() - 1, b.size() - 1);
    assert_eq!(a.labels[root_a], b.labels[root_b], "the roots match");
    let inner_b: Vec<_> = (0..root_b).filter(|&node| b.subtree_size(node) > 1).collect();
    let inner_costs = (0..root_b).map(|node| if b.subtree_size(node) > 1 { NEVER } else { 0 });
    let mut pairs = Pairs {
        a,
        b,
        inner_b,
        inner_costs: inner_costs.collect(),
        between_children: vec![Vec::new(); a.size()],
    };
    // In postorder, so that a node's descendants are ready before it.
    for i in (0..root_a).filter(|&node| a.subtree_size(node) > 1) {
        pairs.between_children[i] = pairs.inner_b.iter().map(|&j| pairs.children(i, j)).collect();
    }
    // At unit costs, some cheapest mapping takes one root to its match.
    pairs.children(root_a, root_b) as usize
}

struct Pairs<'a> {
    a: &'a Tree,
    b: &'a Tree,
    inner_b: Vec<usize>,
    /// Keeps the inner nodes of `b` from being mapped as leaves, without a branch.
    inner_costs: Vec<u32>,
    /// For each inner node of `a`, the distance of its children from those of each `inner_b`.
    between_children: Vec<Vec<u32>>,
}

impl Pairs<'_> {
    /// The distance between the forests under two nodes.
    fn children(&self, i: usize, j: usize) -> u32 {
        let mut row: Vec<u32> = (0..self.b.subtree_size(j) as u32).collect();
        self.add_children(&mut row, i, self.b.leftmost[j] as usize);
        row[row.len() - 1]
    }

    /// `row[n]` is the distance from a forest of `a` to the `n` nodes of `b` from `first` on. This
    /// adds the subtrees under `parent` to the right of that forest.
    fn add_children(&self, row: &mut [u32], parent: usize, first: usize) {
        let mut before = Vec::new();
        for child in self.a.children(parent) {
            row.clone_into(&mut before);
            self.add_children(row, child, first);
            self.add_node(row, &before, child, first);
        }
    }

    /// `row` already has the descendants of `i`, and `before` has none of them.
    fn add_node(&self, row: &mut [u32], before: &[u32], i: usize, first: usize) {
        let (label, descendants) = (self.a.labels[i], self.a.subtree_size(i) as u32 - 1);
        let labels = &self.b.labels[first..first + row.len() - 1];
        let columns = labels.iter().zip(&self.inner_costs[first..]);
        // Delete `i`, or map it to a leaf. This loop is vectorised.
        row[0] += 1;
        for ((cell, before), (&other, inner)) in row[1..].iter_mut().zip(before).zip(columns) {
            *cell = (*cell + 1).min(before + descendants + u32::from(label != other) + inner);
        }
        // Or map it to an inner node.
        for (index, &j) in self.inner_b.iter().enumerate() {
            if (first..first + labels.len()).contains(&j) {
                let insertions = self.b.subtree_size(j) as u32 - 1;
                let children = *self.between_children[i].get(index).unwrap_or(&insertions);
                let mapped = before[self.b.leftmost[j] as usize - first]
                    + children
                    + u32::from(label != self.b.labels[j]);
                row[j - first + 1] = row[j - first + 1].min(mapped);
            }
        }
        // Or insert the node of `b`.
        let mut left = row[0];
        for cell in &mut row[1..] {
            left = (left + 1).min(*cell);
            *cell = left;
        }
    }
}
