//! An answer gathered from prose, so that a model with another format can be evaluated.

use super::Answer;
use crate::ontology::Ontology;
use crate::term::Term;

impl Answer<'_> {
    /// Every ID that a text names, once each and in its own aspect. It earns no format credit.
    pub(super) fn in_free_text(text: &str, ontology: &Ontology) -> Option<Self> {
        let starts = memchr::memchr2_iter(b'G', b'g', text.as_bytes());
        let mut terms: Vec<_> = starts
            .filter(|&start| !text[..start].ends_with(|c: char| c.is_ascii_alphabetic()))
            .filter_map(|start| Term::named_by(&text[start..]))
            .collect();
        terms.sort_unstable();
        terms.dedup();

        let mut answer = Self::default();
        for &term in &terms {
            match ontology.aspect(term) {
                Some(aspect) => answer.lists[aspect as usize].terms.push(term),
                None => answer.without_aspect.push(term),
            }
        }
        (!terms.is_empty()).then_some(answer)
    }
}
