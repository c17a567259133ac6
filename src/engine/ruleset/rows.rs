//! Names become indices at load: a [`Ref`] can only index the [`Rows`] of its own type.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use derive_more::{AsRef, Deref, Display};
use serde::Serialize;

/// The id of a row in a ruleset, such as an item. It reads as a `str` of lower-case ASCII letters, digits and `_`, which is
/// safe in any file or terminal.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, AsRef, Deref, Display, Serialize,
)]
#[as_ref(str)]
#[deref(forward)]
#[serde(transparent)]
pub struct Id(Arc<str>);

impl Id {
    pub(super) const MAX_LENGTH: usize = 64;

    pub(super) fn is_valid(word: &str) -> bool {
        word.len() <= Id::MAX_LENGTH
            && word.starts_with(|c: char| c.is_ascii_lowercase())
            && word
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    }

    pub(crate) fn new(word: &str) -> Id {
        Id(word.into())
    }
}

/// The index of one row in a table of `T`.
#[derive(derive_more::Debug, derive_more::PartialEq, derive_more::Eq)]
#[debug("#{_0}")]
pub(crate) struct Ref<T>(u16, #[partial_eq(skip)] PhantomData<fn() -> T>);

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

/// A table of `T`, in the order of its file.
#[derive(Clone, Debug, Deref)]
#[deref(forward)]
pub(crate) struct Rows<T>(pub(super) Vec<T>);

impl<T> Rows<T> {
    /// The index of every row. The iterator does not borrow the table.
    pub(crate) fn indices(&self) -> impl Iterator<Item = Ref<T>> + use<T> {
        (0..self.0.len()).map(Ref::new)
    }

    /// Every row, with its index.
    pub(crate) fn indexed(&self) -> impl Iterator<Item = (Ref<T>, &T)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(index, row)| (Ref::new(index), row))
    }

    /// The index of the first row that is `wanted`.
    pub(crate) fn find(&self, wanted: impl Fn(&T) -> bool) -> Option<Ref<T>> {
        self.0.iter().position(wanted).map(Ref::new)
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
