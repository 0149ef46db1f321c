//! The `sinew` command: a viewer, and tools around it. It uses only the library's public API.
#![cfg_attr(
    target_family = "wasm",
    allow(
        dead_code,
        unused_imports,
        clippy::drop_non_drop,
        reason = "a page has only the viewer"
    )
)]

mod commands;
mod host;
mod inputs;
mod sources;
mod stage;
mod viewer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{bench, check, convert, drive, info, pose, render};
use host::output;

/// Shows, renders, inspects and converts animated characters.
///
/// Without a command, opens FILE in a window. Without FILE, uses the built-in mannequin.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    viewer: viewer::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Draw a pose or a contact sheet to a PNG, or a clip to a GIF, a video or numbered PNGs
    Render(render::Arguments),
    /// List a file's meshes, skins and clips
    Info(info::Arguments),
    /// List the problems of files, and what to do about them in the exporter
    Check(check::Arguments),
    /// Write a character and its clips as .glb, .vrm or .sinew, with edits to the clips; or build a document
    Convert(Box<convert::Arguments>),
    /// Steer a character over a course with gaits or matching, and write what happened as a .glb
    Drive(drive::Arguments),
    /// Print posed nodes and vertices as JSON
    Pose(pose::Arguments),
    /// Time the posing of many characters
    Bench(bench::Arguments),
}

#[cfg(target_family = "wasm")]
fn main() {
    std::panic::set_hook(Box::new(|panic| output::report("error", panic)));
    if let Err(error) = viewer::run(Arguments::parse_from(["sinew"]).viewer) {
        output::report("error", format_args!("{error:#}"));
    }
}

#[cfg(not(target_family = "wasm"))]
fn main() -> ExitCode {
    // Without this folder, as in containers, Mesa's device picker prints a false "error:" line.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => viewer::run(arguments.viewer),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Info(arguments)) => info::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Convert(arguments)) => convert::run(*arguments),
        Some(Command::Drive(arguments)) => drive::run(&arguments),
        Some(Command::Pose(arguments)) => pose::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::report("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
