//! The GO metrics.

use std::sync::{Arc, OnceLock};

use super::answer_tree::tree_score;
use super::{Answer, Gold, Term, cafa};
use crate::ontology::Ontology;
use crate::scorer::{Status, Task};

/// Every metric. The last three need an ontology, and the very last its IA weights too.
pub const METRICS: [&str; 17] = [
    "json_format_score",
    "go_f1_mean",
    "go_f1_all_aspects",
    "go_ted_score",
    "aspect_presence_accuracy",
    "go_mf_f1",
    "go_bp_f1",
    "go_cc_f1",
    "go_pair_f1",
    "go_pair_precision",
    "go_pair_recall",
    "go_term_count",
    "go_repeat_count",
    "empty_aspect_accuracy",
    "go_cafa_f1",
    "go_unknown_term_rate",
    "go_cafa_f1_weighted",
];
const EXACT_METRICS: usize = 14;

#[derive(Default)]
pub struct Go {
    ontology: Option<Arc<Ontology>>,
    unknown_gold_term: OnceLock<Term>,
}

impl Go {
    pub fn new(ontology: Option<Arc<Ontology>>) -> Self {
        Self { ontology, unknown_gold_term: OnceLock::new() }
    }

    /// The first gold term met that the ontology lacks: a sign of the wrong release.
    pub fn unknown_gold_term(&self) -> Option<Term> {
        self.unknown_gold_term.get().copied()
    }
}

impl Task for Go {
    type Gold = Gold;

    fn metric_names(&self) -> &'static [&'static str] {
        let with_ontology =
            self.ontology.as_ref().map_or(0, |ontology| 2 + usize::from(ontology.has_ia()));
        &METRICS[..EXACT_METRICS + with_ontology]
    }

    fn measure(&self, text: &str, gold: &Gold, metrics: &mut [f64]) -> Status {
        let Some(answer) = Answer::find(text) else { return Status::NoAnswer };
        let is_strict = answer.is_strict();
        metrics[0] = f64::from(is_strict);
        if answer.terms().iter().all(|terms| terms.is_empty()) {
            return Status::NoTerms;
        }
        let (exact, with_ontology) = metrics.split_at_mut(EXACT_METRICS);
        exact[1..].copy_from_slice(&content_metrics(&answer, gold));
        if let Some(ontology) = &self.ontology {
            let comparison = cafa::compare(ontology, answer.terms(), gold);
            if let Some(term) = comparison.unknown_gold_term {
                self.unknown_gold_term.get_or_init(|| term);
            }
            let values = [comparison.f1(), comparison.unknown_term_rate, comparison.weighted_f1()];
            with_ontology.copy_from_slice(&values[..with_ontology.len()]);
        }
        if is_strict { Status::Ok } else { Status::LooseFormat }
    }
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

/// The exact metrics after the format score, in the order of [`METRICS`].
fn content_metrics(answer: &Answer, gold: &Gold) -> [f64; EXACT_METRICS - 1] {
    let terms = answer.terms();
    let mut all_places = Vec::with_capacity(terms.iter().map(|terms| terms.len()).sum());
    for terms in terms {
        all_places.extend(terms.iter().map(|&term| gold.places(term)));
    }
    let (first, rest) = all_places.split_at(terms[0].len());
    let (second, third) = rest.split_at(terms[1].len());
    let places = [first, second, third];

    let (mut total, mut repeats) = (Counts::default(), 0);
    let aspects: [Counts; 3] = std::array::from_fn(|aspect| {
        let (mut hits, mut distinct, mut previous) = (0, 0, None);
        for (&term, places) in terms[aspect].iter().zip(places[aspect]) {
            let is_new = previous.replace(term) != Some(term);
            distinct += usize::from(is_new);
            hits += usize::from(is_new & places.is_in(aspect));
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
    let [bp_f1, cc_f1, mf_f1] = f1;
    [
        (0..3).filter(|&aspect| aspects[aspect].gold > 0).map(|aspect| f1[aspect]).sum::<f64>()
            / with_gold as f64,
        (bp_f1 + cc_f1 + mf_f1) / 3.0,
        tree_score(answer, places, repeats, gold),
        ratio_or_one(count(|counts| (counts.predicted > 0) == (counts.gold > 0)), 3),
        mf_f1,
        bp_f1,
        cc_f1,
        total.f1(),
        ratio_or_one(total.hits, total.predicted),
        ratio_or_one(total.hits, total.gold),
        total.predicted as f64,
        repeats as f64,
        ratio_or_one(count(|counts| counts.gold == 0 && counts.predicted == 0), 3 - with_gold),
    ]
}
