//! Turns a URI into bytes, without ever touching the network.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{percent_decode, percent_decode_str};

use super::container::refuse_lfs_pointer;
use super::disk::{Disk, io_error, outside, read_file};
use super::error::{ErrorKind, ImportError, Result, quoted};
use super::fault;
use super::json::Json;
use super::limits::Allowance;
use super::problem::Problems;

/// Longer than any file system allows a path to be.
const LONGEST_URI: usize = 4096;

/// Where relative URIs lead.
pub(super) enum Origin<'a> {
    Nowhere,
    Disk(Disk),
    Resolver {
        resolve: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
        confined: bool,
    },
}

/// Reads each file once, however many URIs name it.
pub(super) struct Fetcher<'a> {
    origin: Origin<'a>,
    file_bytes: Allowance,
    fetched: HashMap<PathBuf, Rc<Vec<u8>>>,
    pub files: Vec<PathBuf>,
}

impl<'a> Fetcher<'a> {
    pub fn new(origin: Origin<'a>, file_bytes: Allowance) -> Self {
        Self {
            origin,
            file_bytes,
            fetched: HashMap::new(),
            files: Vec::new(),
        }
    }

    pub fn fetch(&mut self, uri: Json, problems: &mut Problems) -> Result<Rc<Vec<u8>>> {
        let text = uri.text().ok_or_else(|| uri.expected("a URI"))?;
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        if scheme.eq_ignore_ascii_case("data") {
            let broken = || uri.invalid("the data URI is not valid base64, or is truncated");
            return decode_data(rest).map(Rc::new).ok_or_else(broken);
        }
        if text.len() > LONGEST_URI {
            return Err(uri.expected("a URI of a length that a path can have"));
        }
        let (bytes, exact) = self.fetch_file(text).map_err(|error| error.at(uri))?;
        refuse_lfs_pointer(&bytes)
            .map_err(|e| uri.error(e.kind(), format_args!("{}: {e}", quoted(text))))?;
        if !exact || text.contains('\\') {
            let message = format!("{} is not how the file's path is spelled", quoted(text));
            problems.add(&fault::INEXACT_URI, uri, message);
        }
        Ok(bytes)
    }

    /// Exporters forget to escape `%`, and web tools append `?` and `#`, so if the proper reading
    /// finds nothing, those are tried.
    fn fetch_file(&mut self, uri: &str) -> Result<(Rc<Vec<u8>>, bool)> {
        let decoded = |uri| percent_decode_str(uri).decode_utf8_lossy();
        let proper = decoded(uri);
        let missing = match self.read(&proper) {
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => error,
            outcome => return outcome,
        };
        let bare = decoded(uri.split(['?', '#']).next().unwrap_or(uri));
        for other in [uri, &bare].into_iter().filter(|other| *other != proper) {
            match self.read(other) {
                Ok((bytes, exact)) => return Ok((bytes, exact && other != uri)),
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(_) => {}
            }
        }
        Err(missing)
    }

    fn read(&mut self, path: &str) -> Result<(Rc<Vec<u8>>, bool)> {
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
        let bytes = Rc::new(match &mut self.origin {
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

/// Decodes what follows `data:`, whatever its media type, padding, line breaks or alphabet.
fn decode_data(uri: &str) -> Option<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (header, data) = uri.split_once(',')?;
    let unescaped = percent_decode(data.as_bytes());
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Some(unescaped.collect());
    }
    BASE64.decode(data).ok().or_else(|| {
        let standard =
            unescaped
                .filter(|byte| !byte.is_ascii_whitespace())
                .map(|byte| match byte {
                    b'-' => b'+',
                    b'_' => b'/',
                    other => other,
                });
        BASE64.decode(standard.collect::<Vec<u8>>()).ok()
    })
}
