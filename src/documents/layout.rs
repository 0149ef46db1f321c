//! JSON as a person would lay it out: whatever fits on a line stays on one.

use serde::Serialize;

use super::tree::Json;

pub(super) const WIDTH: usize = 100;

/// The outermost object has a line for each of its keys.
pub(super) fn to_text(document: &impl Serialize) -> String {
    let compact = serde_json::to_string(document).expect("every key is text");
    // What is nested too deeply to be read is written as it is.
    Json::parse(&compact).map_or(compact, |json| laid_out(&json, 0, 0))
}

/// `room` is what is left of the line.
pub(super) fn laid_out(json: &Json, indent: usize, room: usize) -> String {
    let (brackets, members) = match json {
        Json::Null => return "null".to_owned(),
        Json::Bool(flag) => return flag.to_string(),
        Json::Number(number) => return number.to_string(),
        Json::Text(text) => return quoted(text),
        Json::List(items) => (
            ["[", "]"],
            Vec::from_iter(items.iter().map(|item| (String::new(), item))),
        ),
        Json::Object(members) => (
            ["{", "}"],
            members
                .iter()
                .map(|(key, value)| (quoted(key) + ": ", value))
                .collect(),
        ),
    };
    let inner = indent + 2;
    let texts = Vec::from_iter(members.into_iter().map(|(label, value)| {
        let text = laid_out(value, inner, WIDTH.saturating_sub(inner + label.len()));
        label + &text
    }));
    joined(brackets, &texts, indent, room)
}

/// Members on one line if they fit, and otherwise each on its own.
pub(super) fn joined(
    [open, close]: [&str; 2],
    texts: &[String],
    indent: usize,
    room: usize,
) -> String {
    let line = format!("{open}{}{close}", texts.join(", "));
    if texts.is_empty() || (line.len() <= room && !line.contains('\n')) {
        return line;
    }
    let margin = " ".repeat(indent + 2);
    format!(
        "{open}\n{margin}{}\n{:indent$}{close}",
        texts.join(&format!(",\n{margin}")),
        ""
    )
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
