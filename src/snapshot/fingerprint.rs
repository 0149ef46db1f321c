/// 64-bit FNV-1a, which unlike the standard hasher is the same in every build.
///
/// Saved state holds these, so what goes into one must stay as it is. A new setting may go in only
/// where it is in use.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    /// A byte that UTF-8 never has ends it.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes()).bytes(&[0xff])
    }

    pub fn whole(&mut self, number: u64) -> &mut Self {
        self.bytes(&number.to_le_bytes())
    }

    pub fn index(&mut self, index: usize) -> &mut Self {
        self.whole(index as u64)
    }

    pub fn optional_index(&mut self, index: Option<usize>) -> &mut Self {
        self.index(index.map_or(0, |index| index + 1))
    }

    /// The two zeros are alike.
    pub fn number(&mut self, number: impl Into<f64>) -> &mut Self {
        self.whole((number.into() + 0.0).to_bits())
    }

    pub fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        numbers
            .iter()
            .fold(self.index(numbers.len()), |own, &number| own.number(number))
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.bytes(&[flag.into()])
    }

    pub fn finish(&self) -> u64 {
        self.0
    }

    /// The 32 bits that saved state has room for.
    pub fn shortened(fingerprint: u64) -> u32 {
        (fingerprint ^ fingerprint >> 32) as u32
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self
    }
}
