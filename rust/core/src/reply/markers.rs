//! The markers around a model's reasoning, and the search for them from the end of a reply.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, Input, Match, MatchKind, packed};
use memchr::memmem::Finder;
use memchr::{memchr2, memrchr2};

/// Each model family's opener, and its closers. A new one must pass `worth_searching`.
const FAMILIES: &[(&str, &[&str])] = &[
    // Qwen, DeepSeek, GLM, Kimi and most others
    ("<think>", &["</think>"]),
    // gpt-oss, with its special tokens and without; it may announce that the answer is JSON
    (
        "<|channel|>analysis",
        &[
            "<|channel|>final<|message|>",
            "<|channel|>final <|constrain|>json<|message|>",
            "assistantfinal",
            "assistantfinal json",
        ],
    ),
    // MedGemma
    ("<unused94>", &["<unused95>"]),
    // Gemma 4
    ("<|channel>", &["<channel|>"]),
    // Mistral
    ("[THINK]", &["[/THINK]"]),
    // Seed-OSS
    ("<seed:think>", &["</seed:think>"]),
    // MiniMax M3
    ("<mm:think>", &["</mm:think>"]),
    // Hy3
    ("<think:opensource>", &["</think:opensource>"]),
    // Command
    ("<|START_THINKING|>", &["<|END_THINKING|>"]),
    // Kimi K3
    ("<|open|>think<|sep|>", &["<|close|>think<|sep|>"]),
    // Muse, with its special tokens and without
    ("to=self<|message|>", &["assistant to=user<|message|>", "assistant to=user"]),
    // Inkling
    ("<|content_thinking|>", &["<|content_text|>"]),
];
/// Every window is read with a margin of the longest marker's size.
const MAX_MARKER_BYTES: usize = 100;

/// Windows start small, so that little reasoning is read, and grow, so that a long search needs few.
const WINDOW: Range<usize> = 512..64 << 10;
/// No more than this is taken as one window: a reply without reasoning is read whole anyway.
const LAST_WINDOW: usize = 2048;

#[derive(Clone, Debug)]
pub struct Markers {
    /// Finds them all in one pass. The openers come first.
    finder: AhoCorasick,
    /// The same with vector code, if the processor and the markers allow. `finder` would not choose
    /// it: it stops at every `a`, the start of `assistantfinal`, which takes three times as long.
    fast_finder: Option<Arc<packed::Searcher>>,
    opener_count: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum MarkerError {
    #[error(
        "each of reasoning_markers must be more than space, and at most {MAX_MARKER_BYTES} bytes"
    )]
    Size,
    #[error(
        "with these reasoning_markers, the opener {0:?} holds the closer {1:?}, so cut-off \
         reasoning would look finished"
    )]
    OpenerHoldsCloser(String, String),
}

/// What the markers say about a text.
pub(super) struct Reasoning {
    /// The position just past the closer that ends last.
    pub end: Option<usize>,
    /// Whether an opener follows that, which means that the reasoning was cut off.
    pub is_open: bool,
}

/// Text that is read one window at a time, so that only its end need ever become UTF-8.
pub trait Windowed {
    type Window: AsRef<[u8]>;
    type Error;

    /// The number of positions, which may be bytes or characters.
    fn length(&self) -> usize;
    /// The UTF-8 of a range of positions.
    fn window(&self, range: Range<usize>) -> Result<Self::Window, Self::Error>;
    /// How many positions some UTF-8 takes up.
    fn length_of(bytes: &[u8]) -> usize;
}

impl<'a> Windowed for &'a str {
    type Window = &'a [u8];
    type Error = Infallible;

    fn length(&self) -> usize {
        self.len()
    }

    fn window(&self, range: Range<usize>) -> Result<&'a [u8], Infallible> {
        Ok(&self.as_bytes()[range])
    }

    fn length_of(bytes: &[u8]) -> usize {
        bytes.len()
    }
}

impl Default for Markers {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Markers> = LazyLock::new(|| Markers::of(FAMILIES));
        BUILT_IN.clone()
    }
}

