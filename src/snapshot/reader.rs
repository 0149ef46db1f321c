use glam::DVec3;

use super::fingerprint::Fingerprint;
use super::format::{LARGEST, RecordFormat};
use super::writer::width_of;
use crate::error::{Error, require};

/// Bytes are read twice: to check all of them, and then to keep them. So bad bytes change nothing, and no copy is needed
/// to make sure of that. A record inside another gets one pass at a time.
pub(crate) const BOTH_PASSES: &[bool] = &[false, true];

/// Checks the envelope, and calls `body` for each of the `passes`, with whether it keeps what it reads.
pub(crate) fn read(
    format: &RecordFormat,
    fingerprint: u64,
    bytes: &[u8],
    passes: &[bool],
    mut body: impl FnMut(&mut Reader<'_>, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    let name = format.name;
    let mut start = Reader {
        name,
        version: 0,
        bytes,
        flags: 0,
        flags_left: 0,
    };
    require!(!bytes.is_empty(), name, "there are no bytes");
    require!(
        start.take()? == format.tag,
        name,
        "the bytes are something else, since they do not start with \"{}\"",
        format.tag.escape_ascii()
    );
    let [version] = start.take()?;
    require!(
        (1..=format.version).contains(&version),
        name,
        "the version is {version}, and this Sinew reads up to version {}",
        format.version
    );
    start.version = version;
    let saved_fingerprint = start.word()?;
    let (fields, checksum) = start
        .bytes
        .split_last_chunk()
        .ok_or_else(|| start.cut_short())?;
    require!(
        crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) == u32::from_le_bytes(*checksum),
        name,
        "the checksum is wrong, so the bytes are damaged, cut short or followed by others"
    );
    require!(
        saved_fingerprint == Fingerprint::shortened(fingerprint),
        name,
        "{}",
        format.mismatch
    );
    for &keeps in passes {
        let mut reader = Reader {
            bytes: fields,
            ..start
        };
        body(&mut reader, keeps)?;
        require!(
            reader.bytes.is_empty() && reader.flags == 0,
            name,
            "there is more after the end"
        );
    }
    Ok(())
}

/// Each method undoes the [`Writer`](super::Writer)'s of the same name.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    name: &'static str,
    /// That of the bytes, which may be older than the format's.
    pub version: u8,
    bytes: &'a [u8],
    flags: u8,
    flags_left: u32,
}

impl<'a> Reader<'a> {
    pub fn flag(&mut self) -> Result<bool, Error> {
        if self.flags_left == 0 {
            [self.flags] = self.take()?;
            self.flags_left = u8::BITS;
        }
        let flag = self.flags & 1 == 1;
        self.flags >>= 1;
        self.flags_left -= 1;
        Ok(flag)
    }

    pub fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.flag()?.then(|| read(self)).transpose()
    }

    pub fn index(&mut self, count: usize, what: &str) -> Result<usize, Error> {
        let mut bytes = [0; 8];
        for byte in &mut bytes[..width_of(count)] {
            [*byte] = self.take()?;
        }
        let index = u64::from_le_bytes(bytes);
        self.check(index < count as u64, what)?;
        Ok(index as usize)
    }

    pub fn word(&mut self) -> Result<u32, Error> {
        self.take().map(u32::from_le_bytes)
    }

    pub fn whole(&mut self) -> Result<u64, Error> {
        self.take().map(u64::from_le_bytes)
    }

    pub fn record(&mut self) -> Result<&'a [u8], Error> {
        let length = self.word()? as usize;
        self.bytes
            .split_off(..length)
            .ok_or_else(|| self.cut_short())
    }

    pub fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.record()?).map_err(|_| self.fault("a name is not UTF-8"))
    }

    pub fn f32(&mut self, usual: f32) -> Result<f32, Error> {
        if !self.flag()? {
            return Ok(usual);
        }
        let number = f32::from_bits(self.word()?);
        self.check(number.is_finite(), "a number")?;
        Ok(number)
    }

    pub fn f64(&mut self, usual: f64) -> Result<f64, Error> {
        if !self.flag()? {
            return Ok(usual);
        }
        let number = f64::from_le_bytes(self.take()?);
        self.check(number.abs() <= LARGEST, "a number")?;
        Ok(number)
    }

    /// `numbers` holds their usual values.
    pub fn numbers(&mut self, numbers: &mut [f32]) -> Result<(), Error> {
        for number in numbers {
            *number = self.f32(*number)?;
        }
        Ok(())
    }

    pub fn vector(&mut self, usual: DVec3) -> Result<DVec3, Error> {
        Ok(DVec3::new(
            self.f64(usual.x)?,
            self.f64(usual.y)?,
            self.f64(usual.z)?,
        ))
    }

    pub fn check(&self, is_in_range: bool, what: &str) -> Result<(), Error> {
        require!(is_in_range, self.name, "{what} is out of range");
        Ok(())
    }

    pub fn fault(&self, reason: &str) -> Error {
        Error::invalid(self.name, reason)
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (taken, rest) = self
            .bytes
            .split_first_chunk()
            .ok_or_else(|| self.cut_short())?;
        self.bytes = rest;
        Ok(*taken)
    }

    fn cut_short(&self) -> Error {
        self.fault("the bytes are cut short")
    }
}
