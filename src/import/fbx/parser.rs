//! From the bytes to ufbx's scene, in metres with y up.

use ufbx::SpaceConversion;

use super::context::{allocator, failure};
use crate::import::error::{ErrorKind, ImportError, Result};
use crate::import::limits::Limits;

pub(super) fn parse(bytes: &[u8], limits: &Limits, with_images: bool) -> Result<ufbx::SceneRoot> {
    let load = |space_conversion: SpaceConversion| {
        let options = ufbx::LoadOpts {
            temp_allocator: allocator(limits),
            result_allocator: allocator(limits),
            file_format: ufbx::FileFormat::Fbx,
            ignore_embedded: !with_images,
            target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
            target_unit_meters: 1.0,
            space_conversion,
            geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
            inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
            // A face without UVs or colours has the index -1.
            index_error_handling: ufbx::IndexErrorHandling::NoIndex,
            use_blender_pbr_material: true,
            generate_missing_normals: true,
            normalize_normals: true,
            ..Default::default()
        };
        ufbx::load_memory(bytes, options).map_err(|error| failure(&error, limits))
    };
    let scene = load(SpaceConversion::ModifyGeometry)?;
    if scene.metadata.ascii && !is_whole(bytes, scene.metadata.version) {
        return Err(ImportError::new(
            ErrorKind::Truncated,
            "the FBX file is truncated; copy it again",
        ));
    }
    if scene.root_node.children.is_empty() {
        let message = "the FBX file is damaged or empty: it has no objects; export it again";
        return Err(ImportError::new(ErrorKind::Invalid, message));
    }
    if !has_unit_on_nodes(&scene) {
        return Ok(scene);
    }
    drop(scene);
    load(SpaceConversion::AdjustTransforms)
}

/// Blender writes its metres as they are, under nodes that scale them to centimetres.
fn has_unit_on_nodes(scene: &ufbx::Scene) -> bool {
    let unit = scene.metadata.geometry_scale;
    let tops = &scene.root_node.children;
    let factor_from_1 = |scale: f64| scale.max(scale.recip());
    let scaled = tops.iter().filter(|top| {
        let scale = top.local_transform.scale.x.abs();
        factor_from_1(scale * unit) < factor_from_1(scale)
    });
    2 * scaled.count() > tops.len()
}

/// ufbx takes a text that stops between two objects for a whole one. Nothing after the takes matters, and old files
/// end in settings. Before version 6 there are no connections.
fn is_whole(text: &[u8], version: u32) -> bool {
    let mut depth = 0_i64;
    let mut has_connections = version < 6000;
    let mut is_whole = false;
    // The byte that ends the string or the comment that is being passed over.
    let mut closer = None;
    for (at, &byte) in text.iter().enumerate() {
        let starts = |key: &[u8]| text[at..].starts_with(key) && text[..at].ends_with(b"\n");
        match (closer, byte) {
            (Some(end), _) => closer = closer.filter(|_| byte != end),
            (None, b'"') => closer = Some(b'"'),
            (None, b';') => closer = Some(b'\n'),
            (None, b'{') => (depth, is_whole) = (depth + 1, false),
            (None, b'}') => (depth, is_whole) = (depth - 1, depth <= 1 && has_connections),
            (None, b'C') => has_connections |= text[at..].starts_with(b"Connections:"),
            (None, b'S' | b'V') if is_whole && (starts(b"Settings:") || starts(b"Version5:")) => {
                break;
            }
            _ => {}
        }
    }
    is_whole
}
