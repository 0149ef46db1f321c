//! Reads the other files that a model's file names, without ever touching the network.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::disk::{Disk, io_error, outside, read_file};
use super::error::{ErrorKind, ImportError, Result, quoted};
use super::limits::Allowance;

/// Where relative paths lead.
pub(super) enum Origin<'a> {
    Nowhere,
    Disk(Disk),
    Resolver {
        resolve: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
        confined: bool,
    },
}

/// Reads each file once, however often it is named.
pub(super) struct Fetcher<'a> {
    origin: Origin<'a>,
    file_bytes: Allowance,
    fetched: HashMap<PathBuf, Arc<Vec<u8>>>,
    pub files: Vec<PathBuf>,
    /// A further folder for textures.
    #[cfg_attr(
        not(feature = "fbx"),
        allow(dead_code, reason = "only FBX has stale paths")
    )]
    pub searched: Option<Disk>,
}

impl<'a> Fetcher<'a> {
    pub fn new(origin: Origin<'a>, file_bytes: Allowance) -> Self {
        Self {
            origin,
            file_bytes,
            fetched: HashMap::new(),
            files: Vec::new(),
            searched: None,
        }
    }

    /// As [`read`](Self::read), in the folder that is searched.
    #[cfg(feature = "fbx")]
    pub fn search(&mut self, path: &str) -> Result<(Arc<Vec<u8>>, bool)> {
        let folder = self.searched.take().map_or(Origin::Nowhere, Origin::Disk);
        let own = std::mem::replace(&mut self.origin, folder);
        let found = self.read(path);
        if let Origin::Disk(disk) = std::mem::replace(&mut self.origin, own) {
            self.searched = Some(disk);
        }
        found
    }

    /// A file's bytes, and whether its letter case was right.
    pub fn read(&mut self, path: &str) -> Result<(Arc<Vec<u8>>, bool)> {
        let path = relative_path(path)?;
        let (key, exact) = match &mut self.origin {
            Origin::Disk(disk) => disk.find(&path)?,
            Origin::Resolver { confined: true, .. } if climbs_out(&path) => {
                return Err(outside(&path));
            }
            _ => (PathBuf::from(&path), true),
        };
        if let Some(bytes) = self.fetched.get(&key) {
            return Ok((bytes.clone(), exact));
        }
        let bytes = Arc::new(match &mut self.origin {
            Origin::Disk(_) => {
                let bytes = read_file(&key, &path, &self.file_bytes)?;
                self.files.push(key.clone());
                bytes
            }
            Origin::Resolver { resolve, .. } => {
                let bytes = resolve(&path).map_err(|error| io_error(&path, &error))?;
                self.file_bytes.spend(bytes.len() as u64)?;
                bytes
            }
            Origin::Nowhere => {
                let reason = "a model loaded from bytes has no folder; use `load` or `load_with`";
                let error = io::Error::new(io::ErrorKind::NotFound, reason);
                return Err(io_error(&path, &error));
            }
        });
        self.fetched.insert(key, bytes.clone());
        Ok((bytes, exact))
    }
}

/// `path` with forward slashes, unless it has a scheme, a host, a drive or a root.
fn relative_path(path: &str) -> Result<String> {
    let path = path.replace('\\', "/");
    let first = path.split('/').next().unwrap_or_default();
    // On Windows a drive in any component replaces the path that it is joined to.
    let has_drive = cfg!(windows) && path.contains(':');
    if !(path.starts_with('/') || first.contains(':') || has_drive) {
        return Ok(path);
    }
    let message = format!(
        "{} is not a relative path; Sinew follows no absolute path and no network URI",
        quoted(&path)
    );
    Err(ImportError::new(ErrorKind::Forbidden, message))
}

fn climbs_out(path: &str) -> bool {
    let step = |depth: usize, name| match name {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    };
    path.split('/').try_fold(0, step).is_none()
}
