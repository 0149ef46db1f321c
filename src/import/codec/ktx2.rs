//! KTX2 images in the Basis Universal formats.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

const WIDTH_AT: usize = 20;
const HEIGHT_AT: usize = 24;
const LAYERS_AT: usize = 32;
const FACES_AT: usize = 36;
/// Where the header has the size of the full image once its Zstandard layer is undone.
const INFLATED_SIZE_AT: usize = 96;

/// `[width, height]`, from the header alone.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let number = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|&word| u32::from_le_bytes(word))
            .ok_or("it is truncated")
    };
    let size = [number(WIDTH_AT)?, number(HEIGHT_AT)?];
    if number(LAYERS_AT)? > 1 || number(FACES_AT)? > 1 {
        return Err("it is an array or a cube, not one picture".to_owned());
    }
    // No format takes more than 16 bytes for 4x4 pixels, and the decoder trusts this size.
    let [columns, rows] = size.map(|side| u128::from(side.div_ceil(4)));
    let inflated =
        u128::from(number(INFLATED_SIZE_AT + 4)?) << 32 | u128::from(number(INFLATED_SIZE_AT)?);
    if inflated > 16 * columns * rows {
        return Err("it declares more data than its pixels need".to_owned());
    }
    Ok(size)
}

/// The full-size image, as RGBA.
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    Transcoder::new(bytes)
        .and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
        .map_err(|error| format!("it is not valid Basis Universal data ({error:?})"))
}
