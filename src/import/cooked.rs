//! Cooked files, under the importer's limits and with its errors.

use super::Import;
use super::error::{ErrorKind, ImportError, Result};
use super::fault;
use super::format::Format;
use super::images::ImageAllowance;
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
    allowance!(limits, decoded_bytes).spend(body.1.len() as u64)?;
    let mut reader = Reader::new().with_textures(textures);
    // No image is decoded until it is used, so they can be counted afterwards.
    reader.budget.image_pixels = u64::MAX;
    reader.budget.image_bytes = u64::MAX;
    let asset = reader.read_body(body)?;
    let images = ImageAllowance::new(limits);
    for image in asset.model().distinct_images().items {
        images.reserve(image.size())?;
    }
    let model = asset.model();
    let parts = asset.model().parts();
    allowance!(limits, nodes).spend(model.skeleton().node_count() as u64)?;
    allowance!(limits, parts).spend(parts.len() as u64)?;
    allowance!(limits, vertices).spend(
        parts
            .iter()
            .map(|part| part.mesh.data().positions.len() as u64)
            .sum(),
    )?;
    let mut problems = Problems::default();
    for (index, image) in model.distinct_images().items.into_iter().enumerate() {
        if let Err(error) = image.decode() {
            let message = format_args!("cannot decode {error}; white stands in");
            problems.add(
                &fault::MISSING_TEXTURE,
                format_args!("images[{index}]"),
                message,
            );
        }
    }
    Ok(Import::new(Format::Cooked, asset, problems))
}
