//! Says, in words and lists, what the scorer saw in a reply.

use super::answer::{Naming, SUMMARY_KEY};
use super::answer_tree::{extra_keys, items, junk, parse};
use super::{Answer, Go, Gold};
use crate::json::{Document, JsonError, Kind};
use crate::reply::CUT_OFF_HINT;
use crate::term::{Aspect, Term};

#[derive(Debug, Default)]
pub struct AspectExplanation {
    pub hit: Vec<Term>,
    pub missed: Vec<Term>,
    pub extra: Vec<Term>,
    /// With propagation, the hits and extras that were not written.
    pub inferred_hit: Vec<Term>,
    pub inferred_extra: Vec<Term>,
    /// One entry for each copy beyond the first.
    pub repeated: Vec<Term>,
    /// Items that name no term, as the JSON that was written.
    pub junk: Vec<String>,
    /// If terms may be given by name, the strings that are not IDs, in the order written.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub struct Explanation {
    /// Every reason that format credit was lost.
    pub format_problems: Vec<String>,
    pub aspects: [AspectExplanation; 3],
}

impl Go {
    pub fn explain(&self, text: &str, gold: &Gold) -> Explanation {
        let answer = self.answer(text);
        let written = answer.as_ref().map(Answer::terms).unwrap_or_default();
        let mut aspects = self.sort_terms(written, gold);
        let format_problems = match answer {
            _ if self.reads_free_text() => vec!["the reply was read as free text".to_owned()],
            None => vec![why_no_answer(text)],
            Some(answer) => {
                let document = parse(&answer);
                let source =
                    |item: usize| answer.json[document.nodes[item].span.clone()].to_owned();
                for aspect in Aspect::ALL {
                    aspects[aspect as usize].junk =
                        junk(&document, aspect, answer.naming).map(source).collect();
                    aspects[aspect as usize].names = written_names(&answer, &document, aspect);
                }
                format_problems(&answer, &document)
            }
        };
        Explanation { format_problems, aspects }
    }

    fn sort_terms(&self, written: [&[Term]; 3], gold: &Gold) -> [AspectExplanation; 3] {
        let Some(ontology) = self.propagation() else {
            return std::array::from_fn(|i| sort_list(written[i], written[i], gold.terms()[i]));
        };
        let (gold, mut graded) = (&gold.propagated(ontology).gold, ontology.propagate(written));
        graded.sort();
        std::array::from_fn(|i| {
            let primary = |&term| ontology.resolve(term).unwrap_or(term);
            let mut written: Vec<_> = written[i].iter().map(primary).collect();
            written.sort_unstable();
            sort_list(&graded.lists[i], &written, gold.terms()[i])
        })
    }
}

fn sort_list(graded: &[Term], written: &[Term], gold: &[Term]) -> AspectExplanation {
    let has = |list: &[Term], term| list.binary_search(term).is_ok();
    let mut explanation = AspectExplanation::default();
    for copies in graded.chunk_by(Term::eq) {
        let list = match (has(written, &copies[0]), has(gold, &copies[0])) {
            (true, true) => &mut explanation.hit,
            (true, false) => &mut explanation.extra,
            (false, true) => &mut explanation.inferred_hit,
            (false, false) => &mut explanation.inferred_extra,
        };
        list.push(copies[0]);
        explanation.repeated.extend(&copies[1..]);
    }
    explanation.missed = gold.iter().filter(|term| !has(graded, term)).copied().collect();
    explanation
}

fn written_names(answer: &Answer, document: &Document, aspect: Aspect) -> Vec<String> {
    let mut nodes: Vec<_> = items(document, aspect).iter().map(|&id| &document.nodes[id]).collect();
    nodes.retain(|node| node.kind == Kind::String && Term::named_by(&node.text).is_none());
    nodes.sort_by_key(|node| node.span.start);
    answer.naming.0.map_or(Vec::new(), |_| nodes.iter().map(|node| node.text.clone()).collect())
}

fn why_no_answer(text: &str) -> String {
    // Of the objects that could not be read, the longest is most likely the intended answer.
    let mut longest: Option<(usize, JsonError)> = None;
    Answer::scan(text, Naming::default(), |start, error| {
        let length = error.offset - start;
        if longest.as_ref().is_none_or(|(most, _)| length >= *most) {
            longest = Some((length, error));
        }
    });
    match longest {
        Some((_, error)) if error.is_early_end() => {
            format!("no readable JSON object: {}; {CUT_OFF_HINT} its end", error.describe(text))
        }
        Some((_, error)) => format!("no readable JSON object: {}", error.describe(text)),
        None if text.contains('{') => "no JSON object has an aspect key".to_owned(),
        None => "there is no JSON object".to_owned(),
    }
}

fn format_problems(answer: &Answer, document: &Document) -> Vec<String> {
    let mut problems = Vec::new();
    if answer.has_text_before {
        problems.push("there is text before the JSON object".to_owned());
    }
    if answer.has_text_after {
        problems.push("there is text after the JSON object".to_owned());
    }
    problems.extend(
        extra_keys(document).map(|key| format!("unexpected key {:?}", document.nodes[key].text)),
    );
    problems.extend(key_count_problem(SUMMARY_KEY, answer.summaries_written));
    if answer.summaries_written > 0 && !answer.summary_has_text {
        problems.push(format!("{SUMMARY_KEY} is blank or not a string"));
    }
    for (aspect, list) in Aspect::ALL.into_iter().zip(&answer.lists) {
        problems.extend(key_count_problem(aspect.key(), list.written));
        if list.written > 0 && !list.is_array {
            problems.push(format!("{} is not a list", aspect.key()));
        }
        let nodes = items(document, aspect).iter().map(|&item| &document.nodes[item]);
        let inexact = nodes
            .filter(|node| node.kind != Kind::String || !answer.naming.is_in_format(&node.text));
        if let Some(first) = inexact.min_by_key(|node| node.span.start) {
            let written = &answer.json[first.span.clone()];
            let wanted = match answer.naming.0 {
                Some(_) => "a string with text in it",
                None => "exactly \"GO:\" and seven digits",
            };
            problems.push(format!("{} holds {written}, which is not {wanted}", aspect.key()));
        }
    }
    problems
}

fn key_count_problem(key: &str, written: usize) -> Option<String> {
    match written {
        0 => Some(format!("the key {key} is missing")),
        1 => None,
        _ => Some(format!("the key {key} appears {written} times")),
    }
}
