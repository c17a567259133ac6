//! The changes to a list, such as a file's lines, of which most stays the same from one call to the next.

use serde::Serialize;

/// One step along the old list. What is left of that after the last step is dropped.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(super) enum Edit<T> {
    /// Keeps this many items, or drops them if it is negative.
    Pass(isize),
    Insert(T),
}

/// The steps that make `new` of `old`. They are few where the items are distinct and keep their order.
pub(super) fn edits<'a, T: PartialEq + ToOwned + ?Sized + 'a>(
    old: impl IntoIterator<Item = &'a T>,
    new: impl IntoIterator<Item = &'a T>,
) -> Vec<Edit<T::Owned>> {
    let old: Vec<&T> = old.into_iter().collect();
    let mut rest = &old[..];
    let mut steps = Vec::new();
    for item in new {
        let Some(dropped) = rest.iter().position(|&known| known == item) else {
            steps.push(Edit::Insert(item.to_owned()));
            continue;
        };
        rest = &rest[dropped + 1..];
        if dropped > 0 {
            steps.push(Edit::Pass(-(dropped as isize)));
        }
        match steps.last_mut() {
            Some(Edit::Pass(kept @ 1..)) => *kept += 1,
            _ => steps.push(Edit::Pass(1)),
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(old: &str, new: &str) -> String {
        serde_json::to_string(&edits(old.split_whitespace(), new.split_whitespace())).unwrap()
    }

    #[test]
    fn only_what_is_new_is_spelled_out() {
        assert_eq!(steps("a b c d e f", "a b x d e"), r#"[2,"x",-1,2]"#);
        assert_eq!(steps("", "a a"), r#"["a","a"]"#);
        assert_eq!(steps("a b", "b a"), r#"[-1,1,"a"]"#);
        assert_eq!(steps("a b", ""), "[]");
    }
}
