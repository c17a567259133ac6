//! A JSON object, read so that an error names the field.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::support::text::{Error, Result, shorten, suggest};

/// The fields of a JSON object that have not been taken yet.
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    pub(super) fn of(value: Value) -> Result<Fields> {
        match value {
            Value::Object(fields) => Ok(Fields(fields)),
            other => Err(Error::new(format!(
                "{} is not a JSON object",
                shorten(&other.to_string(), 40)
            ))
            .help(r#"write one object on each line, as in {"op":"reset"}"#)),
        }
    }

    /// Whether the field `name` is there and not null.
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| !value.is_null())
    }

    /// Fails if a field that has not been taken is not among `known`. `owner` is what they are fields of.
    pub(super) fn expect_only(&self, known: &[&str], owner: &str) -> Result<()> {
        match self.0.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(
                Error::new(format!("{owner} has no field `{}`", shorten(name, 40)))
                    .help(suggest(name, known)),
            ),
            None => Ok(()),
        }
    }

    /// Takes the field `name` out, unless it is absent or null. `form` says what it must be, for the error.
    pub(super) fn take<T: DeserializeOwned>(
        &mut self,
        name: &str,
        form: &str,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.remove(name).filter(|value| !value.is_null()) else {
            return Ok(None);
        };
        T::deserialize(&value).map(Some).map_err(|_| {
            Error::new(format!(
                "`{name}` cannot be {}",
                shorten(&value.to_string(), 40)
            ))
            .help(format!("give {form}"))
        })
    }

    /// Takes the field `name` out, and fails if it is absent or null. `form` says what it must be, for the error.
    pub(super) fn require<T: DeserializeOwned>(&mut self, name: &str, form: &str) -> Result<T> {
        self.take(name, form)?
            .ok_or_else(|| Error::new(format!("`{name}` is missing")).help(format!("give {form}")))
    }
}
