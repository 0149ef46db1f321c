//! A stand-in for a game's own renderer: one pipeline, a depth buffer, and a colour for each part.
//! It uses nothing of Sinew's built-in renderer.

use sinew::glam::{Vec3, Vec4};
use sinew::gpu::Camera;
use sinew::{Model, wgpu};

use super::{BACKGROUND, Frame, Gpu};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const UNIFORMS: &str = "
struct Uniforms { clip_from_relative: mat4x4f, color: vec4f, dt: f32 }
@group(0) @binding(0) var<uniform> uniforms: Uniforms;
";

pub struct OwnRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    materials: Vec<(Vec4, wgpu::Buffer, wgpu::BindGroup)>,
    depth: Option<wgpu::Texture>,
}

pub fn camera(aspect: f32) -> Camera {
    Camera::looking_at(Vec3::new(2.2, 1.4, 3.2), Vec3::Y * 0.9, aspect)
}

impl OwnRenderer {
    /// `shader` may use `uniforms`, which is group 0.
    pub fn new(
        Gpu {
            device,
            queue,
            format,
        }: &Gpu,
        model: &Model,
        shader: &str,
        group_1: Option<&wgpu::BindGroupLayout>,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: Default::default(),
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[entry],
        });
        let source = wgpu::ShaderSource::Wgsl(format!("{shader}{UNIFORMS}").into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source,
        });
        let groups = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout), group_1],
            ..Default::default()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&groups)),
            vertex: wgpu::VertexState {
                module,
                buffers,
                entry_point: None,
                compilation_options: Default::default(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                targets: &[Some((*format).into())],
                entry_point: None,
                compilation_options: Default::default(),
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_compare: Some(wgpu::CompareFunction::Less),
                depth_write_enabled: Some(true),
                bias: Default::default(),
                stencil: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let material = |part: &sinew::Part| {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 96,
                usage,
                mapped_at_creation: false,
            });
            let entries = &[wgpu::BindGroupEntry {
                binding: 0,
                resource: buffer.as_entire_binding(),
            }];
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            });
            (part.mesh.data().material.base_color, buffer, group)
        };
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipeline,
            materials: model.parts().iter().map(material).collect(),
            depth: None,
        }
    }

    pub fn begin_pass<'a>(&mut self, frame: Frame<'a>, camera: &Camera) -> wgpu::RenderPass<'a> {
        for (color, buffer, _) in &self.materials {
            let [x, y, z, w] = [0, 1, 2, 3].map(|column| camera.clip_from_relative().col(column));
            self.queue.write_buffer(
                buffer,
                0,
                bytemuck::cast_slice(&[x, y, z, w, *color, Vec4::splat(frame.dt)]),
            );
        }
        let size = frame.output.texture().size();
        self.depth.take_if(|depth| depth.size() != size);
        let depth = self.depth.get_or_insert_with(|| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size,
                format: DEPTH,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                dimension: wgpu::TextureDimension::D2,
                view_formats: &[],
                mip_level_count: 1,
                sample_count: 1,
            })
        });
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(BACKGROUND),
            store: wgpu::StoreOp::Store,
        };
        let mut pass = frame
            .encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: frame.output,
                    ops,
                    depth_slice: None,
                    resolve_target: None,
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth.create_view(&Default::default()),
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        store: wgpu::StoreOp::Discard,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
        pass.set_pipeline(&self.pipeline);
        pass
    }

    pub fn bind_material(&self, pass: &mut wgpu::RenderPass<'_>, part: usize) {
        let (.., bind_group) = &self.materials[part];
        pass.set_bind_group(0, bind_group, &[]);
    }
}
