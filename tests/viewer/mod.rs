//! Watching a match: its page in a real browser, and its live display in a real terminal.

#![cfg(unix)]

mod board;
pub mod browser;
mod firefox;
mod keyboard;
mod layout;
mod links;
mod live;
mod marks;
mod page;
mod rig;
mod terminal;
mod words;

use std::time::{Duration, Instant};

/// The first thing that `look` finds. Its error says what it saw instead, should that go on for a minute.
#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(start.elapsed() < Duration::from_secs(60), "{seen}"),
        }
        std::thread::sleep(Duration::from_millis(30));
    }
}
