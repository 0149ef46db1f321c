//! PNG, JPEG and WebP files, told apart by their bytes and never by a name or media type.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};

/// The signature, then the length and name of the chunk that holds the size.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

/// Runs another crate's decoder, so that a bug of its own fails the load and not the game.
pub(crate) fn guarded<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err("its decoder failed".to_owned()))
}

/// `[width, height]`, without decoding the pixels.
pub(crate) fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    // The PNG decoder would inflate a colour profile, of any size, before it answered.
    if let Some(header) = bytes.strip_prefix(PNG_START) {
        let sides = header
            .as_chunks()
            .0
            .first_chunk()
            .ok_or("it is truncated")?;
        return Ok(sides.map(u32::from_be_bytes));
    }
    size_as(bytes, format(bytes)?)
}

pub(crate) fn size_as(bytes: &[u8], format: ImageFormat) -> Result<[u32; 2], String> {
    guarded(|| {
        let size = ImageReader::with_format(Cursor::new(bytes), format).into_dimensions();
        size.map(Into::into).map_err(|error| error.to_string())
    })
}

/// The pixels of an image that has this [`size`].
pub(crate) fn decode(bytes: &[u8], size: [u32; 2]) -> Result<Vec<u8>, String> {
    decode_as(bytes, size, format(bytes)?)
}

pub(crate) fn decode_as(
    bytes: &[u8],
    size: [u32; 2],
    format: ImageFormat,
) -> Result<Vec<u8>, String> {
    guarded(|| {
        // Room for 16-bit channels, and for metadata in proportion to the file.
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        let metadata = 4 * bytes.len() as u64 + (64 << 10);
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(pixels.saturating_mul(8).saturating_add(metadata));
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.limits(limits);
        let decoded = reader.decode().map_err(|error| error.to_string())?;
        if pixels == 0 || [decoded.width(), decoded.height()] != size {
            return Err("it has no pixels, or another size than its header says".to_owned());
        }
        Ok(decoded.into_rgba8().into_raw())
    })
}

pub(crate) fn format(bytes: &[u8]) -> Result<ImageFormat, String> {
    use ImageFormat::{Jpeg, Png, WebP};
    match image::guess_format(bytes) {
        Ok(Png) if !bytes.starts_with(PNG_START) => Err("its PNG header is broken".to_owned()),
        Ok(format @ (Png | Jpeg | WebP)) => Ok(format),
        _ => Err("it is not PNG, JPEG, WebP or KTX2".to_owned()),
    }
}

pub(crate) fn png([width, height]: [u32; 2], rgba: &[u8]) -> image::ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(rgba, width, height, ExtendedColorType::Rgba8)?;
    Ok(file)
}
