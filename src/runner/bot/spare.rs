//! Working copies of a big bot that wait for its next match, where no overlay can stand in for a copy.

use std::sync::{Arc, Mutex};

use super::contents::Contents;
use crate::sandbox::Scratch;
use crate::support::pool::lock;

/// Each copy, with what was placed in it before its last match. They are removed when the bot is dropped.
#[derive(Clone, Default)]
pub(super) struct SpareCopies(Arc<Mutex<Vec<(Scratch, Contents)>>>);

impl SpareCopies {
    pub(super) fn take(&self) -> Option<(Scratch, Contents)> {
        lock(&self.0).pop()
    }

    pub(super) fn put(&self, copy: Scratch, placed: Contents) {
        lock(&self.0).push((copy, placed));
    }
}
