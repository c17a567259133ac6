//! Stopping at Ctrl-C, `kill` or a closed terminal. The library leaves its caller's signals alone.

use std::ffi::c_int;
use std::sync::LazyLock;

use signal_hook::consts::TERM_SIGNALS;

use crate::support::interrupt::CancelToken;
use crate::support::text::{IoContext, Result};

/// A closed terminal is not among them under `nohup`, which starts a command with that signal ignored.
static STOP_SIGNALS: LazyLock<Vec<c_int>> = LazyLock::new(|| {
    #[cfg(unix)]
    if !crate::sandbox::is_hangup_ignored() {
        return [TERM_SIGNALS, &[signal_hook::consts::SIGHUP]].concat();
    }
    TERM_SIGNALS.to_vec()
});

/// Has those signals cancel this thread's work. A subcommand with something to clean up calls this first.
pub(super) fn listen() -> Result<CancelToken> {
    let token = CancelToken::current();
    for &signal in &*STOP_SIGNALS {
        signal_hook::flag::register(signal, token.flag()).cannot(|| "listen for Ctrl-C")?;
    }
    Ok(token)
}

/// Calls `stop` at the first of those signals, from a thread of its own.
#[cfg(unix)]
pub(super) fn on_signal(stop: impl FnOnce() + Send + 'static) -> Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new(&*STOP_SIGNALS).cannot(|| "listen for Ctrl-C")?;
    std::thread::spawn(move || {
        signals.forever().next();
        stop();
    });
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn on_signal(_stop: impl FnOnce() + Send + 'static) -> Result<()> {
    Err(crate::support::text::Error::new("this needs Linux"))
}
