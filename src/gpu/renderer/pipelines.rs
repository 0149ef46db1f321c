//! The built-in renderer's pipelines, compiled when a model that needs them is uploaded.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::attachments::PassFormat;
use super::materials;
use super::studio::SHADOW_FORMAT;
use super::variant::{ShadowVariant, Variant, Vertices};
use crate::gpu::skinner::wgsl;
use crate::gpu::{Skinner, buffer};

pub(super) const STUDIO_GROUP: u32 = 0;
pub(super) const SKINNING_GROUP: u32 = 1;
pub(super) const MATERIAL_GROUP: u32 = 2;
pub(super) const SHADOW_GROUP: u32 = 3;

#[derive(Debug)]
pub(super) struct GroupLayouts {
    pub studio: wgpu::BindGroupLayout,
    pub skinning: wgpu::BindGroupLayout,
    pub shadow: wgpu::BindGroupLayout,
    /// For a group that a pipeline does not use, since Firefox and Safari allow no gap in a layout.
    pub empty: wgpu::BindGroupLayout,
}

#[derive(Debug)]
pub(super) struct Pipelines {
    compiler: Compiler,
    surfaces: HashMap<(Variant, wgpu::FrontFace), wgpu::RenderPipeline>,
    outlines: HashMap<(Variant, wgpu::FrontFace), wgpu::RenderPipeline>,
    shadows: HashMap<ShadowVariant, wgpu::RenderPipeline>,
    pub backdrop: wgpu::RenderPipeline,
    pub ground: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, pass_format: PassFormat, groups: GroupLayouts) -> Self {
        let compiler = Compiler {
            device: device.clone(),
            plain: Shading::new(device, false),
            toon: OnceLock::new(),
            pass_format,
            groups,
        };
        Self {
            surfaces: HashMap::new(),
            outlines: HashMap::new(),
            shadows: HashMap::new(),
            backdrop: compiler.scenery("backdrop", wgpu::CompareFunction::Always),
            ground: compiler.scenery("ground", pass_format.depth_compare),
            compiler,
        }
    }

    /// Compiles both windings, since any frame may mirror a character.
    pub fn compile(&mut self, variant: Variant) {
        if let Some(shadow) = variant.shadow() {
            self.shadows
                .entry(shadow)
                .or_insert_with(|| self.compiler.shadow(shadow));
        }
        for front_face in [wgpu::FrontFace::Ccw, wgpu::FrontFace::Cw] {
            self.surfaces
                .entry((variant, front_face))
                .or_insert_with(|| self.compiler.surface(variant, front_face, false));
            if variant.outlined {
                self.outlines
                    .entry((variant, front_face))
                    .or_insert_with(|| self.compiler.surface(variant, front_face, true));
            }
        }
    }

    /// Compiles the static form of every variant so far.
    pub fn compile_static(&mut self) {
        let variants: Vec<Variant> = self.surfaces.keys().map(|&(variant, _)| variant).collect();
        for variant in variants {
            self.compile(variant.made_static());
        }
    }

    pub fn surface(&self, variant: Variant, front_face: wgpu::FrontFace) -> &wgpu::RenderPipeline {
        &self.surfaces[&(variant, front_face)]
    }

    pub fn outline(
        &self,
        variant: Variant,
        front_face: wgpu::FrontFace,
    ) -> Option<&wgpu::RenderPipeline> {
        variant
            .outlined
            .then(|| &self.outlines[&(variant, front_face)])
    }

    pub fn material_layout(&self, is_toon: bool) -> &wgpu::BindGroupLayout {
        &self.compiler.shading(is_toon).material_layout
    }

    pub fn shadow(&self, variant: Variant) -> Option<&wgpu::RenderPipeline> {
        Some(&self.shadows[&variant.shadow()?])
    }
}

#[derive(Debug)]
struct Compiler {
    device: wgpu::Device,
    plain: Shading,
    /// Made for the first material that needs it.
    toon: OnceLock<Shading>,
    pass_format: PassFormat,
    groups: GroupLayouts,
}

#[derive(Debug)]
struct Shading {
    module: wgpu::ShaderModule,
    material_layout: wgpu::BindGroupLayout,
}

impl Shading {
    fn new(device: &wgpu::Device, is_toon: bool) -> Self {
        let source = wgsl::overridable(SKINNING_GROUP)
            + include_str!("../../../shaders/studio.wgsl")
            + include_str!("../../../shaders/surface.wgsl")
            + if is_toon {
                include_str!("../../../shaders/mtoon.wgsl")
            } else {
                ""
            };
        Self {
            module: buffer::shader(device, "sinew renderer", source),
            material_layout: materials::layout(device, is_toon),
        }
    }
}

/// What the renderer's pipelines differ in.
struct Recipe<'a> {
    /// The start of its vertex and fragment entry points' names.
    names: [&'a str; 2],
    is_toon: bool,
    /// In the order of their indices.
    groups: &'a [&'a wgpu::BindGroupLayout],
    /// None for scenery, which makes its own.
    vertices: Option<Vertices>,
    primitive: wgpu::PrimitiveState,
    depth: wgpu::DepthStencilState,
    sample_count: u32,
    /// The fragment stage's overrides, if there is such a stage.
    switches: Option<&'a [(&'static str, bool)]>,
    targets: &'a [Option<wgpu::ColorTargetState>],
}

