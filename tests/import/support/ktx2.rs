//! KTX2 images of one 4x4 block.

/// UASTC in its solid-colour mode.
pub fn uastc(rgba: [u8; 4]) -> Vec<u8> {
    const SOLID_MODE: u128 = 0b10111;
    let block = SOLID_MODE | u128::from(u32::from_le_bytes(rgba)) << 5;
    container(166, &[], &block.to_le_bytes())
}

/// ETC1S with one grey in its palette. `prediction` is the only symbol that `slice` can name for
/// how a block finds its colour; with 3, a slice of zeros is sound.
pub fn etc1s(prediction: u32, slice: &[u8]) -> Vec<u8> {
    let colors = (0..4)
        .fold(Bits::default(), |bits, _| bits.table(0))
        .put(0, 5)
        .bytes();
    let selectors = Bits::default().put(0b100, 3).put(0, 32).bytes();
    let tables = [prediction, 0, 0, 0]
        .into_iter()
        .fold(Bits::default(), Bits::table);
    let tables = tables.put(1, 13).bytes();
    let [a, b, c, d] = [&colors, &selectors, &tables, slice].map(|bytes| bytes.len() as u32);
    let sizes = [1 | 1 << 16, a, b, c, 0, 0, 0, d, 0, 0];
    let shared = [
        bytemuck::cast_slice(&sizes),
        &colors[..],
        &selectors,
        &tables,
    ]
    .concat();
    container(163, &shared, slice)
}

fn container(model: u32, shared: &[u8], pixels: &[u8]) -> Vec<u8> {
    const DATA_AT: u32 = 160;
    let (shared_size, size) = (shared.len() as u32, pixels.len() as u32);
    let is_packed = u32::from(shared_size > 0);
    let header = [0, 1, 4, 4, 0, 0, 1, 1, is_packed];
    let index = [104, 44, 0, 0, is_packed * DATA_AT, 0, shared_size, 0];
    let level = [DATA_AT + shared_size, 0, size, 0, (1 - is_packed) * size, 0];
    let format = [
        44,
        0,
        2 | 40 << 16,
        model | 1 << 8 | 2 << 16,
        3 | 3 << 8,
        16,
        0,
        127 << 16,
    ];
    let words = [&header[..], &index, &level, &format, &[0; 6]].concat();
    [
        b"\xabKTX 20\xbb\r\n\x1a\n",
        bytemuck::cast_slice(&words),
        shared,
        pixels,
    ]
    .concat()
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn put(mut self, value: u32, width: u32) -> Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    /// A Huffman table whose one symbol has the code 0.
    fn table(self, symbol: u32) -> Self {
        // Of the 21 codes that give lengths, the 5th means a length of 0 and the 19th one of 1.
        let bits = self.put(symbol + 1, 14).put(21, 5);
        let bits = (0..21).fold(bits, |bits, at| bits.put(u32::from(at == 4 || at == 18), 3));
        (0..=symbol).fold(bits, |bits, at| bits.put(u32::from(at == symbol), 1))
    }

    fn bytes(self) -> Vec<u8> {
        let byte = |bits: &[bool]| {
            bits.iter()
                .rev()
                .fold(0, |byte, &bit| byte << 1 | u8::from(bit))
        };
        self.0.chunks(8).map(byte).collect()
    }
}
