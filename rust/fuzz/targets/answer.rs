//! Any text gets finite scores, an explanation that agrees, and the tree score of Zhang-Shasha,
//! however it is read.

#![no_main]

use std::sync::{Arc, LazyLock};

use bioreward_core::go::{self, Answer, Go, Gold, OntologyUse};
use bioreward_core::ontology::Ontology;
use bioreward_core::pubmedqa::{self, Label, PubMedQa};
use bioreward_core::reply::{Markers, Reply, ReplyRules};
use bioreward_core::scorer::Task;
use bioreward_core::status::Status;
use bioreward_core::term::{Aspect, Term};

static GOLD: LazyLock<Gold> = LazyLock::new(|| {
    r#"{"molecular_function": ["GO:0004672", "GO:0005524"], "biological_process": ["GO:0006468"]}"#
        .parse()
        .unwrap()
});
static ONTOLOGY: LazyLock<Arc<Ontology>> = LazyLock::new(|| {
    Ontology::from_obo(include_str!("../../../python/bioreward/go/sample.obo")).unwrap().into()
});
static RULES: LazyLock<ReplyRules> = LazyLock::new(|| ReplyRules {
    markers: Markers::with("◁think▷", "◁/think▷").unwrap(),
    require_reasoning_end: false,
});

/// Checks what holds for every reading, and returns the tree score if there are terms.
fn check(task: &Go, text: &str) -> Option<f64> {
    let names = task.metric_names();
    let mut metrics = vec![0.0; names.len()];
    let status = task.measure(text, &GOLD, Go::wanted(&names), &mut metrics);
    let metric = |name| metrics[names.iter().position(|&each| each == name).unwrap()];
    assert!(metrics.iter().all(|value| (0.0..=20_000.0).contains(value)));
    let mut few = vec![0.0; names.len()];
    task.measure(text, &GOLD, Go::wanted(&names[..2]), &mut few);
    assert_eq!(few[..2], metrics[..2]);
    let is_strict = metric("json_format_score") == 1.0;
    assert_eq!(task.explain(text, &GOLD).format_problems.is_empty(), is_strict);
    assert!(!is_strict || task.facts(text, &Default::default()).answers == 1.0);
    matches!(status, Status::Ok | Status::LooseFormat).then(|| metric("go_ted_score"))
}

/// Primary IDs, with their repeats, and the ancestors that are not among them.
fn propagated(lists: [&[Term]; 3]) -> [Vec<Term>; 3] {
    Aspect::ALL.map(|aspect| {
        let primary = |&term| ONTOLOGY.resolve(term).unwrap_or(term);
        let written: Vec<_> = lists[aspect as usize].iter().map(primary).collect();
        let mut list = ONTOLOGY.with_ancestors(&written, aspect);
        list.retain(|term| !written.contains(term));
        list.extend(written);
        list.sort();
        list
    })
}

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let _ = reply.parse::<Gold>();
    let _ = bioreward_core::json::distance(reply, "[1]");
    let Ok(text) = RULES.visible(Reply::new(reply)) else { return };
    let status =
        PubMedQa.measure(text, &Label::Yes, (), &mut [0.0; pubmedqa::Metrics::NAMES.len()]);
    assert_eq!(pubmedqa::format_problems(text).is_empty(), status == Status::Ok);
    assert_eq!(pubmedqa::facts(text).answers == 0.0, status == Status::NoAnswer);

    let with = |propagate, term_names, free_text| {
        Go::new(Some(OntologyUse { ontology: ONTOLOGY.clone(), propagate, term_names, free_text }))
    };
    check(&with(true, false, true), text);
    check(&with(true, true, false), text);
    let scores = check(&Go::default(), text).zip(check(&with(true, false, false), text));
    if let Some((as_written, with_ancestors)) = scores {
        let answer = Answer::find(text, Default::default()).unwrap();
        assert_eq!(as_written, go::tree_score_by_zhang_shasha(&answer, answer.terms(), &GOLD));
        let (terms, gold) = (propagated(answer.terms()), Gold::new(propagated(GOLD.terms())));
        let terms = terms.each_ref().map(Vec::as_slice);
        assert_eq!(with_ancestors, go::tree_score_by_zhang_shasha(&answer, terms, &gold.unwrap()));
    }
});
