//! Notices when `require_reasoning_end` refuses everything, which no training run survives.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::status::Status;

const REFUSALS_BEFORE_WARNING: usize = 256;
/// A reply was accepted, or the warning was given.
const SETTLED: usize = usize::MAX;

#[derive(Default)]
pub struct RefusalWatch(AtomicUsize);

impl RefusalWatch {
    /// The warning to give, once, if these statuses complete a long start with only refusals.
    pub fn observe(&self, statuses: &[Status]) -> Option<String> {
        if self.0.load(Relaxed) == SETTLED {
            return None;
        }
        if statuses.iter().any(|&status| status != Status::UnfinishedReasoning) {
            self.0.store(SETTLED, Relaxed);
            return None;
        }
        let add = |count: usize| Some(count.saturating_add(statuses.len()));
        let count = self.0.fetch_update(Relaxed, Relaxed, add).ok().and_then(add)?;
        let is_due = count >= REFUSALS_BEFORE_WARNING && self.0.swap(SETTLED, Relaxed) != SETTLED;
        is_due.then(|| {
            format!(
                "require_reasoning_end has given 0 to all of the first {count} replies, because \
                 none shows the end of its reasoning. If the model has markers of its own, set \
                 reasoning_markers. If it does not reason, or the trainer strips its markers, turn \
                 require_reasoning_end off. Otherwise the token limit is too low."
            )
        })
    }
}
