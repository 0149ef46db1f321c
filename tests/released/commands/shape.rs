//! Comparing JSON with its released shape.

use serde_json::Value;

/// Checks that `actual` has all of `shape`; it may have more keys.
///
/// In a shape, `"string"`, `"integer"`, `"number"` and `"bool"` stand for any value of that type.
/// A list of one shape stands for one or more values that have it. All else stands for itself.
#[track_caller]
pub fn assert_shape(actual: &Value, shape: &Value) {
    if let Err(difference) = compare(actual, shape, "") {
        panic!("{difference}");
    }
}

fn compare(actual: &Value, shape: &Value, place: &str) -> Result<(), String> {
    let fits = match (shape, actual) {
        (Value::Object(shapes), Value::Object(members)) => {
            return shapes.iter().try_for_each(|(key, shape)| {
                let place = format!("{place}.{key}");
                let member = members.get(key).ok_or(format!("{place} is missing"))?;
                compare(member, shape, &place)
            });
        }
        (Value::Array(shapes), Value::Array(items))
            if items.len() == shapes.len() || (shapes.len() == 1 && !items.is_empty()) =>
        {
            let mut pairs = items.iter().zip(shapes.iter().cycle());
            return pairs.try_for_each(|(item, shape)| compare(item, shape, &format!("{place}[]")));
        }
        _ if shape == "string" => actual.is_string(),
        _ if shape == "integer" => actual.is_u64(),
        _ if shape == "number" => actual.is_number(),
        _ if shape == "bool" => actual.is_boolean(),
        (Value::Number(expected), Value::Number(number)) if expected.is_f64() => {
            let pair = expected.as_f64().zip(number.as_f64());
            pair.is_some_and(|(expected, number)| (expected - number).abs() < 2e-3)
        }
        _ => actual == shape,
    };
    if fits {
        Ok(())
    } else {
        Err(format!("{place} is {actual}, not {shape}"))
    }
}
