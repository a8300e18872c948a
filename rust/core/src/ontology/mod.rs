//! The Gene Ontology as a graph: `is_a` and `part_of`, within each aspect.

mod closure;
mod file;
mod graph;
mod ia;
mod names;
mod obo;
mod propagation;

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

pub(crate) use closure::{Closure, Nodes};
pub use file::FileError;
pub use names::NameIndex;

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

/// As much of a bad line as an error should quote.
fn start_of(text: &str) -> String {
    text.chars().take(60).collect()
}

/// The index of a current (not obsolete) term.
pub(crate) type NodeId = u32;

/// What scoring reads of a term, in half a cache line: its time goes on cache misses.
#[derive(Debug)]
#[repr(align(32))]
struct Node {
    id: Term,
    aspect: Aspect,
    weight: f64,
    /// Places in `Ontology::links`.
    parents: Range<u32>,
    ancestors: Range<u32>,
}

/// Tells an ontology from every other that this process has made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Identity(u64);

impl Default for Identity {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self(MADE.fetch_add(1, Relaxed))
    }
}

#[derive(Debug, Default)]
pub struct Ontology {
    identity: Identity,
    release: Option<String>,
    nodes: Vec<Node>,
    /// The nodes' lists of parents and of ancestors, end to end.
    links: Vec<NodeId>,
    /// Each node's name.
    names: Vec<String>,
    /// Each node's EXACT synonyms.
    synonyms: Vec<Vec<String>>,
    name_index: OnceLock<NameIndex>,
    /// Primary and alternative IDs.
    ids: FxHashMap<Term, NodeId>,
    obsolete_names: FxHashMap<Term, String>,
    has_ia: bool,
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
        self.ids.get(&term).map(|&node| self.id_of(node))
    }

    pub fn is_obsolete(&self, term: Term) -> bool {
        self.obsolete_names.contains_key(&term)
    }

    /// The name of a current or obsolete term.
    pub fn name(&self, term: Term) -> Option<&str> {
        let current = self.ids.get(&term).map(|&node| &self.names[node as usize]);
        current.or_else(|| self.obsolete_names.get(&term)).map(String::as_str)
    }

    /// The current terms of an aspect, with their names.
    pub fn names(&self, aspect: Aspect) -> impl Iterator<Item = (Term, &str)> {
        let named = self.nodes.iter().zip(&self.names);
        named.filter(move |(node, _)| node.aspect == aspect).map(|(node, name)| (node.id, &**name))
    }

    pub fn aspect(&self, term: Term) -> Option<Aspect> {
        self.ids.get(&term).map(|&node| self.aspect_of(node))
    }

    pub(crate) fn identity(&self) -> Identity {
        self.identity
    }

    fn id_of(&self, node: NodeId) -> Term {
        self.nodes[node as usize].id
    }

    fn aspect_of(&self, node: NodeId) -> Aspect {
        self.nodes[node as usize].aspect
    }

    pub(crate) fn weight_of(&self, node: NodeId) -> f64 {
        self.nodes[node as usize].weight
    }

    fn parents_of(&self, node: NodeId) -> &[NodeId] {
        self.linked(&self.nodes[node as usize].parents)
    }

    fn ancestors_of(&self, node: NodeId) -> &[NodeId] {
        self.linked(&self.nodes[node as usize].ancestors)
    }

    fn linked(&self, places: &Range<u32>) -> &[NodeId] {
        &self.links[places.start as usize..places.end as usize]
    }

    fn link(&mut self, nodes: &[NodeId]) -> Range<u32> {
        let start = self.links.len() as u32;
        self.links.extend(nodes);
        start..self.links.len() as u32
    }
}
