//! EXT_meshopt_compression and KHR_meshopt_compression.

use crate::import::error::Result;
use crate::import::gltf::extensions::MESHOPT;
use crate::import::gltf::json::Json;

/// How a buffer view is compressed, if it is and the decoder is built in. Without the decoder, a
/// file that does not require it is read from its fallback.
pub fn compression_of(view: Json) -> Option<Json> {
    let extensions = view.get("extensions").present()?;
    let found = MESHOPT
        .iter()
        .find_map(|name| extensions.get(name).present());
    found.filter(|_| cfg!(feature = "meshopt"))
}

pub fn decoded_size(compression: Json) -> Result<u64> {
    let count = compression.get("count").integer()? as u64;
    Ok(count * compression.get("byteStride").integer()? as u64)
}

#[cfg(not(feature = "meshopt"))]
pub fn decode(compression: Json, _: &[u8]) -> Result<Vec<u8>> {
    Err(crate::import::error::needs_feature(MESHOPT[0], "meshopt").at(compression))
}

/// The sizes are checked here because the library asserts them, and would abort.
#[cfg(feature = "meshopt")]
#[allow(
    unsafe_code,
    reason = "the crate's safe wrappers take no stride at run time, and no filter"
)]
pub fn decode(compression: Json, source: &[u8]) -> Result<Vec<u8>> {
    use meshopt::ffi;

    let count = compression.get("count").integer()?;
    let stride = compression.get("byteStride").integer()?;
    let mode = compression.get("mode");
    let filter = compression.get("filter");
    let is_index = matches!(stride, 2 | 4);
    let is_vertex = matches!(stride, 4..=256) && stride.is_multiple_of(4);
    let decoder = match mode.text() {
        Some("ATTRIBUTES") if is_vertex => ffi::meshopt_decodeVertexBuffer,
        Some("TRIANGLES") if is_index && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        Some("INDICES") if is_index => ffi::meshopt_decodeIndexSequence,
        _ => return Err(mode.expected("a meshopt mode that fits the stride and count")),
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match (filter.text(), stride) {
        (None | Some("NONE"), _) => None,
        (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat),
        (Some("EXPONENTIAL"), _) if is_vertex => Some(ffi::meshopt_decodeFilterExp),
        (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        _ => return Err(filter.expected("a meshopt filter that fits the stride")),
    };
    let broken = || compression.invalid("the meshopt data is broken or truncated");
    let length = count.checked_mul(stride).ok_or_else(broken)?;
    if length == 0 {
        return Ok(Vec::new());
    }
    let mut words = vec![0_u32; length.div_ceil(4)];
    let target = words.as_mut_ptr().cast();
    // SAFETY: `target` is aligned for every element type and has room for `count` elements of
    // `stride` bytes. The decoders read within `source`, whatever it holds.
    if unsafe { decoder(target, count, stride, source.as_ptr(), source.len()) } != 0 {
        return Err(broken());
    }
    if let Some(filter) = filter {
        // SAFETY: a filter rewrites those same elements in place, and was chosen for this stride.
        unsafe { filter(target, count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..length].to_vec())
}
