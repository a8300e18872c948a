//! What every task shares: the weighted sum that makes metrics a reward.

use std::collections::HashMap;

use crate::reply::{Reply, ReplyRules};
use crate::status::Status;

/// One kind of question, and how answers to it are measured.
pub trait Task: Sync {
    type Gold;
    /// What `measure` needs to know in order to skip metrics.
    type Wanted: Copy + Send + Sync;

    fn metric_names(&self) -> Vec<&'static str>;

    fn wanted(metrics: &[&str]) -> Self::Wanted;

    /// Measures a reply's visible text into `metrics`, which holds one zero for each name. Those
    /// that are not wanted may stay 0.
    fn measure(
        &self,
        text: &str,
        gold: &Self::Gold,
        wanted: Self::Wanted,
        metrics: &mut [f64],
    ) -> Status;
}

/// No task has more.
const MAX_METRICS: usize = 24;

/// The weight of each metric that counts, by name.
pub type Weights = HashMap<String, f64>;

#[derive(Debug, thiserror::Error)]
#[error("this scorer has no metric {0:?}")]
pub struct UnknownMetric(String);

pub struct Scorer<T: Task> {
    pub task: T,
    pub rules: ReplyRules,
    /// The metrics that count, by index.
    weights: Vec<(usize, f64)>,
    every_metric: T::Wanted,
    weighted_metrics: T::Wanted,
}

impl<T: Task> Scorer<T> {
    pub fn new(task: T, weights: &Weights, rules: ReplyRules) -> Result<Self, UnknownMetric> {
        let names = task.metric_names();
        assert!(names.len() <= MAX_METRICS);
        if let Some(name) = weights.keys().find(|name| !names.contains(&name.as_str())) {
            return Err(UnknownMetric(name.clone()));
        }
        let weights: Vec<_> = (0..)
            .zip(&names)
            .filter_map(|(index, &name)| Some((index, *weights.get(name)?)))
            .filter(|&(_, weight)| weight != 0.0)
            .collect();
        let weighted: Vec<_> = weights.iter().map(|&(index, _)| names[index]).collect();
        let (every_metric, weighted_metrics) = (T::wanted(&names), T::wanted(&weighted));
        Ok(Self { task, rules, weights, every_metric, weighted_metrics })
    }

    /// Scores `reply` into `row`, which holds a zero for the reward and then one for each metric.
    pub fn score(&self, reply: Reply<&str>, gold: &T::Gold, row: &mut [f64]) -> Status {
        let status;
        (row[0], status) = self.measure(reply, gold, self.every_metric, &mut row[1..]);
        status
    }

    /// The reward that `score` gives, without the work on metrics that have no weight.
    pub fn reward(&self, reply: Reply<&str>, gold: &T::Gold) -> (f64, Status) {
        self.measure(reply, gold, self.weighted_metrics, &mut [0.0; MAX_METRICS])
    }

    fn measure(
        &self,
        reply: Reply<&str>,
        gold: &T::Gold,
        wanted: T::Wanted,
        metrics: &mut [f64],
    ) -> (f64, Status) {
        let status = match self.rules.visible(reply) {
            Ok(text) => self.task.measure(text, gold, wanted, metrics),
            Err(status) => status,
        };
        let parts = self.weights.iter().map(|&(index, weight)| weight * metrics[index]);
        (compensated_sum(parts), status)
    }
}

/// Summed plainly, 0.35 + 0.30 + 0.25 + 0.10 would give a perfect answer 0.9999999999999999.
fn compensated_sum(values: impl Iterator<Item = f64>) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for value in values {
        let next = sum + value;
        let absorbed = next - sum;
        lost += (sum - (next - absorbed)) + (value - absorbed);
        sum = next;
    }
    sum + lost
}
