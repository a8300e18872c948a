//! `score`, `score_batch` and `reward_batch`, for any task.

use std::borrow::Cow;

use bioreward_core::batch::{self, Job, Results, Stopped};
use bioreward_core::reply::{RefusalWatch, Reply, ReplyRules};
use bioreward_core::scorer::{Scorer, Task, Weights};
use bioreward_core::status::Status;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple};

use crate::errors::{at_index, value_error, warn, wrong_type};
use crate::reply::{HeldReply, hold_reply};
use crate::results::{BatchScore, Score, metric_names};

/// A smaller reply is scored in less time than it can take to win the GIL back.
const DETACH_FROM_BYTES: usize = 64 << 10;

/// A Python gold, in a form that can be read while the GIL is released.
pub trait HeldGold: Sized + Sync {
    type Gold: Clone + Sync;

    fn new(gold: Bound<PyAny>) -> PyResult<Self>;
    fn get(&self) -> PyResult<Cow<'_, Self::Gold>>;
}

/// Replies and their golds.
struct Pairs<G> {
    replies: Vec<HeldReply>,
    golds: Vec<G>,
}

impl<G: HeldGold> Pairs<G> {
    fn new(replies: &Bound<PyAny>, golds: &Bound<PyAny>, rules: &ReplyRules) -> PyResult<Self> {
        let replies = hold_each(replies, "reply", |reply| hold_reply(reply, rules))?;
        let golds = hold_each(golds, "gold", G::new)?;
        if replies.len() != golds.len() {
            return Err(value_error(format!(
                "got {} replies and {} golds; each reply needs one",
                replies.len(),
                golds.len()
            )));
        }
        Ok(Self { replies, golds })
    }

    /// Fills a row of `width` numbers for each pair, with the GIL released. Ctrl-C stops it.
    fn map(
        &self,
        py: Python,
        width: usize,
        workers: usize,
        fill: impl Fn(Reply<&str>, &G::Gold, &mut [f64]) -> Status + Sync,
    ) -> PyResult<Results<Status>> {
        let job = PairJob { pairs: self, width, fill };
        let poll = || Python::attach(|py| py.check_signals());
        py.detach(|| batch::run(&job, Status::NoAnswer, workers, poll)).map_err(|stopped| {
            match stopped {
                Stopped::Failed { index, error } => at_index(py, "gold", index, error),
                Stopped::Interrupted(error) => error,
            }
        })
    }
}

pub fn hold_each<T>(
    items: &Bound<PyAny>,
    what: &str,
    hold: impl Fn(Bound<PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    // These are iterable, but by character or key: a batch of them is always a mistake.
    if items.is_instance_of::<PyString>()
        || items.is_instance_of::<PyBytes>()
        || items.is_instance_of::<PyDict>()
    {
        return Err(wrong_type(
            &format!("a batch is a list with one {what} for each rollout"),
            items,
        ));
    }
    let mut held = Vec::with_capacity(items.len().unwrap_or(0).min(1 << 20));
    for (index, item) in items.try_iter()?.enumerate() {
        held.push(hold(item?).map_err(|error| at_index(items.py(), what, index, error))?);
        if index % 8 == 7 {
            items.py().check_signals()?;
        }
    }
    Ok(held)
}

struct PairJob<'a, G, F> {
    pairs: &'a Pairs<G>,
    width: usize,
    fill: F,
}

impl<G: HeldGold, F: Fn(Reply<&str>, &G::Gold, &mut [f64]) -> Status + Sync> Job
    for PairJob<'_, G, F>
{
    type Output = Status;
    type Error = PyErr;

    fn rows(&self) -> usize {
        self.pairs.replies.len()
    }

    fn row_width(&self) -> usize {
        self.width
    }

    fn size(&self, index: usize) -> usize {
        self.pairs.replies[index].size()
    }

    fn run(&self, index: usize, row: &mut [f64]) -> PyResult<Status> {
        Ok((self.fill)(self.pairs.replies[index].as_deref(), &*self.pairs.golds[index].get()?, row))
    }
}

/// What each task's Python class is made of.
pub struct Scoring<T: Task> {
    pub scorer: Scorer<T>,
    names: Py<PyTuple>,
    refusals: RefusalWatch,
}

