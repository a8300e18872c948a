//! Says, in words and lists, what the scorer saw in a reply.

use super::answer::SUMMARY_KEY;
use super::answer_tree::{extra_keys, items, named_term, parse};
use super::{Answer, Gold};
use crate::json::{Document, JsonError, Kind};
use crate::term::{Aspect, Term};

#[derive(Debug, Default)]
pub struct AspectExplanation {
    pub hit: Vec<Term>,
    pub missed: Vec<Term>,
    pub extra: Vec<Term>,
    /// One entry for each copy beyond the first.
    pub repeated: Vec<Term>,
    /// Items that name no term, as the JSON that was written.
    pub junk: Vec<String>,
}

#[derive(Debug)]
pub struct Explanation {
    /// Every reason that format credit was lost.
    pub format_problems: Vec<String>,
    pub aspects: [AspectExplanation; 3],
}

pub fn explain(text: &str, gold: &Gold) -> Explanation {
    // Of the objects that could not be read, the longest is most likely the intended answer.
    let mut longest: Option<(usize, JsonError)> = None;
    let answer = Answer::find_noting_errors(text, |start, error| {
        let length = error.offset - start;
        if longest.as_ref().is_none_or(|(most, _)| length >= *most) {
            longest = Some((length, error));
        }
    });
    let Some(answer) = answer else {
        let problem = match longest {
            Some((_, error)) => format!("no readable JSON object: {}", error.describe(text)),
            None if text.contains('{') => "no JSON object has an aspect key".to_owned(),
            None => "there is no JSON object".to_owned(),
        };
        let all_missed = |missed| AspectExplanation { missed, ..Default::default() };
        return Explanation {
            format_problems: vec![problem],
            aspects: gold.lists().clone().map(all_missed),
        };
    };
    let document = parse(&answer);
    Explanation {
        format_problems: format_problems(&answer, &document),
        aspects: Aspect::ALL.map(|aspect| explain_aspect(&answer, &document, gold, aspect)),
    }
}

fn explain_aspect(
    answer: &Answer,
    document: &Document,
    gold: &Gold,
    aspect: Aspect,
) -> AspectExplanation {
    let (terms, gold) = (answer.terms()[aspect as usize], &gold.lists()[aspect as usize]);
    let mut explanation = AspectExplanation::default();
    for copies in terms.chunk_by(Term::eq) {
        let list = if gold.binary_search(&copies[0]).is_ok() {
            &mut explanation.hit
        } else {
            &mut explanation.extra
        };
        list.push(copies[0]);
        explanation.repeated.extend(&copies[1..]);
    }
    explanation.missed =
        gold.iter().copied().filter(|term| terms.binary_search(term).is_err()).collect();
    let junk = items(document, aspect).iter().filter(|&&item| named_term(document, item).is_none());
    explanation.junk =
        junk.map(|&item| answer.json[document.nodes[item].span.clone()].to_owned()).collect();
    explanation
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
        let inexact =
            nodes.filter(|node| node.kind != Kind::String || Term::exact(&node.text).is_none());
        if let Some(first) = inexact.min_by_key(|node| node.span.start) {
            let written = &answer.json[first.span.clone()];
            problems.push(format!(
                "{} holds {written}, which is not exactly \"GO:\" and seven digits",
                aspect.key()
            ));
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
