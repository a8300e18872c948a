//! A prediction against gold as CAFA compares them: both propagated to all their ancestors.

use super::{Answer, Gold};
use crate::ontology::{Closure, Nodes, Ontology};
use crate::term::{Term, sum_over_aspects};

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
    let predicted = ontology.closure(&answer.terms());
    compare_closures(ontology, answer, predicted, &ontology.closure(&gold.terms()).into_nodes())
}

pub(super) fn compare_closures(
    ontology: &Ontology,
    answer: &Answer,
    mut predicted: Closure,
    gold: &Nodes,
) -> Comparison {
    let mut comparison =
        Comparison { unknown_gold_term: gold.first_unknown, ..Comparison::default() };
    let Comparison { counts, weights, .. } = &mut comparison;
    for &node in &gold.nodes {
        let (aspect, weight) = ontology.aspect_and_weight(node);
        let missed = f64::from(!predicted.strike_out(node));
        counts[aspect].missed += missed;
        weights[aspect].missed += missed * weight;
    }
    for &node in &predicted.nodes {
        let (aspect, weight) = ontology.aspect_and_weight(node);
        let hit = f64::from(!predicted.contains(node));
        counts[aspect].hit += hit;
        counts[aspect].extra += 1.0 - hit;
        weights[aspect].hit += hit * weight;
        weights[aspect].extra += (1.0 - hit) * weight;
    }
    if predicted.first_unknown.is_some() || !answer.without_aspect.is_empty() {
        let distinct = answer.distinct_terms();
        let unknown = distinct.iter().filter(|&&term| ontology.resolve(term).is_none()).count();
        comparison.unknown_term_rate = unknown as f64 / distinct.len() as f64;
    }
    comparison
}
