//! What is drawn over a character: weights, wireframe, normals, ghosts and a [`Sketch`].

mod floor;
mod ghosts;
mod pipelines;
pub mod sketch;

use std::collections::HashMap;

pub use floor::Floor;
pub use ghosts::{Ghost, GhostSkinner};
use pipelines::{OverlayKind, Pipelines};
use sinew::glam::{Mat4, Vec2, Vec3, Vec4};
use sinew::gpu::{Camera, Draw, PassFormat, Skinner};
use sinew::mesh::{MeshData, SkinningMethod, Topology};
use sinew::wgpu::util::{BufferInitDescriptor, DeviceExt};
use sinew::wgpu::{self, BufferUsages};
use sinew::{Model, Part};
pub use sketch::Sketch;

#[derive(Clone, Default)]
pub struct Overlay {
    /// The node whose weights colour the mesh.
    pub weights: Option<usize>,
    pub wireframe: bool,
    pub normals: bool,
    pub ghosts: Vec<Ghost>,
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

impl Uniform {
    fn new(skinner: &Skinner, camera: &Camera) -> Self {
        let size = skinner.bounds().size().length();
        Self {
            clip_from_relative: camera.clip_from_relative(),
            joint: u32::MAX,
            rigid_weight: 0.0,
            normal_length: 0.012 * size,
            lift: 0.0015 * size,
            towards_camera: (camera.rotation * Vec3::Z).extend(0.0),
        }
    }
}

pub struct OverlayRenderer {
    device: wgpu::Device,
    pipelines: Pipelines,
    /// By part, made when first drawn.
    edges: HashMap<usize, wgpu::Buffer>,
    no_edges: wgpu::Buffer,
}

impl OverlayRenderer {
    pub fn new(device: &wgpu::Device, skinner: &Skinner, target: PassFormat) -> Self {
        Self {
            pipelines: Pipelines::new(device, skinner, target),
            edges: HashMap::new(),
            no_edges: buffer(device, BufferUsages::STORAGE, &[0; 4]),
            device: device.clone(),
        }
    }

    /// Call this when the model is replaced.
    pub fn forget_meshes(&mut self) {
        self.edges.clear();
    }

    /// Draws the skinner's prepared frame see-through, each character in the tint of its user data.
    pub fn render_ghosts(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        skinner: &Skinner,
        camera: &Camera,
    ) {
        self.bind(pass, &Uniform::new(skinner, camera), &self.no_edges);
        for draw in skinner
            .draws()
            .filter(|draw| draw.part().mesh.data().topology == Topology::Triangles)
        {
            self.set_pipeline(pass, OverlayKind::Ghost, &draw);
            draw.record(pass, 0);
        }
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
        let uniform = Uniform::new(skinner, camera);
        let limits = self.device.limits();
        // The skinner may hold scenery too.
        let is_own = |draw: &Draw<'_>| {
            model
                .parts()
                .get(draw.part_index())
                .is_some_and(|part| std::ptr::eq(part, draw.part()))
        };
        let draws = || skinner.draws().filter(is_own);
        let surfaces =
            || draws().filter(|draw| draw.part().mesh.data().topology == Topology::Triangles);
        if let Some(node) = overlay.weights {
            for draw in surfaces() {
                self.set_pipeline(pass, OverlayKind::Weights, &draw);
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
            for draw in surfaces() {
                self.set_pipeline(pass, OverlayKind::Wireframe, &draw);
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
            self.bind(pass, &uniform, &self.no_edges);
            for draw in draws() {
                self.set_pipeline(pass, OverlayKind::Normals, &draw);
                draw.record_unindexed(pass, 0, 0..2 * draw.part().mesh.data().normals.len() as u32);
            }
        }
        let mut vertices = overlay
            .sketch
            .triangles(camera, pixels / overlay.pixels_per_point.max(0.5));
        vertices.truncate(limits.max_buffer_size as usize / size_of::<[Vec4; 2]>());
        if !vertices.is_empty() {
            pass.set_pipeline(
                self.pipelines
                    .get(OverlayKind::Strokes, SkinningMethod::Linear),
            );
            let strokes = buffer(
                &self.device,
                BufferUsages::VERTEX,
                bytemuck::cast_slice(&vertices),
            );
            pass.set_vertex_buffer(0, strokes.slice(..));
            pass.draw(0..vertices.len() as u32, 0..1);
        }
    }

    fn set_pipeline(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        kind: OverlayKind,
        draw: &Draw<'_>,
    ) {
        pass.set_pipeline(self.pipelines.get(kind, draw.part().mesh.data().skinning));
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
            layout: &self.pipelines.layout,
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
