//! The GO task, and the ways in which it can read an answer.

use std::sync::{Arc, OnceLock};

use super::cafa::{self, Comparison};
use super::gold::PropagatedGold;
use super::metrics::{ExactMetrics, OntologyMetrics, WeightedMetrics, exact_metrics};
use super::{Answer, Gold, Naming};
use crate::ontology::Ontology;
use crate::scorer::Task;
use crate::status::Status;
use crate::term::Term;

/// An ontology adds the CAFA metrics, and makes other readings possible.
#[derive(Clone)]
pub struct OntologyUse {
    pub ontology: Arc<Ontology>,
    /// Add their ancestors to the answer's terms and to gold's.
    pub propagate: bool,
    /// Let an item name a term by its name.
    pub term_names: bool,
    /// Take every ID in the visible text as the answer.
    pub free_text: bool,
}

/// Which of the two costly groups of metrics to compute. The others come with counting the hits.
#[derive(Clone, Copy)]
pub struct Wanted {
    tree: bool,
    cafa: bool,
}

#[derive(Default)]
pub struct Go {
    ontology_use: Option<OntologyUse>,
    unknown_gold_term: OnceLock<Term>,
}

impl Go {
    pub fn new(ontology_use: Option<OntologyUse>) -> Self {
        let task = Self { ontology_use, unknown_gold_term: OnceLock::new() };
        // The index is built now, so that a fork cannot catch another thread half way through it.
        task.naming();
        task
    }

    pub fn all_metric_names() -> Vec<&'static str> {
        [ExactMetrics::NAMES, OntologyMetrics::NAMES, WeightedMetrics::NAMES].concat()
    }

    pub fn ontology(&self) -> Option<&Ontology> {
        self.ontology_use.as_ref().map(|used| &*used.ontology)
    }

    /// The ontology, if terms are propagated through it.
    pub(super) fn propagation(&self) -> Option<&Ontology> {
        self.ontology_use.as_ref().filter(|used| used.propagate).map(|used| &*used.ontology)
    }

    /// The first gold term met that the ontology lacks: a sign of the wrong release.
    pub fn unknown_gold_term(&self) -> Option<Term> {
        self.unknown_gold_term.get().copied()
    }

    pub fn answer<'a>(&'a self, text: &'a str) -> Option<Answer<'a>> {
        match &self.ontology_use {
            Some(used) if used.free_text => Answer::in_free_text(text, &used.ontology),
            _ => Answer::find(text, self.naming()),
        }
    }

    pub(super) fn naming(&self) -> Naming<'_> {
        let used = self.ontology_use.as_ref().filter(|used| used.term_names);
        Naming(used.map(|used| used.ontology.name_index()))
    }

    pub(super) fn reads_free_text(&self) -> bool {
        self.ontology_use.as_ref().is_some_and(|used| used.free_text)
    }

    /// A text against gold as CAFA compares them, given an ontology. It need hold no answer.
    pub fn cafa_comparison(&self, text: &str, gold: &Gold) -> Option<Comparison> {
        let answer = self.answer(text).unwrap_or_default();
        let comparison = cafa::compare(self.ontology()?, &answer, gold);
        self.note_release(comparison.unknown_gold_term);
        Some(comparison)
    }

    /// The summary and the lists of a text's answer, in the order written, without junk.
    pub fn parse(&self, text: &str) -> Option<(Option<String>, [Vec<Term>; 3])> {
        let answer = match self.reads_free_text() {
            true => self.answer(text)?,
            false => Answer::scan(text, self.naming(), |_, _| {}).answer?,
        };
        let primary = |&term| self.propagation().and_then(|o| o.resolve(term)).unwrap_or(term);
        Some((answer.summary(), answer.terms().map(|list| list.iter().map(primary).collect())))
    }

    fn note_release(&self, unknown_gold_term: Option<Term>) {
        if let Some(term) = unknown_gold_term {
            self.unknown_gold_term.get_or_init(|| term);
        }
    }

    fn compare(
        &self,
        answer: &Answer,
        gold: &Gold,
        wanted: Wanted,
    ) -> (ExactMetrics, Option<Comparison>) {
        let Some(ontology) = self.propagation() else {
            let ontology = self.ontology().filter(|_| wanted.cafa);
            let comparison = ontology.map(|ontology| cafa::compare(ontology, answer, gold));
            self.note_release(comparison.as_ref().and_then(|each| each.unknown_gold_term));
            return (exact_metrics(answer, answer.terms(), gold, wanted.tree), comparison);
        };
        let PropagatedGold { gold, closure, .. } = &*gold.propagated(ontology);
        self.note_release(closure.first_unknown);
        let mut predicted = ontology.propagate(answer.terms());
        if wanted.tree {
            predicted.sort();
        }
        (
            exact_metrics(answer, predicted.lists.each_ref().map(Vec::as_slice), gold, wanted.tree),
            wanted
                .cafa
                .then(|| cafa::compare_closures(ontology, answer, predicted.closure, closure)),
        )
    }
}

impl Task for Go {
    type Gold = Gold;
    type Wanted = Wanted;

    fn metric_names(&self) -> Vec<&'static str> {
        match self.ontology() {
            None => ExactMetrics::NAMES.to_vec(),
            Some(ontology) if ontology.has_ia() => Self::all_metric_names(),
            Some(_) => [ExactMetrics::NAMES, OntologyMetrics::NAMES].concat(),
        }
    }

    fn wanted(metrics: &[&str]) -> Wanted {
        let cafa = metrics.iter().any(|name| !ExactMetrics::NAMES.contains(name));
        Wanted { tree: metrics.contains(&"go_ted_score"), cafa }
    }

    fn measure(&self, text: &str, gold: &Gold, wanted: Wanted, mut row: &mut [f64]) -> Status {
        let Some(answer) = self.answer(text) else { return Status::NoAnswer };
        let status = answer.status();
        if status == Status::NoTerms {
            let json_format_score = f64::from(answer.is_strict());
            ExactMetrics { json_format_score, ..Default::default() }.write(&mut row);
            return status;
        }
        let (exact, comparison) = self.compare(&answer, gold, wanted);
        exact.write(&mut row);
        if let Some(comparison) = comparison {
            let go_unknown_term_rate = comparison.unknown_term_rate;
            OntologyMetrics { go_cafa_f1: comparison.f1(), go_unknown_term_rate }.write(&mut row);
            if self.ontology().is_some_and(Ontology::has_ia) {
                WeightedMetrics { go_cafa_f1_weighted: comparison.weighted_f1() }.write(&mut row);
            }
        }
        status
    }
}
