//! Zhang and Shasha's algorithm (SIAM J. Comput. 18(6), 1989), for trees of any shape.

use std::borrow::Cow;

use super::Tree;

/// The distance, whatever it costs: for callers that have bounded the trees themselves.
pub fn unlimited_distance(a: &Tree, b: &Tree) -> usize {
    Plan::cheapest(a, b).run()
}

struct Side<'a> {
    tree: Cow<'a, Tree>,
    keyroots: Vec<usize>,
}

impl<'a> Side<'a> {
    fn new(tree: Cow<'a, Tree>) -> Self {
        Self { keyroots: tree.inner_keyroots(), tree }
    }

    fn forest_count(&self) -> u64 {
        self.keyroots.iter().map(|&root| self.tree.subtree_size(root) as u64).sum()
    }
}

pub(super) struct Plan<'a> {
    rows: Side<'a>,
    columns: Side<'a>,
}

impl<'a> Plan<'a> {
    /// Mirroring both trees keeps their distance, and can take a square off the cost.
    pub(super) fn cheapest(a: &'a Tree, b: &'a Tree) -> Self {
        let given = Self::new(Cow::Borrowed(a), Cow::Borrowed(b));
        let mirrored = Self::new(Cow::Owned(a.mirrored()), Cow::Owned(b.mirrored()));
        if mirrored.steps() < given.steps() { mirrored } else { given }
    }

    fn new(a: Cow<'a, Tree>, b: Cow<'a, Tree>) -> Self {
        Self { rows: Side::new(a), columns: Side::new(b) }
    }

    pub(super) fn steps(&self) -> u64 {
        self.rows.forest_count().saturating_mul(self.columns.forest_count())
    }

    pub(super) fn run(&self) -> usize {
        let (a, b) = (&*self.rows.tree, &*self.columns.tree);
        let mut subtrees = single_node_distances(a, b);
        let mut forests = vec![0; (a.size() + 1) * (b.size() + 1)];
        for &root_a in &self.rows.keyroots {
            for &root_b in &self.columns.keyroots {
                compare_keyroots(a, root_a, b, root_b, &mut subtrees, &mut forests);
            }
        }
        subtrees[subtrees.len() - 1] as usize
    }
}

/// The table of subtree distances, right wherever either subtree is a single node.
///
/// That distance is the other's size, less one if it holds the node's label. Most keyroots are
/// leaves, and this spares each a table of its own.
fn single_node_distances(a: &Tree, b: &Tree) -> Vec<u32> {
    let label_count = a.labels.iter().chain(&b.labels).max().map_or(0, |&label| label as usize + 1);
    // One past the latest node of `a` with each label.
    let mut seen_until = vec![0; label_count];
    let mut table = vec![0; a.size() * b.size()];
    for (i, row) in table.chunks_exact_mut(b.size()).enumerate() {
        let (label, leftmost, size) = (a.labels[i], a.leftmost[i], a.subtree_size(i) as u32);
        seen_until[label as usize] = i as u32 + 1;
        if size == 1 {
            let mut matched_until = 0;
            for (end, ((cell, &other), &start)) in
                (1..).zip(row.iter_mut().zip(&b.labels).zip(&b.leftmost))
            {
                matched_until = if other == label { end } else { matched_until };
                *cell = end - start - u32::from(matched_until > start);
            }
        } else {
            for (cell, &other) in row.iter_mut().zip(&b.labels) {
                *cell = size - u32::from(seen_until[other as usize] > leftmost);
            }
        }
    }
    table
}

/// Fills in the subtree distances between the leftmost paths of two keyroots.
fn compare_keyroots(
    a: &Tree,
    root_a: usize,
    b: &Tree,
    root_b: usize,
    subtrees: &mut [u32],
    forests: &mut [u32],
) {
    let (first_a, first_b) = (a.leftmost[root_a] as usize, b.leftmost[root_b] as usize);
    let (labels_b, leftmost_b) = (&b.labels[first_b..=root_b], &b.leftmost[first_b..=root_b]);
    let columns = labels_b.len();
    let width = columns + 1;
    for (cell, insertions) in forests[..width].iter_mut().zip(0..) {
        *cell = insertions;
    }

    for i in first_a..=root_a {
        let row = i - first_a + 1;
        let (earlier, current) = forests.split_at_mut(row * width);
        let above = &earlier[(row - 1) * width..][..width];
        // The forest to the left of node i's subtree, against every forest of b.
        let before_subtree = &earlier[(a.leftmost[i] as usize - first_a) * width..][..width];
        let subtrees = &mut subtrees[i * b.size() + first_b..][..columns];
        let current = &mut current[..width];
        let on_path = a.leftmost[i] as usize == first_a;

        let mut left = row as u32;
        current[0] = left;
        for j in 0..columns {
            let start = leftmost_b[j] as usize - first_b;
            let whole_trees = on_path && start == 0;
            let matched = match whole_trees {
                true => above[j] + u32::from(a.labels[i] != labels_b[j]),
                false => before_subtree[start] + subtrees[j],
            };
            left = matched.min(above[j + 1] + 1).min(left + 1);
            current[j + 1] = left;
            if whole_trees {
                subtrees[j] = left;
            }
        }
    }
}
