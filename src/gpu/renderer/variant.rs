//! What about a mesh a pipeline is specialised for.

use crate::gpu::skinner::wgsl::Deformation;
use crate::mesh::{AlphaMode, MeshData, Topology};

/// Meshes with the same variant share their pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub vertices: Vertices,
    pub topology: Topology,
    pub double_sided: bool,
    pub masked: bool,
    pub blended: bool,
    pub toon: bool,
    pub outlined: bool,
    pub writes_depth: bool,
    unlit: bool,
    base_color_map: bool,
    normal_map: bool,
    other_maps: bool,
}

/// Where the vertex stage gets its vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Vertices {
    /// It deforms them itself.
    Pulled(Deformation),
    /// A compute pass has skinned them into a buffer.
    Static,
}

/// All that a shadow's pipeline depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ShadowVariant {
    pub vertices: Vertices,
    pub has_holes: bool,
    pub toon: bool,
}

impl Variant {
    pub fn of(mesh: &MeshData, is_static: bool) -> Self {
        let material = &mesh.material;
        let toon = mesh.material.mtoon.as_deref();
        let unlit = material.unlit && toon.is_none();
        let other_maps = [
            &material.metallic_roughness_texture,
            &material.occlusion_texture,
            &material.emissive_texture,
        ];
        Self {
            vertices: if is_static {
                Vertices::Static
            } else {
                Vertices::Pulled(Deformation::of(mesh))
            },
            topology: mesh.topology,
            double_sided: material.double_sided,
            masked: matches!(material.alpha_mode, AlphaMode::Mask(_)),
            blended: material.alpha_mode == AlphaMode::Blend,
            toon: toon.is_some(),
            outlined: mesh.topology == Topology::Triangles
                && toon.is_some_and(|toon| toon.outline_width > 0.0),
            writes_depth: material.alpha_mode != AlphaMode::Blend
                || toon.is_some_and(|toon| toon.writes_depth),
            unlit,
            base_color_map: material.base_color_texture.is_some(),
            normal_map: !unlit && material.normal_texture.is_some(),
            other_maps: !unlit && toon.is_none() && other_maps.iter().any(|map| map.is_some()),
        }
    }

    pub fn made_static(self) -> Self {
        Self {
            vertices: Vertices::Static,
            ..self
        }
    }

    /// Only triangles cast shadows.
    pub fn shadow(self) -> Option<ShadowVariant> {
        (self.topology == Topology::Triangles).then_some(ShadowVariant {
            vertices: self.vertices,
            has_holes: self.masked || self.blended,
            toon: self.toon,
        })
    }

    /// The overrides of `shaders/surface.wgsl`.
    pub fn fragment_switches(self) -> [(&'static str, bool); 7] {
        [
            ("MASKED", self.masked),
            ("BLENDED", self.blended),
            ("TRIANGLES", self.topology == Topology::Triangles),
            ("UNLIT", self.unlit),
            ("BASE_COLOR_MAP", self.base_color_map),
            ("NORMAL_MAP", self.normal_map),
            ("OTHER_MAPS", self.other_maps),
        ]
    }
}
