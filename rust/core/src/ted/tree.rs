//! A tree as two arrays, so that no depth can overflow the stack.

/// An ordered tree in postorder. Labels are small numbers, equal where nodes match.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub(super) labels: Vec<u32>,
    /// Each node's leftmost leaf: its subtree is the nodes from there to itself.
    pub(super) leftmost: Vec<u32>,
}

impl Tree {
    pub fn size(&self) -> usize {
        self.labels.len()
    }

    /// The sum of the nodes' depths, the root's being 1. That is also the sum of subtree sizes.
    pub fn depth_sum(&self) -> usize {
        (0..self.size()).map(|node| self.subtree_size(node)).sum()
    }

    pub(super) fn subtree_size(&self, node: usize) -> usize {
        node + 1 - self.leftmost[node] as usize
    }

    /// A node's children, from left to right.
    pub(super) fn children(&self, node: usize) -> Vec<usize> {
        let (mut children, mut end) = (Vec::new(), node);
        while end > self.leftmost[node] as usize {
            children.push(end - 1);
            end = self.leftmost[end - 1] as usize;
        }
        children.reverse();
        children
    }

    /// The highest node above each leftmost leaf, in postorder, without those that are leaves.
    pub(super) fn inner_keyroots(&self) -> Vec<usize> {
        let mut seen = vec![false; self.size()];
        let is_keyroot =
            |&node: &usize| !std::mem::replace(&mut seen[self.leftmost[node] as usize], true);
        let mut keyroots: Vec<_> = (0..self.size()).rev().filter(is_keyroot).collect();
        keyroots.retain(|&node| self.subtree_size(node) > 1);
        keyroots.reverse();
        keyroots
    }

    /// The same tree with every node's children in reverse order.
    pub(super) fn mirrored(&self) -> Self {
        let mut builder = TreeBuilder::default();
        let mut open = Vec::new();
        // Postorder read backwards is the mirror image's preorder.
        for node in (0..self.size()).rev() {
            builder.open(self.labels[node]);
            open.push(self.leftmost[node] as usize);
            while open.pop_if(|&mut leftmost| leftmost == node).is_some() {
                builder.close();
            }
        }
        builder.finish()
    }
}

/// Builds a [`Tree`] from a depth-first walk.
#[derive(Default)]
pub struct TreeBuilder {
    tree: Tree,
    /// The label and leftmost leaf of each node that is not closed yet.
    open: Vec<(u32, u32)>,
}

impl TreeBuilder {
    pub fn open(&mut self, label: u32) {
        self.open.push((label, self.tree.size() as u32));
    }

    pub fn close(&mut self) {
        let (label, leftmost) = self.open.pop().expect("a node is open");
        self.tree.labels.push(label);
        self.tree.leftmost.push(leftmost);
    }

    pub fn leaf(&mut self, label: u32) {
        self.open(label);
        self.close();
    }

    /// The number of nodes opened so far.
    pub fn size(&self) -> usize {
        self.tree.size() + self.open.len()
    }

    pub fn finish(self) -> Tree {
        assert!(self.open.is_empty() && self.tree.leftmost.last() == Some(&0), "one root, closed");
        self.tree
    }
}
