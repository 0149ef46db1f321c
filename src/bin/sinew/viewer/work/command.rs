//! The `sinew convert` line that does what was done in the viewer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use sinew::import::printable;

use super::{ClipEdits, RigKey};
use crate::inputs::choosing::numbered;
use crate::viewer::document::Document;

/// The flags that choose and edit clips. Edits to clips that the files no longer have are left out.
pub fn clip_flags(document: &Document, edits: &ClipEdits) -> Vec<String> {
    let clips = numbered(&document.original, &document.stem(), &mut Vec::new());
    let new_names = edits.values().map(|edit| edit.name.as_str());
    let mut bearers = HashMap::<&str, usize>::new();
    for name in clips.iter().map(|own| own.clip.name()).chain(new_names) {
        *bearers.entry(name).or_default() += 1;
    }
    let mut flags = Vec::new();
    for (own, key) in clips.iter().zip(&document.keys) {
        let Some(edit) = edits.get(key) else { continue };
        let pattern = |name: &str| {
            if bearers[name] == 1 && is_plain(name) {
                name.to_owned()
            } else {
                format!("#{}", own.index)
            }
        };
        let mut clip = pattern(own.clip.name());
        if edit.is_dropped {
            flags.extend(["--drop".to_owned(), clip]);
            continue;
        }
        if !edit.name.is_empty() {
            flags.extend(["--rename".to_owned(), format!("{clip}={}", edit.name)]);
            clip = pattern(&edit.name);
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

/// Quoted for a POSIX shell. `bone_map` gives each rig's file, if it has one.
pub fn line(
    document: &Document,
    bone_map: impl Fn(&RigKey) -> Option<PathBuf>,
    flags: &[String],
    output: &Path,
) -> String {
    let input = &document.reading.input;
    let retargeting = &document.retargeting;
    let mut words = vec!["sinew".to_owned(), "convert".to_owned()];
    words.extend(input.file.as_deref().map(word));
    let mut option = |flag: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]))
    };
    option("--scene", input.scene.map(|scene| scene.to_string()));
    for piece in &input.wear {
        option("--wear", Some(word(piece)));
    }
    option(
        "--bvh-scale",
        input.borrowing.bvh_scale.map(|scale| scale.to_string()),
    );
    let up = input
        .borrowing
        .bvh_up
        .and_then(|up| clap::ValueEnum::to_possible_value(&up));
    option("--bvh-up", up.map(|up| up.get_name().to_owned()));
    option("--textures", input.borrowing.textures.as_deref().map(word));
    option("--bone-map", bone_map(&None).as_deref().map(word));
    for rig in document
        .rigs
        .iter()
        .filter(|rig| rig.retarget_error.is_none())
    {
        if let Some(path) = rig.key.as_deref() {
            option("--animations", Some(word(path)));
            option(
                "--clip-bone-map",
                bone_map(&rig.key).map(|map| format!("{}={}", word(path), word(&map))),
            );
        }
    }
    let borrows = !document.original.origins.is_empty();
    let switches = [
        ("--join-hands", borrows && retargeting.join_hands),
        ("--exact-limbs", borrows && retargeting.exact_limbs),
        ("--mirror", input.borrowing.mirror),
    ];
    words.extend(
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned()),
    );
    words.extend_from_slice(flags);
    words.extend(["-o".to_owned(), word(output)]);
    let words = Vec::from_iter(words.iter().map(printable));
    shlex::try_join(words.iter().map(String::as_str)).expect("printable text has no NUL")
}

/// A path that cannot be taken for a flag.
fn word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') {
        format!("./{text}")
    } else {
        text.into_owned()
    }
}
