//! How far a reply got: whether it has visible text, an answer, and the strict format.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    LooseFormat,
    NoTerms,
    NoAnswer,
    UnfinishedReasoning,
    TooLong,
}

impl Status {
    pub const ALL: [Self; 6] = [
        Self::Ok,
        Self::LooseFormat,
        Self::NoTerms,
        Self::NoAnswer,
        Self::UnfinishedReasoning,
        Self::TooLong,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::LooseFormat => "loose_format",
            Self::NoTerms => "no_terms",
            Self::NoAnswer => "no_answer",
            Self::UnfinishedReasoning => "unfinished_reasoning",
            Self::TooLong => "too_long",
        }
    }
}
