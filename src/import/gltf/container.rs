//! Finds the JSON and the binary data in a `.gltf` or `.glb` file.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::import::error::{ErrorKind, ImportError, Result};
use crate::import::fault;
use crate::import::format::{START_BYTES, not_gltf};
use crate::import::problem::{Problems, WHOLE_FILE};

pub(super) struct Container<'a> {
    pub json: Cow<'a, str>,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], problems: &mut Problems) -> Result<Self> {
        let (json, binary) = if bytes.starts_with(b"glTF") {
            glb_chunks(bytes, problems)?
        } else {
            (bytes, None)
        };
        // The start is enough to refuse a large file of another kind.
        let (start, ..) = UTF_8.decode(&json[..json.len().min(START_BYTES)]);
        let start = start.trim_ascii_start();
        if !(start.is_empty() || start.starts_with('{')) {
            return Err(not_gltf(bytes, start));
        }
        let json = decode_text(json, problems);
        if !json.trim_ascii_start().starts_with('{') {
            return Err(not_gltf(bytes, json.trim_ascii_start()));
        }
        Ok(Self { json, binary })
    }
}

fn glb_chunks<'a>(
    bytes: &'a [u8],
    problems: &mut Problems,
) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    const HEADER: usize = 12;
    const CHUNK_HEADER: usize = 8;
    let length = bytes.len();
    let cut_short = || {
        let message = format!("the file is truncated: it ends after {length} bytes; copy it again");
        ImportError::new(ErrorKind::Truncated, message)
    };
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk::<4>);
    let number = |at| word(at).map(|word| u32::from_le_bytes(*word) as usize);
    let (version, declared) = number(4).zip(number(8)).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(other_version(&format!("{version}.0")));
    }
    let mut json = None;
    let mut binary = None;
    let mut at = HEADER;
    while let (Some(size), Some(tag), None) = (number(at), word(at + 4), json.and(binary)) {
        let data = bytes[at + CHUNK_HEADER..].get(..size);
        match tag {
            b"JSON" if json.is_none() => json = Some(data.ok_or_else(cut_short)?),
            b"BIN\0" => binary = Some(data.ok_or_else(cut_short)?),
            _ if data.is_none() => break,
            _ => {}
        }
        at += CHUNK_HEADER + size;
        // Some writers pad a chunk and leave the padding out of its length.
        if word(at.next_multiple_of(4) + 4) == Some(b"BIN\0") {
            at = at.next_multiple_of(4);
        }
    }
    if declared > length && binary.is_none() {
        return Err(cut_short());
    }
    if declared != length {
        let message = format!("the header says {declared} bytes, and the file has {length}");
        problems.add(&fault::CONTAINER, WHOLE_FILE, message);
    }
    let no_json = || ImportError::new(ErrorKind::Invalid, "the file has no JSON chunk");
    Ok((json.ok_or_else(no_json)?, binary))
}

fn decode_text<'a>(bytes: &'a [u8], problems: &mut Problems) -> Cow<'a, str> {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    let fault = if encoding != UTF_8 {
        "is UTF-16"
    } else if has_errors {
        "is not UTF-8, so some letters in names are lost"
    } else if text.len() != bytes.len() {
        "starts with a byte order mark"
    } else {
        return text;
    };
    problems.add(&fault::ENCODING, WHOLE_FILE, format!("the text {fault}"));
    text
}

pub(super) fn other_version(version: &str) -> ImportError {
    let message = format!("this is glTF {version}, and Sinew reads 2.0; export or convert it anew");
    ImportError::new(ErrorKind::Unsupported, message)
}
