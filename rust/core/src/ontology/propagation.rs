//! Terms together with their ancestors.

use super::{NodeId, Ontology};
use crate::term::{self, Aspect, Term};

/// Some current terms and all their ancestors, whatever their aspects.
pub(crate) struct Closure {
    /// The terms that were given, then those that were inferred.
    pub nodes: Vec<NodeId>,
    /// The first term that was left out as unknown or obsolete.
    pub first_unknown: Option<Term>,
    members: Vec<u64>,
}

/// What is left of a closure once nothing need be looked up in it.
#[derive(Debug)]
pub(crate) struct Nodes {
    pub nodes: Box<[NodeId]>,
    pub first_unknown: Option<Term>,
}

impl Closure {
    pub fn into_nodes(self) -> Nodes {
        Nodes { nodes: self.nodes[..].into(), first_unknown: self.first_unknown }
    }

    fn new(ontology: &Ontology) -> Self {
        let members = vec![0; ontology.size().div_ceil(64)];
        Self { nodes: Vec::with_capacity(128), first_unknown: None, members }
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.members[node as usize / 64] >> (node % 64) & 1 == 1
    }

    /// Makes `contains` false for a node, and says whether it was true.
    pub fn strike_out(&mut self, node: NodeId) -> bool {
        let was_there = self.contains(node);
        self.members[node as usize / 64] &= !(1 << (node % 64));
        was_there
    }

    fn insert(&mut self, node: NodeId) {
        if !self.contains(node) {
            self.members[node as usize / 64] |= 1 << (node % 64);
            self.nodes.push(node);
        }
    }

    /// Walks the graph each time. Stored ancestor sets would be larger, and no faster on sets
    /// that already hold most of their ancestors.
    fn add_ancestors(&mut self, ontology: &Ontology) {
        let mut visited = 0;
        while let Some(&node) = self.nodes.get(visited) {
            ontology.parents_of(node).iter().for_each(|&parent| self.insert(parent));
            visited += 1;
        }
    }
}

/// Three lists as `propagate=True` grades them.
pub(crate) struct Propagated {
    /// Sorted, in primary IDs, with each repeat kept and each missing ancestor added.
    pub lists: [Vec<Term>; 3],
    /// The closure of the lists as they were given.
    pub closure: Closure,
}

impl Ontology {
    pub(crate) fn closure(&self, lists: &[&[Term]]) -> Closure {
        let mut closure = Closure::new(self);
        for &term in lists.iter().copied().flatten() {
            match self.ids.get(&term) {
                Some(&node) => closure.insert(node),
                None => _ = closure.first_unknown.get_or_insert(term),
            }
        }
        closure.add_ancestors(self);
        closure
    }

    /// A term that is unknown, obsolete or of another aspect stays, and gains nothing.
    pub(crate) fn propagate(&self, given: [&[Term]; 3]) -> Propagated {
        let (mut closure, mut has_misplaced) = (Closure::new(self), false);
        let mut lists = Aspect::ALL.map(|aspect| {
            let mut list = Vec::with_capacity(given[aspect as usize].len() + 64);
            for &term in given[aspect as usize] {
                let Some(&node) = self.ids.get(&term) else {
                    closure.first_unknown.get_or_insert(term);
                    list.push(term);
                    continue;
                };
                match self.aspect_of(node) == aspect {
                    true => closure.insert(node),
                    false => has_misplaced = true,
                }
                list.push(self.id_of(node));
            }
            list
        });
        let named = closure.nodes.len();
        closure.add_ancestors(self);
        for &node in &closure.nodes[named..] {
            lists[self.aspect_of(node) as usize].push(self.id_of(node));
        }
        lists.iter_mut().for_each(|list| term::sort(list));
        // In a closure, a misplaced term does bring its ancestors. Otherwise one walk serves both.
        Propagated { lists, closure: if has_misplaced { self.closure(&given) } else { closure } }
    }

    /// One aspect's list as `propagate=True` grades it, without repeats.
    pub fn with_ancestors(&self, terms: &[Term], aspect: Aspect) -> Vec<Term> {
        let given = Aspect::ALL.map(|each| if each == aspect { terms } else { &[] });
        let mut list = std::mem::take(&mut self.propagate(given).lists[aspect as usize]);
        list.dedup();
        list
    }

    /// The indexes of the terms that propagation would not add for another term of the list. Of
    /// the IDs of one term, only the first counts.
    pub fn most_specific(&self, terms: &[Term], aspect: Aspect) -> Vec<usize> {
        let nodes: Vec<_> = terms.iter().map(|term| self.ids.get(term).copied()).collect();
        let is_in_place = |&node: &NodeId| self.aspect_of(node) == aspect;
        let mut implied = Closure::new(self);
        for node in nodes.iter().flatten().copied().filter(is_in_place) {
            self.parents_of(node).iter().for_each(|&parent| implied.insert(parent));
        }
        implied.add_ancestors(self);

        let mut kept: Vec<_> = (0..terms.len())
            .filter(|&index| !nodes[index].is_some_and(|node| implied.contains(node)))
            .map(|index| (nodes[index].map_or(terms[index], |node| self.id_of(node)), index))
            .collect();
        kept.sort_unstable();
        kept.dedup_by_key(|&mut (term, _)| term);
        let mut indexes: Vec<_> = kept.into_iter().map(|(_, index)| index).collect();
        indexes.sort_unstable();
        indexes
    }

    /// The ancestors of a current term, without the term itself.
    pub fn ancestors(&self, term: Term) -> Option<Vec<Term>> {
        let nodes = self.closure(&[&[term]]).nodes;
        Some(nodes.split_first()?.1.iter().map(|&node| self.id_of(node)).collect())
    }
}
