//! Finds a reply's text among chat messages, in the shapes that trainers and servers use.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple};

use crate::errors::wrong_type;

/// An array of interned strings, for dictionary keys that are looked up in every reply.
macro_rules! keys {
    ($py:expr, $($key:literal),+) => { [$(pyo3::intern!($py, $key)),+] };
}

type Any<'py> = Bound<'py, PyAny>;
type Key<'a, 'py> = &'a Bound<'py, PyString>;

const MODEL_ROLES: &[&str] = &["assistant", "model", "gpt"];
const OTHER_ROLES: &[&str] =
    &["user", "human", "system", "developer", "tool", "function", "function_call", "observation"];
const TEXT_PARTS: &[&str] = &["text", "output_text"];
const REASONING_PARTS: &[&str] = &["thinking", "reasoning", "reasoning_text", "redacted_thinking"];

fn reasoning_keys(py: Python<'_>) -> [Key<'_, '_>; 4] {
    keys!(py, "reasoning_content", "reasoning", "thinking", "thinking_blocks")
}

/// What a model said.
pub struct Said<'py> {
    pub text: Bound<'py, PyString>,
    message: Option<Any<'py>>,
    has_reasoning_part: bool,
}

impl<'py> Said<'py> {
    /// Reads a string as it is, and of a list, the model's last message.
    pub fn new(reply: Any<'py>) -> PyResult<Self> {
        let py = reply.py();
        let reply = match reply.cast_into::<PyString>() {
            Ok(text) => return Ok(Self { text, message: None, has_reasoning_part: false }),
            Err(error) => error.into_inner(),
        };
        let mut messages = items(&reply, "a reply is a string, None or a list of messages")?;
        let mut unknown_role = None;
        while let Some(message) = messages.pop() {
            match role_of(&message)? {
                Some(role) if is_among(&role, MODEL_ROLES) => {
                    let mut said = Self::in_message(message)?;
                    // The Responses API puts reasoning in an item of its own, before the message.
                    if let Some(before) = messages.last() {
                        said.has_reasoning_part |= is_reasoning_part(before)?;
                    }
                    return Ok(said);
                }
                Some(role) if !is_among(&role, OTHER_ROLES) => unknown_role = Some(role),
                _ => {}
            }
        }
        match unknown_role {
            Some(role) => Err(PyTypeError::new_err(format!(
                "no message has the role {}, and the role {role:?} is not known",
                MODEL_ROLES.join(" or ")
            ))),
            None => {
                Ok(Self { text: PyString::new(py, ""), message: None, has_reasoning_part: false })
            }
        }
    }

    fn in_message(message: Any<'py>) -> PyResult<Self> {
        let py = message.py();
        let content_keys = keys!(py, "content", "value", "parts");
        let (text, has_reasoning_part) = match field(&message, &content_keys)? {
            Some(content) => match content.cast_into::<PyString>() {
                Ok(text) => (text, false),
                Err(error) => join_parts(&error.into_inner())?,
            },
            None if says_nothing(&message, &content_keys)? => (PyString::new(py, ""), false),
            None => {
                return Err(PyTypeError::new_err(
                    "the model's message has no content, value or parts",
                ));
            }
        };
        Ok(Self { text, message: Some(message), has_reasoning_part })
    }

    /// Whether there is reasoning in a field of its own, and text after it to show that it ended.
    pub fn follows_reasoning(&self) -> PyResult<bool> {
        let Some(message) = &self.message else { return Ok(false) };
        let mut has_reasoning = self.has_reasoning_part;
        for key in reasoning_keys(message.py()) {
            has_reasoning = has_reasoning
                || field(message, &[key])?.map_or(Ok(false), |value| value.is_truthy())?;
        }
        Ok(has_reasoning && self.text.is_truthy()?)
    }
}

/// The text of a reply: itself, or the content of the model's last message.
#[pyfunction]
pub fn reply_text(reply: Any<'_>) -> PyResult<Bound<'_, PyString>> {
    Ok(Said::new(reply)?.text)
}

/// The text of a reply, and whether finished reasoning came with it in a field of its own.
#[pyfunction]
pub fn read_reply(reply: Any<'_>) -> PyResult<(Bound<'_, PyString>, bool)> {
    let said = Said::new(reply)?;
    said.follows_reasoning().map(|follows| (said.text, follows))
}

/// None for the Responses API's items that are not messages: reasoning and tool calls.
fn role_of<'py>(message: &Any<'py>) -> PyResult<Option<Any<'py>>> {
    let role = field(message, &keys!(message.py(), "role", "from"))?;
    let is_call = |kind: Any| kind.extract::<&str>().is_ok_and(|kind| kind.contains("_call"));
    if role.is_some() || is_reasoning_part(message)? || type_of(message)?.is_some_and(is_call) {
        return Ok(role);
    }
    Err(wrong_type("a message is a dict or an object with a role", message))
}

