//! KTX2 images in the two Basis Universal formats that glTF allows.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

const WIDTH_AT: u64 = 20;
const HEIGHT_AT: u64 = 24;
const LAYERS_AT: u64 = 32;
const FACES_AT: u64 = 36;
const FORMAT_OFFSET_AT: u64 = 48;
/// Where the offset and length are of the shared tables, and of the full-size image.
const RANGES_AT: [u64; 2] = [64, 80];
/// Where the size of the full-size image is, once its Zstandard layer is undone.
const INFLATED_SIZE_AT: u64 = 96;
const MODEL_IN_FORMAT: u64 = 12;
const ETC1S: u8 = 163;
const UASTC: u8 = 166;

/// `[width, height]`. This also checks what the decoder would take on trust from the header.
pub(super) fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    const TRUNCATED: &str = "it is truncated";
    let short = |at: u64| {
        let word = usize::try_from(at)
            .ok()
            .and_then(|at| bytes.get(at..)?.first_chunk());
        word.map(|&word| u32::from_le_bytes(word)).ok_or(TRUNCATED)
    };
    let long = |at: u64| {
        short(at + 4).and_then(|high| Ok(u128::from(high) << 32 | u128::from(short(at)?)))
    };
    let size = [short(WIDTH_AT)?, short(HEIGHT_AT)?];
    let model = short(u64::from(short(FORMAT_OFFSET_AT)?) + MODEL_IN_FORMAT)? as u8;
    if !matches!(model, ETC1S | UASTC) || short(LAYERS_AT)? > 1 || short(FACES_AT)? > 1 {
        return Err("it is not one picture in ETC1S or UASTC".to_owned());
    }
    for at in RANGES_AT {
        if long(at)? + long(at + 8)? > bytes.len() as u128 {
            return Err(TRUNCATED.to_owned());
        }
    }
    // UASTC takes 16 bytes for 4x4 pixels, and ETC1S less.
    let [columns, rows] = size.map(|side| u128::from(side.div_ceil(4)));
    if long(INFLATED_SIZE_AT)? > 16 * columns * rows {
        return Err("it declares more data than its pixels need".to_owned());
    }
    Ok(size)
}

/// The full-size image, as RGBA.
pub(super) fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    Transcoder::new(bytes)
        .and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
        .map_err(|error| format!("it is not valid Basis Universal data ({error:?})"))
}
