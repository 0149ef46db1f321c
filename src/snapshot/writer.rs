use glam::DVec3;

use super::fingerprint::Fingerprint;
use super::format::{LARGEST, RecordFormat};

/// Appends the tag, the version, the fingerprint, the body and a checksum of them all.
pub(crate) fn write(
    format: &RecordFormat,
    fingerprint: u64,
    bytes: &mut Vec<u8>,
    body: impl FnOnce(&mut Writer<'_>),
) {
    let start = bytes.len();
    bytes.extend(format.tag);
    bytes.push(format.version);
    let mut writer = Writer {
        bytes,
        flags_at: 0,
        flags_used: u8::BITS,
    };
    writer.word(Fingerprint::shortened(fingerprint));
    body(&mut writer);
    bytes.extend(crc32fast::hash(&bytes[start..]).to_le_bytes());
}

pub(crate) struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// Flags share a byte, which lies where the first of each eight was written.
    flags_at: usize,
    flags_used: u32,
}

impl Writer<'_> {
    /// Gives the flag back, for what is written only if it is set.
    pub fn flag(&mut self, flag: bool) -> bool {
        if self.flags_used == u8::BITS {
            self.flags_at = self.bytes.len();
            self.flags_used = 0;
            self.bytes.push(0);
        }
        self.bytes[self.flags_at] |= u8::from(flag) << self.flags_used;
        self.flags_used += 1;
        flag
    }

    /// A flag, and then the value if there is one.
    pub fn optional<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// In as few bytes as a number below `count` needs.
    pub fn index(&mut self, index: usize, count: usize) {
        self.bytes
            .extend(&(index as u64).to_le_bytes()[..width_of(count)]);
    }

    pub fn word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    pub fn whole(&mut self, number: u64) {
        self.bytes.extend(number.to_le_bytes());
    }

    /// What `append` appends, after its length.
    pub fn record(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        self.word(0);
        let start = self.bytes.len();
        append(self.bytes);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn text(&mut self, text: &str) {
        self.record(|bytes| bytes.extend(text.as_bytes()));
    }

    /// Only a flag if it has the `usual` value. Any other that is not finite is written as 0.
    pub fn f32(&mut self, number: f32, usual: f32) {
        if self.flag(number.to_bits() != usual.to_bits()) {
            self.word(if number.is_finite() {
                number.to_bits()
            } else {
                0
            });
        }
    }

    /// Likewise, and so is one that no `f32` could hold.
    pub fn f64(&mut self, number: f64, usual: f64) {
        if self.flag(number.to_bits() != usual.to_bits()) {
            let number = if number.abs() <= LARGEST { number } else { 0.0 };
            self.bytes.extend(number.to_le_bytes());
        }
    }

    pub fn numbers(&mut self, numbers: &[f32], usual: &[f32]) {
        for (&number, &usual) in numbers.iter().zip(usual) {
            self.f32(number, usual);
        }
    }

    pub fn vector(&mut self, vector: DVec3, usual: DVec3) {
        (0..3).for_each(|axis| self.f64(vector[axis], usual[axis]));
    }
}

/// The bytes of an index below `count`.
pub(super) fn width_of(count: usize) -> usize {
    (usize::BITS - count.saturating_sub(1).leading_zeros()).div_ceil(8) as usize
}
