//! A draw call as the skinner keeps it.

use std::ops::Range;

use crate::mesh::Appearance;

/// What the instances of one draw call share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::gpu) struct DrawKey {
    pub slot: usize,
    pub part: usize,
    /// Of a set's character. A crowd has calls of its own.
    pub level: usize,
    pub mirrored: bool,
    /// Which of the frame's changes its material has, if any.
    pub change: Option<u32>,
}

/// What one character's expressions do to one part's material.
#[derive(Debug)]
pub(in crate::gpu) struct Change {
    pub slot: usize,
    pub part: usize,
    pub appearance: Appearance,
}

/// What one draw call needs.
#[derive(Clone, Debug)]
pub(in crate::gpu) struct DrawCall {
    pub key: DrawKey,
    pub bind_group: wgpu::BindGroup,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub vertex_count: usize,
    pub instances: Instances,
    /// False for the coarsest levels, whose shadows are too small to see.
    pub casts_shadow: bool,
}

#[derive(Clone, Debug)]
pub(in crate::gpu) enum Instances {
    Counted(Range<u32>),
    /// A buffer of indirect arguments, and the offset of this draw's.
    Indirect(wgpu::Buffer, u64),
}

/// What a skinner lends to whatever makes calls for it.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct Handles<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    /// Of a call's bind group.
    pub layout: &'a wgpu::BindGroupLayout,
}
