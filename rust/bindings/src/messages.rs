//! Finds a reply's text among chat messages.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::errors::wrong_type;

/// The text of a reply: itself, or the content of its last assistant message.
#[pyfunction]
pub fn reply_text(reply: Bound<PyAny>) -> PyResult<Bound<PyString>> {
    let py = reply.py();
    let reply = match reply.cast_into::<PyString>() {
        Ok(text) => return Ok(text),
        Err(error) => error.into_inner(),
    };
    let mut content = None;
    for message in items(&reply, "a reply is a string, None or a list of messages")?.iter().rev() {
        let role = field(message, intern!(py, "role"))?
            .ok_or_else(|| wrong_type("a message is a dict or an object with a role", message))?;
        if role.eq(intern!(py, "assistant"))? {
            content = field(message, intern!(py, "content"))?;
            break;
        }
    }
    let content = content.unwrap_or_else(|| py.None().into_bound(py));
    if let Ok(text) = content.cast::<PyString>() {
        return Ok(text.clone());
    }
    let texts = PyList::empty(py);
    for part in items(&content, "a message's content is a string, None or a list of parts")? {
        let kind = field(&part, intern!(py, "type"))?.ok_or_else(|| {
            wrong_type("a content part is a dict or an object with a type", &part)
        })?;
        if kind.eq(intern!(py, "text"))?
            && let Some(text) = field(&part, intern!(py, "text"))?
        {
            texts.append(text)?;
        }
    }
    Ok(intern!(py, "").call_method1(intern!(py, "join"), (texts,))?.cast_into()?)
}

fn items<'py>(list: &Bound<'py, PyAny>, expected: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if list.is_none() {
        Ok(Vec::new())
    } else if list.is_instance_of::<PyList>() || list.is_instance_of::<PyTuple>() {
        list.try_iter()?.collect()
    } else {
        Err(wrong_type(expected, list))
    }
}

/// A key of a mapping or an attribute of an object, unless it is missing or `None`.
fn field<'py>(
    owner: &Bound<'py, PyAny>,
    name: &Bound<'py, PyString>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let value = if let Ok(dict) = owner.cast::<PyDict>() {
        dict.get_item(name)?
    } else if owner.cast::<PyMapping>().is_ok() {
        Some(owner.call_method1(intern!(owner.py(), "get"), (name,))?)
    } else {
        owner.getattr_opt(name)?
    };
    Ok(value.filter(|value| !value.is_none()))
}
