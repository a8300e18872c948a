//! The GO scorer and its gold.

use std::borrow::Cow;
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bioreward_core::go::{self, Answer, Go, Gold, GoldError, cafa};
use bioreward_core::reply::{Reply, ReplyRules};
use bioreward_core::scorer::Task;
use bioreward_core::status::Status;
use bioreward_core::term::{Aspect, Term};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyDict, PyMapping, PyString};

use crate::errors::{value_error, wrong_type};
use crate::ontology::Ontology;
use crate::reply::hold_reply;
use crate::results::{BatchScore, Score};
use crate::scoring::{HeldGold, Pairs, Scoring, hold_each};

/// Gold that is checked and parsed once, from a mapping of aspect to IDs or its JSON text.
#[pyclass(frozen, module = "bioreward")]
pub struct GoGold(Gold);

#[pymethods]
impl GoGold {
    #[new]
    fn new(gold: Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(HeldGoGold::new(gold)?.get()?.into_owned()))
    }

    fn _lists<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let lists = PyDict::new(py);
        for (aspect, terms) in Aspect::ALL.into_iter().zip(self.0.lists()) {
            lists.set_item(aspect.key(), ids(terms))?;
        }
        Ok(lists)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyDict>,)> {
        Ok((self._lists(py)?,))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("GoGold({})", self._lists(py)?))
    }
}

enum HeldGoGold {
    Prepared(Py<GoGold>),
    /// Parsed when its turn comes, by whichever thread scores it.
    Json(PyBackedStr),
    Converted(Box<Gold>),
}

impl HeldGold for HeldGoGold {
    type Gold = Gold;

    fn new(gold: Bound<PyAny>) -> PyResult<Self> {
        if let Ok(prepared) = gold.cast_exact::<GoGold>() {
            Ok(Self::Prepared(prepared.clone().unbind()))
        } else if gold.is_instance_of::<PyString>() {
            Ok(Self::Json(gold.extract()?))
        } else if let Ok(mapping) = gold.cast::<PyMapping>() {
            Ok(Self::Converted(Box::new(gold_from_mapping(mapping)?)))
        } else {
            Err(wrong_type("gold is a GoGold, a mapping of aspect to IDs, or its JSON text", &gold))
        }
    }

    fn get(&self) -> PyResult<Cow<'_, Gold>> {
        match self {
            Self::Prepared(gold) => Ok(Cow::Borrowed(&gold.get().0)),
            Self::Json(text) => text.parse().map(Cow::Owned).map_err(value_error),
            Self::Converted(gold) => Ok(Cow::Borrowed(gold)),
        }
    }
}

fn gold_from_mapping(mapping: &Bound<PyMapping>) -> PyResult<Gold> {
    let mut lists: [Vec<Term>; 3] = Default::default();
    for item in mapping.items()? {
        let (key, ids): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
        let aspect = key.extract().ok().and_then(Aspect::from_key);
        let aspect = aspect.ok_or_else(|| value_error(GoldError::UnknownKey(key.to_string())))?;
        if ids.is_none() {
            continue;
        }
        let is_list = !(ids.is_instance_of::<PyString>()
            || ids.is_instance_of::<PyBytes>()
            || ids.is_instance_of::<PyDict>());
        let ids = ids.try_iter().ok().filter(|_| is_list);
        for id in ids.ok_or_else(|| value_error(GoldError::NotAList(aspect)))? {
            let id = id?;
            let term = id.extract().ok().and_then(Term::exact);
            lists[aspect as usize].push(
                term.ok_or_else(|| value_error(GoldError::MalformedId(aspect, format!("{id:?}"))))?,
            );
        }
    }
    Gold::new(lists).map_err(value_error)
}

fn ids(terms: &[Term]) -> Vec<String> {
    terms.iter().map(Term::to_string).collect()
}

#[pyclass(frozen, subclass, module = "bioreward._native")]
pub struct GoScorer {
    scoring: Scoring<Go>,
    has_warned: AtomicBool,
}

