//! The GO scorer.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bioreward_core::go::{Facts, Go, OntologyUse, SUMMARY_KEY};
use bioreward_core::scorer::{Task, Weights};
use bioreward_core::status::Status;
use bioreward_core::term::Aspect;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{value_error, warn};
use crate::go_gold::{Candidates, HeldGoGold, ids};
use crate::ontology::Ontology;
use crate::reply::reply_rules;
use crate::results::{BatchScore, Score, arrays};
use crate::scoring::{HeldGold, Scoring, hold_each};

#[pyclass(frozen, subclass, module = "bioreward._native")]
pub struct GoScorer {
    scoring: Scoring<Go>,
    has_warned: AtomicBool,
}

#[pymethods]
impl GoScorer {
    /// `reading` is `propagate`, `term_names` and `free_text`, each of which needs `ontology`.
    #[new]
    fn new(
        py: Python,
        weights: Weights,
        require_reasoning_end: bool,
        reasoning_markers: Option<(String, String)>,
        ontology: Option<&Ontology>,
        reading: (bool, bool, bool),
    ) -> PyResult<Self> {
        let (propagate, term_names, free_text) = reading;
        let task = Go::new(ontology.map(|o| OntologyUse {
            ontology: o.0.clone(),
            propagate,
            term_names,
            free_text,
        }));
        let rules = reply_rules(require_reasoning_end, reasoning_markers)?;
        Ok(Self { scoring: Scoring::new(py, task, &weights, rules)?, has_warned: false.into() })
    }

    /// Scores one reply: a string, None, or a list of chat messages.
    fn score(&self, py: Python, reply: Bound<PyAny>, gold: Bound<PyAny>) -> PyResult<Score> {
        let score = self.scoring.score::<HeldGoGold>(reply, gold)?;
        self.warn_once(py).map(|()| score)
    }

    /// Scores each reply against its gold, on `workers` threads (-1: all cores) without the GIL.
    #[pyo3(signature = (replies, golds, workers = 1))]
    fn score_batch(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<BatchScore> {
        let scores = self.scoring.score_batch::<HeldGoGold>(replies, golds, workers)?;
        self.warn_once(replies.py()).map(|()| scores)
    }

    /// The rewards of `score_batch`, sooner: only the metrics that have weight are computed.
    #[pyo3(signature = (replies, golds, workers = 1))]
    fn reward_batch(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<Vec<f64>> {
        let rewards = self.scoring.reward_batch::<HeldGoGold>(replies, golds, workers)?;
        self.warn_once(replies.py()).map(|()| rewards)
    }

    /// The answer that would be graded, as a dict under the reply's four keys, or None.
    fn parse<'py>(&self, reply: Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let (answer, reply) = (PyDict::new(reply.py()), self.scoring.hold(reply)?);
        let parsed = self.scoring.visible(&reply).and_then(|text| self.task().parse(text));
        let Some((summary, lists)) = parsed else { return Ok(None) };
        answer.set_item(SUMMARY_KEY, summary)?;
        for (aspect, terms) in Aspect::ALL.into_iter().zip(lists) {
            answer.set_item(aspect.key(), ids(&terms))?;
        }
        Ok(Some(answer))
    }

    /// The graded text, its format problems, and its items by aspect and kind.
    fn _explain<'py>(
        &self,
        reply: Bound<'py, PyAny>,
        gold: Bound<PyAny>,
    ) -> PyResult<(Option<String>, Vec<String>, Bound<'py, PyDict>)> {
        let py = reply.py();
        let reply = self.scoring.hold(reply)?;
        let text = self.scoring.visible(&reply);
        let explanation =
            self.task().explain(text.unwrap_or_default(), &*HeldGoGold::new(gold)?.get()?);
        let aspects = PyDict::new(py);
        for (aspect, found) in Aspect::ALL.into_iter().zip(explanation.aspects) {
            let items = PyDict::new(py);
            for (kind, terms) in [
                ("hit", found.hit),
                ("inferred_hit", found.inferred_hit),
                ("missed", found.missed),
                ("extra", found.extra),
                ("inferred_extra", found.inferred_extra),
                ("repeated", found.repeated),
            ] {
                items.set_item(kind, ids(&terms))?;
            }
            items.set_item("junk", found.junk)?;
            items.set_item("names", found.names)?;
            aspects.set_item(aspect.key(), items)?;
        }
        Ok((text.map(str::to_owned), explanation.format_problems, aspects))
    }

    /// What each reply did, given its prompt's candidates, as an array for each name.
    fn _facts<'py>(
        &self,
        replies: &Bound<'py, PyAny>,
        candidates: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let width = Facts::NAMES.len();
        let rows = self.scoring.map_texts::<Candidates>(
            replies,
            candidates,
            width,
            |text, shown, mut row| self.task().facts(text, &shown.0).write(&mut row),
        )?;
        arrays(replies.py(), Facts::NAMES, &rows)
    }

    /// The status of a reply, which does not depend on gold.
    fn _status(&self, reply: Bound<PyAny>) -> PyResult<&str> {
        let reply = self.scoring.hold(reply)?;
        let text = self.scoring.scorer.rules.visible(reply.as_deref());
        let found = text.and_then(|text| self.task().answer(text).ok_or(Status::NoAnswer));
        Ok(found.map_or_else(|status| status, |answer| answer.status()).name())
    }

    /// The distinct IDs that each reply's answer names, in any aspect.
    fn _predicted_terms(&self, replies: &Bound<PyAny>) -> PyResult<Vec<Vec<String>>> {
        hold_each(replies, "reply", |reply| {
            let reply = self.scoring.hold(reply)?;
            let answer = self.scoring.visible(&reply).and_then(|text| self.task().answer(text));
            Ok(ids(&answer.unwrap_or_default().distinct_terms()))
        })
    }

    /// Flat values of shape (reply, counts or weights, aspect, hit or extra or missed).
    fn _cafa_overlaps(&self, replies: &Bound<PyAny>, golds: &Bound<PyAny>) -> PyResult<Vec<f64>> {
        self.task().ontology().ok_or_else(|| value_error("the CAFA figures need an ontology"))?;
        let rows = self.scoring.map_texts::<HeldGoGold>(
            replies,
            golds,
            2 * 3 * 3,
            |text, gold, row| {
                let comparison = self.task().cafa_comparison(text, gold).unwrap_or_default();
                let overlaps = [comparison.counts, comparison.weights]
                    .map(|each| each.map(|o| [o.hit, o.extra, o.missed]));
                row.copy_from_slice(overlaps.as_flattened().as_flattened());
            },
        )?;
        self.warn_once(replies.py()).map(|()| rows)
    }
}

impl GoScorer {
    fn task(&self) -> &Go {
        &self.scoring.scorer.task
    }

    fn warn_once(&self, py: Python) -> PyResult<()> {
        let Some(term) = self.task().unknown_gold_term() else { return Ok(()) };
        if self.has_warned.swap(true, Relaxed) {
            return Ok(());
        }
        let message = format!(
            "gold has terms that are unknown or obsolete in the ontology, such as {term}. They \
             have no ancestors, and the CAFA scores leave them out. Use the GO release that the \
             gold was made with."
        );
        warn(py, message)
    }
}

/// The metrics that a scorer with this ontology computes.
#[pyfunction]
pub fn go_metrics(ontology: Option<&Ontology>) -> Vec<&'static str> {
    let plain_use = |o: &Ontology| OntologyUse {
        ontology: o.0.clone(),
        propagate: false,
        term_names: false,
        free_text: false,
    };
    Go::new(ontology.map(plain_use)).metric_names()
}
