//! Between Python's values and the JSON in which `sim` takes terms and gives results.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat};
use serde_json::{Map, Value};

/// How deeply values may be nested. The terms go no deeper than a character's points, and a list that holds itself
/// must end somewhere.
const MAX_DEPTH: usize = 8;

/// The JSON object of these keyword arguments.
pub(crate) fn terms(arguments: &Bound<'_, PyDict>) -> PyResult<Value> {
    let mut fields = Map::new();
    for (name, value) in arguments {
        let name: String = name.extract()?;
        let value = to_json(&value, &name, 0)?;
        fields.insert(name, value);
    }
    Ok(Value::Object(fields))
}

/// Converts `value`, which lies so deep in the keyword `argument`.
fn to_json(value: &Bound<'_, PyAny>, argument: &str, depth: usize) -> PyResult<Value> {
    let inner = |value: &Bound<'_, PyAny>| to_json(value, argument, depth + 1);
    if depth > MAX_DEPTH {
        Err(PyTypeError::new_err(format!(
            "`{argument}` is nested too deeply"
        )))
    } else if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        Ok(number.value().into())
    } else if let Ok(number) = value.extract::<i64>() {
        Ok(number.into())
    } else if let Ok(text) = value.extract::<PathBuf>() {
        Ok(text.to_string_lossy().into())
    } else if let Ok(fields) = value.cast::<PyDict>() {
        let fields = fields
            .iter()
            .map(|(key, value)| Ok((key.str()?.to_string(), inner(&value)?)));
        Ok(Value::Object(fields.collect::<PyResult<_>>()?))
    } else if let Ok(items) = value.try_iter() {
        items.map(|item| inner(&item?)).collect()
    } else {
        Err(PyTypeError::new_err(format!(
            "`{argument}` cannot be {}",
            value.repr()?
        )))
    }
}

/// Converts `json` to lists and dictionaries, in which the keys keep their order.
pub(crate) fn from_json(
    py: Python<'_>,
    json: serde_json::Result<String>,
) -> PyResult<Bound<'_, PyAny>> {
    let json = json.map_err(|error| crate::Error::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}
