//! The buffers of as many of a crowd's characters as the device can bind at once.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::BufferUsages;

use super::passes::{Pass, Passes, RECORDS_OVERHEAD, bank_count, record_bytes, sort_steps};
use crate::gpu::buffer::{self, UNIFORM_STRIDE};
use crate::gpu::crowd::counts::CrowdCounts;
use crate::gpu::levels::{LEVELS, Thresholds};
use crate::gpu::skinner::call::{DrawCall, Handles, Instances};
use crate::gpu::skinner::records::Header;
use crate::gpu::support::WORKGROUP;
use crate::gpu::view::View;
use crate::math::Matrix3x4;

/// The characters in view and those posed are counted after the lists' lengths.
const COUNTERS: usize = 2;
/// wgpu's five arguments, and the index of the draw's list.
type DrawArguments = [u32; 6];

/// `Frame` in `shaders/crowd/frame.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    planes: [Vec4; 6],
    sphere: Vec4,
    origin: Vec3,
    count: u32,
    previous_origin: Vec3,
    capacity: u32,
    shrink: Vec4,
    thresholds: Thresholds,
    far_interval: u32,
    number: u32,
    tick: [u32; 2],
    tick_fraction: f32,
    palette_length: u32,
    list_count: u32,
    first_blended_list: u32,
    draw_count: u32,
    first_morph: u32,
}

#[derive(Debug)]
pub(in crate::gpu::crowd) struct Chunk {
    pub capacity: usize,
    pub characters: usize,
    pub members: wgpu::Buffer,
    pub palettes: wgpu::Buffer,
    /// One for each of [`Levels::draws`](crate::gpu::crowd::levels::Levels::draws).
    pub calls: Vec<DrawCall>,
    header: Header,
    /// Counts its frames from 2, so that none follows the 0 of new memory.
    frame_number: u32,
    /// The number of the last view that it was in.
    last_view: u64,
    uniform: wgpu::Buffer,
    indirect: wgpu::Buffer,
    cull: wgpu::BindGroup,
    pose: wgpu::BindGroup,
    count: wgpu::BindGroup,
    sort: Option<wgpu::BindGroup>,
}

impl Chunk {
    pub fn new(handles: Handles<'_>, passes: &Passes, capacity: usize) -> Self {
        let Passes {
            levels,
            groups,
            rig,
            ..
        } = passes;
        let device = handles.device;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let storage = |bytes: u64| buffer::empty(device, "sinew crowd", usage, bytes);
        let members = storage((capacity * passes.member_bytes) as u64);
        // A binding may not be empty.
        let palettes = storage(
            (capacity as u64 * bank_count(levels) * levels.palette_bytes())
                .max(size_of::<Matrix3x4>() as u64),
        );
        let records = storage(capacity as u64 * record_bytes(levels, groups) + RECORDS_OVERHEAD);
        // What culling remembers lies after the lists.
        let header = Header::new((groups.list_count() + 1) * capacity, capacity);
        handles
            .queue
            .write_buffer(&records, 0, bytemuck::bytes_of(&header));

        // `shaders/crowd/count.wgsl` has the layout.
        let mut arguments = vec![0; groups.list_count() + COUNTERS];
        let mut calls = Vec::new();
        let mut offsets = Vec::new();
        for draw in levels.draws() {
            let list = groups.list_of(draw);
            let call = levels.call(handles, draw, &palettes, &records, list * capacity);
            offsets.push(size_of_val(&*arguments) as u64);
            arguments.extend([call.index_count, 0, 0, 0, 0, list as u32]);
            calls.push(call);
        }
        let indirect = buffer::filled(
            device,
            "sinew crowd draws",
            usage | BufferUsages::INDIRECT,
            &arguments,
        );
        for (call, offset) in calls.iter_mut().zip(offsets) {
            call.instances = Instances::Indirect(indirect.clone(), offset);
        }

        let uniform_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let uniform = buffer::filled(
            device,
            "sinew crowd",
            uniform_usage,
            &[FrameUniform::zeroed()],
        );
        let bind = |pass: &Pass, buffers: &[&wgpu::Buffer]| {
            buffer::bind(
                device,
                &pass.layout,
                buffers.iter().map(|buffer| buffer.as_entire_binding()),
            )
        };
        let sort = passes.sort.as_ref().map(|sort| {
            let whole = [&uniform, &records, &indirect].map(wgpu::Buffer::as_entire_binding);
            let step = buffer::window(&sort.steps, 0, 16);
            buffer::bind(device, &sort.pass.layout, whole.into_iter().chain([step]))
        });
        Self {
            cull: bind(
                &passes.cull,
                &[&uniform, rig, &members, &records, &indirect],
            ),
            pose: bind(
                &passes.pose,
                &[&uniform, rig, &members, &palettes, &records],
            ),
            count: bind(&passes.count, &[&uniform, &indirect]),
            sort,
            capacity,
            characters: 0,
            members,
            palettes,
            calls,
            header,
            frame_number: 1,
            last_view: 0,
            uniform,
            indirect,
        }
    }

