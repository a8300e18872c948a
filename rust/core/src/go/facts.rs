//! What a reply did, apart from how well: the raw material of a run's findings.

use super::{Answer, Go};
use crate::columns::columns;
use crate::reply::SPACE;
use crate::term::{Aspect, Term};

columns! {
    Facts {
        /// 1 if the text ends inside a JSON object.
        cut_off,
        /// The number of objects that could be the answer.
        answers,
        /// In characters, without the space at its ends.
        summary_length,
        /// The distinct terms written in each aspect, before any propagation.
        mf_terms,
        bp_terms,
        cc_terms,
        /// The distinct candidates, and how many of them were written in their aspect.
        candidates,
        copied,
    }
}

impl Go {
    /// `candidates` are the prompt's, each list sorted and without repeats.
    pub fn facts(&self, text: &str, candidates: &[Vec<Term>; 3]) -> Facts {
        let mut cut_off = false;
        let count =
            Answer::scan(text, self.naming(), |_, error| cut_off |= error.is_early_end()).count;
        let answer = self.answer(text).unwrap_or_default();
        let summary = answer.summary().unwrap_or_default();
        let written = |aspect: Aspect| answer.terms()[aspect as usize].chunk_by(Term::eq);
        let copied = |aspect: Aspect| {
            let shown = &candidates[aspect as usize];
            written(aspect).filter(|copies| shown.binary_search(&copies[0]).is_ok()).count()
        };
        Facts {
            cut_off: f64::from(cut_off),
            answers: count as f64,
            summary_length: summary.trim_matches(SPACE).chars().count() as f64,
            mf_terms: written(Aspect::MolecularFunction).count() as f64,
            bp_terms: written(Aspect::BiologicalProcess).count() as f64,
            cc_terms: written(Aspect::CellularComponent).count() as f64,
            candidates: candidates.iter().map(Vec::len).sum::<usize>() as f64,
            copied: Aspect::ALL.map(copied).iter().sum::<usize>() as f64,
        }
    }
}
