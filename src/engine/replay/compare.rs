//! Compares what a replay records with what the rules give.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::support::text::shorten;

/// Where `recorded` first differs from `derived`, in words. A key that only `derived` has was added in a later release,
/// and is no difference.
pub(super) fn raw(path: &str, recorded: &RawValue, derived: &impl Serialize) -> Option<String> {
    if serde_json::to_string(derived).is_ok_and(|json| json == recorded.get()) {
        return None;
    }
    match (
        serde_json::from_str(recorded.get()),
        serde_json::to_value(derived),
    ) {
        (Ok(recorded), Ok(derived)) => tree(path, &recorded, &derived),
        (Err(error), _) | (_, Err(error)) => Some(format!("`{path}` cannot be read: {error}")),
    }
}

pub(super) fn field<T: Serialize + PartialEq>(
    name: &str,
    recorded: T,
    derived: T,
) -> Option<String> {
    let json = |value: T| serde_json::to_value(value).unwrap_or_default();
    (recorded != derived).then(|| differ(name, Some(&json(recorded)), Some(&json(derived))))
}

fn tree(path: &str, recorded: &Value, derived: &Value) -> Option<String> {
    let below =
        |path: String, recorded: Option<&Value>, derived: Option<&Value>| match (recorded, derived)
        {
            (Some(recorded), Some(derived)) => tree(&path, recorded, derived),
            _ => Some(differ(&path, recorded, derived)),
        };
    match (recorded, derived) {
        (Value::Object(recorded), Value::Object(derived))
            if recorded.get("type") == derived.get("type") =>
        {
            recorded.iter().find_map(|(key, value)| {
                below(
                    format!("{path}.{}", shorten(key, 40)),
                    Some(value),
                    derived.get(key),
                )
            })
        }
        (Value::Array(recorded), Value::Array(derived)) => (0..recorded.len().max(derived.len()))
            .find_map(|index| {
                below(
                    format!("{path}[{index}]"),
                    recorded.get(index),
                    derived.get(index),
                )
            }),
        _ => (recorded != derived).then(|| differ(path, Some(recorded), Some(derived))),
    }
}

fn differ(path: &str, recorded: Option<&Value>, derived: Option<&Value>) -> String {
    let show = |value: Option<&Value>| {
        value.map_or("nothing".to_owned(), |value| {
            shorten(&value.to_string(), 100).into_owned()
        })
    };
    format!(
        "for `{path}` the replay has {}, but the rules give {}",
        show(recorded),
        show(derived)
    )
}
