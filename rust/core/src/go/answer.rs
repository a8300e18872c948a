//! Finds the answer in the visible text, and reads its terms in the same pass.

use jiter::Peek;

use super::plain_list::read_plain_list;
use crate::json::{Cursor, Document, JsonError, Kind, Problem};
use crate::ontology::NameIndex;
use crate::reply::SPACE;
use crate::status::Status;
use crate::term::{self, Aspect, Term};

pub const SUMMARY_KEY: &str = "functional_summary";

// Every `{` starts an attempt, so without these limits the scan would be quadratic.
const MAX_DEPTH: usize = 16;
pub(super) const MAX_VALUES: usize = 10_000;
const MAX_NUMBER_CHARS: usize = 100;

/// How an item names a term: by its ID, and with an index also by its name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naming<'a>(pub Option<&'a NameIndex>);

impl Naming<'_> {
    pub(super) fn term(self, item: &str) -> Option<Term> {
        Term::named_by(item).or_else(|| self.0?.get(item))
    }

    pub(super) fn is_in_format(self, item: &str) -> bool {
        if self.0.is_some() { !item.is_empty() } else { Term::exact(item).is_some() }
    }
}

/// What an answer holds under one aspect.
#[derive(Debug, Default)]
pub(super) struct List {
    /// The terms named, repeats included. `Answer::find` sorts them.
    pub terms: Vec<Term>,
    /// The number of items that name no term.
    pub junk: usize,
    /// If terms may be given by name, the junk items that are strings.
    pub unknown_names: Vec<String>,
    pub is_array: bool,
    pub has_inexact_items: bool,
    /// How many times the key was written.
    pub written: usize,
}

/// The last JSON object of a text that has an aspect key and is within the limits.
#[derive(Debug, Default)]
pub struct Answer<'a> {
    pub(super) json: &'a str,
    pub(super) naming: Naming<'a>,
    pub(super) has_text_before: bool,
    pub(super) has_text_after: bool,
    pub(super) lists: [List; 3],
    pub(super) summaries_written: usize,
    pub(super) summary_has_text: bool,
    pub(super) has_extra_keys: bool,
    /// In free text, the terms that the ontology cannot place.
    pub(super) without_aspect: Vec<Term>,
}

/// The answer of a text, and how many objects could have been it.
pub(super) struct Scan<'a> {
    pub answer: Option<Answer<'a>>,
    pub count: usize,
}

impl<'a> Answer<'a> {
    pub fn find(text: &'a str, naming: Naming<'a>) -> Option<Self> {
        let mut answer = Self::scan(text, naming, |_, _| {}).answer?;
        answer.lists.iter_mut().for_each(|list| term::sort(&mut list.terms));
        Some(answer)
    }

    /// Leaves the terms in the order written. Tells `on_error` where each unreadable object starts,
    /// and what is wrong with it.
    pub(super) fn scan(
        text: &'a str,
        naming: Naming<'a>,
        mut on_error: impl FnMut(usize, JsonError),
    ) -> Scan<'a> {
        let (mut last, mut count, mut from) = (None, 0, 0);
        while let Some(distance) = memchr::memchr(b'{', &text.as_bytes()[from..]) {
            let start = from + distance;
            from = start + 1;
            let mut reader = Reader { cursor: Cursor::new(text, start), values: 1, naming };
            let mut answer = Self { naming, ..Self::default() };
            match reader.object(&mut answer) {
                Ok(()) if answer.lists.iter().any(|list| list.written > 0) => {
                    count += 1;
                    from = reader.cursor.offset();
                    answer.json = &text[start..from];
                    (answer.has_text_before, answer.has_text_after) =
                        (start > 0, from < text.len());
                    last = Some(answer);
                }
                Ok(()) => {}
                Err(error) => on_error(start, reader.cursor.locate(error)),
            }
        }
        Scan { answer: last, count }
    }

    /// The terms named under each aspect, sorted, repeats included.
    pub fn terms(&self) -> [&[Term]; 3] {
        self.lists.each_ref().map(|list| &list.terms[..])
    }

    /// Every term named, sorted, whatever its aspect.
    pub fn distinct_terms(&self) -> Vec<Term> {
        let mut terms = self.terms().concat();
        terms.extend(&self.without_aspect);
        terms.sort();
        terms.dedup();
        terms
    }

    pub(super) fn distinct_unknown_names(&self) -> usize {
        let mut names: Vec<_> = self.lists.iter().flat_map(|list| &list.unknown_names).collect();
        names.sort_unstable();
        names.dedup();
        names.len()
    }

    pub fn status(&self) -> Status {
        if self.lists.iter().all(|list| list.terms.is_empty()) {
            Status::NoTerms
        } else if self.is_strict() {
            Status::Ok
        } else {
            Status::LooseFormat
        }
    }

    /// The summary, if it is a string. Scoring does not keep it, so this parses again.
    pub fn summary(&self) -> Option<String> {
        let document = Document::parse(self.json).ok()?;
        let value = &document.nodes[document.key_named(SUMMARY_KEY)?.members[0]];
        (value.kind == Kind::String).then(|| value.text.clone())
    }

    pub(super) fn is_strict(&self) -> bool {
        !(self.has_text_before || self.has_text_after || self.has_extra_keys)
            && (self.summaries_written == 1 && self.summary_has_text)
            && self
                .lists
                .iter()
                .all(|list| list.written == 1 && list.is_array && !list.has_inexact_items)
    }
}

