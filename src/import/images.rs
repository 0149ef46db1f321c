//! Images of every format that a model's file may have, held to the limits.

use super::error::Result;
use super::limits::{Allowance, Limits, allowance};
use crate::mesh::{Image, codec};

const KTX2_MARK: &[u8] = b"\xabKTX 20\xbb";

pub(super) struct ImageAllowance {
    limits: Limits,
    pub bytes: Allowance,
}

impl ImageAllowance {
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: *limits,
            bytes: allowance!(limits, image_bytes),
        }
    }

    /// Counts one more image of this size.
    pub fn reserve(&self, [width, height]: [u32; 2]) -> Result<()> {
        let pixels = u64::from(width) * u64::from(height);
        allowance!(self.limits, image_pixels).spend(pixels)?;
        self.bytes.spend(pixels.saturating_mul(4))
    }
}

/// `[width, height]`, without decoding the pixels.
pub(super) fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    if !bytes.starts_with(KTX2_MARK) {
        return codec::size(bytes);
    }
    #[cfg(feature = "ktx2")]
    return codec::guarded(|| super::ktx2::size(bytes));
    #[cfg(not(feature = "ktx2"))]
    Err(super::error::needs_feature("KTX2", "ktx2").to_string())
}

/// Decodes an image that has this [`size`].
pub(super) fn decode(bytes: &[u8], size: [u32; 2]) -> Result<Image, String> {
    #[cfg(feature = "ktx2")]
    if bytes.starts_with(KTX2_MARK) {
        let rgba = codec::guarded(|| super::ktx2::decode(bytes))?;
        return Image::new(size, rgba).map_err(|error| error.to_string());
    }
    Image::decoded(size, bytes)
}
