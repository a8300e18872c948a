//! The visible text: the part of a reply that is graded, in every task.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::scorer::Status;

/// Everything through the last of these is reasoning.
pub const CLOSERS: [&str; 3] = ["</think>", "<|channel|>final<|message|>", "assistantfinal"];
/// One of these after the last closer means that the reasoning was cut off.
pub const OPENERS: [&str; 2] = ["<think>", "<|channel|>analysis"];
/// Bounds the work that one reply can cause. Real answers are a thousandth of this.
pub const MAX_VISIBLE_BYTES: usize = 1 << 20;
pub const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

const END_OF_TURN_TOKENS: [&str; 4] = ["</s>", "<eos>", "<end_of_turn>", "<｜end▁of▁sentence｜>"];
const MAX_TOKEN_NAME: usize = 32;

static CLOSER_FINDERS: LazyLock<[Finder; 3]> = LazyLock::new(|| CLOSERS.map(Finder::new));
static OPENER_FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| OPENERS.map(Finder::new));

/// What a model wrote.
#[derive(Clone, Copy, Debug)]
pub enum Reply<'a> {
    /// The whole reply, or any tail of it that includes its last closer.
    Text(&'a str),
    /// A reply known to be over the limit, which the caller need not convert to UTF-8.
    Oversized { closed: bool, reopened: bool },
}

impl<'a> Reply<'a> {
    /// The text to grade, or the status of a reply that has none.
    pub fn visible(self, require_reasoning_end: bool) -> Result<&'a str, Status> {
        let (text, closed, reopened) = match self {
            Self::Text(text) => {
                let end = reasoning_end(text.as_bytes());
                let text = &text[end.unwrap_or(0)..];
                let reopened =
                    OPENER_FINDERS.iter().any(|opener| opener.find(text.as_bytes()).is_some());
                (Some(text), end.is_some(), reopened)
            }
            Self::Oversized { closed, reopened } => (None, closed, reopened),
        };
        if reopened || (require_reasoning_end && !closed) {
            return Err(Status::UnfinishedReasoning);
        }
        text.filter(|text| text.len() <= MAX_VISIBLE_BYTES).map(trim).ok_or(Status::TooLong)
    }

    /// The bytes that scoring may have to read.
    pub fn size(self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Oversized { .. } => 0,
        }
    }
}

/// The offset just past the last closer.
///
/// Only forward search is vectorised, so this searches forwards in windows taken from the end:
/// reasoning before the answer is never read.
fn reasoning_end(text: &[u8]) -> Option<usize> {
    const WINDOW: usize = 1024;
    const OVERLAP: usize = 32;
    let mut end = text.len();
    loop {
        let start = end.saturating_sub(WINDOW);
        let mut last = None;
        for closer in CLOSER_FINDERS.iter() {
            while let Some(found) = closer.find(&text[last.unwrap_or(start)..end]) {
                last = Some(last.unwrap_or(start) + found + closer.needle().len());
            }
        }
        if last.is_some() || start == 0 {
            return last;
        }
        end = start + OVERLAP;
    }
}

fn trim(text: &str) -> &str {
    let mut text = text.trim_matches(SPACE);
    while let Some(rest) = strip_end_of_turn(text) {
        text = rest.trim_end_matches(SPACE);
    }
    text
}

fn strip_end_of_turn(text: &str) -> Option<&str> {
    let named_token = || {
        let through_name = text.strip_suffix("|>")?;
        let before_name =
            through_name.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let name_length = through_name.len() - before_name.len();
        before_name.strip_suffix("<|").filter(|_| (1..=MAX_TOKEN_NAME).contains(&name_length))
    };
    END_OF_TURN_TOKENS.iter().find_map(|token| text.strip_suffix(token)).or_else(named_token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closers_are_found_across_every_window_boundary() {
        for closer in CLOSERS {
            for length in 0..3000 {
                let answer = "x".repeat(length);
                let text = format!("{}</think>é{closer}{answer}", "é".repeat(700));
                assert_eq!(Reply::Text(&text).visible(true), Ok(answer.as_str()));
            }
        }
    }

    #[test]
    fn the_size_limit_applies_before_trimming() {
        let at_limit = " ".repeat(MAX_VISIBLE_BYTES);
        assert_eq!(Reply::Text(&at_limit).visible(false), Ok(""));
        assert_eq!(Reply::Text(&(at_limit + " ")).visible(false), Err(Status::TooLong));
    }

    #[test]
    fn only_well_formed_tokens_are_trimmed() {
        assert_eq!(trim(" a <|im_end|>\n</s><eos> "), "a");
        for kept in ["a<||>", "a<|x1|>", "<eos>a", &format!("a<|{}|>", "x".repeat(33))] {
            assert_eq!(trim(kept), kept);
        }
    }
}
