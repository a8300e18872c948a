//! Core errors as Python exceptions, and warnings.

use std::ffi::CString;
use std::fmt::Display;

use bioreward_core::ontology::FileError;
use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn wrong_type(expected: &str, found: &Bound<PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}

pub fn warn(py: Python, message: String) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)
}

pub fn file_error(error: FileError) -> PyErr {
    match &error {
        FileError::Unreadable(_, cause) => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        FileError::Malformed(..) => value_error(error),
    }
}

/// Adds which item of a batch was at fault to a `TypeError` or `ValueError`.
pub fn at_index(py: Python, what: &str, index: usize, error: PyErr) -> PyErr {
    let message = format!("{what} at index {index}: {}", error.value(py));
    if error.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(message)
    } else if error.is_instance_of::<PyValueError>(py) {
        PyValueError::new_err(message)
    } else {
        error
    }
}
