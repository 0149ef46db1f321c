//! The flags of `sinew convert` that make all of the edits to a character's clips.

use std::collections::HashMap;

use sinew::import::printable;

use super::clip_edit::{ClipEdits, ClipKey};
use crate::inputs::clip_choice::numbered;
use crate::inputs::subject::Subject;

/// Edits to clips that the character does not have are left out.
pub fn edit_flags(character: &Subject, stem: &str, edits: &ClipEdits) -> Vec<String> {
    let (clips, keys) = (
        numbered(character, stem, &mut Vec::new()),
        ClipKey::all_of(character),
    );
    let new_names = edits.values().map(|edit| edit.name.as_str());
    let mut bearers = HashMap::<&str, usize>::new();
    for name in clips.iter().map(|own| own.clip.name()).chain(new_names) {
        *bearers.entry(name).or_default() += 1;
    }
    let pattern = |name: &str, index: usize| {
        if bearers[name] == 1 && is_plain(name) {
            name.to_owned()
        } else {
            format!("#{index}")
        }
    };
    let (mut flags, mut count) = (Vec::new(), clips.len());
    for (key, edit) in edits {
        let original = key.original();
        let Some(own) = keys
            .iter()
            .position(|own| *own == original)
            .map(|at| &clips[at])
        else {
            continue;
        };
        let mut clip = pattern(own.clip.name(), own.index);
        if edit.is_dropped {
            flags.extend(
                ["--drop".to_owned(), clip]
                    .into_iter()
                    .filter(|_| key.copy == 0),
            );
            continue;
        }
        if !edit.name.is_empty() {
            let (flag, index) = if key.copy > 0 {
                ("--copy", count)
            } else {
                ("--rename", own.index)
            };
            flags.extend([flag.to_owned(), format!("{clip}={}", edit.name)]);
            clip = pattern(&edit.name, index);
            count += usize::from(key.copy > 0);
        }
        flags.extend(edit.flags(&clip, &own.clip));
    }
    flags
}

/// Whether a name, as a pattern, stands for itself.
fn is_plain(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['#', '-'])
        && !name.contains(['*', '='])
        && printable(name) == name
}