/// Whether a message without content is truly empty, and not in a shape that hides its text.
fn says_nothing<'py>(message: &Any<'py>, content_keys: &[Key<'_, 'py>]) -> PyResult<bool> {
    for key in content_keys.iter().copied().chain(reasoning_keys(message.py())) {
        if has_field(message, key)? {
            return Ok(true);
        }
    }
    Ok(has_other_output(message)? || message.len().is_ok_and(|keys| keys == 1))
}

/// Whether a message or a part has one of the things that a model can give in place of text.
fn has_other_output(owner: &Any) -> PyResult<bool> {
    for key in keys!(owner.py(), "tool_calls", "function_call", "functionCall", "refusal", "audio")
    {
        if has_field(owner, key)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The text parts joined, and whether any other part is reasoning.
fn join_parts<'py>(content: &Any<'py>) -> PyResult<(Bound<'py, PyString>, bool)> {
    let py = content.py();
    let text_key = keys!(py, "text");
    let (texts, mut has_reasoning, mut unread) = (PyList::empty(py), false, None);
    for part in items(content, "a message's content is a string, None or a list of parts")? {
        let (kind, text) = (type_of(&part)?, field(&part, &text_key)?);
        // Gemini's parts have no type.
        let is_text = kind.as_ref().is_none_or(|kind| is_among(kind, TEXT_PARTS));
        if is_reasoning_part(&part)? {
            has_reasoning = true;
        } else if is_text && !has_field(&part, text_key[0])? && !has_other_output(&part)? {
            return Err(wrong_type("a content part has text, or a type that needs none", &part));
        } else if let Some(text) = text {
            if is_text { texts.append(text)? } else { unread = kind }
        }
    }
    if let Some(kind) = unread.filter(|_| texts.is_empty()) {
        return Err(PyTypeError::new_err(format!(
            "a content part of the unknown type {kind:?} holds the only text"
        )));
    }
    let [nothing, join] = keys!(py, "", "join");
    Ok((nothing.call_method1(join, (texts,))?.cast_into()?, has_reasoning))
}

fn is_reasoning_part(part: &Any) -> PyResult<bool> {
    match type_of(part)? {
        Some(kind) => Ok(is_among(&kind, REASONING_PARTS)),
        None => {
            field(part, &keys!(part.py(), "thought"))?.map_or(Ok(false), |flag| flag.is_truthy())
        }
    }
}

fn type_of<'py>(part: &Any<'py>) -> PyResult<Option<Any<'py>>> {
    field(part, &keys!(part.py(), "type"))
}

fn is_among(name: &Any, names: &[&str]) -> bool {
    name.extract::<&str>().is_ok_and(|name| names.contains(&name))
}

fn items<'py>(list: &Any<'py>, expected: &str) -> PyResult<Vec<Any<'py>>> {
    if list.is_none() {
        Ok(Vec::new())
    } else if list.is_instance_of::<PyList>() || list.is_instance_of::<PyTuple>() {
        list.try_iter()?.collect()
    } else {
        Err(wrong_type(expected, list))
    }
}

fn has_field<'py>(owner: &Any<'py>, key: Key<'_, 'py>) -> PyResult<bool> {
    if owner.cast::<PyMapping>().is_ok() { owner.contains(key) } else { owner.hasattr(key) }
}

/// The first of these keys of a mapping, or attributes of an object, that is there and not `None`.
fn field<'py>(owner: &Any<'py>, keys: &[Key<'_, 'py>]) -> PyResult<Option<Any<'py>>> {
    for &key in keys {
        let value = if let Ok(dict) = owner.cast::<PyDict>() {
            dict.get_item(key)?
        } else if owner.cast::<PyMapping>().is_ok() {
            Some(owner.call_method1(pyo3::intern!(owner.py(), "get"), (key,))?)
        } else {
            owner.getattr_opt(key)?
        };
        if value.as_ref().is_some_and(|value| !value.is_none()) {
            return Ok(value);
        }
    }
    Ok(None)
}
