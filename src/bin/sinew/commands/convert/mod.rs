//! `sinew convert`: from an artist's files to a game's.

mod cutting;
mod editing;
mod flags;
mod guard;
mod recipe;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use guard::Guard;
pub use recipe::{Container, Recipe};
use sinew::import::printable;

use crate::host;
use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::input::Input;
use crate::inputs::subject::{Subject, file_name};
use crate::sources::{ClipKey, GraphText, Sources, edit_flags};

#[derive(clap::Args)]
#[command(mut_arg("animations", |option| option.num_args(1..)))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write: .glb for other programs, .vrm for an avatar, or .sinew for a game [default: a document's own]
    #[arg(short, long, required_unless_present = "file")]
    output: Option<PathBuf>,
    /// Let the output replace the character's file, or a file of --animations that has no mesh
    #[arg(long)]
    replace_input: bool,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let document = arguments
        .input
        .document()?
        .map(GraphText::read)
        .transpose()?;
    let path = arguments
        .output
        .or(document.as_ref().map(GraphText::output));
    let path =
        &path.context("name the file to write with --output; only a document has its own")?;
    let sources = document.as_ref().map(|text| {
        let entry = text.sources.as_ref().with_context(|| {
            format!(r#"{} has no "sources"; for a graph alone, name the character and give it with --graph"#, text.path.display())
        })?;
        Sources::from_entry(entry, &text.path)
    });
    let sources = sources.transpose()?;
    let input = &sources
        .as_ref()
        .map_or(arguments.input, Sources::whole_input);
    let container = Container::of(path)?;
    let guard = Guard {
        input,
        output: path,
        replaces_input: arguments.replace_input,
        means_mannequin: document.is_some(),
    };
    guard.check_arguments()?;
    let character = input.load()?;
    guard.check_character(&character, arguments.recipe.clips_only)?;
    if document.is_none() && input.file.is_none() && !input.borrowing.animations.is_empty() {
        output::report(
            "warning",
            "no character comes before --animations, so the clips go on the built-in mannequin",
        );
    }

    let mut recipe = arguments.recipe;
    if let Some((text, sources)) = document.zip(sources) {
        require_clips(&character, &sources).with_context(|| text.path.display().to_string())?;
        let flags = edit_flags(&character, &input.stem(), &sources.edits);
        recipe = recipe.for_document(&flags, text.sources.and_then(|own| own.compress))?;
        recipe.own_graph = Some(text.graph);
    }
    let encoded = recipe.encode(
        &character,
        &input.stem(),
        container,
        &Progress::in_terminal(),
    )?;
    guard.check_result(&encoded.bytes)?;
    for warning in &encoded.warnings {
        output::report("warning", printable(warning));
    }
    host::write_whole(path, &[], &encoded.bytes)?;
    let takes = match encoded.takes {
        0 => String::new(),
        count => format!(", {count} of them matched"),
    };
    output::print(format_args!(
        "wrote {}: {}{takes}, {} bytes",
        printable(path.display()),
        output::counted(encoded.clips, "clip"),
        encoded.bytes.len()
    ))
}

/// An edit to a clip that is gone must not be passed over.
fn require_clips(character: &Subject, sources: &Sources) -> Result<()> {
    let keys = ClipKey::all_of(character);
    let Some(lost) = sources
        .edits
        .keys()
        .find(|key| !keys.contains(&key.original()))
    else {
        return Ok(());
    };
    let file = lost
        .file
        .as_deref()
        .map_or("the character's file".to_owned(), file_name);
    let names = Vec::from_iter(
        keys.iter()
            .filter(|own| own.file == lost.file)
            .map(|own| &own.name),
    );
    bail!(
        "$.sources.edits: {file} has no clip {:?}. Its clips are {names:?}",
        lost.name
    )
}