impl<T: Task<Gold: Clone + Sync>> Scoring<T> {
    pub fn new(py: Python, task: T, weights: &Weights, rules: ReplyRules) -> PyResult<Self> {
        Ok(Self {
            names: metric_names(py, &task.metric_names())?,
            scorer: Scorer::new(task, weights, rules).map_err(value_error)?,
            refusals: RefusalWatch::default(),
        })
    }

    pub fn score<G: HeldGold<Gold = T::Gold>>(
        &self,
        reply: Bound<PyAny>,
        gold: Bound<PyAny>,
    ) -> PyResult<Score> {
        let py = reply.py();
        let (reply, gold) = (self.hold(reply)?, G::new(gold)?);
        let (reply, gold) = (reply.as_deref(), &*gold.get()?);
        let mut row = vec![0.0; self.row_width(py)];
        let mut score = || self.scorer.score(reply, gold, &mut row);
        let status = if reply.size() < DETACH_FROM_BYTES { score() } else { py.detach(score) };
        self.watch(py, &[status])?;
        Ok(Score { names: self.names.clone_ref(py), row, status })
    }

    pub fn score_batch<G: HeldGold<Gold = T::Gold>>(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<BatchScore> {
        let py = replies.py();
        let results =
            self.run::<G>(replies, golds, workers, self.row_width(py), |reply, gold, row| {
                self.scorer.score(reply, gold, row)
            })?;
        Ok(BatchScore::from_rows(self.names.clone_ref(py), results.values, results.outputs))
    }

    pub fn reward_batch<G: HeldGold<Gold = T::Gold>>(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
    ) -> PyResult<Vec<f64>> {
        let results = self.run::<G>(replies, golds, workers, 1, |reply, gold, row| {
            let status;
            (row[0], status) = self.scorer.reward(reply, gold);
            status
        })?;
        Ok(results.values)
    }

    fn run<G: HeldGold<Gold = T::Gold>>(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        workers: isize,
        width: usize,
        fill: impl Fn(Reply<&str>, &T::Gold, &mut [f64]) -> Status + Sync,
    ) -> PyResult<Results<Status>> {
        let workers = match workers {
            -1 => std::thread::available_parallelism().map_or(1, usize::from),
            1.. => workers as usize,
            _ => {
                return Err(value_error(format!(
                    "workers is 1 or more, or -1 for all cores, not {workers}"
                )));
            }
        };
        let pairs = Pairs::<G>::new(replies, golds, &self.scorer.rules)?;
        let results = pairs.map(replies.py(), width, workers, fill)?;
        self.watch(replies.py(), &results.outputs).map(|()| results)
    }

    /// Fills a row of `width` numbers from each visible text, which is empty for a refused reply.
    pub fn map_texts<G: HeldGold>(
        &self,
        replies: &Bound<PyAny>,
        golds: &Bound<PyAny>,
        width: usize,
        fill: impl Fn(&str, &G::Gold, &mut [f64]) + Sync,
    ) -> PyResult<Vec<f64>> {
        let rules = &self.scorer.rules;
        let pairs = Pairs::<G>::new(replies, golds, rules)?;
        let results = pairs.map(replies.py(), width, 1, |reply, gold, row| {
            fill(rules.visible(reply).unwrap_or_default(), gold, row);
            Status::Ok
        })?;
        Ok(results.values)
    }

    fn watch(&self, py: Python, statuses: &[Status]) -> PyResult<()> {
        if self.scorer.rules.require_reasoning_end
            && let Some(message) = self.refusals.observe(statuses)
        {
            return warn(py, message);
        }
        Ok(())
    }

    /// The text that is graded, if any is.
    pub fn visible<'a>(&self, reply: &'a HeldReply) -> Option<&'a str> {
        self.scorer.rules.visible(reply.as_deref()).ok()
    }

    pub fn hold(&self, reply: Bound<PyAny>) -> PyResult<HeldReply> {
        hold_reply(reply, &self.scorer.rules)
    }

    /// The reward, then the metrics.
    fn row_width(&self, py: Python) -> usize {
        1 + self.names.bind(py).len()
    }
}
