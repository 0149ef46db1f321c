//! Buffers that respect the device's limits, and short forms of wgpu's descriptors.

use std::fmt::Display;

use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::GpuError;

/// The most bytes that a buffer with this usage may have.
pub(super) fn size_limit(device: &wgpu::Device, usage: wgpu::BufferUsages) -> u64 {
    let limits = device.limits();
    match usage.contains(wgpu::BufferUsages::STORAGE) {
        true => limits
            .max_buffer_size
            .min(limits.max_storage_buffer_binding_size),
        false => limits.max_buffer_size,
    }
}

pub(super) fn check_size(what: impl Display, bytes: u64, limit: u64) -> Result<(), GpuError> {
    match bytes <= limit {
        true => Ok(()),
        false => Err(GpuError::TooLarge {
            what: what.to_string(),
            bytes,
            limit,
        }),
    }
}

pub(super) fn filled<T: Pod>(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    items: &[T],
) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some(label),
        contents: bytemuck::cast_slice(items),
        usage,
    })
}

pub(super) fn empty(
    device: &wgpu::Device,
    label: &str,
    usage: wgpu::BufferUsages,
    size: u64,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A storage buffer that is rewritten every frame, and replaced by a larger one when need be.
#[derive(Debug)]
pub(super) struct FrameBuffer {
    label: &'static str,
    limit: u64,
    pub buffer: wgpu::Buffer,
}

impl FrameBuffer {
    const USAGE: wgpu::BufferUsages =
        wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::COPY_DST);

    pub fn new(device: &wgpu::Device, label: &'static str) -> Self {
        Self {
            label,
            limit: size_limit(device, Self::USAGE),
            buffer: empty(device, label, Self::USAGE, 256),
        }
    }

    /// Makes room for `bytes`. Sets `replaced` if that loses the content, and bind groups that
    /// hold the buffer must be made again.
    pub fn reserve(
        &mut self,
        device: &wgpu::Device,
        bytes: u64,
        replaced: &mut bool,
    ) -> Result<(), GpuError> {
        if bytes > self.buffer.size() {
            check_size(self.label, bytes, self.limit)?;
            self.buffer = empty(
                device,
                self.label,
                Self::USAGE,
                (bytes + bytes / 2).min(self.limit) & !3,
            );
            *replaced = true;
        }
        Ok(())
    }

    /// Reserves, and then writes from the start.
    pub fn write(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bytes: &[u8],
        replaced: &mut bool,
    ) -> Result<(), GpuError> {
        self.reserve(device, bytes.len() as u64, replaced)?;
        queue.write_buffer(&self.buffer, 0, bytes);
        Ok(())
    }
}

pub(super) const WRITABLE: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
pub(super) const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(super) const STORAGE: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub(super) fn texture_binding(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

/// A layout whose bindings are numbered from 0.
pub(super) fn layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    types: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

/// A bind group whose bindings are numbered from 0.
pub(super) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

/// A pipeline for each entry point of one shader.
pub(super) fn compute_pipelines<const N: usize>(
    device: &wgpu::Device,
    source: String,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    entry_points: [&str; N],
) -> [wgpu::ComputePipeline; N] {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(entry_points[0]),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts,
        ..Default::default()
    });
    entry_points.map(|entry_point| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    })
}
