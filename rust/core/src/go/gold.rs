//! The right answer for one protein, prepared for scoring.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::OnceLock;

use jiter::Peek;

use super::answer::MAX_VALUES;
use super::place_table::PlaceTable;
use super::plain_list::read_plain_list;
use crate::json::{Cursor, JsonError};
use crate::ontology::{Identity, Nodes, Ontology};
use crate::ted::Places;
use crate::term::{self, Aspect, Term};

pub const MAX_GOLD_TERMS: usize = MAX_VALUES;

#[derive(Debug, thiserror::Error)]
pub enum GoldError {
    #[error("bad gold: not a JSON object of lists: {0}")]
    NotJson(String),
    #[error(
        "bad gold: unknown key {0:?}; the keys are molecular_function, biological_process and cellular_component"
    )]
    UnknownKey(String),
    #[error("bad gold: the key {} appears twice", .0.key())]
    RepeatedKey(Aspect),
    #[error("bad gold: {} must be a list of IDs", .0.key())]
    NotAList(Aspect),
    #[error("bad gold: {} holds {}, which is not \"GO:\" and seven digits", .0.key(), .1)]
    MalformedId(Aspect, String),
    #[error("bad gold: it has no ID in any aspect")]
    Empty,
    #[error("bad gold: it has {0} IDs, and no answer may hold more than {MAX_VALUES} values")]
    TooLarge(usize),
}

#[derive(Clone, Debug)]
pub struct Gold {
    /// Sorted, without repeats.
    lists: [Vec<Term>; 3],
    /// Made when first needed, since `propagate` looks only in the propagated gold's.
    places: OnceLock<PlaceTable>,
    propagated: OnceLock<Box<PropagatedGold>>,
}

/// Gold with its ancestors.
#[derive(Clone, Debug)]
pub(super) struct PropagatedGold {
    ontology: Identity,
    pub gold: Gold,
    pub closure: Nodes,
}

impl Gold {
    pub fn new(lists: [Vec<Term>; 3]) -> Result<Self, GoldError> {
        let gold = Self::of_any_size(lists);
        match gold.lengths().iter().sum() {
            0 => Err(GoldError::Empty),
            size if size > MAX_GOLD_TERMS => Err(GoldError::TooLarge(size)),
            _ => Ok(gold),
        }
    }

    fn of_any_size(mut lists: [Vec<Term>; 3]) -> Self {
        for list in &mut lists {
            term::sort(list);
            list.dedup();
        }
        Self { lists, places: OnceLock::new(), propagated: OnceLock::new() }
    }

    /// The first ontology's result is kept, since prepared gold meets every rollout of its group.
    pub(super) fn propagated(&self, ontology: &Ontology) -> Cow<'_, PropagatedGold> {
        let make = || {
            let made = ontology.propagate(self.terms());
            let (gold, closure) = (Self::of_any_size(made.lists), made.closure.into_nodes());
            PropagatedGold { ontology: ontology.identity(), gold, closure }
        };
        let kept = self.propagated.get_or_init(|| Box::new(make()));
        if kept.ontology == ontology.identity() { Cow::Borrowed(kept) } else { Cow::Owned(make()) }
    }

    /// The terms of each aspect, sorted.
    pub fn terms(&self) -> [&[Term]; 3] {
        self.lists.each_ref().map(Vec::as_slice)
    }

    pub(super) fn lengths(&self) -> [usize; 3] {
        self.lists.each_ref().map(Vec::len)
    }

    /// A function from a term to where it stands in gold's JSON tree.
    #[inline]
    pub(super) fn places(&self) -> impl Fn(Term) -> Places + Copy {
        self.places.get_or_init(|| PlaceTable::new(&self.lists)).lookup(&self.lists)
    }
}

impl FromStr for Gold {
    type Err = GoldError;

    fn from_str(json: &str) -> Result<Self, GoldError> {
        let mut cursor = Cursor::new(json, 0);
        match read_lists(&mut cursor) {
            Ok(lists) => Self::new(lists.map(Option::unwrap_or_default)),
            Err(ReadError::Gold(error)) => Err(error),
            Err(ReadError::Json(error)) => {
                Err(GoldError::NotJson(cursor.locate(JsonError::from(error)).describe(json)))
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum ReadError {
    #[error(transparent)]
    Json(#[from] jiter::JiterError),
    #[error(transparent)]
    Gold(#[from] GoldError),
}

fn read_lists(cursor: &mut Cursor) -> Result<[Option<Vec<Term>>; 3], ReadError> {
    let mut lists = [None, None, None];
    let mut key = cursor.next_object()?;
    while let Some(name) = key {
        let aspect =
            Aspect::from_key(name).ok_or_else(|| GoldError::UnknownKey(name.to_owned()))?;
        if lists[aspect as usize].replace(read_list(cursor, aspect)?).is_some() {
            return Err(GoldError::RepeatedKey(aspect).into());
        }
        key = cursor.next_key()?;
    }
    cursor.finish()?;
    Ok(lists)
}

fn read_list(cursor: &mut Cursor, aspect: Aspect) -> Result<Vec<Term>, ReadError> {
    match cursor.peek()? {
        Peek::Array => {}
        Peek::Null => return Ok(cursor.known_null().map(|()| Vec::new())?),
        _ => return Err(GoldError::NotAList(aspect).into()),
    }
    if let Some((terms, bytes)) = read_plain_list(cursor.rest(), usize::MAX) {
        cursor.skip(bytes);
        return Ok(terms);
    }
    let mut terms = Vec::new();
    let mut item = cursor.known_array()?;
    while let Some(peek) = item {
        let start = cursor.current_index();
        let term = match peek {
            Peek::String => Term::exact(cursor.known_str()?),
            _ => cursor.known_skip(peek).map(|()| None)?,
        };
        let written = || String::from_utf8_lossy(cursor.slice_to_current(start)).into_owned();
        terms.push(term.ok_or_else(|| GoldError::MalformedId(aspect, written()))?);
        item = cursor.array_step()?;
    }
    Ok(terms)
}
