//! Text that is safe for a terminal, and files that are written whole or not at all.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// Control codes, and the marks that reorder text.
fn is_hazard(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes what a terminal would obey instead of show.
pub fn printable(text: &str) -> String {
    let shown = |c: char| {
        if is_hazard(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(shown).collect()
}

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

/// Prints one line of JSON, with the hazards that JSON allows in strings escaped too.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut safe = String::new();
    for c in serde_json::to_string(value)?.chars() {
        match is_hazard(c) {
            true => safe.push_str(&format!("\\u{:04x}", c as u32)),
            false => safe.push(c),
        }
    }
    print(safe)
}

/// Fails if `path` is one of `inputs`, is not a regular file, or is in no folder that exists.
/// Gives the path with any symbolic link followed.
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
    Ok(destination)
}

/// Writes `path` through a temporary file beside it, unless it is one of `inputs`.
pub fn write_whole(path: &Path, inputs: &[PathBuf], bytes: &[u8]) -> Result<()> {
    let destination = check_destination(path, inputs)?;
    let write = || -> io::Result<()> {
        let folder = destination.parent().unwrap_or(&destination);
        let mut file = tempfile::Builder::new()
            .prefix(".sinew-")
            .make_in(folder, |path| File::create_new(path))?;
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
