//! Cooked files, under the importer's limits and with its errors.

use super::Import;
use super::error::{ErrorKind, ImportError, Result};
use super::format::Format;
use super::limits::{Limits, allowance};
use super::problem::Problems;
use crate::cooked::{Fault, Reader};

pub(super) fn read(bytes: &[u8], limits: &Limits, textures: bool) -> Result<Import> {
    let body = Reader::body(bytes).map_err(|fault| {
        let kind = match fault {
            Fault::Newer(_) => ErrorKind::Unsupported,
            Fault::Truncated => ErrorKind::Truncated,
            Fault::Foreign | Fault::Damaged => ErrorKind::Invalid,
        };
        ImportError::new(kind, crate::Error::from(fault))
    })?;
    // Nothing but its images is larger than it is in the file.
    allowance!(limits, decoded_bytes).spend(body.len() as u64)?;
    let mut reader = Reader::new().with_textures(textures);
    reader.budget.image_pixels = limits.image_pixels;
    reader.budget.image_bytes = limits.image_bytes;
    let asset = reader.read_body(body)?;
    let (model, parts) = (asset.model(), asset.model().parts());
    allowance!(limits, nodes).spend(model.skeleton().node_count() as u64)?;
    allowance!(limits, parts).spend(parts.len() as u64)?;
    allowance!(limits, vertices).spend(
        parts
            .iter()
            .map(|part| part.mesh.data().positions.len() as u64)
            .sum(),
    )?;
    Ok(Import::new(Format::Cooked, asset, Problems::default()))
}
