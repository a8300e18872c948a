//! Rewards for biomedical reasoning. `docs/rewards.md` defines every score computed here.

pub mod batch;
mod columns;
pub mod go;
pub mod json;
pub mod ontology;
pub mod pubmedqa;
pub mod reply;
pub mod scorer;
pub mod status;
pub mod ted;
pub mod term;
