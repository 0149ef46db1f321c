//! Images of every format, told apart by their bytes and never by a name or media type.

use std::io::Cursor;

use image::ImageReader;

use super::guarded;
use crate::mesh::Image;

const KTX2_MARK: &[u8] = b"\xabKTX 20\xbb";

/// `[width, height]`, without decoding the pixels.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    guarded(|| match bytes.starts_with(KTX2_MARK) {
        #[cfg(feature = "ktx2")]
        true => super::ktx2::size(bytes),
        #[cfg(not(feature = "ktx2"))]
        true => Err(crate::import::extensions::needs_feature("KTX2", "ktx2").to_string()),
        false => {
            let size = reader(bytes)?.into_dimensions();
            size.map(Into::into).map_err(|error| error.to_string())
        }
    })
}

/// Decodes an image that has this [`size`].
pub fn decode(bytes: &[u8], size: [u32; 2]) -> Result<Image, String> {
    let rgba = guarded(|| {
        #[cfg(feature = "ktx2")]
        if bytes.starts_with(KTX2_MARK) {
            return super::ktx2::decode(bytes);
        }
        // Room for 16-bit channels, and for colour profiles and the like.
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(8 * u64::from(size[0]) * u64::from(size[1]) + (64 << 20));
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
        Ok(format @ (Png | Jpeg | WebP)) => {
            Ok(ImageReader::with_format(Cursor::new(bytes), format))
        }
        _ => Err("it is not PNG, JPEG, WebP or KTX2".to_owned()),
    }
}
