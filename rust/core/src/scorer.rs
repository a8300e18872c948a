//! What every task shares: the weighted sum that makes metrics a reward.

use std::collections::HashMap;

use crate::reply::{Reply, ReplyRules};
use crate::status::Status;

/// One kind of question, and how answers to it are measured.
pub trait Task: Sync {
    type Gold;

    fn metric_names(&self) -> Vec<&'static str>;

    /// Measures a reply's visible text into `metrics`, which holds one zero for each name.
    fn measure(&self, text: &str, gold: &Self::Gold, metrics: &mut [f64]) -> Status;
}

/// The weight of each metric that counts, by name.
pub type Weights = HashMap<String, f64>;

#[derive(Debug, thiserror::Error)]
#[error("this scorer has no metric {0:?}")]
pub struct UnknownMetric(String);

pub struct Scorer<T> {
    pub task: T,
    pub rules: ReplyRules,
    /// The metrics that count, by index.
    weights: Vec<(usize, f64)>,
}

impl<T: Task> Scorer<T> {
    pub fn new(task: T, weights: &Weights, rules: ReplyRules) -> Result<Self, UnknownMetric> {
        let names = task.metric_names();
        if let Some(name) = weights.keys().find(|name| !names.contains(&name.as_str())) {
            return Err(UnknownMetric(name.clone()));
        }
        let weights =
            (0..).zip(names).filter_map(|(index, name)| Some((index, *weights.get(name)?)));
        Ok(Self { weights: weights.collect(), task, rules })
    }

    /// Scores `reply` into `row`, which holds a zero for the reward and then one for each metric.
    pub fn score(&self, reply: Reply<&str>, gold: &T::Gold, row: &mut [f64]) -> Status {
        let metrics = &mut row[1..];
        let status = match self.rules.visible(reply) {
            Ok(text) => self.task.measure(text, gold, metrics),
            Err(status) => status,
        };
        row[0] =
            compensated_sum(self.weights.iter().map(|&(index, weight)| weight * metrics[index]));
        status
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
