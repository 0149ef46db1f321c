use std::ops::Range;

use super::call::{DrawCall, Instances};
use super::compute::{Compute, Run, STRIDE};
use super::model::GpuModelId;
use crate::mesh::{Appearance, Material};
use crate::model::Part;

/// One instanced draw call: a part of a model, for all the characters that show it.
#[derive(Debug)]
pub struct Draw<'a> {
    pub(super) model: GpuModelId,
    pub(super) call: &'a DrawCall,
    pub(super) part: &'a Part,
    pub(super) appearance: Option<&'a Appearance>,
    /// Where [`Skinner::compute_vertices`](super::Skinner::compute_vertices) has put the vertices, if it has.
    pub(super) skinned: Option<(&'a Compute, &'a [Run])>,
}

impl<'a> Draw<'a> {
    /// The [id](super::GpuModel::id) of the model that this draws a part of.
    pub fn model_id(&self) -> GpuModelId {
        self.model
    }

    /// The index of the part in its model.
    pub fn part_index(&self) -> usize {
        self.call.key.part
    }

    /// The part, whose mesh has the topology and the material.
    pub fn part(&self) -> &'a Part {
        self.part
    }

    /// The part's material.
    pub fn material(&self) -> &'a Material {
        &self.part.mesh.data().material
    }

    /// The values to use in place of the material's own, if an avatar's expressions change them. Such a
    /// draw is for one character.
    pub fn appearance(&self) -> Option<&'a Appearance> {
        self.appearance
    }

    /// Clockwise for characters that are mirrored, and anticlockwise for the rest.
    pub fn front_face(&self) -> wgpu::FrontFace {
        if self.call.key.mirrored {
            wgpu::FrontFace::Cw
        } else {
            wgpu::FrontFace::Ccw
        }
    }

    /// Binds the part as `group` and draws its indices, with a pipeline that includes
    /// [`Skinner::wgsl`](super::Skinner::wgsl).
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>, group: u32) {
        if self.bind_indices(pass) {
            pass.set_bind_group(group, &self.call.bind_group, &[]);
            match &self.call.instances {
                Instances::Counted(instances) => {
                    pass.draw_indexed(0..self.call.index_count, 0, instances.clone())
                }
                Instances::Indirect(arguments, offset) => {
                    pass.draw_indexed_indirect(arguments, *offset)
                }
            }
        }
    }

    /// As [`record`](Self::record), but draws `vertices` without indices: for shaders that make
    /// points or lines of their own from the mesh's vertices. Of characters that are posed on the GPU
    /// it draws nothing, since only the GPU knows the number of instances.
    pub fn record_unindexed(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        group: u32,
        vertices: Range<u32>,
    ) {
        if let Instances::Counted(instances) = &self.call.instances {
            pass.set_bind_group(group, &self.call.bind_group, &[]);
            pass.draw(vertices, instances.clone());
        }
    }

    /// Each character's vertices, as [`Skinner::compute_vertices`](super::Skinner::compute_vertices) has written them in
    /// [`Skinner::VERTEX_LAYOUT`](super::Skinner::VERTEX_LAYOUT). There are none before that call, and none for a crowd or for a set's characters on the GPU.
    pub fn skinned_vertices(&self) -> impl Iterator<Item = wgpu::BufferSlice<'a>> + use<'a> {
        let bytes = self.call.vertex_count as u64 * STRIDE;
        self.skinned.into_iter().flat_map(move |(compute, runs)| {
            runs.iter().flat_map(move |run| compute.slices(run, bytes))
        })
    }

    /// Draws the [`skinned_vertices`](Self::skinned_vertices) from vertex buffer `slot`, with a
    /// pipeline for static meshes.
    pub fn record_skinned(&self, pass: &mut wgpu::RenderPass<'_>, slot: u32) {
        if self.bind_indices(pass) {
            for vertices in self.skinned_vertices() {
                pass.set_vertex_buffer(slot, vertices);
                pass.draw_indexed(0..self.call.index_count, 0, 0..1);
            }
        }
    }

    /// False if there is nothing to draw.
    fn bind_indices(&self, pass: &mut wgpu::RenderPass<'_>) -> bool {
        if self.call.index_count > 0 {
            pass.set_index_buffer(self.call.indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        self.call.index_count > 0
    }

    pub(in crate::gpu) fn call(&self) -> &'a DrawCall {
        self.call
    }

    pub(in crate::gpu) fn is_skinned(&self) -> bool {
        self.skinned.is_some()
    }
}
