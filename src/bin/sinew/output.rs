//! Text that is safe for a terminal, and files that are written whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sinew::import::printable;
use tempfile::NamedTempFile;

/// Prints `label: message` on standard error.
pub fn report(label: &str, message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(printable).collect();
    // With standard error closed, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n"));
}

/// Prints a line on standard output. A reader that has left, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_json_text(&serde_json::to_string(value)?)
}

/// Prints JSON, with what is not [`printable`] escaped even where JSON allows it.
pub fn print_json_text(json: &str) -> Result<()> {
    let mut safe = String::new();
    for c in json.chars() {
        if c.is_ascii_graphic() || c == '\n' || printable(c).chars().eq([c]) {
            safe.push(c);
        } else {
            safe.push_str(&format!("\\u{:04x}", c as u32));
        }
    }
    print(safe)
}

/// Fails if `path` is one of `inputs`, is not a regular file, or is in no folder that can be
/// written to. Gives the path with any symbolic link followed.
pub fn check_destination(path: &Path, inputs: &[PathBuf]) -> Result<PathBuf> {
    let name = path.display();
    let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let is_input = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == destination);
    ensure!(
        !inputs.iter().any(is_input),
        "cannot write {name}: it is one of the input files"
    );
    ensure!(
        !destination.exists() || destination.is_file(),
        "cannot write {name}: it is not a regular file"
    );
    ensure!(
        destination.parent().is_some_and(Path::is_dir),
        "cannot write {name}: its folder does not exist"
    );
    let probe = || match destination.symlink_metadata() {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => temporary_beside(&destination).map(drop),
    };
    probe().with_context(|| format!("cannot write {name}"))?;
    Ok(destination)
}

fn temporary_beside(destination: &Path) -> io::Result<NamedTempFile> {
    let folder = destination.parent().unwrap_or(destination);
    tempfile::Builder::new()
        .prefix(".sinew-")
        .make_in(folder, |path| File::create_new(path))
}

/// Writes `path` through a temporary file beside it, unless it is one of `inputs`. A file that is
/// replaced keeps its permissions.
pub fn write_whole(path: &Path, inputs: &[PathBuf], bytes: &[u8]) -> Result<()> {
    let destination = check_destination(path, inputs)?;
    let write = || -> io::Result<()> {
        let mut file = temporary_beside(&destination)?;
        if let Ok(existing) = destination.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&destination)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// `stem.extension` in the current folder, numbered if that name is taken.
pub fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let mut path = PathBuf::from(format!("{stem}.{extension}"));
    for number in 2_u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = format!("{stem}-{number}.{extension}").into();
    }
    path
}

/// Such as `1 clip` or `3 clips`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
