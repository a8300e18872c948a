//! A Python reply (a string, `None` or chat messages) as text that the core can read.

use bioreward_core::reply::{CLOSERS, MAX_VISIBLE_BYTES, OPENERS, Reply};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString, PyTuple};
use pyo3::{ffi, intern};

use crate::errors::wrong_type;

/// Up to this many characters, converting a whole reply costs less than finding its tail.
const SHORT_CHARS: usize = 4096;

/// Keeps a reply's text alive while the GIL is released.
pub enum HeldReply {
    Shared(PyBackedStr),
    Copied(Box<str>),
    Oversized { closed: bool, reopened: bool },
}

impl HeldReply {
    pub fn new(reply: Bound<PyAny>) -> PyResult<Self> {
        let text = reply_text(reply)?;
        let length = char_count(&text);
        // An ASCII string is already UTF-8, so sharing it is free at any length.
        if length <= SHORT_CHARS || text.call_method0(intern!(text.py(), "isascii"))?.is_truthy()? {
            return Self::whole(text);
        }
        let closer = last_closer(&text, length)?;
        let (start, end) = closer.unwrap_or((0, 0));
        if length - end > MAX_VISIBLE_BYTES {
            let mut reopened = false;
            for opener in OPENERS {
                reopened = reopened
                    || find(&text, &PyString::new(text.py(), opener), end, Direction::Forward)?
                        .is_some();
            }
            return Ok(Self::Oversized { closed: closer.is_some(), reopened });
        }
        Self::whole(tail(&text, start)?)
    }

    fn whole(text: Bound<PyString>) -> PyResult<Self> {
        match PyBackedStr::try_from(text.clone()) {
            Ok(shared) => Ok(Self::Shared(shared)),
            Err(_) => replace_surrogates(&text).map(Self::Copied),
        }
    }

    pub fn get(&self) -> Reply<'_> {
        match *self {
            Self::Shared(ref text) => Reply::Text(text),
            Self::Copied(ref text) => Reply::Text(text),
            Self::Oversized { closed, reopened } => Reply::Oversized { closed, reopened },
        }
    }
}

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

fn replace_surrogates(text: &Bound<PyString>) -> PyResult<Box<str>> {
    let encoded = text.call_method1("encode", ("utf-8", "surrogatepass"))?;
    let mut bytes = encoded.cast::<PyBytes>()?.as_bytes().to_vec();
    for start in 0..bytes.len() {
        // A surrogate takes three bytes, as U+FFFD does.
        if let [0xed, 0xa0..=0xbf, _, ..] = bytes[start..] {
            bytes[start..start + 3].copy_from_slice("\u{fffd}".as_bytes());
        }
    }
    Ok(String::from_utf8(bytes)?.into())
}

/// Where a closer starts and ends, in characters: the last one, unless the text after it is short.
fn last_closer(text: &Bound<PyString>, length: usize) -> PyResult<Option<(usize, usize)>> {
    static NEEDLES: PyOnceLock<[Py<PyString>; 3]> = PyOnceLock::new();
    let py = text.py();
    let needles =
        NEEDLES.get_or_init(py, || CLOSERS.map(|closer| PyString::new(py, closer).unbind()));
    let near_end = length - SHORT_CHARS;
    for (needle, closer) in needles.iter().zip(CLOSERS) {
        if let Some(start) = find(text, needle.bind(py), near_end, Direction::Backward)? {
            return Ok(Some((start, start + closer.len())));
        }
    }
    let mut last = None;
    for (needle, closer) in needles.iter().zip(CLOSERS) {
        let from = last.map_or(0, |(_, end)| end);
        last = find(text, needle.bind(py), from, Direction::Backward)?
            .map(|start| (start, start + closer.len()))
            .or(last);
    }
    Ok(last)
}

enum Direction {
    Forward = 1,
    Backward = -1,
}

// PyO3 does not wrap the next three calls. The methods of the same effect cost a lookup and an
// argument tuple each, and a subclass of `str` could override them.

fn char_count(text: &Bound<PyString>) -> usize {
    // SAFETY: the GIL is held and `text` is a string, for which this call cannot fail.
    unsafe { ffi::PyUnicode_GetLength(text.as_ptr()) as usize }
}

fn find(
    text: &Bound<PyString>,
    needle: &Bound<PyString>,
    from: usize,
    direction: Direction,
) -> PyResult<Option<usize>> {
    // SAFETY: the GIL is held, both objects are strings, and Python clamps the range.
    let found = unsafe {
        ffi::PyUnicode_Find(
            text.as_ptr(),
            needle.as_ptr(),
            from as isize,
            isize::MAX,
            direction as i32,
        )
    };
    match found {
        -2 => Err(PyErr::fetch(text.py())),
        index => Ok(index.try_into().ok()),
    }
}

fn tail<'py>(text: &Bound<'py, PyString>, from: usize) -> PyResult<Bound<'py, PyString>> {
    // SAFETY: as above; the call returns a new reference, or null with an exception set.
    let tail = unsafe {
        Bound::from_owned_ptr_or_err(
            text.py(),
            ffi::PyUnicode_Substring(text.as_ptr(), from as isize, isize::MAX),
        )
    };
    Ok(tail?.cast_into()?)
}
