//! `go_ted_score`: how close an answer's JSON tree is to gold's.

use super::Gold;
use super::answer::{Answer, Naming, SUMMARY_KEY};
use crate::json::{Document, Kind, Labels, NodeId};
use crate::ted::{self, Places, Tree, three_lists};
use crate::term::{Aspect, Term};

/// The cost of the distance grows with the sum of the nodes' depths. This is some 6,600 terms.
const MAX_DEPTH_SUM: usize = 20_000;
/// The root and the aspect keys. Both trees always have them, so they earn nothing.
const FRAME_NODES: usize = 4;

/// `terms` stand in for the answer's own, and `places` holds where each of them is in gold.
pub(super) fn tree_score(
    answer: &Answer,
    terms: [&[Term]; 3],
    places: [&[Places]; 3],
    repeats: usize,
    gold: &Gold,
) -> f64 {
    if !answer.has_extra_keys && answer.lists.iter().all(|list| list.junk == 0) {
        return flat_score(in_tree_order(places), repeats, gold);
    }
    let document = answer_document(answer, terms);
    match flat_lists(&document, gold) {
        Some(lists) => flat_score(lists.each_ref().map(Vec::as_slice), repeats, gold),
        None => general_score(&document, repeats, gold, ted::shallow::distance),
    }
}

/// The same score with no shortcut, for fuzzing to hold the shortcuts against.
pub fn tree_score_by_zhang_shasha(answer: &Answer, terms: [&[Term]; 3], gold: &Gold) -> f64 {
    let repeats =
        terms.iter().flat_map(|terms| terms.windows(2)).filter(|pair| pair[0] == pair[1]).count();
    general_score(&answer_document(answer, terms), repeats, gold, ted::unlimited_distance)
}

fn in_tree_order<T: Copy>(by_aspect: [T; 3]) -> [T; 3] {
    let mut ordered = by_aspect;
    Aspect::ALL
        .into_iter()
        .for_each(|aspect| ordered[aspect.rank_in_tree()] = by_aspect[aspect as usize]);
    ordered
}

/// `lists` are in the tree's order.
fn flat_score(lists: [&[Places]; 3], repeats: usize, gold: &Gold) -> f64 {
    let leaves: usize = lists.iter().map(|list| list.len()).sum();
    let depth_sum = 1 + 2 * lists.len() + 3 * leaves;
    if depth_sum > MAX_DEPTH_SUM {
        return 0.0;
    }
    similarity(three_lists::distance(lists, in_tree_order(gold.lengths())), leaves - repeats, gold)
}

fn general_score(
    answer: &Document,
    repeats: usize,
    gold: &Gold,
    distance: fn(&Tree, &Tree) -> usize,
) -> f64 {
    let gold_document = gold_document(gold);
    let mut labels = Labels::default();
    let answer = answer.to_tree(&mut labels);
    if answer.depth_sum() > MAX_DEPTH_SUM {
        return 0.0;
    }
    let distance = distance(&answer, &gold_document.to_tree(&mut labels));
    similarity(distance, answer.size() - FRAME_NODES - repeats, gold)
}

/// Repeats are left out of `answer_size`: if they widened the scale, padding would pay.
fn similarity(distance: usize, answer_size: usize, gold: &Gold) -> f64 {
    let scale = answer_size.max(gold.lengths().iter().sum());
    (1.0 - distance as f64 / scale as f64).max(0.0)
}

/// The items of an aspect: none for null, and any other non-array as the only one.
pub(super) fn items(document: &Document, aspect: Aspect) -> &[NodeId] {
    let Some(key) = document.key_named(aspect.key()) else { return &[] };
    let value = &document.nodes[key.members[0]];
    match value.kind {
        Kind::Array => &value.members,
        Kind::OtherScalar if value.text == "null" => &[],
        _ => &key.members,
    }
}

/// The keys that are neither an aspect nor the summary.
pub(super) fn extra_keys(document: &Document) -> impl Iterator<Item = NodeId> {
    document.children(document.root).iter().copied().filter(|&key| {
        let name = &document.nodes[key].text;
        name != SUMMARY_KEY && Aspect::from_key(name).is_none()
    })
}

/// The items of an aspect that name no term.
pub(super) fn junk(
    document: &Document,
    aspect: Aspect,
    naming: Naming,
) -> impl Iterator<Item = NodeId> {
    items(document, aspect)
        .iter()
        .copied()
        .filter(move |&item| named_term(document, item, naming).is_none())
}

fn named_term(document: &Document, item: NodeId, naming: Naming) -> Option<Term> {
    let node = &document.nodes[item];
    if node.kind == Kind::String { naming.term(&node.text) } else { None }
}

pub(super) fn parse(answer: &Answer) -> Document {
    Document::parse(answer.json).expect("the answer was read as JSON")
}

fn answer_document(answer: &Answer, terms: [&[Term]; 3]) -> Document {
    let mut document = parse(answer);
    let mut keys: Vec<_> = extra_keys(&document).collect();
    for aspect in Aspect::ALL {
        let mut items: Vec<_> = junk(&document, aspect, answer.naming).collect();
        items.extend(terms[aspect as usize].iter().map(|term| document.string(term.to_string())));
        keys.push(aspect_key(&mut document, aspect, items));
    }
    document.root = document.object(keys);
    document
}

fn gold_document(gold: &Gold) -> Document {
    let mut document = Document::default();
    let keys = Aspect::ALL.map(|aspect| {
        let items = gold.terms()[aspect as usize]
            .iter()
            .map(|term| document.string(term.to_string()))
            .collect();
        aspect_key(&mut document, aspect, items)
    });
    document.root = document.object(keys.into());
    document
}

fn aspect_key(document: &mut Document, aspect: Aspect, items: Vec<NodeId>) -> NodeId {
    let list = document.array(items);
    document.key(aspect.key().to_owned(), list)
}

/// The tree of `answer_document`, whose terms are IDs by now, as three lists, if it has no other
/// key and no item with children.
fn flat_lists(document: &Document, gold: &Gold) -> Option<[Vec<Places>; 3]> {
    let keys: [NodeId; 3] = document.children(document.root).try_into().ok()?;
    let lists = keys.map(|key| document.children(key));
    let places = |&item: &NodeId| {
        named_term(document, item, Naming(None)).map_or(Places::NOWHERE, gold.places())
    };
    let is_flat = lists.iter().copied().flatten().all(|&item| document.children(item).is_empty());
    is_flat.then(|| lists.map(|items| items.iter().map(places).collect()))
}