/// One attempt to read an object. `depth` arguments count the containers around a value.
struct Reader<'a> {
    cursor: Cursor<'a>,
    values: usize,
    naming: Naming<'a>,
}

impl Reader<'_> {
    fn object(&mut self, answer: &mut Answer) -> Result<(), JsonError> {
        let mut key = self.cursor.known_object()?;
        while let Some(name) = key {
            if let Some(aspect) = Aspect::from_key(name) {
                let list = &mut answer.lists[aspect as usize];
                *list = List { written: list.written + 1, ..self.list()? };
            } else if name == SUMMARY_KEY {
                answer.summaries_written += 1;
                answer.summary_has_text =
                    self.value(1)?.is_some_and(|text| !text.trim_start_matches(SPACE).is_empty());
            } else {
                answer.has_extra_keys = true;
                self.value(1)?;
            }
            key = self.cursor.next_key()?;
        }
        Ok(())
    }

    fn list(&mut self) -> Result<List, JsonError> {
        let peek = self.cursor.peek()?;
        let mut list = List { is_array: peek == Peek::Array, ..List::default() };
        match peek {
            Peek::Null => _ = self.value(1)?,
            Peek::Array => {
                self.count_value()?;
                if let Some((terms, bytes)) =
                    read_plain_list(self.cursor.rest(), MAX_VALUES - self.values)
                {
                    self.values += terms.len();
                    self.cursor.skip(bytes);
                    return Ok(List { terms, ..list });
                }
                let mut item = self.cursor.known_array()?;
                while item.is_some() {
                    self.item(&mut list, 2)?;
                    item = self.cursor.array_step()?;
                }
            }
            _ => self.item(&mut list, 1)?,
        }
        Ok(list)
    }

    fn item(&mut self, list: &mut List, depth: usize) -> Result<(), JsonError> {
        let naming = self.naming;
        let text = self.value(depth)?;
        list.has_inexact_items |= !text.is_some_and(|text| naming.is_in_format(text));
        match text.and_then(|text| naming.term(text)) {
            Some(term) => list.terms.push(term),
            None => {
                list.junk += 1;
                list.unknown_names.extend(naming.0.and(text).map(str::to_owned));
            }
        }
        Ok(())
    }

    /// Reads any value, and returns its text if it is a string.
    fn value(&mut self, depth: usize) -> Result<Option<&str>, JsonError> {
        let peek = self.cursor.peek()?;
        self.count_value()?;
        match peek {
            Peek::String => return Ok(Some(self.cursor.known_str()?)),
            Peek::Array | Peek::Object if depth == MAX_DEPTH => {
                return Err(self.cursor.error(Problem::TooDeep(MAX_DEPTH)));
            }
            Peek::Array => {
                let mut more = self.cursor.known_array()?.is_some();
                while more {
                    self.value(depth + 1)?;
                    more = self.cursor.array_step()?.is_some();
                }
            }
            Peek::Object => {
                let mut more = self.cursor.known_object()?.is_some();
                while more {
                    self.value(depth + 1)?;
                    more = self.cursor.next_key()?.is_some();
                }
            }
            Peek::Null => self.cursor.known_null()?,
            Peek::True | Peek::False => _ = self.cursor.known_bool(peek)?,
            _ => {
                if self.cursor.known_number_bytes(peek)?.len() > MAX_NUMBER_CHARS {
                    return Err(self.cursor.error(Problem::NumberTooLong(MAX_NUMBER_CHARS)));
                }
            }
        }
        Ok(None)
    }

    fn count_value(&mut self) -> Result<(), JsonError> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(self.cursor.error(Problem::TooManyValues(MAX_VALUES)));
        }
        Ok(())
    }
}
