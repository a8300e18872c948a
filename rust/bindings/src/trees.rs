//! The general tree distances.

use bioreward_core::json;
use bioreward_core::ted::{self, MAX_TREE_NODES, TooCostly, Tree, TreeBuilder};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySequence, PyTuple};

use crate::errors::{value_error, wrong_type};

/// The edit distance between two ordered trees, each written as `(label, [children])`.
///
/// Labels are any hashable values. Inserting, deleting and relabelling a node each cost 1.
#[pyfunction]
pub fn tree_edit_distance(py: Python, a: Bound<PyAny>, b: Bound<PyAny>) -> PyResult<usize> {
    let labels = PyDict::new(py);
    let (a, b) = (convert(a, &labels)?, convert(b, &labels)?);
    py.detach(|| ted::distance(&a, &b)).map_err(value_error)
}

/// The edit distance between the canonical trees of two JSON documents.
#[pyfunction]
pub fn json_tree_distance(py: Python, a: &str, b: &str) -> PyResult<usize> {
    py.detach(|| json::distance(a, b)).map_err(value_error)
}

/// `labels` numbers the labels of both trees, by Python's equality.
fn convert(root: Bound<PyAny>, labels: &Bound<PyDict>) -> PyResult<Tree> {
    let mut builder = TreeBuilder::default();
    let mut path = Vec::new();
    let mut next = Some(root);
    loop {
        if let Some(node) = next {
            if builder.size() == MAX_TREE_NODES {
                return Err(value_error(TooCostly::Nodes));
            }
            let malformed =
                || wrong_type("a node is a pair of a label and a list of children", &node);
            let pair = sequence(&node)
                .filter(|pair| pair.len().is_ok_and(|length| length == 2))
                .ok_or_else(malformed)?;
            let (label, children) = (pair.get_item(0)?, pair.get_item(1)?);
            builder.open(match labels.get_item(&label)? {
                Some(number) => number.extract()?,
                None => {
                    let number = labels.len() as u32;
                    labels.set_item(label, number).map(|()| number)?
                }
            });
            path.push(
                sequence(&children)
                    .ok_or_else(|| wrong_type("children are a list", &children))?
                    .try_iter()?,
            );
        }
        let Some(siblings) = path.last_mut() else { return Ok(builder.finish()) };
        next = siblings.next().transpose()?;
        if next.is_none() {
            builder.close();
            path.pop();
        }
    }
}

fn sequence<'a, 'py>(value: &'a Bound<'py, PyAny>) -> Option<&'a Bound<'py, PySequence>> {
    value
        .cast::<PyTuple>()
        .map(|tuple| tuple.as_sequence())
        .or_else(|_| value.cast::<PyList>().map(|list| list.as_sequence()))
        .ok()
}
