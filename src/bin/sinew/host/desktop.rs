//! Files on a disk, which are written whole or not at all; threads; and the system's fonts.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sinew::import::{Import, ImportError, Loader};
use sinew::{Graph, Model};
use tempfile::NamedTempFile;

pub fn load(loader: &Loader, path: &Path) -> Result<Import, ImportError> {
    loader.load(path)
}

pub fn load_graph(model: &Model, path: &Path) -> Result<Graph, sinew::Error> {
    Graph::load(model, path)
}

pub fn in_background(work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(work);
}

pub fn report(label: &str, message: &str) {
    // With standard error closed, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// A context that takes what its own fonts lack, such as Chinese, from the system's.
pub fn egui_context() -> egui::Context {
    let context = egui::Context::default();
    context.add_font_provider(Arc::new(
        egui_system_font_provider::SystemFontProvider::new(),
    ));
    context
}

/// Whether both lead to one regular file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    match (a.canonicalize(), b.canonicalize()) {
        (Ok(a), Ok(b)) => a == b,
        // Some RAM and virtual disks have no canonical paths.
        _ => a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false),
    }
}

/// Fails if `path` is one of `inputs`, is not a regular file, or is in no folder that can be
/// written to. Gives the path with any symbolic link followed.
pub fn check_destination(path: &Path, inputs: &[PathBuf]) -> Result<PathBuf> {
    let name = path.display();
    let destination = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    ensure!(
        !inputs.iter().any(|input| is_same_file(input, &destination)),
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

/// The absolute path of `stem.extension` in the current folder, numbered if that name is taken.
pub fn unused_name(stem: &str, extension: &str) -> io::Result<PathBuf> {
    let mut path = PathBuf::from(format!("{stem}.{extension}"));
    for number in 2_u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = format!("{stem}-{number}.{extension}").into();
    }
    std::path::absolute(path)
}
