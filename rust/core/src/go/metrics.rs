//! The GO metrics.

use super::answer_tree::tree_score;
use super::{Answer, Gold};
use crate::columns::columns;
use crate::ted::Places;
use crate::term::{Aspect, Term, sum_over_aspects};

columns! {
    /// The metrics that compare IDs.
    ExactMetrics {
        json_format_score,
        go_f1_mean,
        go_f1_all_aspects,
        go_ted_score,
        aspect_presence_accuracy,
        go_mf_f1,
        go_bp_f1,
        go_cc_f1,
        go_pair_f1,
        go_pair_precision,
        go_pair_recall,
        go_term_count,
        go_repeat_count,
        empty_aspect_accuracy,
    }
}

columns! {
    /// The metrics that need an ontology.
    OntologyMetrics { go_cafa_f1, go_unknown_term_rate }
}

columns! {
    /// The metrics that need its information accretion too.
    WeightedMetrics { go_cafa_f1_weighted }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    hits: usize,
    predicted: usize,
    gold: usize,
}

impl Counts {
    fn f1(self) -> f64 {
        ratio_or_one(2 * self.hits, self.predicted + self.gold)
    }
}

fn ratio_or_one(part: usize, whole: usize) -> f64 {
    if whole == 0 { 1.0 } else { f64::from(part as u32) / f64::from(whole as u32) }
}

/// `terms` are the answer's lists, as written or as propagated, with any repeats side by side. For
/// the tree score they must be sorted.
pub(super) fn exact_metrics(
    answer: &Answer,
    terms: [&[Term]; 3],
    gold: &Gold,
    with_tree: bool,
) -> ExactMetrics {
    let mut all_places = Vec::with_capacity(terms.iter().map(|terms| terms.len()).sum());
    for terms in terms {
        all_places.extend(terms.iter().copied().map(gold.places()));
    }
    let (first, rest) = all_places.split_at(terms[0].len());
    let (second, third) = rest.split_at(terms[1].len());
    let places = [first, second, third];

    let (mut total, mut repeats) = (Counts::default(), 0);
    let aspects = Aspect::ALL.map(|aspect| {
        let (rank, aspect) = (aspect.rank_in_tree(), aspect as usize);
        let count_hits = |places| Places::count_in_each(places)[rank];
        let (mut distinct, mut hits) = (terms[aspect].len(), count_hits(places[aspect]));
        let is_repeat = |pair: &[Term]| pair[0] == pair[1];
        // Repeats are rare, and a test that never stops early is vectorised.
        if terms[aspect].windows(2).fold(false, |any, pair| any | is_repeat(pair)) {
            for (_, copy) in terms[aspect]
                .windows(2)
                .zip(places[aspect].chunks(1))
                .filter(|(pair, _)| is_repeat(pair))
            {
                distinct -= 1;
                hits -= count_hits(copy);
            }
        }
        let counts = Counts {
            hits,
            predicted: distinct + answer.lists[aspect].junk,
            gold: gold.lengths()[aspect],
        };
        repeats += terms[aspect].len() - distinct;
        total.hits += counts.hits;
        total.predicted += counts.predicted;
        total.gold += counts.gold;
        counts
    });

    let count = |test: fn(&Counts) -> bool| aspects.iter().filter(|counts| test(counts)).count();
    let with_gold = count(|counts| counts.gold > 0);
    let f1 = aspects.map(Counts::f1);
    let f1_where_gold = aspects.map(|counts| if counts.gold > 0 { counts.f1() } else { 0.0 });
    ExactMetrics {
        json_format_score: f64::from(answer.is_strict()),
        go_f1_mean: sum_over_aspects(f1_where_gold) / with_gold as f64,
        go_f1_all_aspects: sum_over_aspects(f1) / 3.0,
        go_ted_score: if with_tree {
            tree_score(answer, terms, places, repeats, gold)
        } else {
            0.0
        },
        aspect_presence_accuracy: ratio_or_one(
            count(|counts| (counts.predicted > 0) == (counts.gold > 0)),
            3,
        ),
        go_mf_f1: f1[Aspect::MolecularFunction as usize],
        go_bp_f1: f1[Aspect::BiologicalProcess as usize],
        go_cc_f1: f1[Aspect::CellularComponent as usize],
        go_pair_f1: total.f1(),
        go_pair_precision: ratio_or_one(total.hits, total.predicted),
        go_pair_recall: ratio_or_one(total.hits, total.gold),
        go_term_count: total.predicted as f64,
        go_repeat_count: repeats as f64,
        empty_aspect_accuracy: ratio_or_one(
            count(|counts| counts.gold == 0 && counts.predicted == 0),
            3 - with_gold,
        ),
    }
}
