//! Skinning into vertex buffers.
//!
//! The output is cut three ways. *Pages* are buffers, and hold whole meshes. *Windows* are the parts
//! of a page that one binding and one dispatch can cover. *Jobs* are a draw's vertices in one window.

use std::collections::HashMap;
use std::ops::Range;

use super::call::{DrawCall, Instances};
use super::wgsl::{self, Deformation};
use crate::gpu::{GpuError, buffer, support};
use crate::mesh::MeshData;
use crate::model::Model;

/// The bytes of a skinned vertex.
pub(super) const STRIDE: u64 = 84;
/// A workgroup's vertices are also a multiple of 256 bytes, as a window's offset must be.
const GROUP: u64 = support::WORKGROUP as u64;
const JOB_BYTES: u64 = buffer::UNIFORM_STRIDE as u64;

/// Some of a draw's characters, one after another in a page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    page: usize,
    first_vertex: u64,
    characters: u64,
}

#[derive(Debug)]
struct Job {
    call: usize,
    page: usize,
    window: usize,
    /// `Job` in the shader.
    uniform: [u32; 4],
}

#[derive(Debug)]
struct Page {
    buffer: wgpu::Buffer,
    windows: Vec<wgpu::BindGroup>,
}

#[derive(Debug)]
pub(super) struct Compute {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    pipelines: HashMap<Deformation, wgpu::ComputePipeline>,
    skinning_layout: wgpu::BindGroupLayout,
    layout: wgpu::BindGroupLayout,
    page_vertices: u64,
    window_vertices: u64,
    pages: Vec<Page>,
    job_buffer: wgpu::Buffer,
    jobs: Vec<Job>,
    /// The vertices in use in each page.
    filled: Vec<u64>,
    runs: Vec<Run>,
    /// Each draw call's runs; empty until the frame is skinned.
    pub runs_of_call: Vec<Range<usize>>,
}

impl Compute {
    pub fn new(
        device: &wgpu::Device,
        skinning_layout: &wgpu::BindGroupLayout,
    ) -> Result<Self, GpuError> {
        support::check_compute_limits(device, "compute skinning")?;
        let layout = buffer::layout(
            device,
            "sinew compute skinning",
            wgpu::ShaderStages::COMPUTE,
            [buffer::DYNAMIC_UNIFORM, buffer::WRITABLE],
        );
        let source = wgsl::overridable(0) + include_str!("../../../shaders/compute_skinning.wgsl");
        let limits = device.limits();
        let groups = (buffer::size_limit(device, wgpu::BufferUsages::STORAGE) / STRIDE / GROUP)
            .min(limits.max_compute_workgroups_per_dimension.into());
        Ok(Self {
            device: device.clone(),
            module: buffer::shader(device, "sinew skinning", source),
            pipelines: HashMap::new(),
            skinning_layout: skinning_layout.clone(),
            layout,
            page_vertices: limits.max_buffer_size.min(u32::MAX.into()) / STRIDE,
            window_vertices: groups.max(1) * GROUP,
            pages: Vec::new(),
            job_buffer: job_buffer(device, 16),
            jobs: Vec::new(),
            filled: Vec::new(),
            runs: Vec::new(),
            runs_of_call: Vec::new(),
        })
    }

    /// Compiles the pipelines that the model needs, and no other has needed.
    pub fn compile(&mut self, model: &Model) {
        let layouts = [&self.skinning_layout, &self.layout];
        for part in model.parts() {
            let deformation = Deformation::of(part.mesh.data());
            self.pipelines.entry(deformation).or_insert_with(|| {
                buffer::compute_pipeline(
                    &self.device,
                    "sinew skinning",
                    &self.module,
                    &layouts,
                    &deformation.constants(),
                )
            });
        }
    }

    pub fn runs(&self, call: usize) -> Option<&[Run]> {
        Some(&self.runs[self.runs_of_call.get(call)?.clone()])
    }

    /// Each character's `bytes` of a run.
    pub fn slices(
        &self,
        run: &Run,
        bytes: u64,
    ) -> impl Iterator<Item = wgpu::BufferSlice<'_>> + use<'_> {
        let buffer = &self.pages[run.page].buffer;
        let start = run.first_vertex * STRIDE;
        (0..run.characters)
            .map(move |index| buffer.slice(start + index * bytes..start + (index + 1) * bytes))
    }

