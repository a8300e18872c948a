//! JSON documents as trees.

mod cursor;
mod tree;

pub(crate) use cursor::Cursor;
pub use cursor::{JsonError, Problem};
pub(crate) use tree::{Document, Kind, Labels, NodeId};

use crate::ted;

#[derive(Debug, thiserror::Error)]
pub enum DistanceError {
    #[error("the {which} document is not JSON: {problem}")]
    NotJson { which: &'static str, problem: String },
    #[error(transparent)]
    TooCostly(#[from] ted::TooCostly),
}

/// The tree edit distance between any two JSON documents.
pub fn distance(a: &str, b: &str) -> Result<usize, DistanceError> {
    let parse = |text, which| {
        Document::parse(text).map_err(|error| match error.problem {
            Problem::TooManyValues(_) => DistanceError::from(ted::TooCostly::Nodes),
            _ => DistanceError::NotJson { which, problem: error.describe(text) },
        })
    };
    let (a, b) = (parse(a, "first")?, parse(b, "second")?);
    let mut labels = Labels::default();
    Ok(ted::distance(&a.to_tree(&mut labels), &b.to_tree(&mut labels))?)
}
