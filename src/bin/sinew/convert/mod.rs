//! `sinew convert`: from an artist's files to a game's.

mod choosing;
mod editing;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use sinew::import::printable;
use sinew::{Clip, Model};

use crate::character::Character;
use crate::input::{Input, finite};
use crate::output;

#[derive(clap::Args)]
#[command(mut_arg("animations", |option| option.num_args(1..)))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write: .glb for other programs, or .sinew for a game
    #[arg(short, long)]
    output: PathBuf,
    /// Let the output replace one of the inputs
    #[arg(long)]
    replace_input: bool,
    /// Compress the clips, so that nothing moves by more than this
    #[arg(long, value_name = "METRES", num_args = 0..=1, default_missing_value = "0.0005", value_parser = metres)]
    compress: Option<f32>,
    /// Leave the meshes out, for a library of clips
    #[arg(long)]
    clips_only: bool,
    #[command(flatten)]
    choosing: choosing::Choosing,
    #[command(flatten)]
    editing: editing::Editing,
}

fn metres(text: &str) -> Result<f32, &'static str> {
    let metres = finite(text).ok().filter(|&metres| metres > 0.0);
    metres.ok_or("expected metres above 0; the character's file goes before --compress")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.output;
    let is_cooked = match path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
    {
        Some(extension) if extension == "sinew" => true,
        Some(extension) if extension == "glb" => false,
        _ => bail!(
            "cannot write {}: the name must end in .glb or .sinew",
            path.display()
        ),
    };
    let check = |inputs: &[PathBuf]| {
        let guarded = if arguments.replace_input { &[] } else { inputs };
        output::check_destination(path, &[])?;
        output::check_destination(path, guarded).context("without --replace-input")
    };
    check(&Vec::from_iter(
        arguments
            .input
            .file
            .iter()
            .chain(&arguments.input.borrowing.animations)
            .cloned(),
    ))?;
    let character = arguments.input.load()?;
    check(&character.files)?;

    let model = prepared(&character, arguments)?;
    let mut asset = character.import.asset().clone().with_model(model)?;
    if arguments.clips_only {
        asset = asset.without_meshes();
    }
    let mut warnings = Vec::new();
    if arguments.input.file.is_none() && !arguments.input.borrowing.animations.is_empty() {
        warnings.push(
            "no character comes before --animations, so the clips go on the built-in mannequin"
                .to_owned(),
        );
    }
    if !character.import.left_out().is_empty() {
        warnings.push(format!(
            "left out, since Sinew does not read them: {}",
            character.import.left_out().join(", ")
        ));
    }
    let bytes = if is_cooked {
        sinew::cooked::to_bytes(&asset)?
    } else {
        let glb = sinew::export::to_glb(&asset)?;
        warnings.extend(glb.warnings);
        if arguments.compress.is_some() {
            warnings.push(
                "glTF stores the compressed clips as plain keys; a .sinew file keeps them small"
                    .to_owned(),
            );
        }
        glb.bytes
    };
    warnings
        .iter()
        .for_each(|warning| output::report("warning", printable(warning)));
    output::write_whole(path, &[], &bytes)?;
    let clips = asset.model().clips().len();
    let clips = if clips == 1 {
        "1 clip".to_owned()
    } else {
        format!("{clips} clips")
    };
    output::print(format_args!(
        "wrote {}: {clips}, {} bytes",
        printable(path.display()),
        bytes.len()
    ))
}

/// The character with the clips that were chosen, edited and compressed.
fn prepared(character: &Character, arguments: &Arguments) -> Result<Model> {
    let clips = arguments
        .choosing
        .apply(character, &arguments.input.stem())?;
    let editor = arguments.editing.editor(character, &clips)?;
    let bare = character.model.clone().without_clips();
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?;
    let progress = ProgressBar::new(clips.len() as u64).with_style(style);
    let prepare = |clip: &Clip| -> Result<Clip> {
        progress.set_message(printable(clip.name()));
        let mut clip = editor
            .apply(clip)
            .with_context(|| format!("clip {:?}", clip.name()))?;
        if let Some(max_error) = arguments.compress {
            let compressed = bare
                .clone()
                .with_clips([clip])?
                .compressed(max_error)
                .context("--compress")?;
            clip = compressed.clips()[0].clone();
        }
        progress.inc(1);
        Ok(clip)
    };
    let clips = clips.iter().map(prepare).collect::<Result<Vec<_>>>();
    progress.finish_and_clear();
    Ok(bare.with_clips(clips?)?)
}
