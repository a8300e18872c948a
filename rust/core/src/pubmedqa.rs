//! PubMedQA: yes, no or maybe, in `<answer>` tags.

use std::str::FromStr;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::columns::columns;
use crate::reply::{CUT_OFF_HINT, SPACE};
use crate::scorer::Task;
use crate::status::Status;

columns! {
    Metrics { correct_label, format_reward, answered_yes, answered_no, answered_maybe }
}

columns! {
    /// What a reply did, apart from how well.
    Facts {
        /// 1 if the text ends inside a block.
        cut_off,
        /// The number of blocks.
        answers,
    }
}

/// Punctuation and Markdown that models put around a label.
const DECORATION: [char; 7] = ['.', '!', '*', '_', '`', '"', '\''];

static OPEN: LazyLock<Finder> = LazyLock::new(|| Finder::new("<answer>"));
static CLOSE: LazyLock<Finder> = LazyLock::new(|| Finder::new("</answer>"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Yes,
    No,
    Maybe,
}

impl Label {
    pub const ALL: [Self; 3] = [Self::Yes, Self::No, Self::Maybe];

    pub fn name(self) -> &'static str {
        ["yes", "no", "maybe"][self as usize]
    }
}

#[derive(Debug, thiserror::Error)]
#[error("bad gold: {0:?} is not \"yes\", \"no\" or \"maybe\"")]
pub struct LabelError(String);

impl FromStr for Label {
    type Err = LabelError;

    fn from_str(text: &str) -> Result<Self, LabelError> {
        Self::ALL
            .into_iter()
            .find(|label| label.name() == text)
            .ok_or_else(|| LabelError(text.chars().take(40).collect()))
    }
}

/// The last block of a reply.
pub struct Answer<'a> {
    pub text: &'a str,
    pub label: Option<Label>,
    /// How many blocks the reply has.
    pub blocks: usize,
}

impl<'a> Answer<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let (mut last, mut blocks, mut rest) = (None, 0, text);
        while let Some(close) = CLOSE.find(rest.as_bytes()) {
            let mut inside = &rest[..close];
            while let Some(open) = OPEN.find(inside.as_bytes()) {
                inside = &inside[open + OPEN.needle().len()..];
            }
            if inside.len() < close {
                last = Some(inside);
                blocks += 1;
            }
            rest = &rest[close + CLOSE.needle().len()..];
        }
        let text = last?.trim_matches(|c| SPACE.contains(&c) || DECORATION.contains(&c));
        // No other character lower-cases to a letter of the three labels.
        let label = Label::ALL.into_iter().find(|label| text.eq_ignore_ascii_case(label.name()));
        Some(Self { text, label, blocks })
    }
}

fn ends_in_block(text: &str) -> bool {
    let last_open = OPEN.find_iter(text.as_bytes()).last();
    last_open.is_some_and(|open| CLOSE.find(&text.as_bytes()[open..]).is_none())
}

pub fn facts(text: &str) -> Facts {
    let blocks = Answer::find(text).map_or(0, |answer| answer.blocks);
    Facts { cut_off: f64::from(ends_in_block(text)), answers: blocks as f64 }
}

/// Why a visible text earns no format credit.
pub fn format_problems(text: &str) -> Vec<String> {
    let Some(answer) = Answer::find(text) else {
        return vec![match ends_in_block(text) {
            true => format!("<answer> is never closed; {CUT_OFF_HINT} the closing tag"),
            false => "there is no <answer>...</answer> block".to_owned(),
        }];
    };
    let mut problems = Vec::new();
    if answer.blocks > 1 {
        problems.push(format!("there are {} <answer> blocks; the last was graded", answer.blocks));
    }
    if answer.label.is_none() {
        problems.push(format!("the label {:?} is not yes, no or maybe", answer.text));
    }
    problems
}

pub struct PubMedQa;

impl Task for PubMedQa {
    type Gold = Label;
    type Wanted = ();

    fn metric_names(&self) -> Vec<&'static str> {
        Metrics::NAMES.to_vec()
    }

    fn wanted(_: &[&str]) {}

    fn measure(&self, text: &str, gold: &Label, (): (), mut row: &mut [f64]) -> Status {
        let Some(Answer { label, blocks, .. }) = Answer::find(text) else {
            return Status::NoAnswer;
        };
        let well_formed = blocks == 1 && label.is_some();
        let answered = |each| f64::from(label == Some(each));
        Metrics {
            correct_label: answered(*gold),
            format_reward: f64::from(well_formed),
            answered_yes: answered(Label::Yes),
            answered_no: answered(Label::No),
            answered_maybe: answered(Label::Maybe),
        }
        .write(&mut row);
        if well_formed { Status::Ok } else { Status::LooseFormat }
    }
}
