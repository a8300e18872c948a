//! Any text gets finite scores, an explanation that agrees, and the tree score of Zhang-Shasha.

#![no_main]

use std::sync::LazyLock;

use bioreward_core::go::{self, Answer, Go, Gold};
use bioreward_core::pubmedqa::{Label, PubMedQa};
use bioreward_core::reply::{Reply, ReplyRules};
use bioreward_core::scorer::Task;
use bioreward_core::status::Status;

static GOLD: LazyLock<Gold> = LazyLock::new(|| {
    r#"{"molecular_function": ["GO:0004672", "GO:0005524"], "biological_process": ["GO:0006468"]}"#
        .parse()
        .unwrap()
});

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let _ = reply.parse::<Gold>();
    let _ = bioreward_core::json::distance(reply, "[1]");
    let Ok(text) = ReplyRules::default().visible(Reply::new(reply)) else { return };
    PubMedQa.measure(text, &Label::Yes, &mut vec![0.0; PubMedQa.metric_names().len()]);

    let task = Go::default();
    let mut metrics = vec![0.0; task.metric_names().len()];
    let status = task.measure(text, &GOLD, &mut metrics);
    let metric = |name| metrics[task.metric_names().iter().position(|&each| each == name).unwrap()];
    assert!(metrics.iter().all(|value| (0.0..=10_000.0).contains(value)));
    assert_eq!(
        go::explain(text, &GOLD).format_problems.is_empty(),
        metric("json_format_score") == 1.0
    );
    if matches!(status, Status::Ok | Status::LooseFormat) {
        let answer = Answer::find(text).unwrap();
        assert_eq!(metric("go_ted_score"), go::tree_score_by_zhang_shasha(&answer, &GOLD));
    }
});
