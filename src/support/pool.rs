//! Work spread over threads.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::support::interrupt::{self, CancelToken};
use crate::support::text::{Error, IoContext, Result};

/// The most matches at once.
pub(crate) const MAX_JOBS: usize = 1024;

/// One for each core.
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
    let queue = Mutex::new((items, None));
    let fail = |error: Error| _ = lock(&queue).1.get_or_insert(error);
    let next = || match &mut *lock(&queue) {
        (items, None) => items.next(),
        (_, Some(_)) => None,
    };
    let token = CancelToken::current();
    let take_items = || {
        token.obey();
        while let Some(item) = next() {
            interrupt::check()
                .and_then(|()| work(item))
                .unwrap_or_else(fail);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            let started = thread::Builder::new().spawn_scoped(scope, take_items);
            started
                .map(drop)
                .cannot(|| "start a thread")
                .unwrap_or_else(fail);
        }
        take_items();
    });
    lock(&queue).1.take().map_or(Ok(()), Err)
}

/// [`each`], which gives what `work` made of the items, in their order.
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

/// A panic in one thread is raised when the others have ended, so they need not panic too.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_item_is_done_once_with_all_the_jobs_at_work() {
        let (done, together) = (Mutex::new(Vec::new()), Barrier::new(3));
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
