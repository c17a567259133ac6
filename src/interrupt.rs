//! Asking work to stop, so that every process is ended and every working copy removed on the way out.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::TERM_SIGNALS;

use crate::text::{Error, IoContext, Result};

/// Stops one piece of work, such as a tournament. Each thread that does the work [obeys](CancelToken::obey) it.
#[derive(Clone, Default)]
pub(crate) struct CancelToken(Arc<AtomicBool>);

static IGNORES_HANGUPS: AtomicBool = AtomicBool::new(false);

thread_local! {
    static OBEYED: RefCell<CancelToken> = RefCell::default();
}

impl CancelToken {
    /// The token that this thread obeys.
    pub(crate) fn current() -> CancelToken {
        OBEYED.with_borrow(CancelToken::clone)
    }

    pub(crate) fn obey(&self) {
        OBEYED.set(self.clone());
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Has Ctrl-C, `kill` and a closed terminal cancel this thread's work. A subcommand with something to clean up calls
/// this first; the library leaves its caller's signals alone.
pub(crate) fn listen() -> Result<CancelToken> {
    let token = CancelToken::current();
    for signal in stop_signals() {
        signal_hook::flag::register(signal, Arc::clone(&token.0)).cannot(|| "listen for Ctrl-C")?;
    }
    Ok(token)
}

/// Calls `stop` at the first of those signals, from a thread of its own.
#[cfg(unix)]
pub(crate) fn on_signal(stop: impl FnOnce() + Send + 'static) -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(stop_signals()).cannot(|| "listen for Ctrl-C")?;
    std::thread::spawn(move || {
        signals.forever().next();
        stop();
    });
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn on_signal(_stop: impl FnOnce() + Send + 'static) -> Result<()> {
    Err(Error::new("this needs Linux"))
}

/// Has a closed terminal stop no work. That is what somebody who starts a command with `nohup` asks for.
pub(crate) fn ignore_hangups() {
    IGNORES_HANGUPS.store(true, Ordering::Relaxed);
}

fn stop_signals() -> Vec<std::ffi::c_int> {
    #[cfg(unix)]
    let hangup = [signal_hook::consts::SIGHUP];
    #[cfg(not(unix))]
    let hangup = [];
    if IGNORES_HANGUPS.load(Ordering::Relaxed) { TERM_SIGNALS.to_vec() } else { [TERM_SIGNALS, &hangup].concat() }
}

/// Whether this thread's work is cancelled. Whatever waits or loops for long looks at this at least ten times a second.
pub(crate) fn requested() -> bool {
    OBEYED.with_borrow(CancelToken::is_cancelled)
}

/// An error, if this thread's work is cancelled.
pub(crate) fn check() -> Result<()> {
    if requested() { Err(Error::interrupted()) } else { Ok(()) }
}
