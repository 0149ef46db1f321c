//! The game's side of wgpu: a device with the default limits, and reading pictures back.

use std::sync::LazyLock;

use sinew::wgpu;

pub fn open() -> (wgpu::Device, wgpu::Queue) {
    static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("no graphics adapter; scripts/test installs one")
    });
    pollster::block_on(ADAPTER.request_device(&Default::default())).unwrap()
}

/// Lets `draw` fill a new texture, and returns its pixels. A row must be a multiple of 256 bytes.
pub fn picture<Pixel: bytemuck::Pod>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
    draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
) -> Vec<Pixel> {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let row_bytes = width * size_of::<Pixel>() as u32;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row_bytes * height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let destination = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout: wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes),
            ..Default::default()
        },
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    draw(&mut encoder, &texture.create_view(&Default::default()));
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
}
