//! A Python reply (a string, `None` or chat messages) as text that the core can read.

use std::ops::{Deref, Range};

use bioreward_core::reply::{Markers, Reply, ReplyRules, Windowed};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyString};
use pyo3::{ffi, intern};

use crate::errors::value_error;
use crate::messages::Said;

/// Up to this many characters, converting a whole reply costs less than finding its end.
const SHORT_CHARS: usize = 4096;

pub type HeldReply = Reply<HeldText>;

pub fn hold_reply(reply: Bound<PyAny>, rules: &ReplyRules) -> PyResult<HeldReply> {
    let said = Said::new(reply)?;
    let follows_reasoning = rules.require_reasoning_end && said.follows_reasoning()?;
    let text = Characters(said.text);
    // An ASCII string is already UTF-8, so sharing it is free at any length.
    let reply = if text.length() <= SHORT_CHARS || text.is_ascii()? {
        Reply::new(HeldText::new(text.0)?)
    } else {
        Reply::from_end(&text, rules)?
    };
    Ok(if follows_reasoning { reply.after_reasoning() } else { reply })
}

pub fn reply_rules(
    require_reasoning_end: bool,
    markers: Option<(String, String)>,
) -> PyResult<ReplyRules> {
    let markers = markers.map(|(opener, closer)| Markers::with(&opener, &closer));
    let markers = markers.transpose().map_err(value_error)?.unwrap_or_default();
    Ok(ReplyRules { markers, require_reasoning_end })
}

/// UTF-8 that stays alive while the GIL is released.
pub enum HeldText {
    Shared(PyBackedStr),
    Copied(Box<str>),
}

impl HeldText {
    fn new(text: Bound<PyString>) -> PyResult<Self> {
        match PyBackedStr::try_from(text.clone()) {
            Ok(shared) => Ok(Self::Shared(shared)),
            Err(_) => replace_surrogates(&text).map(Self::Copied),
        }
    }
}

impl Deref for HeldText {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Shared(text) => text,
            Self::Copied(text) => text,
        }
    }
}

impl AsRef<[u8]> for HeldText {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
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

/// A Python string, whose positions are characters.
struct Characters<'py>(Bound<'py, PyString>);

impl Characters<'_> {
    fn is_ascii(&self) -> PyResult<bool> {
        self.0.call_method0(intern!(self.0.py(), "isascii"))?.is_truthy()
    }
}

// PyO3 does not wrap these two calls. The methods of the same effect cost a lookup and an argument
// tuple each, and a subclass of `str` could override them.
impl Windowed for Characters<'_> {
    type Window = HeldText;
    type Error = PyErr;

    fn length(&self) -> usize {
        // SAFETY: the GIL is held and this is a string, for which the call cannot fail.
        unsafe { ffi::PyUnicode_GetLength(self.0.as_ptr()) as usize }
    }

    fn window(&self, Range { start, end }: Range<usize>) -> PyResult<HeldText> {
        // SAFETY: as above; the call returns a new reference, or null with an exception set.
        let window = unsafe {
            let window = ffi::PyUnicode_Substring(self.0.as_ptr(), start as isize, end as isize);
            Bound::from_owned_ptr_or_err(self.0.py(), window)
        };
        HeldText::new(window?.cast_into()?)
    }

    fn length_of(bytes: &[u8]) -> usize {
        let is_continuation = |byte: u8| byte & 0xc0 == 0x80;
        bytes.iter().filter(|&&byte| !is_continuation(byte)).count()
    }
}