impl Compiler {
    fn shading(&self, is_toon: bool) -> &Shading {
        if is_toon {
            self.toon.get_or_init(|| Shading::new(&self.device, true))
        } else {
            &self.plain
        }
    }

    /// A blended quad that writes no depth.
    fn scenery(&self, name: &str, depth_compare: wgpu::CompareFunction) -> wgpu::RenderPipeline {
        self.compile(Recipe {
            names: [name; 2],
            is_toon: false,
            groups: &[
                &self.groups.studio,
                &self.groups.empty,
                &self.groups.empty,
                &self.groups.shadow,
            ],
            vertices: None,
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth: depth_state(self.pass_format.depth_format, depth_compare, false),
            sample_count: self.pass_format.sample_count,
            switches: Some(&[]),
            targets: &[self.target(true)],
        })
    }

    fn surface(
        &self,
        variant: Variant,
        front_face: wgpu::FrontFace,
        is_outline: bool,
    ) -> wgpu::RenderPipeline {
        let PassFormat {
            depth_format,
            depth_compare,
            sample_count,
            ..
        } = self.pass_format;
        let (names, cull_mode) = if is_outline {
            (["outline"; 2], Some(wgpu::Face::Front))
        } else {
            (
                ["surface", if variant.toon { "toon" } else { "surface" }],
                (!variant.double_sided).then_some(wgpu::Face::Back),
            )
        };
        self.compile(Recipe {
            names,
            is_toon: variant.toon,
            groups: &self.mesh_groups(variant.vertices, variant.toon),
            vertices: Some(variant.vertices),
            primitive: wgpu::PrimitiveState {
                topology: variant.topology.into(),
                front_face,
                cull_mode,
                ..Default::default()
            },
            depth: depth_state(depth_format, depth_compare, variant.writes_depth),
            sample_count,
            switches: Some(&variant.fragment_switches()),
            targets: &[self.target(variant.blended)],
        })
    }

    fn shadow(&self, variant: ShadowVariant) -> wgpu::RenderPipeline {
        self.compile(Recipe {
            names: ["shadow"; 2],
            is_toon: variant.toon,
            groups: &self.mesh_groups(variant.vertices, variant.toon)[..SHADOW_GROUP as usize],
            vertices: Some(variant.vertices),
            primitive: Default::default(),
            depth: depth_state(SHADOW_FORMAT, wgpu::CompareFunction::LessEqual, true),
            sample_count: 1,
            switches: variant.has_holes.then_some(&[]),
            targets: &[],
        })
    }

    fn mesh_groups(&self, vertices: Vertices, is_toon: bool) -> [&wgpu::BindGroupLayout; 4] {
        let skinning = if vertices == Vertices::Static {
            &self.groups.empty
        } else {
            &self.groups.skinning
        };
        [
            &self.groups.studio,
            skinning,
            &self.shading(is_toon).material_layout,
            &self.groups.shadow,
        ]
    }

    fn target(&self, blended: bool) -> Option<wgpu::ColorTargetState> {
        Some(wgpu::ColorTargetState {
            blend: blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..self.pass_format.color_format.into()
        })
    }

    fn compile(&self, recipe: Recipe<'_>) -> wgpu::RenderPipeline {
        let [vertex_name, name] = recipe.names;
        let module = &self.shading(recipe.is_toon).module;
        let (vertex_entry, buffers, vertex_constants): (_, &[_], _) = match recipe.vertices {
            None => ("vertex", &[], Vec::new()),
            Some(Vertices::Pulled(deformation)) => ("vertex", &[], deformation.constants().into()),
            Some(Vertices::Static) => {
                ("static_vertex", &[Some(Skinner::VERTEX_LAYOUT)], Vec::new())
            }
        };
        let fragment_entry = format!("{name}_fragment");
        let fragment_constants: Vec<_> = (recipe.switches.unwrap_or_default().iter())
            .chain(&[("ENCODE_SRGB", self.pass_format.needs_srgb_encoding())])
            .map(|&(name, on)| (name, f64::from(on)))
            .collect();
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&buffer::pipeline_layout(&self.device, recipe.groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("{vertex_name}_{vertex_entry}")),
                    compilation_options: buffer::overriding(&vertex_constants),
                    buffers,
                },
                primitive: recipe.primitive,
                depth_stencil: Some(recipe.depth),
                multisample: wgpu::MultisampleState {
                    count: recipe.sample_count,
                    ..Default::default()
                },
                fragment: recipe.switches.map(|_| wgpu::FragmentState {
                    module,
                    entry_point: Some(&fragment_entry),
                    compilation_options: buffer::overriding(&fragment_constants),
                    targets: recipe.targets,
                }),
                multiview_mask: None,
                cache: None,
            })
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
