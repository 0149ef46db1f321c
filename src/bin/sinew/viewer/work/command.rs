//! The `sinew convert` line that does what was done in the viewer.

use std::path::{Path, PathBuf};

use sinew::import::printable;

use crate::inputs::corrections::RigKey;
use crate::viewer::document::Document;

/// Quoted for a POSIX shell. `bone_map` gives each rig's file, if it has one.
pub fn line(
    document: &Document,
    bone_map: impl Fn(&RigKey) -> Option<PathBuf>,
    flags: &[String],
    output: &Path,
) -> String {
    let input = &document.reading.input;
    let settings = &document.settings;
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
    for own in &settings.repairs.textures {
        option("--texture", Some(own.argument()));
    }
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
        ("--join-hands", borrows && settings.join_hands),
        ("--exact-limbs", borrows && settings.exact_limbs),
        ("--mirror", input.borrowing.mirror),
    ];
    words.extend(
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned()),
    );
    let joints = settings.repairs.mend_weights.iter();
    words.extend(joints.map(|joint| format!("--mend-weights={joint}")));
    finished(words, flags, output)
}

/// The line that builds a saved document.
pub fn document_line(document: &Path, flags: &[String], output: &Path) -> String {
    let words = vec!["sinew".to_owned(), "convert".to_owned(), word(document)];
    finished(words, flags, output)
}

fn finished(mut words: Vec<String>, flags: &[String], output: &Path) -> String {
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
