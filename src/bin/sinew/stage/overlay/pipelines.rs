//! The overlays' pipelines. Each is compiled when it is first drawn, so none delays the first frame.

use std::collections::HashMap;

use sinew::glam::Vec4;
use sinew::gpu::{PassFormat, Skinner};
use sinew::mesh::SkinningMethod;
use sinew::wgpu::{self, PrimitiveTopology};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverlayKind {
    Weights,
    Wireframe,
    Normals,
    Ghost,
    Strokes,
}

pub struct Pipelines {
    device: wgpu::Device,
    pass_format: PassFormat,
    /// Of the overlay's own group.
    pub layout: wgpu::BindGroupLayout,
    skinned_layout: wgpu::PipelineLayout,
    compiled: HashMap<(OverlayKind, SkinningMethod), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, skinner: &Skinner, pass_format: PassFormat) -> Self {
        let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: wgpu::BindingType::Buffer {
                ty,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("overlay"),
            entries: &[
                entry(
                    0,
                    wgpu::ShaderStages::VERTEX_FRAGMENT,
                    wgpu::BufferBindingType::Uniform,
                ),
                entry(
                    1,
                    wgpu::ShaderStages::VERTEX,
                    wgpu::BufferBindingType::Storage { read_only: true },
                ),
            ],
        });
        Self {
            device: device.clone(),
            pass_format,
            skinned_layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(skinner.layout()), Some(&layout)],
                ..Default::default()
            }),
            layout,
            compiled: HashMap::new(),
        }
    }

    pub fn get(&mut self, kind: OverlayKind, method: SkinningMethod) -> &wgpu::RenderPipeline {
        if !self.compiled.contains_key(&(kind, method)) {
            self.compiled
                .insert((kind, method), self.compile(kind, method));
        }
        &self.compiled[&(kind, method)]
    }

    fn compile(&self, kind: OverlayKind, method: SkinningMethod) -> wgpu::RenderPipeline {
        let device = &self.device;
        let target = self.pass_format;
        let (vertex, fragment, topology) = match kind {
            OverlayKind::Weights => ("weigh", "heat", PrimitiveTopology::TriangleList),
            OverlayKind::Wireframe => ("edge", "tint", PrimitiveTopology::LineList),
            OverlayKind::Normals => ("normal", "tint", PrimitiveTopology::LineList),
            OverlayKind::Ghost => ("ghost", "glow", PrimitiveTopology::TriangleList),
            OverlayKind::Strokes => ("stroke", "tint", PrimitiveTopology::TriangleList),
        };
        let source =
            Skinner::wgsl_for(0, method) + include_str!("../../../../../shaders/overlay.wgsl");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("overlay"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let strokes = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<[Vec4; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
        })];
        let is_stroke = kind == OverlayKind::Strokes;
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: (!is_stroke).then_some(&self.skinned_layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if is_stroke { &strokes } else { &[] },
            },
            primitive: wgpu::PrimitiveState {
                topology,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: target.depth_format,
                depth_write_enabled: Some(kind == OverlayKind::Weights),
                depth_compare: Some(target.depth_compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: target.sample_count,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..target.color_format.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
