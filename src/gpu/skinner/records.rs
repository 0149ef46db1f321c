//! The frame's data as `shaders/skinning.wgsl` reads it.

use bytemuck::{Pod, Zeroable};
use glam::Affine3A;

use crate::math::Matrix3x4;

/// `sinew_private_Character`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct CharacterRecord {
    /// This frame's, then last frame's, each relative to its own frame's origin.
    placements: [Matrix3x4; 2],
    palettes: [u32; 2],
    user_data: u32,
    padding: u32,
}

impl CharacterRecord {
    pub fn new(placements: [Affine3A; 2], palettes: [usize; 2], user_data: u32) -> Self {
        Self {
            placements: placements.map(Into::into),
            palettes: palettes.map(|start| start as u32),
            user_data,
            padding: 0,
        }
    }
}

/// `sinew_private_Instance`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct InstanceRecord {
    pub character: u32,
    /// The first of its morph records and their count: this frame's, then last frame's.
    pub morphs: [[u32; 2]; 2],
}

/// `sinew_private_Morph`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct MorphRecord {
    pub index: u32,
    pub weight: f32,
}
