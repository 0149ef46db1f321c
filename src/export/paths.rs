//! Reaching into JSON that came from a file, and so may have any shape.

use serde_json::{Map, Value, json};

/// Visits all that a path such as `meshes/*/primitives/*/indices` leads to. `*` is each item or member.
pub(super) fn visit(json: &mut Value, path: &str, visitor: &mut dyn FnMut(&mut Value)) {
    if path.is_empty() {
        return visitor(json);
    }
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    let mut go_on = |inner: &mut Value| visit(inner, rest, visitor);
    match (step, json) {
        ("*", Value::Array(items)) => items.iter_mut().for_each(go_on),
        ("*", Value::Object(members)) => members.values_mut().for_each(go_on),
        (key, json) => json.get_mut(key).into_iter().for_each(&mut go_on),
    }
}

/// A whole number, however it is spelled.
pub(super) fn whole(json: &Value) -> Option<usize> {
    let number = json.as_f64()?;
    (f64::from(number as u32) == number).then_some(number as usize)
}

/// Anything but a list has no items.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// An object's member, which is made if it is absent. Anything else becomes an object first.
pub(super) fn member<'a>(owner: &'a mut Value, key: &str) -> &'a mut Value {
    if !owner.is_object() {
        *owner = Map::new().into();
    }
    &mut owner[key]
}

/// The other members keep their order.
pub(super) fn remove(owner: &mut Value, key: &str) -> Option<Value> {
    owner.as_object_mut()?.shift_remove(key)
}

/// Removes a member of `extensions` or `extras`, and that too if nothing is left in it.
pub(super) fn remove_within(owner: &mut Value, outer: &str, key: &str) -> Option<Value> {
    let removed = remove(owner.get_mut(outer)?, key)?;
    if owner[outer] == json!({}) {
        remove(owner, outer);
    }
    Some(removed)
}

/// Appends to a list and gives the item's index. The list is made if there is none, since glTF allows no empty one.
pub(super) fn push(list: &mut Value, item: Value) -> usize {
    match list.as_array_mut() {
        Some(items) => items.push(item),
        None => *list = json!([item]),
    }
    items(list).len() - 1
}

/// Keeps some items of a member's list, and removes the member if that leaves none.
pub(super) fn retain(owner: &mut Value, key: &str, keeps: impl FnMut(&Value) -> bool) {
    if let Some(list) = owner.get_mut(key).and_then(Value::as_array_mut) {
        list.retain(keeps);
        if list.is_empty() {
            remove(owner, key);
        }
    }
}
