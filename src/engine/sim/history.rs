//! The calls of a match so far, shared between its clones so that a clone costs the same at any length.

use std::sync::Arc;

use crate::engine::protocol::{Answer, Command};

/// What one call was answered with.
pub(super) enum PastCall {
    Command(Command),
    Answer { answer: Box<Answer>, overtime: bool },
}

/// A linked list of calls, with the latest at its head.
#[derive(Clone, Default)]
pub(super) struct CallHistory(Option<Arc<HistoryNode>>);

struct HistoryNode {
    call: PastCall,
    earlier: CallHistory,
}

impl CallHistory {
    pub(super) fn add(&mut self, call: PastCall) {
        let earlier = std::mem::take(self);
        self.0 = Some(Arc::new(HistoryNode { call, earlier }));
    }

    /// All the calls, in the order in which they were played.
    pub(super) fn calls(&self) -> Vec<&PastCall> {
        let nodes = std::iter::successors(self.0.as_deref(), |node| node.earlier.0.as_deref());
        let mut calls: Vec<&PastCall> = nodes.map(|node| &node.call).collect();
        calls.reverse();
        calls
    }
}

/// The nodes are dropped in a loop, since a long match would overflow the stack if each dropped the one before it.
impl Drop for CallHistory {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut node) = next.and_then(Arc::into_inner) {
            next = node.earlier.0.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_is_dropped_and_its_clone_keeps_what_they_shared() {
        let mut history = CallHistory::default();
        history.add(PastCall::Command(Command::pass()));
        let clone = history.clone();
        for _ in 0..300_000 {
            history.add(PastCall::Command(Command::pass()));
        }
        drop(history);
        assert_eq!(clone.calls().len(), 1);
    }
}
