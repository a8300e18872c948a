//! Information accretion: CAFA's file of one term and its weight on each line.

use rustc_hash::FxHashMap;

use super::{Ontology, ParseError, start_of};
use crate::term::Term;

/// IA is in bits, and real values are below 20. The bound keeps every sum finite.
const MAX_WEIGHT: f64 = 1e9;

impl Ontology {
    /// As in cafaeval, a term that is not listed under its primary ID weighs 0.
    pub fn read_ia(&mut self, text: &str) -> Result<(), ParseError> {
        let mut weights = FxHashMap::default();
        let mut lines =
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim_ascii().is_empty()).peekable();
        // A header has no digit, so a damaged first line is not mistaken for one.
        lines.next_if(|(_, line)| !line.bytes().any(|byte| byte.is_ascii_digit()));
        for (number, line) in lines {
            let (term, weight) = read_line(line).ok_or_else(|| {
                let start = start_of(line);
                ParseError::at(
                    number,
                    format!(
                        "expected a GO ID and a weight from 0 to {MAX_WEIGHT:e}, found {start:?}"
                    ),
                )
            })?;
            if weights.insert(term, weight).is_some_and(|earlier| earlier != weight) {
                return Err(ParseError::at(number, format!("{term} has two different weights")));
            }
        }
        if !self.nodes.iter().any(|node| weights.contains_key(&node.id)) {
            return Err(ParseError::whole_file("it gives a weight to no term of the ontology"));
        }
        for node in &mut self.nodes {
            node.weight = weights.get(&node.id).copied().unwrap_or(0.0);
        }
        self.has_ia = true;
        Ok(())
    }

    /// IA text that reads back as this ontology's weights.
    pub fn to_ia(&self) -> Option<String> {
        let lines = self.nodes.iter().map(|node| format!("{}\t{}\n", node.id, node.weight));
        self.has_ia.then(|| lines.collect())
    }
}

fn read_line(line: &str) -> Option<(Term, f64)> {
    // Weights are differences of logarithms, so a true zero may be written a hair below it.
    const ROUNDING: f64 = 1e-9;
    let mut words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
    let (term, weight) = (Term::exact(words.next()?)?, words.next()?.parse::<f64>().ok()?);
    (words.next().is_none() && (-ROUNDING..=MAX_WEIGHT).contains(&weight))
        .then_some((term, weight.max(0.0)))
}
