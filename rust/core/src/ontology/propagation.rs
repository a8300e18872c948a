//! Terms together with their ancestors.

use super::{Closure, NodeId, Ontology};
use crate::term::{self, Aspect, Term};

/// Three lists as `propagate=True` grades them.
pub(crate) struct Propagated {
    /// The given terms as sorted primary IDs, with each repeat kept, and then in no order the
    /// ancestors that were missing.
    pub lists: [Vec<Term>; 3],
    /// The closure of the lists as they were given.
    pub closure: Closure,
}

impl Propagated {
    pub fn sort(&mut self) {
        self.lists.iter_mut().for_each(|list| term::sort(list));
    }
}

impl Ontology {
    /// Each term counts in its own aspect, whichever list it is in.
    pub(crate) fn closure(&self, lists: &[&[Term]]) -> Closure {
        let mut closure = Closure::new(self);
        let mut nodes = Vec::with_capacity(lists.iter().map(|list| list.len()).sum());
        for &term in lists.iter().copied().flatten() {
            match self.ids.get(&term) {
                Some(&node) => nodes.push(node),
                None => _ = closure.first_unknown.get_or_insert(term),
            }
        }
        for aspect in Aspect::ALL {
            let own = nodes.iter().filter(|&&node| self.aspect_of(node) == aspect);
            own.for_each(|&node| closure.insert(node));
            closure.add_ancestors(self, aspect);
        }
        closure
    }

    /// A term that is unknown, obsolete or of another aspect stays, and gains nothing.
    pub(crate) fn propagate(&self, given: [&[Term]; 3]) -> Propagated {
        let (mut closure, mut has_misplaced) = (Closure::new(self), false);
        let lists = Aspect::ALL.map(|aspect| {
            if given[aspect as usize].is_empty() {
                closure.add_ancestors(self, aspect);
                return Vec::new();
            }
            let mut list = Vec::with_capacity(given[aspect as usize].len() + 64);
            list.extend(given[aspect as usize].iter().map(|&term| {
                let Some(&node) = self.ids.get(&term) else {
                    closure.first_unknown.get_or_insert(term);
                    return term;
                };
                match self.aspect_of(node) == aspect {
                    true => closure.insert(node),
                    false => has_misplaced = true,
                }
                self.id_of(node)
            }));
            term::sort(&mut list);
            list.extend(closure.add_ancestors(self, aspect).iter().map(|&node| self.id_of(node)));
            list
        });
        // In a closure, a misplaced term does bring its ancestors. Otherwise one serves both.
        if has_misplaced {
            drop(closure);
            closure = self.closure(&given);
        }
        Propagated { lists, closure }
    }

    /// One aspect's list as `propagate=True` grades it, sorted and without repeats.
    pub fn with_ancestors(&self, terms: &[Term], aspect: Aspect) -> Vec<Term> {
        let given = Aspect::ALL.map(|each| if each == aspect { terms } else { &[] });
        let mut list = std::mem::take(&mut self.propagate(given).lists[aspect as usize]);
        term::sort(&mut list);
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
            self.ancestors_of(node).iter().for_each(|&ancestor| implied.insert(ancestor));
        }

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
        Some(
            self.ancestors_of(*self.ids.get(&term)?).iter().map(|&node| self.id_of(node)).collect(),
        )
    }
}
