//! Finding a graphics adapter, and reading results back from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result, anyhow};
use sinew::wgpu;

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found. Install your graphics card's driver, or \
software Vulkan: `sudo apt install mesa-vulkan-drivers libvulkan1` on Debian and Ubuntu, \
`sudo dnf install mesa-vulkan-drivers` on Fedora"
} else {
    "no graphics adapter was found. Install your graphics card's driver"
};

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    is_lost: Arc<AtomicBool>,
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub fn headless() -> Result<Self> {
        pollster::block_on(Self::new(&Self::instance(), None))
    }

    /// Opens the fastest adapter, with the largest buffers and textures that it allows.
    pub async fn new(
        instance: &wgpu::Instance,
        compatible_surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions {
            power_preference,
            compatible_surface,
            ..Default::default()
        };
        let adapter = instance
            .request_adapter(&options)
            .await
            .map_err(|_| anyhow!(NO_ADAPTER))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .with_context(|| format!("cannot open {}", adapter.get_info().name))?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let on_loss = is_lost.clone();
        let on_error = is_lost.clone();
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        let has_window = compatible_surface.is_some();
        // wgpu would panic. A window may hold unsaved work, so it starts again on a new device.
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if on_error.swap(true, Ordering::Relaxed) {
                return;
            }
            let label = if has_window { "warning" } else { "error" };
            crate::host::output::report(label, format_args!("the graphics device failed: {error}"));
            if !has_window {
                std::process::exit(1);
            }
        }));
        Ok(Self {
            adapter,
            device,
            queue,
            is_lost,
        })
    }

    /// Whether it has gone, as after a driver's reset or a laptop's sleep. Nothing made on it works then.
    pub fn is_lost(&self) -> bool {
        let _ = self.device.poll(wgpu::PollType::Poll);
        self.is_lost.load(Ordering::Relaxed)
    }

    /// A texture to draw into and then [`read`](Self::read), or sample as it is stored.
    pub fn canvas(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> Result<wgpu::TextureView> {
        let limit = self.device.limits().max_texture_dimension_2d;
        anyhow::ensure!(
            width.max(height) <= limit,
            "{width}x{height} pixels is past the device's limit of {limit} a side"
        );
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[format.remove_srgb_suffix()],
        });
        Ok(texture.create_view(&Default::default()))
    }

    /// A canvas's pixels, row by row, once the work submitted so far is done.
    pub fn read(&self, canvas: &wgpu::TextureView) -> Result<Vec<u8>> {
        self.start_reading(canvas)?.wait()
    }

    pub fn start_reading(&self, canvas: &wgpu::TextureView) -> Result<Readback> {
        let texture = canvas.texture();
        let row = texture.width()
            * texture
                .format()
                .block_copy_size(None)
                .context("the format cannot be read")?;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = self.start_copying(
            u64::from(padded) * u64::from(texture.height()),
            |encoder, buffer| {
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(padded),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                );
            },
        );
        Ok(Readback {
            row: row as usize,
            padded_row: padded as usize,
            ..readback
        })
    }

    /// The `size` bytes that `copy` puts in a buffer.
    pub fn read_with(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        self.start_copying(size, copy).wait()
    }

    fn start_copying(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            _ = sender.send(outcome)
        });
        let row = (size as usize).max(1);
        Readback {
            device: self.device.clone(),
            buffer,
            mapped,
            row,
            padded_row: row,
        }
    }
}

/// Bytes on their way from the GPU.
pub struct Readback {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    row: usize,
    padded_row: usize,
}

impl Readback {
    /// Waits for them, except on a page, which must ask again in a later frame. They are given once.
    pub fn poll(&self) -> Result<Option<Vec<u8>>> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        if self.mapped.try_recv().ok().transpose()?.is_none() {
            return Ok(None);
        }
        let bytes = self.buffer.get_mapped_range(..)?;
        let rows = Vec::from_iter(
            bytes
                .chunks(self.padded_row)
                .map(|padded| &padded[..self.row]),
        );
        Ok(Some(rows.concat()))
    }

    fn wait(self) -> Result<Vec<u8>> {
        self.poll()?.context("the graphics device did not answer")
    }
}