#[pymethods]
impl GoScorer {
    #[new]
    fn new(
        py: Python,
        weights: Vec<f64>,
        require_reasoning_end: bool,
        ontology: Option<&Ontology>,
    ) -> PyResult<Self> {
        let scoring = Scoring::new(py, task(ontology), &weights, require_reasoning_end)?;
        Ok(Self { scoring, has_warned: AtomicBool::new(false) })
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

    /// The graded text, its format problems, and its items by aspect and kind.
    fn _explain<'py>(
        &self,
        reply: Bound<'py, PyAny>,
        gold: Bound<PyAny>,
    ) -> PyResult<(Option<String>, Vec<String>, Bound<'py, PyDict>)> {
        let py = reply.py();
        let reply = self.scoring.hold(reply)?;
        let text = self.scoring.visible(&reply);
        let explanation = go::explain(text.unwrap_or_default(), &*HeldGoGold::new(gold)?.get()?);
        let aspects = PyDict::new(py);
        for (aspect, found) in Aspect::ALL.into_iter().zip(explanation.aspects) {
            let items = PyDict::new(py);
            for (kind, terms) in [
                ("hit", found.hit),
                ("missed", found.missed),
                ("extra", found.extra),
                ("repeated", found.repeated),
            ] {
                items.set_item(kind, ids(&terms))?;
            }
            items.set_item("junk", found.junk)?;
            aspects.set_item(aspect.key(), items)?;
        }
        Ok((text.map(str::to_owned), explanation.format_problems, aspects))
    }
}

impl GoScorer {
    fn warn_once(&self, py: Python) -> PyResult<()> {
        match self.scoring.scorer.task.unknown_gold_term() {
            Some(term) if !self.has_warned.swap(true, Relaxed) => warn_of_release(py, term),
            _ => Ok(()),
        }
    }
}

fn warn_of_release(py: Python, term: Term) -> PyResult<()> {
    let message = format!(
        "gold has terms that are unknown or obsolete in the ontology, such as {term}. The CAFA \
         scores leave them out. Use the GO release that the gold was made with."
    );
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}

fn task(ontology: Option<&Ontology>) -> Go {
    Go::new(ontology.map(|ontology| ontology.0.clone()))
}

/// The metrics that a scorer with this ontology computes.
#[pyfunction]
pub fn go_metrics(ontology: Option<&Ontology>) -> Vec<&'static str> {
    task(ontology).metric_names()
}

fn find_answer<'a>(reply: Reply<&'a str>, rules: &ReplyRules) -> Answer<'a> {
    rules.visible(reply).ok().and_then(Answer::find).unwrap_or_default()
}

/// The distinct IDs that each reply's answer names, in any aspect.
#[pyfunction]
pub fn predicted_terms(
    replies: &Bound<PyAny>,
    require_reasoning_end: bool,
) -> PyResult<Vec<Vec<String>>> {
    let rules = ReplyRules { require_reasoning_end, ..Default::default() };
    hold_each(replies, "reply", |reply| {
        let mut terms = find_answer(hold_reply(reply, &rules)?.as_deref(), &rules).terms().concat();
        terms.sort();
        terms.dedup();
        Ok(ids(&terms))
    })
}

/// Flat values of shape (reply, counts or weights, aspect in sorted order, hit or extra or missed).
#[pyfunction]
pub fn cafa_overlaps(
    replies: &Bound<PyAny>,
    golds: &Bound<PyAny>,
    ontology: &Ontology,
    require_reasoning_end: bool,
) -> PyResult<Vec<f64>> {
    let py = replies.py();
    let rules = ReplyRules { require_reasoning_end, ..Default::default() };
    let unknown_gold_term = std::sync::OnceLock::new();
    let results = Pairs::<HeldGoGold>::new(replies, golds, &rules)?.map(
        py,
        2 * 3 * 3,
        1,
        |reply, gold, row| {
            let comparison = cafa::compare(&ontology.0, find_answer(reply, &rules).terms(), gold);
            let overlaps = [comparison.counts, comparison.weights]
                .map(|[mf, bp, cc]| [bp, cc, mf].map(|o| [o.hit, o.extra, o.missed]));
            row.copy_from_slice(overlaps.as_flattened().as_flattened());
            if let Some(term) = comparison.unknown_gold_term {
                unknown_gold_term.get_or_init(|| term);
            }
            Status::Ok
        },
    )?;
    if let Some(&term) = unknown_gold_term.get() {
        warn_of_release(py, term)?;
    }
    Ok(results.values)
}
