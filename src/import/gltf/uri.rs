//! Turns a URI into bytes.

use std::io::ErrorKind::{InvalidFilename, NotFound};
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{percent_decode, percent_decode_str};

use super::json::Json;
use crate::import::error::{ErrorKind, Result, quoted};
use crate::import::fault;
use crate::import::fetcher::Fetcher;
use crate::import::format::refuse_lfs_pointer;
use crate::import::problem::Problems;

/// Longer than any file system allows a path to be.
const LONGEST_URI: usize = 4096;

impl Fetcher<'_> {
    pub(super) fn fetch(&mut self, uri: Json, problems: &mut Problems) -> Result<Arc<Vec<u8>>> {
        let text = uri.text().ok_or_else(|| uri.expected("a URI"))?;
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        if scheme.eq_ignore_ascii_case("data") {
            let broken = || uri.invalid("the data URI is not valid base64, or is truncated");
            return decode_data(rest).map(Arc::new).ok_or_else(broken);
        }
        if !(1..=LONGEST_URI).contains(&text.len()) {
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

    pub(super) fn ask_for(&mut self, uri: &str) {
        // A data URI is refused as any scheme is.
        if (1..=LONGEST_URI).contains(&uri.len()) {
            let _ = self.fetch_file(uri);
        }
    }

    /// Exporters forget to escape `%`, and web tools append `?` and `#`, so if the proper reading
    /// finds nothing, those are tried.
    fn fetch_file(&mut self, uri: &str) -> Result<(Arc<Vec<u8>>, bool)> {
        let decoded = |uri| percent_decode_str(uri).decode_utf8_lossy();
        let proper = decoded(uri);
        let missing = match self.read(&proper) {
            // On Windows, no name has a `?`.
            Err(error) if matches!(error.kind(), ErrorKind::Io(NotFound | InvalidFilename)) => {
                error
            }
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
}

/// Any bytes will do for a buffer, and converting copies them, so a model could carry a private file off. One in another folder
/// must therefore have an extension that glTF gives to buffers.
pub(super) fn refuse_foreign_buffer(uri: Json) -> Result<()> {
    let text = uri
        .text()
        .filter(|text| text.len() <= LONGEST_URI)
        .unwrap_or_default();
    let decoded = |text| {
        percent_decode_str(text)
            .decode_utf8_lossy()
            .to_ascii_lowercase()
    };
    let (bare, query) = text.split_once(['?', '#']).unwrap_or((text, ""));
    let path = decoded(text);
    // A query may be read as more of the path.
    let is_buffer = !decoded(query).contains(['/', '\\'])
        && [".bin", ".glbin", ".glbuf"]
            .iter()
            .any(|extension| decoded(bare).ends_with(extension));
    if is_buffer || path.split(['/', '\\']).all(|name| name != "..") {
        return Ok(());
    }
    let message = format_args!(
        "{} is in another folder and is no .bin file; put it beside the model",
        quoted(text)
    );
    Err(uri.error(ErrorKind::Forbidden, message))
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
