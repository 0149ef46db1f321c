//! What every such file starts with: a limit on its size, Unicode text, a tag and a version.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::tree::{Json, Source};
use crate::error::{Error, Origin, require};

pub(super) const MOST_BYTES: usize = 1 << 20;

pub(super) struct FileKind {
    /// The place of an error that concerns the whole file.
    pub name: &'static str,
    /// The key whose value is the version.
    pub tag: &'static str,
    /// The newest.
    pub version: u32,
}

/// No more of a file than shows that it is too large.
pub(super) fn read_start(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MOST_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl FileKind {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        read_start(path).map_err(|error| {
            Error::invalid(self.name, format_args!("{path:?} cannot be read: {error}"))
        })
    }

    /// The paths in errors start at `root`.
    pub fn parse<T: DeserializeOwned>(&self, bytes: &[u8], root: &Origin) -> Result<T, Error> {
        let json = self.tree(bytes)?;
        // A newer version may have keys that are unknown here, so this comes before any other check.
        match json.get(self.tag) {
            Some(&Json::Number(version)) => self.check_version(version, root)?,
            Some(_) => {}
            None => {
                let Self { name, tag, .. } = self;
                return Err(Error::invalid(
                    name,
                    format_args!(r#"it needs "{tag}": {}, to say what it is"#, self.version),
                ));
            }
        }
        serde_path_to_error::deserialize(Source {
            json: &json,
            is_long: false,
        })
        .map_err(|error| {
            let origin = error
                .path()
                .iter()
                .fold(root.clone(), |origin, segment| match segment {
                    Segment::Seq { index } => origin.index(*index),
                    Segment::Map { key } => origin.key(key),
                    _ => origin,
                });
            origin.locate(error.into_inner().0)
        })
    }

    pub fn check_version(&self, version: f64, root: &Origin) -> Result<(), Error> {
        if (1.0..=self.version.into()).contains(&version) {
            return Ok(());
        }
        let newest = self.version;
        let known = if newest > 1 {
            "up to version"
        } else {
            "version"
        };
        Err(root.key(self.tag).fault(format_args!(
            "the version is {version}, and this Sinew reads {known} {newest}"
        )))
    }

    pub fn text<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
        require!(
            bytes.len() <= MOST_BYTES,
            self.name,
            "it is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        );
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        require!(!is_malformed, self.name, "it is not UTF-8 text");
        Ok(text)
    }

    fn tree(&self, bytes: &[u8]) -> Result<Json, Error> {
        let text = self.text(bytes)?;
        Json::parse(&text).map_err(|error| {
            let line = text
                .lines()
                .nth(error.line().saturating_sub(1))
                .unwrap_or_default();
            let has_comment = line.contains("//") || line.contains("/*");
            let hint = if has_comment {
                r#"; JSON has no comments, but any object may have a "note""#
            } else {
                ""
            };
            Error::invalid(self.name, format_args!("its JSON is wrong: {error}{hint}"))
        })
    }
}
