//! Asking work to stop, so that every process is ended and every working copy removed on the way out.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::text::{Error, Result};

/// Stops one piece of work, such as a tournament. Each thread that does the work [obeys](CancelToken::obey) it.
#[derive(Clone, Default)]
pub(crate) struct CancelToken(Arc<AtomicBool>);

thread_local! {
    static OBEYED: RefCell<CancelToken> = RefCell::default();
}

impl CancelToken {
    /// The token that this thread obeys.
    pub(crate) fn current() -> CancelToken {
        OBEYED.with_borrow(CancelToken::clone)
    }

    /// Makes this the token that [`requested`] and [`check`] look at, on this thread.
    pub(crate) fn obey(&self) {
        OBEYED.set(self.clone());
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The flag that cancels the work when it is set, for a signal handler.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    pub(crate) fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Whether this thread's work is cancelled. Whatever waits or loops for long looks at this at least ten times a second.
pub(crate) fn requested() -> bool {
    OBEYED.with_borrow(CancelToken::is_cancelled)
}

/// Fails if this thread's work is cancelled.
pub(crate) fn check() -> Result<()> {
    if requested() {
        Err(Error::interrupted())
    } else {
        Ok(())
    }
}
