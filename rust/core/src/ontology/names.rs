//! Finds a term by its name. Nothing is matched approximately: a reward must not pay for a near miss.

use rustc_hash::FxHashMap;

use super::Ontology;
use crate::reply::SPACE;
use crate::term::Term;

#[derive(Debug, Default)]
pub struct NameIndex {
    /// By folded name or synonym. `None` marks one that several terms share.
    terms: FxHashMap<Box<[u8]>, Option<Term>>,
    longest: usize,
}

impl NameIndex {
    fn of<'a>(entries: impl Iterator<Item = (&'a str, Term)>) -> Self {
        let mut index = Self::default();
        for (text, term) in entries {
            let key = folded(text.trim_matches(SPACE));
            index.longest = index.longest.max(key.len());
            let owner = index.terms.entry(key).or_insert(Some(term));
            *owner = owner.filter(|&first| first == term);
        }
        index.terms.remove(&[][..]);
        index
    }

    pub fn get(&self, written: &str) -> Option<Term> {
        let written = written.trim_matches(SPACE);
        if written.len() > self.longest { None } else { *self.terms.get(&folded(written))? }
    }
}

/// Only ASCII letters lose their case, so that a look-alike such as the Kelvin sign stays unlike.
fn folded(text: &str) -> Box<[u8]> {
    text.bytes().map(|byte| if byte == b'_' { b' ' } else { byte.to_ascii_lowercase() }).collect()
}

impl Ontology {
    /// Built when it is first asked for.
    pub fn name_index(&self) -> &NameIndex {
        self.name_index.get_or_init(|| {
            let ids = || self.nodes.iter().map(|node| node.id);
            let synonyms = self.synonyms.iter().zip(ids());
            let mut index = NameIndex::of(
                synonyms.flat_map(|(own, term)| own.iter().map(move |text| (&**text, term))),
            );
            let names = NameIndex::of(self.names.iter().map(String::as_str).zip(ids()));
            index.terms.extend(names.terms);
            NameIndex { longest: index.longest.max(names.longest), ..index }
        })
    }
}
