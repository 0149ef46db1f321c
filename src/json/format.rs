//! What every such file starts with: a limit on its size, UTF-8 text, a tag and a version.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

use super::origin::Origin;
use super::tree::Json;
use super::value::Value;
use crate::error::{Error, require};

const MOST_BYTES: usize = 1 << 20;

pub(crate) struct Format {
    /// The place of an error that concerns the whole file.
    pub name: &'static str,
    /// The key whose value is the version.
    pub tag: &'static str,
    pub version: i32,
}

impl Format {
    /// No more of a file than shows that it is too large.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                Error::invalid(self.name, format_args!("{path:?} cannot be read: {error}"))
            })?;
        Ok(bytes)
    }

    pub fn parse(&self, bytes: &[u8]) -> Result<Json, Error> {
        require!(
            bytes.len() <= MOST_BYTES,
            self.name,
            "it is larger than the limit of {} MiB",
            MOST_BYTES >> 20
        );
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        require!(!is_malformed, self.name, "it is not UTF-8 text");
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

    /// The outermost value, if it has the tag and the version. A newer version may have keys that
    /// are unknown here, so this comes before any other check.
    pub fn root<'a>(&self, json: &'a Json) -> Result<Value<'a>, Error> {
        let Self { name, tag, version } = *self;
        let root = Value {
            json,
            origin: Origin::root(),
        };
        let untagged = || {
            Error::invalid(
                name,
                format_args!(r#"it needs "{tag}": {version}, to say what it is"#),
            )
        };
        let value = root.get(tag).ok_or_else(untagged)?;
        let found = value.int()?;
        if found != version {
            return Err(value.fault(format_args!(
                "the version is {found}, and this Sinew reads version {version}"
            )));
        }
        Ok(root)
    }
}
