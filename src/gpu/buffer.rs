//! Buffers that respect the device's limits, and short forms of wgpu's descriptors.

use std::fmt::Display;

use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::error::GpuError;

/// The most bytes that a buffer with this usage may have.
pub(super) fn size_limit(device: &wgpu::Device, usage: wgpu::BufferUsages) -> u64 {
    let limits = device.limits();
    if usage.contains(wgpu::BufferUsages::STORAGE) {
        limits
            .max_buffer_size
            .min(limits.max_storage_buffer_binding_size)
    } else {
        limits.max_buffer_size
    }
}

pub(super) fn check_size(what: impl Display, bytes: u64, limit: u64) -> Result<(), GpuError> {
    if bytes <= limit {
        Ok(())
    } else {
        Err(GpuError::TooLarge {
            what: what.to_string(),
            bytes,
            limit,
        })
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
    pub limit: u64,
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

    /// Makes room for `bytes`. Gives true if that has lost the content, and bind groups that hold
    /// the buffer must be made again.
    pub fn reserve(&mut self, device: &wgpu::Device, bytes: u64) -> Result<bool, GpuError> {
        if bytes <= self.buffer.size() {
            return Ok(false);
        }
        check_size(self.label, bytes, self.limit)?;
        let size = (bytes + bytes / 2).min(self.limit) & !3;
        self.buffer = empty(device, self.label, Self::USAGE, size);
        Ok(true)
    }
}

/// The largest alignment that a device may ask of a uniform's offset.
pub(super) const UNIFORM_STRIDE: u32 = 256;

/// A uniform that is bound at a multiple of [`UNIFORM_STRIDE`].
pub(super) const DYNAMIC_UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};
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

/// Some of a buffer, to bind.
pub(super) fn window(buffer: &wgpu::Buffer, offset: u64, bytes: u64) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset,
        size: wgpu::BufferSize::new(bytes),
    })
}

pub(super) fn shader(device: &wgpu::Device, label: &str, source: String) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

pub(super) fn pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &Vec::from_iter(bind_group_layouts.iter().copied().map(Some)),
        ..Default::default()
    })
}

pub(super) fn overriding<'a>(
    constants: &'a [(&'a str, f64)],
) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions {
        constants,
        ..Default::default()
    }
}

/// The pipeline of a module's only entry point.
pub(super) fn compute_pipeline(
    device: &wgpu::Device,
    label: &str,
    module: &wgpu::ShaderModule,
    bind_group_layouts: &[&wgpu::BindGroupLayout],
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: Some(&pipeline_layout(device, bind_group_layouts)),
        module,
        entry_point: None,
        compilation_options: overriding(constants),
        cache: None,
    })
}

/// Copies a whole buffer back, and waits for that. None if the device cannot be waited for.
pub(super) fn read<T: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    source: &wgpu::Buffer,
) -> Option<Vec<T>> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = empty(device, "sinew readback", usage, source.size());
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, 0, &copy, 0, source.size());
    queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
    Some(bytemuck::pod_collect_to_vec(
        &copy.get_mapped_range(..source.size()).ok()?,
    ))
}