    /// Sends what changes from frame to frame, and gives its size.
    pub fn write_frame(
        &mut self,
        queue: &wgpu::Queue,
        view: &View,
        passes: &Passes,
        (tick, tick_fraction): ([u32; 2], f32),
    ) -> usize {
        let Passes { levels, groups, .. } = passes;
        // Motion is measured from the frame before. Skipping a number makes the shader forget any earlier one.
        let forgets = std::mem::replace(&mut self.last_view, view.number) + 1 != view.number
            && levels.has_motion_vectors;
        self.frame_number = self
            .frame_number
            .wrapping_add(1 + u32::from(forgets))
            .max(2);
        let uniform = FrameUniform {
            planes: view.frustum.0,
            sphere: levels.sphere,
            origin: view.origin,
            count: self.characters as u32,
            previous_origin: view.previous_origin,
            capacity: self.capacity as u32,
            shrink: view.shrink,
            thresholds: levels.thresholds,
            far_interval: levels.far_interval,
            number: self.frame_number,
            tick,
            tick_fraction,
            palette_length: levels.palette_length() as u32,
            list_count: groups.list_count() as u32,
            first_blended_list: (groups.list_count() - LEVELS * groups.blended_count()) as u32,
            draw_count: self.calls.len() as u32,
            // Two weights fill a word, and the header is one.
            first_morph: 2 * (1 + self.header.morphs),
        };
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
        size_of_val(&uniform)
    }

    pub fn read_counts(&self, handles: Handles<'_>, passes: &Passes) -> Option<CrowdCounts> {
        let words: Vec<u32> = buffer::read(handles.device, handles.queue, &self.indirect)?;
        let (&[in_view, posed], draws) =
            words[passes.groups.list_count()..].split_first_chunk::<COUNTERS>()?;
        let indices =
            |&[indices, instances, ..]: &DrawArguments| u64::from(indices) * u64::from(instances);
        Some(CrowdCounts {
            in_view: in_view.into(),
            posed: posed.into(),
            palette_bytes: u64::from(posed) * passes.levels.palette_bytes(),
            triangles: draws.as_chunks().0.iter().map(indices).sum::<u64>() / 3,
        })
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, passes: &Passes) {
        let characters = self.characters;
        let workgroups = |invocations: usize| (invocations as u32).div_ceil(WORKGROUP);
        let list_lengths = ((passes.groups.list_count() + COUNTERS) * size_of::<u32>()) as u64;
        encoder.clear_buffer(&self.indirect, 0, Some(list_lengths));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("sinew crowd"),
            timestamp_writes: None,
        });
        for (stage, bind_group, invocations) in [
            (&passes.cull, &self.cull, characters),
            (&passes.pose, &self.pose, characters),
            (&passes.count, &self.count, self.calls.len()),
        ] {
            pass.set_pipeline(&stage.pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            pass.dispatch_workgroups(workgroups(invocations), 1, 1);
        }
        if let Some((sort, bind_group)) = passes.sort.as_ref().zip(self.sort.as_ref()) {
            pass.set_pipeline(&sort.pass.pipeline);
            for step in 0..sort_steps(characters).count() as u32 {
                pass.set_bind_group(0, bind_group, &[step * UNIFORM_STRIDE]);
                pass.dispatch_workgroups(
                    workgroups(characters),
                    passes.groups.blended_count() as u32,
                    1,
                );
            }
        }
    }
}
