//! Images, as pixels or as the files that they came in.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, require};

/// Pixels of four bytes each (red, green, blue, alpha), row by row from the top.
///
/// One from a file keeps that file, so that it can be written again as it is. One from a cooked
/// file is decoded when its pixels are first asked for.
#[derive(Clone)]
pub struct Image {
    size: [u32; 2],
    pixels: OnceLock<Pixels>,
    encoded: Option<Arc<[u8]>>,
}

#[derive(Clone)]
struct Pixels {
    rgba: Vec<u8>,
    /// Why they are all white.
    fault: Option<String>,
}

impl Image {
    /// What a file is allowed by default, which is less with 32-bit addresses.
    pub(crate) const MOST_PIXELS: u64 = 8_192 * if usize::BITS < 64 { 8_192 } else { 16_384 };
    pub(crate) const MOST_BYTES_IN_ALL: u64 = if usize::BITS < 64 { 512 << 20 } else { 2 << 30 };

    /// An image of `[width, height]` pixels.
    ///
    /// # Errors
    /// If there are no pixels, or `rgba` has another length than they need.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Result<Self, Error> {
        let [width, height] = size;
        let needed = 4 * u128::from(width) * u128::from(height);
        require!(needed > 0, "size", "the image has no pixels");
        require!(
            rgba.len() as u128 == needed,
            "rgba",
            "{} bytes for {width}x{height} pixels",
            rgba.len()
        );
        Ok(Self {
            size,
            pixels: Pixels { rgba, fault: None }.into(),
            encoded: None,
        })
    }

    /// Decodes a PNG, JPEG or WebP file.
    ///
    /// # Errors
    /// If it is none of those, is broken, or has more pixels than a model's file may have.
    #[cfg(feature = "gltf")]
    pub fn from_file(file: &[u8]) -> Result<Self, Error> {
        let fault = |why: String| Error::invalid("the image", why);
        let [width, height] = super::codec::size(file).map_err(fault)?;
        require!(
            u64::from(width) * u64::from(height) <= Self::MOST_PIXELS,
            "the image",
            "it has {width}x{height} pixels, and may have {}",
            Self::MOST_PIXELS
        );
        Self::decoded([width, height], file).map_err(fault)
    }

    /// A PNG, JPEG or WebP file whose header gives this size.
    #[cfg(feature = "images")]
    pub(crate) fn undecoded(size: [u32; 2], file: &[u8]) -> Self {
        Self {
            size,
            pixels: OnceLock::new(),
            encoded: Some(file.into()),
        }
    }

    /// As [`undecoded`](Self::undecoded), and decoded at once.
    #[cfg(feature = "gltf")]
    pub(crate) fn decoded(size: [u32; 2], file: &[u8]) -> Result<Self, String> {
        let rgba = super::codec::decode(file, size)?;
        Ok(Self {
            pixels: Pixels { rgba, fault: None }.into(),
            ..Self::undecoded(size, file)
        })
    }

    /// One white pixel, which changes nothing that it multiplies.
    #[cfg(feature = "gpu")]
    pub(crate) fn white() -> Self {
        Self::new([1, 1], vec![255; 4]).expect("one pixel has four bytes")
    }

    /// `[width, height]`.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixels. If they cannot be [decoded](Self::decode), they are white.
    pub fn rgba(&self) -> &[u8] {
        &self.pixels().rgba
    }

    /// Decodes the image now, unless that is done, for instance on a loading thread.
    ///
    /// # Errors
    /// If its file is broken.
    pub fn decode(&self) -> Result<(), Error> {
        self.pixels()
            .fault
            .as_ref()
            .map_or(Ok(()), |fault| Err(Error::invalid("the image", fault)))
    }

    /// The PNG, JPEG or WebP file that it came in, if any.
    pub fn encoded(&self) -> Option<&[u8]> {
        self.encoded.as_deref()
    }

    /// The file that it came in, or else a PNG if there is an encoder.
    pub(crate) fn as_file(&self) -> Option<Arc<[u8]>> {
        #[cfg(feature = "images")]
        if self.encoded.is_none() {
            return super::codec::png(self.size, self.rgba())
                .ok()
                .map(Into::into);
        }
        self.encoded.clone()
    }

    fn pixels(&self) -> &Pixels {
        self.pixels.get_or_init(|| {
            #[cfg(feature = "images")]
            let decoded = super::codec::decode(self.encoded().unwrap_or_default(), self.size);
            #[cfg(not(feature = "images"))]
            let decoded = Err("there is no decoder".to_owned());
            match decoded {
                Ok(rgba) => Pixels { rgba, fault: None },
                Err(fault) => Pixels {
                    rgba: vec![255; 4 * self.size[0] as usize * self.size[1] as usize],
                    fault: Some(fault),
                },
            }
        })
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.rgba() == other.rgba()
    }
}

impl Eq for Image {}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
