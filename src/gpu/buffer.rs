//! Buffers that respect the device's limits, and short forms of wgpu's binding descriptors.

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
            buffer: Self::allocate(device, label, 256),
        }
    }

    /// Sets `replaced` if bind groups that hold the buffer must be made again.
    pub fn write<T: Pod>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        items: &[T],
        replaced: &mut bool,
    ) -> Result<(), GpuError> {
        let bytes = size_of_val(items) as u64;
        if bytes > self.buffer.size() {
            check_size(self.label, bytes, self.limit)?;
            let roomy = (bytes + bytes / 2).min(self.limit) & !3;
            self.buffer = Self::allocate(device, self.label, roomy);
            *replaced = true;
        }
        queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
        Ok(())
    }

    fn allocate(device: &wgpu::Device, label: &str, size: u64) -> wgpu::Buffer {
        let usage = Self::USAGE;
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}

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