    /// The models that the calls draw have been through [`compile`](Self::compile).
    pub fn skin<'a>(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        calls: &[DrawCall],
        mesh_of: impl Fn(&DrawCall) -> &'a MeshData,
    ) -> Result<(), GpuError> {
        for call in calls {
            buffer::check_size(
                "a skinned mesh",
                call.vertex_count as u64 * STRIDE,
                self.page_vertices * STRIDE,
            )?;
        }
        self.jobs.clear();
        self.runs.clear();
        self.runs_of_call.clear();
        self.filled.clear();
        for (index, call) in calls.iter().enumerate() {
            let first_run = self.runs.len();
            if let Instances::Counted(instances) = &call.instances {
                self.place(index, instances.clone(), call.vertex_count as u64);
            }
            self.runs_of_call.push(first_run..self.runs.len());
        }
        self.make_room();

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("sinew skinning"),
            timestamp_writes: None,
        });
        for (offset, job) in (0..).step_by(JOB_BYTES as usize).zip(&self.jobs) {
            queue.write_buffer(
                &self.job_buffer,
                offset.into(),
                bytemuck::bytes_of(&job.uniform),
            );
            pass.set_pipeline(&self.pipelines[&Deformation::of(mesh_of(&calls[job.call]))]);
            pass.set_bind_group(0, &calls[job.call].bind_group, &[]);
            pass.set_bind_group(1, &self.pages[job.page].windows[job.window], &[offset]);
            pass.dispatch_workgroups(job.uniform[2].div_ceil(GROUP as u32), 1, 1);
        }
        Ok(())
    }

    fn place(&mut self, call: usize, mut instances: Range<u32>, vertices: u64) {
        while !instances.is_empty() {
            if self
                .filled
                .last()
                .is_none_or(|filled| filled + vertices > self.page_vertices)
            {
                self.filled.push(0);
            }
            let page = self.filled.len() - 1;
            let first_vertex = self.filled[page];
            let characters =
                ((self.page_vertices - first_vertex) / vertices).min(instances.len() as u64);
            let end = first_vertex + characters * vertices;
            let mut start = first_vertex;
            while start < end {
                let window = start / self.window_vertices;
                let output = start % self.window_vertices;
                let count = (self.window_vertices - output).min(end - start);
                let uniform = [instances.start.into(), start - first_vertex, count, output]
                    .map(|number| number as u32);
                self.jobs.push(Job {
                    call,
                    page,
                    window: window as usize,
                    uniform,
                });
                start += count;
            }
            self.runs.push(Run {
                page,
                first_vertex,
                characters,
            });
            self.filled[page] = end;
            instances.start += characters as u32;
        }
    }

    fn make_room(&mut self) {
        if self.job_buffer.size() < self.jobs.len() as u64 * JOB_BYTES {
            self.job_buffer = job_buffer(&self.device, 2 * self.jobs.len() as u64);
            self.pages.clear();
        }
        for (index, &filled) in self.filled.iter().enumerate() {
            if self
                .pages
                .get(index)
                .is_none_or(|page| page.buffer.size() < filled * STRIDE)
            {
                let page = self.new_page((filled + filled / 4).min(self.page_vertices));
                self.pages.truncate(index);
                self.pages.push(page);
            }
        }
    }

    fn new_page(&self, vertices: u64) -> Page {
        let usage =
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_SRC;
        let buffer = buffer::empty(
            &self.device,
            "sinew skinned vertices",
            usage,
            vertices * STRIDE,
        );
        let window = |first: u64| {
            let output = buffer::window(
                &buffer,
                first * STRIDE,
                self.window_vertices.min(vertices - first) * STRIDE,
            );
            buffer::bind(
                &self.device,
                &self.layout,
                [buffer::window(&self.job_buffer, 0, 16), output],
            )
        };
        Page {
            windows: (0..vertices)
                .step_by(self.window_vertices as usize)
                .map(window)
                .collect(),
            buffer,
        }
    }
}

fn job_buffer(device: &wgpu::Device, jobs: u64) -> wgpu::Buffer {
    buffer::empty(
        device,
        "sinew skinning jobs",
        wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        jobs * JOB_BYTES,
    )
}
