//! Compares what a replay records with what the rules give.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::support::text::shorten;

/// Where `recorded` first differs from `derived`, in words. A key that only `derived` has was added in a later release,
/// and is no difference.
pub(super) fn json(path: &str, recorded: &RawValue, derived: &impl Serialize) -> Option<String> {
    if serde_json::to_string(derived).is_ok_and(|json| json == recorded.get()) {
        return None;
    }
    match (
        serde_json::from_str(recorded.get()),
        serde_json::to_value(derived),
    ) {
        (Ok(recorded), Ok(derived)) => first_difference(path, &recorded, &derived),
        (Err(error), _) | (_, Err(error)) => Some(format!("`{path}` cannot be read: {error}")),
    }
}

/// How the `recorded` value of the key `name` differs from the `derived` one, in words, if it does.
pub(super) fn field<T: Serialize + PartialEq>(
    name: &str,
    recorded: T,
    derived: T,
) -> Option<String> {
    if recorded == derived {
        return None;
    }
    let recorded = serde_json::to_value(recorded).unwrap_or_default();
    let derived = serde_json::to_value(derived).unwrap_or_default();
    Some(describe(name, Some(&recorded), Some(&derived)))
}

/// Looks into objects and arrays for the first value that differs. `path` names the place of these two.
fn first_difference(path: &str, recorded: &Value, derived: &Value) -> Option<String> {
    match (recorded, derived) {
        (Value::Object(recorded), Value::Object(derived))
            if recorded.get("type") == derived.get("type") =>
        {
            recorded.iter().find_map(|(key, value)| {
                let path = format!("{path}.{}", shorten(key, 40));
                member_difference(&path, Some(value), derived.get(key))
            })
        }
        (Value::Array(recorded), Value::Array(derived)) => {
            let length = recorded.len().max(derived.len());
            (0..length).find_map(|index| {
                let path = format!("{path}[{index}]");
                member_difference(&path, recorded.get(index), derived.get(index))
            })
        }
        _ if recorded == derived => None,
        _ => Some(describe(path, Some(recorded), Some(derived))),
    }
}

/// Compares two members of objects or arrays, of which one may be missing.
fn member_difference(
    path: &str,
    recorded: Option<&Value>,
    derived: Option<&Value>,
) -> Option<String> {
    match (recorded, derived) {
        (Some(recorded), Some(derived)) => first_difference(path, recorded, derived),
        _ => Some(describe(path, recorded, derived)),
    }
}

fn describe(path: &str, recorded: Option<&Value>, derived: Option<&Value>) -> String {
    format!(
        "for `{path}` the replay has {}, but the rules give {}",
        quote(recorded),
        quote(derived)
    )
}

fn quote(value: Option<&Value>) -> String {
    match value {
        Some(value) => shorten(&value.to_string(), 100).into_owned(),
        None => "nothing".to_owned(),
    }
}
