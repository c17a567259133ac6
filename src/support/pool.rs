//! Work spread over threads.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::support::interrupt::{self, CancelToken};
use crate::support::text::{Error, IoContext, Result};

/// The most matches that may be played at once.
pub(crate) const MAX_JOBS: usize = 1024;

/// How many matches are played at once without `--jobs`: one for each core.
pub(crate) fn default_jobs() -> usize {
    thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MAX_JOBS)
}

/// Does `work` on each of `items`, on `jobs` threads, taking them in order and only as they are needed.
///
/// After an error or Ctrl-C no more is begun; the first error is returned when what was begun has ended.
pub(crate) fn each<T>(
    jobs: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let threads = jobs.min(items.size_hint().1.unwrap_or(jobs));
    let queue = Queue(Mutex::new(QueueState {
        items,
        first_error: None,
    }));
    let token = CancelToken::current();
    thread::scope(|scope| {
        for _ in 1..threads {
            let started =
                thread::Builder::new().spawn_scoped(scope, || queue.work_through(&token, &work));
            if let Err(error) = started.cannot(|| "start a thread") {
                queue.fail(error);
            }
        }
        queue.work_through(&token, &work);
    });
    lock(&queue.0).first_error.take().map_or(Ok(()), Err)
}

/// The items that the threads of [`each`] share.
struct Queue<I>(Mutex<QueueState<I>>);

struct QueueState<I> {
    items: I,
    first_error: Option<Error>,
}

impl<I: Iterator> Queue<I> {
    /// Does `work` on one item after another, until none is left or any thread has failed.
    fn work_through(&self, token: &CancelToken, work: impl Fn(I::Item) -> Result<()>) {
        token.obey();
        while let Some(item) = self.take() {
            if let Err(error) = interrupt::check().and_then(|()| work(item)) {
                self.fail(error);
            }
        }
    }

    fn take(&self) -> Option<I::Item> {
        let mut state = lock(&self.0);
        if state.first_error.is_some() {
            return None;
        }
        state.items.next()
    }

    fn fail(&self, error: Error) {
        lock(&self.0).first_error.get_or_insert(error);
    }
}

/// Like [`each`], but returns what `work` made of the items, in their order.
pub(crate) fn map<T, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let made = Mutex::new(Vec::new());
    each(jobs, items.enumerate(), |(at, item)| {
        work(item).map(|result| lock(&made).push((at, result)))
    })?;
    let mut made = std::mem::take(&mut *lock(&made));
    made.sort_unstable_by_key(|&(at, _)| at);
    Ok(made.into_iter().map(|(_, result)| result).collect())
}

/// Locks `mutex` even if a thread has panicked with it. That panic is raised when the threads are joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_item_is_done_once_with_all_the_jobs_at_work() {
        let done = Mutex::new(Vec::new());
        let together = Barrier::new(3);
        let work = |item: u32| {
            together.wait();
            lock(&done).push(item);
            Ok(())
        };
        each(3, 0..30, work).unwrap();
        lock(&done).sort_unstable();
        assert_eq!(*lock(&done), (0..30).collect::<Vec<_>>());
    }

    #[test]
    fn a_token_stops_the_threads_of_its_own_work_and_no_others() {
        let cancelled = || {
            let token = CancelToken::current();
            each(3, 0u64.., |item| {
                if item == 50 {
                    token.cancel();
                }
                Ok(())
            })
            .unwrap_err()
            .kind()
        };
        assert_eq!(
            thread::spawn(cancelled).join().unwrap(),
            crate::support::text::ErrorKind::Interrupted
        );
        each(3, 0..100, |_| Ok(())).unwrap();
    }

    #[test]
    fn an_error_ends_even_endless_work() {
        let error = each(2, 0u64.., |item| {
            if item == 50 {
                Err(Error::new("fifty"))
            } else {
                Ok(())
            }
        })
        .unwrap_err();
        assert_eq!(error.message(), "fifty");
    }
}
