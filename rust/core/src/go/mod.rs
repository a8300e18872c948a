//! Gene Ontology function prediction: one JSON object, with a list of terms for each aspect.

mod answer;
mod answer_tree;
pub mod cafa;
mod explain;
mod facts;
mod free_text;
mod gold;
mod metrics;
mod place_table;
mod plain_list;
mod task;

pub use answer::{Answer, Naming, SUMMARY_KEY};
pub use answer_tree::tree_score_by_zhang_shasha;
pub use explain::{AspectExplanation, Explanation};
pub use facts::Facts;
pub use gold::{Gold, GoldError, MAX_GOLD_TERMS};
pub use task::{Go, OntologyUse, Wanted};
