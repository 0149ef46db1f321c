//! What is drawn over a character: weights, wireframe, normals and a [`Sketch`].

pub mod sketch;

use std::collections::HashMap;

use sinew::glam::{Mat4, Vec2, Vec3, Vec4};
use sinew::gpu::{Camera, PassFormat, Skinner};
use sinew::mesh::{MeshData, Topology};
use sinew::wgpu::util::{BufferInitDescriptor, DeviceExt};
use sinew::wgpu::{self, BufferUsages, PrimitiveTopology};
use sinew::{Model, Part};
pub use sketch::Sketch;

#[derive(Clone, Default)]
pub struct Overlay {
    /// The node whose weights colour the mesh.
    pub weights: Option<usize>,
    pub wireframe: bool,
    pub normals: bool,
    pub sketch: Sketch,
    /// How many pixels a point of the sketch covers; at least half a pixel is used.
    pub pixels_per_point: f32,
}

/// `Overlay` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    clip_from_relative: Mat4,
    joint: u32,
    rigid_weight: f32,
    normal_length: f32,
    lift: f32,
    towards_camera: Vec4,
}

pub struct OverlayRenderer {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    heat: wgpu::RenderPipeline,
    edge: wgpu::RenderPipeline,
    normal: wgpu::RenderPipeline,
    stroke: wgpu::RenderPipeline,
    /// By part, made when first drawn.
    edges: HashMap<usize, wgpu::Buffer>,
    no_edges: wgpu::Buffer,
}

impl OverlayRenderer {
    pub fn new(device: &wgpu::Device, skinner: &Skinner, target: PassFormat) -> Self {
        let source = Skinner::wgsl(0) + include_str!("../../../../shaders/overlay.wgsl");
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("overlay"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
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
        let skinned = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(skinner.layout()), Some(&layout)],
            ..Default::default()
        });
        let strokes = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<[Vec4; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
        })];
        let pipeline = |vertex, fragment, topology| {
            let is_stroke = vertex == "stroke";
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: (!is_stroke).then_some(&skinned),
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
                    depth_write_enabled: Some(fragment == "heat"),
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
        };
        Self {
            heat: pipeline("weigh", "heat", PrimitiveTopology::TriangleList),
            edge: pipeline("edge", "tint", PrimitiveTopology::LineList),
            normal: pipeline("normal", "tint", PrimitiveTopology::LineList),
            stroke: pipeline("stroke", "tint", PrimitiveTopology::TriangleList),
            edges: HashMap::new(),
            no_edges: buffer(device, BufferUsages::STORAGE, &[0; 4]),
            device: device.clone(),
            layout,
        }
    }

    /// Call this when the model is replaced.
    pub fn forget_meshes(&mut self) {
        self.edges.clear();
    }

    /// Draws over the skinner's prepared frame, which holds one character of `model`.
    pub fn render(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        skinner: &Skinner,
        model: &Model,
        camera: &Camera,
        pixels: Vec2,
        overlay: &Overlay,
    ) {
        let size = skinner.bounds().size().length();
        let uniform = Uniform {
            clip_from_relative: camera.clip_from_relative(),
            joint: u32::MAX,
            rigid_weight: 0.0,
            normal_length: 0.012 * size,
            lift: 0.0015 * size,
            towards_camera: (camera.rotation * Vec3::Z).extend(0.0),
        };
        let limits = self.device.limits();
        let surfaces = || {
            skinner
                .draws()
                .filter(|draw| draw.part().mesh.data().topology == Topology::Triangles)
        };
        if let Some(node) = overlay.weights {
            pass.set_pipeline(&self.heat);
            for draw in surfaces() {
                let joint = moving_nodes(model, draw.part())
                    .iter()
                    .position(|&joint| joint == node);
                let uniform = Uniform {
                    joint: joint.map_or(u32::MAX, |joint| joint as u32),
                    rigid_weight: f32::from(joint == Some(0)),
                    ..uniform
                };
                self.bind(pass, &uniform, &self.no_edges);
                draw.record(pass, 0);
            }
        }
        if overlay.wireframe {
            pass.set_pipeline(&self.edge);
            for draw in surfaces() {
                let most = limits.max_storage_buffer_binding_size as usize / size_of::<[u32; 2]>();
                let edges = self
                    .edges
                    .entry(draw.part_index())
                    .or_insert_with(|| {
                        let edges = edges(draw.part().mesh.data());
                        buffer(
                            &self.device,
                            BufferUsages::STORAGE,
                            bytemuck::cast_slice(&edges[..edges.len().min(most)]),
                        )
                    })
                    .clone();
                if edges.size() > 0 {
                    self.bind(pass, &uniform, &edges);
                    draw.record_unindexed(pass, 0, 0..(edges.size() / 4) as u32);
                }
            }
        }
        if overlay.normals {
            pass.set_pipeline(&self.normal);
            self.bind(pass, &uniform, &self.no_edges);
            for draw in skinner.draws() {
                draw.record_unindexed(pass, 0, 0..2 * draw.part().mesh.data().normals.len() as u32);
            }
        }
        let mut vertices = overlay
            .sketch
            .triangles(camera, pixels / overlay.pixels_per_point.max(0.5));
        vertices.truncate(limits.max_buffer_size as usize / size_of::<[Vec4; 2]>());
        if !vertices.is_empty() {
            pass.set_pipeline(&self.stroke);
            let strokes = buffer(
                &self.device,
                BufferUsages::VERTEX,
                bytemuck::cast_slice(&vertices),
            );
            pass.set_vertex_buffer(0, strokes.slice(..));
            pass.draw(0..vertices.len() as u32, 0..1);
        }
    }

    fn bind(&self, pass: &mut wgpu::RenderPass<'_>, uniform: &Uniform, edges: &wgpu::Buffer) {
        let uniform = buffer(
            &self.device,
            BufferUsages::UNIFORM,
            bytemuck::bytes_of(uniform),
        );
        let entries = [(0, &uniform), (1, edges)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("overlay"),
            layout: &self.layout,
            entries: &entries,
        });
        pass.set_bind_group(1, &group, &[]);
    }
}

/// The nodes that a part's joint indices stand for.
pub fn moving_nodes<'a>(model: &'a Model, part: &'a Part) -> &'a [usize] {
    part.skin.map_or(std::slice::from_ref(&part.node), |skin| {
        model.skins()[skin].joints()
    })
}

/// Each edge of the triangles, once.
fn edges(mesh: &MeshData) -> Vec<[u32; 2]> {
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    let mut edges: Vec<_> = triangles
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn buffer(device: &wgpu::Device, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    device.create_buffer_init(&BufferInitDescriptor {
        label: Some("overlay"),
        contents,
        usage,
    })
}
