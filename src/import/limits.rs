use std::cell::Cell;

use super::error::{ErrorKind, ImportError, Result};
use crate::mesh::Image;

/// How large a file may be, and how much it may expand to. Sizes are added up from what the file
/// declares before any of it is decoded, so a refusal is quick and takes little memory. A cooked file
/// does not expand, so it is counted when it has been read, and its channels are not counted.
///
/// With 32-bit addresses, as in a browser, the defaults for bytes and vertices are a quarter of those given here, and an
/// image may have 8,192 x 8,192 pixels.
///
/// ```
/// let mut limits = sinew::import::Limits::default();
/// limits.file_bytes = 20 << 20;
/// let loader = sinew::import::Loader::new().with_limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The file and all the files that it refers to, together. The default is 512 MiB.
    pub file_bytes: u64,
    /// What vertices, indices, morphs, skins and keys expand to, at four bytes a number and counted
    /// again for each use. The default is 1 GiB.
    pub decoded_bytes: u64,
    /// The pixels of any one image. The default is 16,384 x 8,192.
    pub image_pixels: u64,
    /// All decoded images together, at four bytes a pixel. The default is 2 GiB.
    pub image_bytes: u64,
    /// How deep the JSON nests. The default is 100, and the parser never passes 127.
    pub nesting: u64,
    /// The numbers, strings, lists and objects in the JSON. The default is 4 million.
    pub json_values: u64,
    /// The nodes, each GPU instance among them. The default is 200,000.
    pub nodes: u64,
    /// The scene's primitives, counted again for each node or instance. The default is 200,000.
    pub parts: u64,
    /// The scene's vertices, counted again for each node or instance. The default is 20 million.
    pub vertices: u64,
    /// The channels of all clips, with one for each animated morph weight. The default is 2 million.
    pub channels: u64,
}

impl Default for Limits {
    fn default() -> Self {
        let narrowing = if usize::BITS < 64 { 4 } else { 1 };
        Self {
            file_bytes: (512 << 20) / narrowing,
            decoded_bytes: (1 << 30) / narrowing,
            image_pixels: Image::MOST_PIXELS,
            image_bytes: Image::MOST_BYTES_IN_ALL,
            nesting: 100,
            json_values: 4_000_000,
            nodes: 200_000,
            parts: 200_000,
            vertices: 20_000_000 / narrowing,
            channels: 2_000_000,
        }
    }
}

/// A running total that may not pass the field of [`Limits`] whose name it has.
pub(super) struct Allowance {
    name: &'static str,
    limit: u64,
    spent: Cell<u64>,
}

/// The [`Allowance`] for one field of a [`Limits`].
macro_rules! allowance {
    ($limits:expr, $field:ident) => {
        $crate::import::limits::Allowance::new(stringify!($field), $limits.$field)
    };
}
pub(super) use allowance;

impl Allowance {
    pub fn new(name: &'static str, limit: u64) -> Self {
        Self {
            name,
            // What passes can then be allocated, and counted in a `usize`.
            limit: limit.min(isize::MAX as u64),
            spent: Cell::new(0),
        }
    }

    #[inline]
    pub fn spend(&self, amount: u64) -> Result<()> {
        let total = self.spent.get().saturating_add(amount);
        self.spent.set(total);
        if total <= self.limit {
            Ok(())
        } else {
            Err(refusal(self.name, self.limit, total))
        }
    }
}

#[cold]
fn refusal(name: &str, limit: u64, total: u64) -> ImportError {
    let message = format!("past the limit `{name}`: at least {total}, where {limit} is allowed");
    ImportError::new(ErrorKind::Limit, message)
}