impl Markers {
    /// The built-in markers, and one more pair.
    pub fn with(opener: &str, closer: &str) -> Result<Self, MarkerError> {
        if [opener, closer].iter().any(|m| m.trim().is_empty() || m.len() > MAX_MARKER_BYTES) {
            return Err(MarkerError::Size);
        }
        let closers = [closer];
        let families = [FAMILIES, &[(opener, &closers)]].concat();
        for &(opener, _) in &families {
            let mut closers = families.iter().flat_map(|(_, closers)| *closers);
            if let Some(&closer) = closers.find(|&closer| opener.contains(closer)) {
                return Err(MarkerError::OpenerHoldsCloser(opener.to_owned(), closer.to_owned()));
            }
        }
        Ok(Self::of(&families))
    }

    fn of(families: &[(&str, &[&str])]) -> Self {
        let openers = families.iter().map(|(opener, _)| opener);
        let closers = families.iter().flat_map(|(_, closers)| *closers);
        let markers: Vec<_> = openers.chain(closers).collect();
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&markers);
        let mut fast =
            packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder();
        Self {
            finder: finder.expect("markers are few and short"),
            fast_finder: fast.extend(&markers).build().map(Arc::new),
            opener_count: families.len(),
        }
    }

    fn find(&self, window: &[u8], from: usize) -> Option<Match> {
        match &self.fast_finder {
            Some(fast) => fast.find_in(window, (from..window.len()).into()),
            None => self.finder.find(Input::new(window).range(from..)),
        }
    }

    /// Only forward search is vectorised, so this searches forwards in windows taken from the
    /// end: reasoning before the answer is never read.
    pub(super) fn reasoning<T: Windowed>(&self, text: &T) -> Result<Reasoning, T::Error> {
        let (mut unread, mut last_opener) = (text.length(), None);
        loop {
            // A window answers for the markers that end in it, wherever they start.
            let size = ((text.length() - unread) / 4).clamp(WINDOW.start, WINDOW.end);
            let start = if unread <= LAST_WINDOW { 0 } else { unread.saturating_sub(size) };
            let margin = start.saturating_sub(self.finder.max_pattern_len());
            let window = text.window(margin..unread)?;
            let position = |offset| margin + T::length_of(&window.as_ref()[..offset]);

            let (opener, closer) = self.last_in(window.as_ref());
            last_opener = last_opener.max(opener.map(position));
            let end = closer.map(position).filter(|&end| end > start);
            if end.is_some() || start == 0 {
                let is_open = last_opener.is_some_and(|opener| opener >= end.unwrap_or(0));
                return Ok(Reasoning { end, is_open });
            }
            unread = start;
        }
    }

    /// Every built-in marker has `<`, `K` or `assistant` in it, and answers seldom do. Those
    /// are found in a third of the time that the markers take.
    fn worth_searching(&self, window: &[u8]) -> Option<Range<usize>> {
        static WORD: LazyLock<Finder> = LazyLock::new(|| Finder::new("assistant"));
        if self.opener_count > FAMILIES.len() || WORD.find(window).is_some() {
            return Some(0..window.len());
        }
        let (first, last) = (memchr2(b'<', b'K', window)?, memrchr2(b'<', b'K', window)?);
        let reach = self.finder.max_pattern_len();
        Some(first.saturating_sub(reach)..window.len().min(last + reach))
    }

    /// Where the last opener starts, and where the last closer ends.
    fn last_in(&self, window: &[u8]) -> (Option<usize>, Option<usize>) {
        let (mut opener, mut closer) = (None, None);
        let Some(Range { start: mut from, end }) = self.worth_searching(window) else {
            return (None, None);
        };
        while let Some(found) = self.find(&window[..end], from) {
            if found.pattern().as_usize() < self.opener_count {
                opener = Some(found.start());
            } else {
                closer = closer.max(Some(found.end()));
            }
            // Markers may overlap.
            from = found.start() + 1;
        }
        (opener, closer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_found_across_every_window_boundary() {
        let markers = Markers::default();
        for &(opener, closers) in FAMILIES {
            for length in 0..3000 {
                let (before, after) =
                    ("</think>".to_owned() + &"é".repeat(1100), "x".repeat(length));
                let read = |marker| {
                    let Ok(found) = markers.reasoning(&&*format!("{before}{marker}{after}"));
                    (found.end, found.is_open)
                };
                assert_eq!(read(opener), (Some("</think>".len()), true));
                for closer in closers {
                    assert_eq!(read(closer), (Some(before.len() + closer.len()), false));
                }
            }
        }
    }
}
