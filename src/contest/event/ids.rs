//! The numbers by which a tournament's database knows things. None is ever used twice.

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, derive_more::Display)]
        #[serde(transparent)]
        pub(crate) struct $name(pub(crate) u64);

        impl ToSql for $name {
            fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
                self.0.cast_signed().to_sql(target)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<$name> {
                i64::column_result(value).map(|id| $name(id.cast_unsigned()))
            }
        }
    )*};
}

ids! {
    /// A bot, over all its versions. Ids rise in the order of entry.
    BotId,
    /// One version of a bot.
    VersionId,
    /// The number that reports and replays' files give a match.
    MatchId,
}
