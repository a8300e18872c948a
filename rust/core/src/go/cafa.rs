//! A prediction against gold as CAFA compares them: both propagated to all their ancestors.

use super::{Answer, Gold};
use crate::ontology::{Closure, NodeId, Nodes, Ontology};
use crate::term::{Aspect, Term, sum_over_aspects};

/// How two sets of terms overlap, as numbers of terms or as sums of their weights.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    pub hit: f64,
    pub extra: f64,
    pub missed: f64,
}

impl Overlap {
    fn f1(self) -> f64 {
        if self.hit > 0.0 {
            2.0 * self.hit / (2.0 * self.hit + self.extra + self.missed)
        } else {
            0.0
        }
    }
}

/// One protein. A term counts in its own aspect, whichever list it was written in.
#[derive(Debug, Default)]
pub struct Comparison {
    pub counts: [Overlap; 3],
    pub weights: [Overlap; 3],
    pub unknown_term_rate: f64,
    pub unknown_gold_term: Option<Term>,
}

impl Comparison {
    pub fn f1(&self) -> f64 {
        self.mean_where_gold(&self.counts)
    }

    pub fn weighted_f1(&self) -> f64 {
        self.mean_where_gold(&self.weights)
    }

    fn mean_where_gold(&self, overlaps: &[Overlap; 3]) -> f64 {
        let with_gold =
            self.counts.iter().filter(|counts| counts.hit + counts.missed > 0.0).count();
        // An aspect without gold has no hits, so it adds nothing.
        sum_over_aspects(overlaps.map(Overlap::f1)) / with_gold.max(1) as f64
    }
}

pub(super) fn compare(ontology: &Ontology, answer: &Answer, gold: &Gold) -> Comparison {
    let gold = ontology.closure(&gold.terms()).into_nodes();
    compare_closures(ontology, answer, ontology.closure(&answer.terms()), &gold)
}

pub(super) fn compare_closures(
    ontology: &Ontology,
    answer: &Answer,
    mut predicted: Closure,
    gold: &Nodes,
) -> Comparison {
    let mut comparison =
        Comparison { unknown_gold_term: gold.first_unknown, ..Comparison::default() };
    for aspect in Aspect::ALL {
        let (gold, index) = (gold.of(aspect), aspect as usize);
        let hit = gold.iter().filter(|&&node| predicted.contains(node)).count();
        let [hit, extra, missed] =
            [hit, predicted.of(aspect).len() - hit, gold.len() - hit].map(|count| count as f64);
        comparison.counts[index] = Overlap { hit, extra, missed };
        if ontology.has_ia() {
            comparison.weights[index] = weighed(ontology, &mut predicted, gold, aspect);
        }
    }
    let names = answer.distinct_unknown_names();
    if names > 0 || predicted.first_unknown.is_some() || !answer.without_aspect.is_empty() {
        let distinct = answer.distinct_terms();
        let unknown = distinct.iter().filter(|&&term| ontology.resolve(term).is_none()).count();
        comparison.unknown_term_rate = (unknown + names) as f64 / (distinct.len() + names) as f64;
    }
    comparison
}

/// Strikes gold out of `predicted`, which leaves the extra terms.
fn weighed(
    ontology: &Ontology,
    predicted: &mut Closure,
    gold: &[NodeId],
    aspect: Aspect,
) -> Overlap {
    let mut overlap = Overlap::default();
    for &node in gold {
        overlap.missed += f64::from(!predicted.strike_out(node)) * ontology.weight_of(node);
    }
    for &node in predicted.of(aspect) {
        let extra = f64::from(predicted.contains(node));
        overlap.hit += (1.0 - extra) * ontology.weight_of(node);
        overlap.extra += extra * ontology.weight_of(node);
    }
    overlap
}
