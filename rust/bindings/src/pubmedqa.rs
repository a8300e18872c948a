//! The PubMedQA scorer.

use std::borrow::Cow;

use bioreward_core::pubmedqa::{Label, PubMedQa, format_problems};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{value_error, wrong_type};
use crate::results::{BatchScore, Score};
use crate::scoring::{HeldGold, Scoring};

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
    fn new(py: Python, weights: Vec<f64>, require_reasoning_end: bool) -> PyResult<Self> {
        Scoring::new(py, PubMedQa, &weights, require_reasoning_end).map(Self)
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

    /// The graded text and its format problems.
    fn _explain(&self, reply: Bound<PyAny>) -> PyResult<(Option<String>, Vec<String>)> {
        let reply = self.0.hold(reply)?;
        let text = self.0.visible(&reply);
        Ok((text.map(str::to_owned), format_problems(text.unwrap_or_default())))
    }
}
