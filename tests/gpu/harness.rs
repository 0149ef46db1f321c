//! A device with wgpu's default limits, and pictures of small scenes.

use std::sync::{Arc, LazyLock};

use sinew::glam::camera::rh::proj::directx;
use sinew::glam::{Quat, Vec2, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

pub const SIZE: u32 = 64;
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub fn open(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("no graphics adapter; scripts/test installs one")
    });
    pollster::block_on(ADAPTER.request_device(&wgpu::DeviceDescriptor {
        required_limits,
        ..Default::default()
    }))
    .unwrap()
}

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Renderer,
    pub camera: Camera,
    target: PassFormat,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(PassFormat::new(FORMAT), wgpu::Limits::default())
    }

    /// The camera looks along -z and sees x and y from -1 to 1. There is no ground.
    pub fn with(target: PassFormat, limits: wgpu::Limits) -> Self {
        let (device, queue) = open(limits);
        let mut renderer = Renderer::new(&device, &queue, target);
        renderer.studio_mut().ground = None;
        let camera = Camera::new(
            Vec3::Z * 5.0,
            Quat::IDENTITY,
            directx::orthographic(-1.0, 1.0, -1.0, 1.0, 0.0, 10.0),
        );
        Self {
            device,
            queue,
            renderer,
            camera,
            target,
        }
    }

    /// The mesh alone, at rest.
    pub fn shoot(&mut self, mesh: MeshData) -> Picture {
        let model = self.renderer.upload(&rigid([mesh])).unwrap();
        self.draw(|renderer| renderer.add(&model, &Pose::new(model.model().skeleton())))
    }

    pub fn draw(&mut self, add: impl FnOnce(&mut Renderer)) -> Picture {
        self.draw_with(|renderer, _| add(renderer))
    }

    pub fn draw_with(
        &mut self,
        add: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder),
    ) -> Picture {
        let texture = self.target([SIZE; 2], self.target.color_format);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.begin(&self.camera);
        add(&mut self.renderer, &mut encoder);
        self.renderer.prepare(&mut encoder).unwrap();
        let view = texture.create_view(&Default::default());
        self.renderer
            .render(&mut Attachments::new(&self.device, self.target).begin_pass(
                &mut encoder,
                &view,
                wgpu::Color::TRANSPARENT,
            ));
        Picture(self.read_texture(encoder, &texture))
    }

    pub fn target(&self, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            usage: wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::RENDER_ATTACHMENT,
            format,
            dimension: wgpu::TextureDimension::D2,
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            sample_count: 1,
            mip_level_count: 1,
            view_formats: &[],
        })
    }

    /// A game's own pipeline, with the skinner's group as group 0.
    pub fn own_pipeline(
        &self,
        skinner: &Skinner,
        source: String,
        topology: wgpu::PrimitiveTopology,
        format: wgpu::TextureFormat,
    ) -> wgpu::RenderPipeline {
        let module = &self
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(skinner.layout())],
                ..Default::default()
            });
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    topology,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
    }

    /// The pixels that `record` leaves in a cleared target.
    pub fn draw_own<T: bytemuck::Pod>(
        &self,
        target: &wgpu::Texture,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Vec<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        }));
        self.read_texture(encoder, target)
    }

    /// Unless there is only one row, each must be a multiple of 256 bytes.
    fn read_texture<T: bytemuck::Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Vec<T> {
        let row = texture.width() * size_of::<T>() as u32;
        let buffer = &self.readable(u64::from(row * texture.height()));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: (texture.height() > 1).then_some(row),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.finish(encoder, buffer)
    }

    pub fn read<T: bytemuck::Pod>(&self, slice: wgpu::BufferSlice) -> Vec<T> {
        let (mut encoder, buffer) = (
            self.device.create_command_encoder(&Default::default()),
            self.readable(slice.size()),
        );
        encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), &buffer, 0, slice.size());
        self.finish(encoder, &buffer)
    }

    pub fn readable(&self, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Submits `encoder`, and reads a [`readable`](Self::readable) buffer.
    pub fn finish<T: bytemuck::Pod>(
        &self,
        encoder: wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
    ) -> Vec<T> {
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..).unwrap())
    }
}

#[derive(PartialEq)]
pub struct Picture(pub Vec<[u8; 4]>);

impl Picture {
    /// The pixel at a point from -1 to 1, with y up.
    pub fn at(&self, x: f32, y: f32) -> [u8; 4] {
        let [column, row] = [x, -y].map(|along| ((along + 1.0) * 0.5 * SIZE as f32) as usize);
        self.0[row * SIZE as usize + column]
    }

    pub fn middle(&self) -> [u8; 4] {
        self.at(0.0, 0.0)
    }

    pub fn covered(&self) -> usize {
        self.0.iter().filter(|pixel| pixel[3] > 0).count()
    }

    /// How many pixels clearly differ. Rounding may move an edge across a sample here and there.
    pub fn unlike(&self, other: &Self) -> usize {
        self.0
            .iter()
            .zip(&other.0)
            .filter(|(a, b)| a[0].abs_diff(b[0]) > 2)
            .count()
    }

    /// The most that any channel of any pixel differs by.
    pub fn difference(&self, other: &Self) -> u8 {
        self.0
            .as_flattened()
            .iter()
            .zip(other.0.as_flattened())
            .map(|(a, b)| a.abs_diff(*b))
            .max()
            .unwrap()
    }
}

#[track_caller]
pub fn assert_color(actual: [u8; 4], expected: [u8; 4]) {
    assert!(
        actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
        "{actual:?} is not {expected:?}"
    );
}

/// A square from -`reach` to `reach` that faces +z, with an image upright on it.
pub fn square(reach: f32, edit: impl FnOnce(&mut Material)) -> MeshData {
    let corners = [
        Vec2::new(-1.0, -1.0),
        Vec2::new(1.0, -1.0),
        Vec2::ONE,
        Vec2::new(-1.0, 1.0),
    ];
    let mut mesh = MeshData::new(
        corners.map(|corner| (corner * reach).extend(0.0)).into(),
        vec![0, 1, 2, 0, 2, 3],
    );
    mesh.normals = vec![Vec3::Z; 4];
    mesh.uvs[0] = corners
        .map(|corner| corner * Vec2::new(0.5, -0.5) + 0.5)
        .into();
    edit(Arc::make_mut(&mut mesh.material));
    mesh
}

pub fn unlit(color: Vec4) -> impl FnOnce(&mut Material) {
    move |material| (material.unlit, material.base_color) = (true, color)
}

/// One row of pixels, unfiltered.
pub fn strip(pixels: &[[u8; 4]]) -> Texture {
    let mut texture = Texture::new(Arc::new(
        Image::new([pixels.len() as u32, 1], pixels.concat()).unwrap(),
    ));
    texture.mag_filter = Filter::Nearest;
    texture
}

pub fn rigid(meshes: impl IntoIterator<Item = MeshData>) -> Model {
    let parts = meshes
        .into_iter()
        .enumerate()
        .map(|(node, mesh)| Part::rigid(node, Mesh::new(mesh).unwrap()));
    let parts: Vec<Part> = parts.collect();
    let skeleton = Skeleton::new(vec![Node::default(); parts.len()]).unwrap();
    Model::new(&skeleton, Vec::new(), parts).unwrap()
}
