//! The sandbox itself.
//!
//! The referee's `Remote` starts one helper for each cell. The helper walls itself in once, with namespaces or else
//! with Landlock, and with a system-call filter either way. After that a call costs little more than a `vfork`.

mod confined;
mod disk;
mod filter;
mod helper;
mod holdings;
mod identity;
mod mounts;
mod remote;
mod resources;
mod ruleset;
mod signals;
mod spawn;
mod system;
mod wire;

pub(crate) use helper::serve;
pub(super) use remote::Remote;

use std::io;

/// Whether programs under Landlock can signal all of their own processes.
pub(super) fn allows_own_signals() -> bool {
    ruleset::keeps_signals_in() || identity::gives_users_of_their_own()
}

/// Adds the step that failed to an error, since "Operation not permitted" alone helps nobody.
trait StepContext<T> {
    fn step(self, doing: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> StepContext<T> for Result<T, E> {
    fn step(self, doing: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {doing}: {}", error.into())))
    }
}

/// The result of a call to the C library, which is -1 on failure.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
