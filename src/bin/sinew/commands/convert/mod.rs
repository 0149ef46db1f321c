//! `sinew convert`: from an artist's files to a game's.

mod editing;
mod flags;
mod guard;
mod recipe;

use std::path::PathBuf;

use anyhow::Result;
use guard::Guard;
pub use recipe::{Container, Recipe};
use sinew::import::printable;

use crate::host;
use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::input::Input;

#[derive(clap::Args)]
#[command(mut_arg("animations", |option| option.num_args(1..)))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write: .glb for other programs, .vrm for an avatar, or .sinew for a game
    #[arg(short, long)]
    output: PathBuf,
    /// Let the output replace the character's file, or a file of --animations that has no mesh
    #[arg(long)]
    replace_input: bool,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.output;
    let input = &arguments.input;
    let container = Container::of(path)?;
    let guard = Guard {
        input,
        output: path,
        replaces_input: arguments.replace_input,
    };
    guard.check_arguments()?;
    let character = input.load()?;
    guard.check_character(&character, arguments.recipe.clips_only)?;
    if input.file.is_none() && !input.borrowing.animations.is_empty() {
        output::report(
            "warning",
            "no character comes before --animations, so the clips go on the built-in mannequin",
        );
    }

    let encoded = arguments.recipe.encode(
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
