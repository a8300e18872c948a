//! The Gene Ontology as a graph: `is_a` and `part_of`, within each aspect.

mod file;
mod graph;
mod ia;
mod obo;

use std::path::Path;

use rustc_hash::FxHashMap;

pub use file::FileError;

use crate::term::{Aspect, Term};

/// What is wrong with the text of an OBO or IA file.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", .line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct ParseError {
    line: Option<usize>,
    cause: String,
}

impl ParseError {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    fn whole_file(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

/// The index of a current (not obsolete) term.
pub(crate) type NodeId = u32;

/// What scoring reads of a term, kept apart from the rest so that it stays in cache.
#[derive(Debug)]
struct Node {
    first_parent: u32,
    parent_count: u16,
    aspect: Aspect,
    weight: f64,
}

#[derive(Debug, Default)]
pub struct Ontology {
    release: Option<String>,
    nodes: Vec<Node>,
    parents: Vec<NodeId>,
    /// Each node's primary ID and name.
    entries: Vec<(Term, String)>,
    /// Primary and alternative IDs.
    ids: FxHashMap<Term, NodeId>,
    obsolete_names: FxHashMap<Term, String>,
    has_ia: bool,
}

/// Some terms, and all their ancestors.
pub(crate) struct Propagated {
    pub nodes: Vec<NodeId>,
    /// The first term that was left out as unknown or obsolete.
    pub first_unknown: Option<Term>,
    members: Vec<u64>,
}

impl Propagated {
    pub fn contains(&self, node: NodeId) -> bool {
        self.members[node as usize / 64] >> (node % 64) & 1 == 1
    }

    fn insert(&mut self, node: NodeId) {
        if !self.contains(node) {
            self.members[node as usize / 64] |= 1 << (node % 64);
            self.nodes.push(node);
        }
    }
}

impl Ontology {
    /// Reads an OBO file and, if given, a file of information accretion. Either may be gzipped.
    pub fn load(obo: &Path, ia: Option<&Path>) -> Result<Self, FileError> {
        let mut ontology = file::read(obo, Self::from_obo)?;
        if let Some(ia) = ia {
            file::read(ia, |text| ontology.read_ia(text))?;
        }
        Ok(ontology)
    }

    pub fn from_obo(text: &str) -> Result<Self, ParseError> {
        graph::build(obo::parse(text)?)
    }

    /// The header's `data-version`.
    pub fn release(&self) -> Option<&str> {
        self.release.as_deref()
    }

    pub fn has_ia(&self) -> bool {
        self.has_ia
    }

    /// The number of current terms.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The primary ID of a current term.
    pub fn resolve(&self, term: Term) -> Option<Term> {
        self.ids.get(&term).map(|&node| self.entries[node as usize].0)
    }

    pub fn is_obsolete(&self, term: Term) -> bool {
        self.obsolete_names.contains_key(&term)
    }

    /// The name of a current or obsolete term.
    pub fn name(&self, term: Term) -> Option<&str> {
        let current = self.ids.get(&term).map(|&node| &self.entries[node as usize].1);
        current.or_else(|| self.obsolete_names.get(&term)).map(String::as_str)
    }

    pub fn aspect(&self, term: Term) -> Option<Aspect> {
        self.ids.get(&term).map(|&node| self.nodes[node as usize].aspect)
    }

    /// The ancestors of a current term, without the term itself.
    pub fn ancestors(&self, term: Term) -> Option<Vec<Term>> {
        let nodes = self.propagate(&[&[term]]).nodes;
        Some(nodes.split_first()?.1.iter().map(|&node| self.entries[node as usize].0).collect())
    }

    /// Walks the graph each time. Stored ancestor sets would be larger, and no faster on sets
    /// that already hold most of their ancestors.
    pub(crate) fn propagate(&self, lists: &[&[Term]]) -> Propagated {
        let members = vec![0; self.nodes.len().div_ceil(64)];
        let mut set = Propagated { nodes: Vec::with_capacity(128), first_unknown: None, members };
        for &term in lists.iter().copied().flatten() {
            match self.ids.get(&term) {
                Some(&node) => set.insert(node),
                None => _ = set.first_unknown.get_or_insert(term),
            }
        }
        let mut visited = 0;
        while let Some(&node) = set.nodes.get(visited) {
            self.parents_of(node).iter().for_each(|&parent| set.insert(parent));
            visited += 1;
        }
        set
    }

    pub(crate) fn aspect_and_weight(&self, node: NodeId) -> (usize, f64) {
        let node = &self.nodes[node as usize];
        (node.aspect as usize, node.weight)
    }

    fn parents_of(&self, node: NodeId) -> &[NodeId] {
        let node = &self.nodes[node as usize];
        &self.parents[node.first_parent as usize..][..node.parent_count.into()]
    }
}
