//! The built-in renderer's pipelines, compiled when a model that needs them is uploaded.

use std::collections::HashMap;

use super::PassFormat;
use crate::gpu::Skinner;
use crate::mesh::{AlphaMode, MeshData, Topology};

pub(super) const STUDIO_GROUP: u32 = 0;
pub(super) const SKINNING_GROUP: u32 = 1;
pub(super) const MATERIAL_GROUP: u32 = 2;
pub(super) const SHADOW_GROUP: u32 = 3;
pub(super) const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// What about a mesh a pipeline is specialised for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    topology: Topology,
    double_sided: bool,
    masked: bool,
    blended: bool,
    /// Whether its vertices come skinned from a buffer.
    pub is_static: bool,
}

impl Variant {
    pub fn of(mesh: &MeshData, is_static: bool) -> Self {
        Self {
            topology: mesh.topology,
            double_sided: mesh.material.double_sided,
            masked: matches!(mesh.material.alpha_mode, AlphaMode::Mask(_)),
            blended: mesh.material.alpha_mode == AlphaMode::Blend,
            is_static,
        }
    }
}

#[derive(Debug)]
pub(super) struct Pipelines {
    compiler: Compiler,
    /// For surfaces and for shadows; each with the skinning group, and without it.
    layouts: [[wgpu::PipelineLayout; 2]; 2],
    surfaces: HashMap<(Variant, wgpu::FrontFace), wgpu::RenderPipeline>,
    /// By whether the surface has holes, and whether it is static.
    shadows: HashMap<(bool, bool), wgpu::RenderPipeline>,
    pub backdrop: wgpu::RenderPipeline,
    pub ground: wgpu::RenderPipeline,
}

impl Pipelines {
    /// `groups` are in the order of their indices.
    pub fn new(
        device: &wgpu::Device,
        pass_format: PassFormat,
        groups: [&wgpu::BindGroupLayout; 4],
    ) -> Self {
        let source = Skinner::wgsl(SKINNING_GROUP)
            + include_str!("../../../shaders/studio.wgsl")
            + include_str!("../../../shaders/surface.wgsl");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("sinew renderer"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let compiler = Compiler {
            device: device.clone(),
            module,
            pass_format,
        };
        let layout = |bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        };
        let [studio, skinning, material, shadow] = groups.map(Some);
        let scenery = layout(&[studio, None, None, shadow]);
        let quad = |name: &str, depth_compare: wgpu::CompareFunction| {
            let primitive = wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            };
            compiler.color((name, false), &scenery, primitive, Some(depth_compare), &[])
        };
        Self {
            layouts: [shadow, None].map(|shadow| {
                [skinning, None].map(|skinning| layout(&[studio, skinning, material, shadow]))
            }),
            surfaces: HashMap::new(),
            shadows: HashMap::new(),
            backdrop: quad("backdrop", wgpu::CompareFunction::Always),
            ground: quad("ground", pass_format.depth_compare),
            compiler,
        }
    }

    /// Compiles both windings, since any frame may mirror a character.
    pub fn compile(&mut self, variant: Variant) {
        let Variant {
            topology,
            double_sided,
            masked,
            blended,
            is_static,
        } = variant;
        let [surface_layout, shadow_layout] = self
            .layouts
            .each_ref()
            .map(|layouts| &layouts[usize::from(is_static)]);
        let holes = masked || blended;
        self.shadows
            .entry((holes, is_static))
            .or_insert_with(|| self.compiler.shadow(shadow_layout, holes, is_static));
        let constants = [
            ("MASKED", masked),
            ("BLENDED", blended),
            ("TRIANGLES", topology == Topology::Triangles),
        ]
        .map(|(name, on)| (name, f64::from(on)));
        for front_face in [wgpu::FrontFace::Ccw, wgpu::FrontFace::Cw] {
            let primitive = wgpu::PrimitiveState {
                topology: topology.into(),
                front_face,
                cull_mode: (!double_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            };
            self.surfaces
                .entry((variant, front_face))
                .or_insert_with(|| {
                    let see_through = blended.then_some(self.compiler.pass_format.depth_compare);
                    self.compiler.color(
                        ("surface", is_static),
                        surface_layout,
                        primitive,
                        see_through,
                        &constants,
                    )
                });
        }
    }

    /// Compiles the static form of every variant so far.
    pub fn compile_static(&mut self) {
        let variants: Vec<Variant> = self.surfaces.keys().map(|&(variant, _)| variant).collect();
        variants.into_iter().for_each(|variant| {
            self.compile(Variant {
                is_static: true,
                ..variant
            })
        });
    }

    pub fn surface(&self, variant: Variant, front_face: wgpu::FrontFace) -> &wgpu::RenderPipeline {
        &self.surfaces[&(variant, front_face)]
    }

    /// Only triangles cast shadows.
    pub fn shadow(&self, variant: Variant) -> Option<&wgpu::RenderPipeline> {
        (variant.topology == Topology::Triangles)
            .then(|| &self.shadows[&(variant.masked || variant.blended, variant.is_static)])
    }
}

#[derive(Debug)]
struct Compiler {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    pass_format: PassFormat,
}

impl Compiler {
    /// A pipeline of `{name}_vertex` and `{name}_fragment`. With `see_through`, it blends, tests
    /// depth that way, and writes none.
    fn color(
        &self,
        (name, is_static): (&str, bool),
        layout: &wgpu::PipelineLayout,
        primitive: wgpu::PrimitiveState,
        see_through: Option<wgpu::CompareFunction>,
        constants: &[(&str, f64)],
    ) -> wgpu::RenderPipeline {
        let pass_format = self.pass_format;
        let blend = see_through.map(|_| wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let depth_compare = see_through.unwrap_or(pass_format.depth_compare);
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(layout),
                vertex: self.vertex(
                    &format!("{name}{}_vertex", if is_static { "_static" } else { "" }),
                    is_static,
                ),
                primitive,
                depth_stencil: Some(depth_state(
                    pass_format.depth_format,
                    depth_compare,
                    see_through.is_none(),
                )),
                multisample: wgpu::MultisampleState {
                    count: pass_format.sample_count,
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some(&format!("{name}_fragment")),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants,
                        ..Default::default()
                    },
                    targets: &[Some(wgpu::ColorTargetState {
                        blend,
                        ..pass_format.color_format.into()
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
    }

    fn shadow(
        &self,
        layout: &wgpu::PipelineLayout,
        holes: bool,
        is_static: bool,
    ) -> wgpu::RenderPipeline {
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("shadow"),
                layout: Some(layout),
                vertex: self.vertex(
                    if is_static {
                        "shadow_static_vertex"
                    } else {
                        "shadow_vertex"
                    },
                    is_static,
                ),
                primitive: Default::default(),
                depth_stencil: Some(depth_state(
                    SHADOW_FORMAT,
                    wgpu::CompareFunction::LessEqual,
                    true,
                )),
                multisample: Default::default(),
                fragment: holes.then(|| wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some("shadow_fragment"),
                    compilation_options: Default::default(),
                    targets: &[],
                }),
                multiview_mask: None,
                cache: None,
            })
    }

    fn vertex<'a>(&'a self, entry_point: &'a str, is_static: bool) -> wgpu::VertexState<'a> {
        wgpu::VertexState {
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            buffers: if is_static {
                &[Some(Skinner::VERTEX_LAYOUT)]
            } else {
                &[]
            },
        }
    }
}

fn depth_state(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
