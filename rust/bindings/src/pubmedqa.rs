//! The PubMedQA scorer.

use std::borrow::Cow;

use bioreward_core::pubmedqa::{Answer, Facts, Label, PubMedQa, facts, format_problems};
use bioreward_core::scorer::Weights;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{value_error, wrong_type};
use crate::reply::reply_rules;
use crate::results::{BatchScore, Score, arrays};
use crate::scoring::{HeldGold, Scoring, hold_each};

impl HeldGold for Label {
    type Gold = Self;

    fn new(gold: Bound<PyAny>) -> PyResult<Self> {
        let text = gold
            .cast::<PyString>()
            .map_err(|_| wrong_type("gold is \"yes\", \"no\" or \"maybe\"", &gold))?;
        text.to_str()?.parse().map_err(value_error)
    }

    fn get(&self) -> PyResult<Cow<'_, Self>> {
        Ok(Cow::Borrowed(self))
    }
}

#[pyclass(frozen, subclass, module = "bioreward._native")]
pub struct PubMedQAScorer(Scoring<PubMedQa>);

#[pymethods]
impl PubMedQAScorer {
    #[new]
    fn new(
        py: Python,
        weights: Weights,
        require_reasoning_end: bool,
        reasoning_markers: Option<(String, String)>,
    ) -> PyResult<Self> {
        let rules = reply_rules(require_reasoning_end, reasoning_markers)?;
        Scoring::new(py, PubMedQa, &weights, rules).map(Self)
    }

    /// Scores one reply: a string, None, or a list of chat messages.
    fn score(&self, reply: Bound<PyAny>, gold: Bound<PyAny>) -> PyResult<Score> {
        self.0.score::<Label>(reply, gold)
    }

    /// Scores each reply against its gold, on `workers` threads (-1: all cores) without the GIL.
    #[pyo3(signature = (replies, golds, workers = 1))]
    fn score_batch(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<BatchScore> {
        self.0.score_batch::<Label>(replies, golds, workers)
    }

    /// The rewards of `score_batch`.
    #[pyo3(signature = (replies, golds, workers = 1))]
    fn reward_batch(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<Vec<f64>> {
        self.0.reward_batch::<Label>(replies, golds, workers)
    }

    /// The label that would be graded, or None.
    fn parse(&self, reply: Bound<PyAny>) -> PyResult<Option<&'static str>> {
        let reply = self.0.hold(reply)?;
        Ok(self.0.visible(&reply).and_then(|text| Answer::find(text)?.label).map(Label::name))
    }

    /// What each reply did, as an array for each name.
    fn _facts<'py>(&self, replies: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let rows = hold_each(replies, "reply", |reply| {
            let reply = self.0.hold(reply)?;
            let mut row = [0.0; Facts::NAMES.len()];
            facts(self.0.visible(&reply).unwrap_or_default()).write(&mut &mut row[..]);
            Ok(row)
        })?;
        arrays(replies.py(), Facts::NAMES, rows.as_flattened())
    }

    /// The graded text and its format problems.
    fn _explain(&self, reply: Bound<PyAny>) -> PyResult<(Option<String>, Vec<String>)> {
        let reply = self.0.hold(reply)?;
        let text = self.0.visible(&reply);
        Ok((text.map(str::to_owned), format_problems(text.unwrap_or_default())))
    }
}
