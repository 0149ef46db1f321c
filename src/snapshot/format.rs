/// One kind of saved state.
pub(crate) struct RecordFormat {
    pub tag: [u8; 3],
    pub version: u8,
    /// What errors call the bytes.
    pub name: &'static str,
    /// What an error says of bytes that have another fingerprint.
    pub mismatch: &'static str,
}

/// No number that is saved is larger, so that arithmetic on restored ones has room.
pub(super) const LARGEST: f64 = f32::MAX as f64;
