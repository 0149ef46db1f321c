//! What an avatar's expressions do to a material.

use std::sync::Arc;

use glam::{Vec2, Vec4};

/// The most that one material may have, since each costs time in every frame.
pub(crate) const MOST_MATERIAL_BINDS: usize = 1024;

/// It names its expression, so that it holds on any avatar that wears the material.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MaterialBind {
    pub expression: Arc<str>,
    pub goal: Goal,
}

/// The value at the expression's full weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Color(ColorSlot, Vec4),
    /// For every texture but the matcap.
    Mapping {
        scale: Vec2,
        offset: Vec2,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorSlot {
    Base,
    Emissive,
    Shade,
    Matcap,
    Rim,
    Outline,
}

impl ColorSlot {
    /// A cooked file stores a place in this list.
    pub const ALL: [Self; 6] = [
        Self::Base,
        Self::Emissive,
        Self::Shade,
        Self::Matcap,
        Self::Rim,
        Self::Outline,
    ];
    /// VRM 1.0's name for each.
    #[cfg(any(feature = "gltf", feature = "export"))]
    pub const NAMES: [&str; 6] = [
        "color",
        "emissionColor",
        "shadeColor",
        "matcapColor",
        "rimColor",
        "outlineColor",
    ];
}
