//! Rewards for biomedical reasoning. `docs/rewards.md` defines every score computed here.

pub mod batch;
pub mod go;
pub mod json;
pub mod ontology;
pub mod pubmedqa;
pub mod reply;
pub mod scorer;
pub mod ted;
