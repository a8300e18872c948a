//! Gene Ontology function prediction: one JSON object, with a list of terms for each aspect.

mod answer;
mod answer_tree;
pub mod cafa;
mod explain;
mod gold;
mod metrics;
mod plain_list;

pub use answer::Answer;
pub use answer_tree::tree_score_by_zhang_shasha;
pub use explain::{AspectExplanation, Explanation, explain};
pub use gold::{Gold, GoldError};
pub use metrics::{Go, all_metric_names};
