//! Names become indices at load: a [`Ref`] can only index the [`Rows`] of its own type.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// The id of a row in a ruleset, such as an item. It reads as a `str` of lower-case ASCII letters, digits and `_`, which is
/// safe in any file or terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(Arc<str>);

impl Id {
    pub(super) const LONGEST: usize = 64;

    pub(super) fn is_valid(word: &str) -> bool {
        word.len() <= Id::LONGEST
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    }

    pub(crate) fn new(word: &str) -> Id {
        Id(word.into())
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        self
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// One row of a table of `T`.
pub(crate) struct Ref<T>(u16, PhantomData<fn() -> T>);

impl<T> Ref<T> {
    pub(super) const fn new(index: usize) -> Ref<T> {
        Ref(index as u16, PhantomData)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

// Written out because deriving would ask the same of `T`.
impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Ref<T> {}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A table of `T`, in the order of its file.
#[derive(Clone, Debug)]
pub(crate) struct Rows<T>(pub(super) Vec<T>);

impl<T> Rows<T> {
    /// Every row's index, with no hold on the table.
    pub(crate) fn all(&self) -> impl Iterator<Item = Ref<T>> + use<T> {
        (0..self.0.len()).map(Ref::new)
    }

    pub(crate) fn refs(&self) -> impl Iterator<Item = (Ref<T>, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, row)| (Ref::new(index), row))
    }

    pub(crate) fn find(&self, wanted: impl Fn(&T) -> bool) -> Option<Ref<T>> {
        self.0.iter().position(wanted).map(Ref::new)
    }
}

impl<T> Deref for Rows<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Index<Ref<T>> for Rows<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: Ref<T>) -> &T {
        &self.0[row.index()]
    }
}

impl<T> IndexMut<Ref<T>> for Rows<T> {
    fn index_mut(&mut self, row: Ref<T>) -> &mut T {
        &mut self.0[row.index()]
    }
}

impl<T> FromIterator<T> for Rows<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Rows<T> {
        Rows(rows.into_iter().collect())
    }
}
