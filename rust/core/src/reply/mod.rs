//! The visible text: the part of a reply that is graded, in every task.

mod markers;
mod refusals;

use std::ops::Deref;

pub use markers::{MarkerError, Markers, Windowed};
pub use refusals::RefusalWatch;

use crate::status::Status;

/// Bounds the work that one reply can cause. Real answers are a thousandth of this.
const MAX_VISIBLE_BYTES: usize = 1 << 20;
pub const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// The start of a sentence for an explanation of an answer that ends mid-way.
pub(crate) const CUT_OFF_HINT: &str = "a stop string or the token limit may have cut";

/// Command and Kimi K3 wrap their answers.
const START_OF_ANSWER_TOKENS: &[&str] =
    &["<|START_RESPONSE|>", "<|START_TEXT|>", "<|open|>response<|sep|>"];
const END_OF_TURN_TOKENS: &[&str] = &[
    "</s>",
    "<eos>",
    "<end_of_turn>",
    "<｜end▁of▁sentence｜>",
    "<turn|>",
    "<seed:eos>",
    "<｜hy_eos:opensource｜>",
    "[e~[",
    "</assistant>",
    "<|close|>response<|sep|>",
    "<|close|>message<|sep|>",
];
const MAX_TOKEN_NAME: usize = 32;

/// What a model wrote, with its text held as `S`.
#[derive(Clone, Copy, Debug)]
pub struct Reply<S> {
    /// All of it or the part after its reasoning, unless that is known to be too long.
    text: Option<S>,
    /// What is already known of the reasoning, apart from what `text` shows.
    has_closed: bool,
    is_open: bool,
}

impl<S: Deref<Target = str>> Reply<S> {
    pub fn new(text: S) -> Self {
        Self { text: Some(text), has_closed: false, is_open: false }
    }

    /// The same reply as `new` would give, without converting more of `text` than is graded.
    pub fn from_end<T>(text: &T, rules: &ReplyRules) -> Result<Self, T::Error>
    where
        T: Windowed<Window = S>,
    {
        let reasoning = rules.markers.reasoning(text)?;
        let rest = reasoning.end.unwrap_or(0)..text.length();
        Ok(Self {
            text: (rest.len() <= MAX_VISIBLE_BYTES).then(|| text.window(rest)).transpose()?,
            has_closed: reasoning.end.is_some(),
            is_open: reasoning.is_open,
        })
    }

    /// Records that the reasoning came, finished, in a field of its own.
    pub fn after_reasoning(self) -> Self {
        Self { has_closed: true, ..self }
    }

    pub fn as_deref(&self) -> Reply<&str> {
        Reply { text: self.text.as_deref(), has_closed: self.has_closed, is_open: self.is_open }
    }

    /// The bytes that scoring may have to read.
    pub fn size(&self) -> usize {
        self.text.as_deref().map_or(0, str::len)
    }
}

/// The settings that decide what is visible of a reply.
#[derive(Clone, Debug, Default)]
pub struct ReplyRules {
    pub markers: Markers,
    pub require_reasoning_end: bool,
}

impl ReplyRules {
    /// The text to grade, or the status of a reply that has none.
    pub fn visible<'a>(&self, reply: Reply<&'a str>) -> Result<&'a str, Status> {
        let text = reply.text.unwrap_or_default();
        fetch_end(text);
        let Ok(reasoning) = self.markers.reasoning(&text);
        let has_closed = reply.has_closed || reasoning.end.is_some();
        if reply.is_open || reasoning.is_open || (self.require_reasoning_end && !has_closed) {
            return Err(Status::UnfinishedReasoning);
        }
        let rest = reply.text.map(|text| &text[reasoning.end.unwrap_or(0)..]);
        rest.filter(|text| text.len() <= MAX_VISIBLE_BYTES).map(trim).ok_or(Status::TooLong)
    }
}

/// The end of a long reply has usually left the cache. Asking for all of a typical answer at once
/// waits for memory once, where the search would wait again every few lines.
fn fetch_end(text: &str) {
    const CACHE_LINE: usize = 64;
    const LINES: usize = 20;
    if let Some(end) = text.as_bytes().last_chunk::<{ LINES * CACHE_LINE }>() {
        std::hint::black_box(end.iter().step_by(CACHE_LINE).fold(0, |all, byte| all ^ byte));
    }
}

fn trim(text: &str) -> &str {
    let mut text = text.trim_matches(SPACE);
    if let Some(rest) = START_OF_ANSWER_TOKENS.iter().find_map(|token| text.strip_prefix(token)) {
        text = rest.trim_start_matches(SPACE);
    }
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
    fn the_size_limit_applies_before_trimming() {
        let rules = ReplyRules::default();
        let at_limit = " ".repeat(MAX_VISIBLE_BYTES);
        assert_eq!(rules.visible(Reply::new(&at_limit)), Ok(""));
        assert_eq!(rules.visible(Reply::new(&(at_limit + " "))), Err(Status::TooLong));
    }

    #[test]
    fn only_well_formed_tokens_are_trimmed() {
        assert_eq!(trim(" a <|im_end|>\n</s><eos> "), "a");
        for kept in ["a<||>", "a<|x1|>", "<eos>a", &format!("a<|{}|>", "x".repeat(33))] {
            assert_eq!(trim(kept), kept);
        }
    }
}
