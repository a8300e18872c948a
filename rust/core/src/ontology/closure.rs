//! A set of terms that grows to hold all their ancestors.

use std::cell::Cell;

use super::{NodeId, Ontology};
use crate::term::{Aspect, Term};

/// It is filled one aspect after another: `insert` some nodes, then `add_ancestors`.
pub(crate) struct Closure {
    room: Room,
    size: usize,
    /// Where each aspect's nodes start, and where the last one's end.
    bounds: [usize; 4],
    /// The first term that was left out as unknown or obsolete.
    pub first_unknown: Option<Term>,
}

/// Space for every node of an ontology. Clearing a new one takes longer than filling it does, so each
/// thread keeps the last, emptied.
#[derive(Default)]
struct Room {
    is_member: Vec<bool>,
    nodes: Vec<NodeId>,
}

thread_local! {
    static SPARE_ROOM: Cell<Room> = Cell::default();
}

/// What is left of a closure once nothing need be looked up in it.
#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    nodes: Box<[NodeId]>,
    bounds: [usize; 4],
    pub first_unknown: Option<Term>,
}

impl Nodes {
    pub fn of(&self, aspect: Aspect) -> &[NodeId] {
        &self.nodes[self.bounds[aspect as usize]..self.bounds[aspect as usize + 1]]
    }
}

impl Closure {
    pub(super) fn new(ontology: &Ontology) -> Self {
        let mut room = SPARE_ROOM.take();
        if room.is_member.len() < ontology.size() {
            // `insert` writes one past the last node.
            room = Room {
                is_member: vec![false; ontology.size()],
                nodes: vec![0; ontology.size() + 1],
            };
        }
        Self { room, size: 0, bounds: [0; 4], first_unknown: None }
    }

    pub fn into_nodes(self) -> Nodes {
        let nodes = self.room.nodes[..self.size].into();
        Nodes { nodes, bounds: self.bounds, first_unknown: self.first_unknown }
    }

    /// The nodes that were inserted, then those that were inferred.
    pub fn of(&self, aspect: Aspect) -> &[NodeId] {
        &self.room.nodes[self.bounds[aspect as usize]..self.bounds[aspect as usize + 1]]
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.room.is_member[node as usize]
    }

    /// Makes `contains` false for a node, and says whether it was true.
    pub fn strike_out(&mut self, node: NodeId) -> bool {
        std::mem::take(&mut self.room.is_member[node as usize])
    }

    pub(super) fn insert(&mut self, node: NodeId) {
        insert(&mut self.room.is_member, &mut self.room.nodes, &mut self.size, node);
    }

    /// Completes an aspect, and returns the nodes that this added.
    pub(super) fn add_ancestors(&mut self, ontology: &Ontology, aspect: Aspect) -> &[NodeId] {
        let (is_member, nodes) = (&mut self.room.is_member[..], &mut self.room.nodes[..]);
        let (given, mut size) = (self.size, self.size);
        for index in self.bounds[aspect as usize]..given {
            let node = nodes[index];
            // A parent that is here already has brought its own ancestors, or is about to.
            if !ontology.parents_of(node).iter().all(|&parent| is_member[parent as usize]) {
                for &ancestor in ontology.ancestors_of(node) {
                    insert(is_member, nodes, &mut size, ancestor);
                }
            }
        }
        self.size = size;
        self.bounds[aspect as usize + 1..].fill(size);
        &nodes[given..size]
    }
}

/// Whether a node is new cannot be predicted, so it is always written, and only sometimes kept.
#[inline]
fn insert(is_member: &mut [bool], nodes: &mut [NodeId], size: &mut usize, node: NodeId) {
    nodes[*size] = node;
    *size += usize::from(!std::mem::replace(&mut is_member[node as usize], true));
}

impl Drop for Closure {
    fn drop(&mut self) {
        let mut room = std::mem::take(&mut self.room);
        room.nodes[..self.size].iter().for_each(|&node| room.is_member[node as usize] = false);
        SPARE_ROOM.set(room);
    }
}
