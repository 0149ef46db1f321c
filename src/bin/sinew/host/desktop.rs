//! Files on a disk, which are written whole or not at all; threads; and the system's fonts.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use sinew::documents::GraphFile;
use sinew::import::{Import, ImportError, Loader};

/// The status of a program that Ctrl+C has ended.
const INTERRUPTED: i32 = 130;
/// Held while there may be a temporary file.
static WRITING: Mutex<()> = Mutex::new(());

pub fn load(loader: &Loader, path: &Path) -> Result<Import, ImportError> {
    loader.load(path)
}

pub fn load_graph(path: &Path) -> Result<GraphFile, sinew::Error> {
    GraphFile::load(path)
}

pub fn with_bone_map(import: Import, path: &Path) -> Result<Import, sinew::Error> {
    import.with_bone_map(path)
}

/// At most this many bytes, from the start of a regular file.
pub fn read_start(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.metadata()?.is_file() {
        File::open(path)?
            .take(most as u64)
            .read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The file that a document names.
pub fn beside(document: &Path, relative: &str) -> PathBuf {
    document.parent().unwrap_or(document).join(relative)
}

/// How a document names a file: from its own folder, with `/` between the parts.
pub fn relative(document: &Path, file: &Path) -> String {
    // Links in folders are followed, since `..` does so too.
    let folder_of = |path: &Path| {
        let folder = std::path::absolute(path).ok()?.parent()?.to_owned();
        Some(folder.canonicalize().unwrap_or(folder))
    };
    let way = folder_of(file).zip(folder_of(document));
    let way =
        way.and_then(|(to, from)| Some(pathdiff::diff_paths(to, from)?.join(file.file_name()?)));
    (way.as_deref().unwrap_or(file).to_string_lossy()).replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether `new` may be a later version of the file that was read as `old`.
pub fn may_be_later_version(old: &Path, new: &Path) -> bool {
    is_same_file(old, new)
}

/// A file and its later version are one here.
pub fn swap_versions(_old: &Path, _new: &Path) {}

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

/// Fails if `path` is one of `inputs`, is read-only or not a regular file, or is in no folder that can be
/// written to. Gives the path with any symbolic link followed.
pub fn check_destination(path: &Path, inputs: &[PathBuf]) -> Result<PathBuf> {
    let name = path.display();
    let destination = followed(path).with_context(|| format!("cannot write {name}"))?;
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
    ensure!(
        !is_read_only(&destination),
        "cannot write {name}: it is read-only"
    );
    let probe = || match destination.symlink_metadata() {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => uninterrupted(|| AtomicWriteFile::open(&destination)?.discard()),
    };
    probe().with_context(|| format!("cannot write {name}"))?;
    Ok(destination)
}

/// The absolute path with its links followed, also to a file that does not exist yet.
fn followed(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.read_link()) {
        (Ok(path), _) => Ok(path),
        (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            followed(&path.with_file_name(target))
        }
        (Err(error), Ok(_)) => Err(error),
        (Err(_), Err(_)) => std::path::absolute(path),
    }
}

/// By its flags, which bind the administrator too, or for this user. Replacing a file would heed neither.
fn is_read_only(path: &Path) -> bool {
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    path.metadata().is_ok_and(|file| {
        file.permissions().readonly()
            || File::options().write(true).open(path).is_err_and(is_denied)
    })
}

/// Ctrl+C waits for `work`, so that it leaves no temporary file. On Linux that file has no name until it is whole, so
/// nothing else can leave one either.
fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // This fails where Ctrl+C is ignored, and then it is to stay so.
        let _ = ctrlc::try_set_handler(|| {
            let _no_more_writing = WRITING.lock();
            std::process::exit(INTERRUPTED);
        });
    });
    let _writing = WRITING.lock();
    work()
}

/// Writes `path` whole or not at all, unless it is one of `inputs`. A file that is replaced keeps its permissions.
pub fn write_whole(path: &Path, inputs: &[PathBuf], bytes: &[u8]) -> Result<()> {
    let destination = check_destination(path, inputs)?;
    let write = || {
        let mut file = AtomicWriteFile::open(&destination)?;
        file.write_all(bytes)?;
        file.commit()
    };
    uninterrupted(write).with_context(|| format!("cannot write {}", path.display()))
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
