//! The formats of the caller's pass, and attachments for a caller that has no pass yet.

/// The pass that a [`Renderer`](crate::gpu::Renderer) draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassFormat {
    /// sRGB and float formats get linear colours; any other gets them encoded as sRGB. In all of
    /// them, lit colours are tone-mapped to between 0 and 1.
    pub color_format: wgpu::TextureFormat,
    /// The format of the depth attachment.
    pub depth_format: wgpu::TextureFormat,
    /// `LessEqual`, or `GreaterEqual` for a projection with reversed depth.
    pub depth_compare: wgpu::CompareFunction,
    /// Samples per pixel.
    pub sample_count: u32,
}

impl PassFormat {
    /// With a `Depth32Float` attachment, ordinary depth and four samples.
    pub fn new(color_format: wgpu::TextureFormat) -> Self {
        Self {
            color_format,
            depth_format: wgpu::TextureFormat::Depth32Float,
            depth_compare: wgpu::CompareFunction::LessEqual,
            sample_count: 4,
        }
    }

    /// Whether shaders must encode their colours as sRGB themselves.
    pub(super) fn needs_srgb_encoding(&self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};

        let format = self.color_format;
        !(format.is_srgb() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat))
    }
}

/// The depth and multisample textures of a [`PassFormat`], for a program with no pass of its own.
#[derive(Debug)]
pub struct Attachments {
    device: wgpu::Device,
    pass_format: PassFormat,
    textures: Option<Textures>,
}

#[derive(Debug)]
struct Textures {
    depth: wgpu::TextureView,
    samples: Option<wgpu::TextureView>,
}

impl Textures {
    fn new(device: &wgpu::Device, pass_format: PassFormat, size: [u32; 2]) -> Self {
        let sample_count = pass_format.sample_count;
        let texture = |format| {
            attachment(
                device,
                size,
                format,
                sample_count,
                wgpu::TextureUsages::empty(),
            )
        };
        Self {
            depth: texture(pass_format.depth_format),
            samples: (sample_count > 1).then(|| texture(pass_format.color_format)),
        }
    }
}

impl Attachments {
    /// The textures take their size from the view that [`begin_pass`](Self::begin_pass) is given.
    pub fn new(device: &wgpu::Device, pass_format: PassFormat) -> Self {
        Self {
            device: device.clone(),
            pass_format,
            textures: None,
        }
    }

    /// Begins a pass that is cleared to `background` and ends up in `output`, a view of a whole
    /// texture.
    ///
    /// # Panics
    /// If the device has no such multisampled textures, which
    /// [`Renderer::try_new`](crate::gpu::Renderer::try_new) finds out beforehand.
    pub fn begin_pass<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        output: &wgpu::TextureView,
        background: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        use wgpu::CompareFunction::{Greater, GreaterEqual};

        let size = output.texture().size();
        self.textures
            .take_if(|textures| textures.depth.texture().size() != size);
        let Textures { depth, samples } = &*self.textures.get_or_insert_with(|| {
            Textures::new(&self.device, self.pass_format, [size.width, size.height])
        });
        let store = if samples.is_some() {
            wgpu::StoreOp::Discard
        } else {
            wgpu::StoreOp::Store
        };
        let farthest = if matches!(self.pass_format.depth_compare, Greater | GreaterEqual) {
            0.0
        } else {
            1.0
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sinew"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(output),
                depth_slice: None,
                resolve_target: samples.is_some().then_some(output),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(background),
                    store,
                },
            })],
            depth_stencil_attachment: Some(cleared_depth(depth, farthest, wgpu::StoreOp::Discard)),
            ..Default::default()
        })
    }
}

pub(super) fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    other_usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("sinew attachment"),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | other_usage,
        view_formats: &[],
    };
    device
        .create_texture(&descriptor)
        .create_view(&Default::default())
}

pub(super) fn cleared_depth(
    view: &wgpu::TextureView,
    depth: f32,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations {
            load: wgpu::LoadOp::Clear(depth),
            store,
        }),
        stencil_ops: None,
    }
}
