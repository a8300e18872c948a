//! A pull parser that knows its place in a larger text, and can step over what was read by hand.

use std::ops::{Deref, DerefMut};

use jiter::{Jiter, JiterError, JiterErrorType};

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Syntax(JiterErrorType),
    #[error("nested more than {0} containers deep")]
    TooDeep(usize),
    #[error("more than {0} values")]
    TooManyValues(usize),
    #[error("a number of more than {0} characters")]
    NumberTooLong(usize),
}

#[derive(Debug)]
pub struct JsonError {
    pub problem: Problem,
    /// A byte offset into the whole text.
    pub offset: usize,
}

impl JsonError {
    /// Whether the text ran out while it was still good JSON.
    pub fn is_early_end(&self) -> bool {
        use jiter::JsonErrorType::{
            EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
        };
        matches!(
            self.problem,
            Problem::Syntax(JiterErrorType::JsonError(
                EofWhileParsingList
                    | EofWhileParsingObject
                    | EofWhileParsingString
                    | EofWhileParsingValue
            ))
        )
    }

    /// The problem, with the line and column (in characters, from 1) where it is in `text`.
    pub fn describe(&self, text: &str) -> String {
        let before = &text.as_bytes()[..self.offset.min(text.len())];
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let column = 1 + String::from_utf8_lossy(&before[line_start..]).chars().count();
        format!("{} at line {line} column {column}", self.problem)
    }
}

impl From<JiterError> for JsonError {
    /// The offset is relative until [`Cursor::locate`] has seen it.
    fn from(error: JiterError) -> Self {
        Self { problem: Problem::Syntax(error.error_type), offset: error.index }
    }
}

pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    /// Where `jiter` started.
    base: usize,
    jiter: Jiter<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: usize) -> Self {
        let text = text.as_bytes();
        Self { text, base: start, jiter: Jiter::new(&text[start..]) }
    }

    pub fn offset(&self) -> usize {
        self.base + self.jiter.current_index()
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.offset()..]
    }

    /// Steps over a whole value. Jiter keeps no stack, so a new one can carry on from there.
    pub fn skip(&mut self, bytes: usize) {
        self.base = self.offset() + bytes;
        self.jiter = Jiter::new(&self.text[self.base..]);
    }

    pub fn error(&self, problem: Problem) -> JsonError {
        JsonError { problem, offset: self.jiter.current_index() }
    }

    /// Makes the offset of the error that stopped this cursor relative to the whole text.
    pub fn locate(&self, error: JsonError) -> JsonError {
        JsonError { offset: self.base + error.offset, ..error }
    }
}

impl<'a> Deref for Cursor<'a> {
    type Target = Jiter<'a>;

    fn deref(&self) -> &Jiter<'a> {
        &self.jiter
    }
}

impl DerefMut for Cursor<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.jiter
    }
}
