//! Runs a job over a batch, on threads that live only for the call.
//!
//! A global pool would be cheaper to start, but its threads do not survive `fork`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Rows that a thread claims at a time: enough to hide the lock, few enough to share the tail.
const CHUNK_ROWS: usize = 128;
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Reading the clock after every small reply would show in the profile.
const BYTES_BETWEEN_CLOCK_READS: usize = 16 << 10;

/// Work that fills one row of numbers, and returns one value, for each index.
pub trait Job: Sync {
    type Output: Send + Clone;
    type Error: Send;

    fn rows(&self) -> usize;
    fn row_width(&self) -> usize;
    /// Roughly how much text row `index` has to read.
    fn size(&self, index: usize) -> usize;
    fn run(&self, index: usize, row: &mut [f64]) -> Result<Self::Output, Self::Error>;
}

pub struct Results<T> {
    /// The rows, end to end.
    pub values: Vec<f64>,
    pub outputs: Vec<T>,
}

#[derive(Debug, PartialEq)]
pub enum Stopped<E, I> {
    /// The first row that failed, however many threads ran.
    Failed {
        index: usize,
        error: E,
    },
    Interrupted(I),
}

/// Runs `job` on up to `workers` threads, the caller's among them.
///
/// `poll` is called on the caller's thread about twenty times a second, and an error from it
/// stops the batch. `placeholder` stands in for outputs until they are computed.
pub fn run<J: Job, I>(
    job: &J,
    placeholder: J::Output,
    workers: usize,
    mut poll: impl FnMut() -> Result<(), I>,
) -> Result<Results<J::Output>, Stopped<J::Error, I>> {
    let width = job.row_width();
    let mut values = vec![0.0; job.rows() * width];
    let mut outputs = vec![placeholder; job.rows()];
    let chunks = Mutex::new(
        values.chunks_mut(CHUNK_ROWS * width).zip(outputs.chunks_mut(CHUNK_ROWS)).enumerate(),
    );
    let failures = Mutex::new(Vec::new());
    let (failed, interrupted) = (AtomicBool::new(false), AtomicBool::new(false));

    // Chunks are claimed in order and run to their own first failure, so the lowest is found.
    let work = |after_row: &mut dyn FnMut(usize)| {
        while !failed.load(Relaxed) {
            let Some((chunk, (values, outputs))) = chunks.lock().unwrap().next() else { return };
            for ((index, row), output) in
                (chunk * CHUNK_ROWS..).zip(values.chunks_mut(width)).zip(outputs)
            {
                if interrupted.load(Relaxed) {
                    return;
                }
                match job.run(index, row) {
                    Ok(value) => *output = value,
                    Err(error) => {
                        failed.store(true, Relaxed);
                        return failures.lock().unwrap().push((index, error));
                    }
                }
                after_row(index);
            }
        }
    };

    let mut interruption = None;
    let mut check = || {
        if let Err(error) = poll() {
            interrupted.store(true, Relaxed);
            interruption.get_or_insert(error);
        }
    };
    thread::scope(|scope| {
        let (alive, all_done) = mpsc::channel::<()>();
        for _ in 1..workers.min(job.rows().div_ceil(CHUNK_ROWS)) {
            let alive = alive.clone();
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                work(&mut |_| {});
                drop(alive);
            });
        }
        drop(alive);

        let (mut bytes, mut last_poll) = (0, Instant::now());
        work(&mut |index| {
            bytes += job.size(index) + 1;
            if bytes >= BYTES_BETWEEN_CLOCK_READS {
                bytes = 0;
                if last_poll.elapsed() >= POLL_INTERVAL {
                    check();
                    last_poll = Instant::now();
                }
            }
        });
        while all_done.recv_timeout(POLL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            check();
        }
    });

    if let Some(interruption) = interruption {
        return Err(Stopped::Interrupted(interruption));
    }
    match failures.into_inner().unwrap().into_iter().min_by_key(|&(index, _)| index) {
        Some((index, error)) => Err(Stopped::Failed { index, error }),
        None => Ok(Results { values, outputs }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Count {
        rows: usize,
        fails_from: usize,
        delay: Duration,
    }

    impl Job for Count {
        type Output = usize;
        type Error = ();

        fn rows(&self) -> usize {
            self.rows
        }
        fn row_width(&self) -> usize {
            2
        }
        fn size(&self, _: usize) -> usize {
            BYTES_BETWEEN_CLOCK_READS
        }
        fn run(&self, index: usize, row: &mut [f64]) -> Result<usize, ()> {
            thread::sleep(self.delay);
            row[1] = index as f64;
            if index < self.fails_from { Ok(index) } else { Err(()) }
        }
    }

    #[test]
    fn rows_keep_their_order_on_any_number_of_threads() {
        for (rows, workers) in [(0, 1), (1, 8), (1000, 1), (1000, 3)] {
            let job = Count { rows, fails_from: rows, delay: Duration::ZERO };
            let results = run(&job, 0, workers, || Ok::<_, ()>(())).unwrap();
            assert!(results.outputs.into_iter().eq(0..rows));
            assert!(results.values.into_iter().eq((0..rows).flat_map(|index| [0.0, index as f64])));
        }
    }

    #[test]
    fn the_first_failure_is_reported() {
        let job = Count { rows: 1000, fails_from: 127, delay: Duration::from_micros(50) };
        assert_eq!(
            run(&job, 0, 4, || Ok::<_, ()>(())).err(),
            Some(Stopped::Failed { index: 127, error: () })
        );
    }

    #[test]
    fn polling_stops_every_thread() {
        let job =
            Count { rows: 1_000_000, fails_from: usize::MAX, delay: Duration::from_millis(5) };
        assert_eq!(run(&job, 0, 4, || Err("stop")).err(), Some(Stopped::Interrupted("stop")));
    }
}
