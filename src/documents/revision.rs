//! Writing a changed document over the text that it was read from, so that a diff shows only the change.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::value::RawValue;

use super::layout::{WIDTH, joined, laid_out, quoted, to_text};
use super::tree::Json;

/// One member of a list or an object, as it is written.
struct Member<'a> {
    key: Option<String>,
    /// The white space before it.
    lead: &'a str,
    /// Its key and colon.
    label: &'a str,
    value: &'a str,
}

/// `text` is what `old` was read from.
pub(super) fn revised<T: Serialize>(text: &str, old: &T, new: &T) -> String {
    let tree = |own: &T| Json::parse(&serde_json::to_string(own).ok()?).ok();
    let Some((old, tree)) = tree(old).zip(tree(new)) else {
        return to_text(new);
    };
    let plain = text.replace("\r\n", "\n");
    let body = plain.trim();
    let revised = plain.replacen(body, &revise(body, &old, &tree, 0), 1);
    if text.contains("\r\n") {
        revised.replace('\n', "\r\n")
    } else {
        revised
    }
}

/// `indent` is that of the line that it starts on.
fn revise(text: &str, old: &Json, new: &Json, indent: usize) -> String {
    if old == new {
        return text.to_owned();
    }
    let room = WIDTH.saturating_sub(indent + 12);
    let Some((written, end)) = members(text).filter(|(written, _)| !written.is_empty()) else {
        return laid_out(new, indent, room);
    };
    // A new member is spaced as the last one is, without any blank line.
    let last = written[written.len() - 1].lead;
    let lead = last.rfind('\n').map_or(" ", |at| &last[at..]);
    let inner = lead.strip_prefix('\n').map_or(indent + 2, str::len);
    let kept =
        |own: &Member<'_>, value: String| (own.lead.to_owned(), format!("{}{value}", own.label));
    let fresh = |label: String, value: &Json| {
        let text = laid_out(value, inner, WIDTH.saturating_sub(inner + label.len()));
        (lead.to_owned(), label + &text)
    };
    let mut lines = Vec::new();
    let brackets = match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let [before, after] = [old, new]
                .map(|own| HashMap::<_, _>::from_iter(own.iter().map(|(key, value)| (key, value))));
            let mut keys = Vec::new();
            for (own, key) in written
                .iter()
                .filter_map(|own| Some((own, own.key.as_ref()?)))
            {
                lines.push(kept(
                    own,
                    match (before.get(key), after.get(key)) {
                        (Some(old), Some(new)) => revise(own.value, old, new, inner),
                        (Some(_), None) => continue,
                        // It was written with its default.
                        (None, Some(new)) => laid_out(new, inner, room),
                        (None, None) => own.value.to_owned(),
                    },
                ));
                keys.push(key);
            }
            let mut place = 0;
            for (key, value) in new {
                place = 1 + keys.iter().position(|&own| own == key).unwrap_or_else(|| {
                    keys.insert(place, key);
                    lines.insert(place, fresh(quoted(key) + ": ", value));
                    place
                });
            }
            ["{", "}"]
        }
        (Json::List(old), Json::List(new)) if old.len() == written.len() => {
            for (new, source) in new.iter().zip(sources(old, new)) {
                lines.push(match source {
                    Some(at) => kept(
                        &written[at],
                        revise(written[at].value, &old[at], new, inner),
                    ),
                    None => fresh(String::new(), new),
                });
            }
            ["[", "]"]
        }
        _ => return laid_out(new, indent, room),
    };
    if lines.is_empty() || !text.contains('\n') {
        let texts = Vec::from_iter(lines.into_iter().map(|(_, text)| text));
        return joined(brackets, &texts, indent, room.max(text.len() + 20));
    }
    lines[0].0 = written[0].lead.to_owned();
    let lines = Vec::from_iter(lines.into_iter().map(|(lead, text)| lead + &text));
    format!("{}{}{end}", brackets[0], lines.join(","))
}

/// For each new item, the old one that it is, or that it was made from.
fn sources(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let mut is_free = vec![true; old.len()];
    let mut sources = Vec::from_iter(new.iter().map(|item| {
        let same = (0..old.len()).find(|&at| is_free[at] && old[at] == *item)?;
        is_free[same] = false;
        Some(same)
    }));
    let mut next = 0;
    for source in &mut sources {
        if source.is_none() && is_free.get(next) == Some(&true) {
            (*source, is_free[next]) = (Some(next), false);
        }
        next = source.map_or(next, |at| at + 1);
    }
    sources
}

/// Those of a list or an object in their order, and what follows the last.
fn members(text: &str) -> Option<(Vec<Member<'_>>, &str)> {
    let mut values: Vec<(Option<String>, &RawValue)> = if text.starts_with('{') {
        let all: HashMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        all.into_iter()
            .map(|(key, value)| (Some(key), value))
            .collect()
    } else {
        let all: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        all.into_iter().map(|value| (None, value)).collect()
    };
    let start = |value: &RawValue| value.get().as_ptr().addr() - text.as_ptr().addr();
    values.sort_by_key(|&(_, value)| start(value));
    let (mut end, mut members) = (0, Vec::new());
    for (key, value) in values {
        // After the bracket or the comma.
        let before = &text[end..start(value)].trim_start()[1..];
        let (lead, label) = before.split_at(before.len() - before.trim_start().len());
        members.push(Member {
            key,
            lead,
            label,
            value: value.get(),
        });
        end = start(value) + value.get().len();
    }
    Some((members, &text[end..]))
}
