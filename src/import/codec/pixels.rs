//! Images of every format, told apart by their bytes and never by a name or media type.

use std::io::Cursor;

use image::ImageReader;

use super::guarded;
use crate::mesh::Image;

const KTX2_MARK: &[u8] = b"\xabKTX 20\xbb";
/// The signature, then the length and name of the chunk that holds the size.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

/// `[width, height]`, without decoding the pixels.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    guarded(|| match bytes.starts_with(KTX2_MARK) {
        #[cfg(feature = "ktx2")]
        true => super::ktx2::size(bytes),
        #[cfg(not(feature = "ktx2"))]
        true => Err(crate::import::extensions::needs_feature("KTX2", "ktx2").to_string()),
        false if bytes.starts_with(PNG_START) => {
            png_size(bytes).ok_or("it is truncated".to_owned())
        }
        false => {
            let size = reader(bytes)?.into_dimensions();
            size.map(Into::into).map_err(|error| error.to_string())
        }
    })
}

/// The decoder would inflate a colour profile, of any size, before it answered.
fn png_size(bytes: &[u8]) -> Option<[u32; 2]> {
    let sides = bytes[PNG_START.len()..].as_chunks().0.first_chunk()?;
    Some(sides.map(u32::from_be_bytes))
}

/// Decodes an image that has this [`size`].
pub fn decode(bytes: &[u8], size: [u32; 2]) -> Result<Image, String> {
    let rgba = guarded(|| {
        #[cfg(feature = "ktx2")]
        if bytes.starts_with(KTX2_MARK) {
            return super::ktx2::decode(bytes);
        }
        // Room for 16-bit channels, and for metadata in proportion to the file.
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        let metadata = 4 * bytes.len() as u64 + (64 << 10);
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(pixels.saturating_mul(8).saturating_add(metadata));
        let mut reader = reader(bytes)?;
        reader.limits(limits);
        let decoded = reader.decode().map_err(|error| error.to_string())?;
        Ok(decoded.into_rgba8().into_raw())
    })?;
    Image::new(size, rgba).map_err(|error| error.to_string())
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, String> {
    use image::ImageFormat::{Jpeg, Png, WebP};
    match image::guess_format(bytes) {
        Ok(Png) if !bytes.starts_with(PNG_START) => Err("its PNG header is broken".to_owned()),
        Ok(format @ (Png | Jpeg | WebP)) => {
            Ok(ImageReader::with_format(Cursor::new(bytes), format))
        }
        _ => Err("it is not PNG, JPEG, WebP or KTX2".to_owned()),
    }
}
