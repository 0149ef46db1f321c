//! Finds and reads regular files, inside one folder if asked to.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{ErrorKind, ImportError, Result, quoted};
use super::limits::Allowance;

/// The surroundings of one model. Its paths are [`resolved`].
pub(super) struct Disk {
    folder: PathBuf,
    confinement: Option<PathBuf>,
    /// Each folder's names by their lower-case form, listed at most once.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Disk {
    /// The surroundings of the model at `path`, and its canonical path.
    pub fn around(path: &Path, confinement: Option<&Path>) -> Result<(Self, PathBuf)> {
        let canonical = |path: &Path| {
            resolved(path, confinement.is_some())
                .map_err(|error| io_error(&path.to_string_lossy(), &error))
        };
        let file = canonical(path)?;
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let disk = Self {
            folder: canonical(folder.unwrap_or(Path::new(".")))?,
            confinement: confinement.map(canonical).transpose()?,
            listings: HashMap::new(),
        };
        disk.permit(&file, &path.to_string_lossy())?;
        Ok((disk, file))
    }

    /// For the paths within a folder.
    pub fn within(folder: &Path, confinement: Option<&Path>) -> Result<Self> {
        let (mut disk, folder) = Self::around(folder, confinement)?;
        disk.folder = folder;
        Ok(disk)
    }

    /// The canonical form of a path relative to the model, and whether its letter case was right.
    ///
    /// Confinement is checked at every step, so that no answer depends on what exists outside.
    pub fn find(&mut self, relative: &str) -> Result<(PathBuf, bool)> {
        let mut path = self.folder.clone();
        let mut exact = true;
        self.permit(&path, relative)?;
        for name in relative
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
        {
            let mut next = path.join(name);
            if fs::symlink_metadata(&next).is_err()
                && let Some(other) = self.in_other_case(&path, name)
            {
                next = path.join(other);
                exact = false;
            }
            path = match resolved(&next, self.confinement.is_some()) {
                Ok(path) => path,
                Err(_) if self.confinement.is_some() && next.is_symlink() => {
                    return Err(outside(relative));
                }
                Err(error) => return Err(io_error(relative, &error)),
            };
            self.permit(&path, relative)?;
        }
        Ok((path, exact))
    }

    fn in_other_case(&mut self, folder: &Path, name: &str) -> Option<&OsString> {
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort();
            let keyed = |name: OsString| (name.to_string_lossy().to_lowercase(), name);
            names.into_iter().map(keyed).collect()
        });
        listing.get(&name.to_lowercase())
    }

    fn permit(&self, canonical: &Path, name: &str) -> Result<()> {
        match &self.confinement {
            Some(folder) if !canonical.starts_with(folder) => Err(outside(name)),
            _ => Ok(()),
        }
    }
}

/// The canonical path. Some RAM and virtual disks cannot give one, and there the absolute path serves,
/// unless it must show that a file is confined.
pub(super) fn resolved(path: &Path, is_confined: bool) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(_) if !is_confined && path.exists() => std::path::absolute(path),
        outcome => outcome,
    }
}

/// Reads a regular file that errors call `name`. Pipes and devices, which could block or never
/// end, are not even opened.
pub(super) fn read_file(path: &Path, name: &str, file_bytes: &Allowance) -> Result<Vec<u8>> {
    let failed = |error| io_error(name, &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let message = format!("{} is not a regular file", quoted(name));
        return Err(ImportError::new(ErrorKind::Forbidden, message));
    }
    file_bytes.spend(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let mut file = File::open(path).map_err(failed)?.take(metadata.len());
    file.read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub(super) fn io_error(name: &str, error: &io::Error) -> ImportError {
    let message = format!("cannot read {}: {error}", quoted(name));
    ImportError::new(ErrorKind::Io(error.kind()), message)
}

pub(super) fn outside(name: &str) -> ImportError {
    let message = format!("{} leads outside the permitted folder", quoted(name));
    ImportError::new(ErrorKind::Forbidden, message)
}
