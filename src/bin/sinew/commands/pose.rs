//! `sinew pose`: posed nodes and vertices as JSON.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;
use sinew::ModelPose;
use sinew::glam::{Mat4, Vec3};

use crate::host::output;
use crate::inputs::compression::CompressibleInput;
use crate::inputs::face::Face;
use crate::inputs::input::{self};
use crate::stage::device::Gpu;
use crate::stage::readback;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: CompressibleInput,
    /// The clip, by name or index [default: the rest pose]
    #[arg(long)]
    clip: Option<String>,
    /// The time in seconds; the clip does not loop
    #[arg(long, default_value_t = 0.0, value_parser = input::finite, allow_negative_numbers = true)]
    time: f32,
    #[command(flatten)]
    face: Face,
    /// Where the vertices are skinned
    #[arg(long, value_enum, default_value_t = Skinning::Cpu)]
    skinning: Skinning,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Skinning {
    /// On the processor; needs no graphics adapter
    Cpu,
    /// In the vertex shader
    Vertex,
    /// In a compute pass
    Compute,
}

#[derive(Serialize)]
struct Posed<'a> {
    nodes: Vec<PosedNode<'a>>,
    primitives: Vec<PosedPrimitive>,
    /// The weights that are shown.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    expressions: BTreeMap<String, f32>,
}

#[derive(Serialize)]
struct PosedNode<'a> {
    node: usize,
    name: &'a str,
    world: [f32; 16],
}

#[derive(Serialize)]
struct PosedPrimitive {
    node: usize,
    primitive: usize,
    visible: bool,
    positions: Vec<[f32; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    normals: Vec<[f32; 3]>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let character = arguments.input.load()?;
    let model = &character.model;
    let clip = arguments
        .clip
        .as_deref()
        .map(|wanted| character.clip(wanted))
        .transpose()?;
    let mut pose = input::posed(model, clip, arguments.time);
    let avatar = character.import.avatar();
    // The rest pose is the file's own, even where its constraints would change it.
    if clip.is_some() || arguments.face != Face::default() {
        arguments.face.set(&avatar, &mut pose)?;
        avatar.apply(&mut pose);
    }
    let model_pose = ModelPose::new(&pose);
    // Hidden primitives are listed too, and the GPU skins only what it would draw.
    for node in model.skeleton().depth_first() {
        pose.set_hidden(node, false);
    }
    let skinned = match arguments.skinning {
        Skinning::Cpu => model.skinned_vertices(&pose).collect(),
        Skinning::Vertex => readback::from_vertex_stage(&Gpu::headless()?, model, &pose)?,
        Skinning::Compute => readback::from_compute_pass(&Gpu::headless()?, model, &pose)?,
    };

    let nodes = character
        .import
        .scene_nodes()
        .iter()
        .map(|&node| PosedNode {
            node,
            name: model.skeleton().name(node),
            world: Mat4::from(model_pose.transform(node)).to_cols_array(),
        });
    let arrays = |vectors: Vec<Vec3>| vectors.into_iter().map(Vec3::into).collect();
    let primitives = model
        .parts()
        .iter()
        .zip(skinned)
        .map(|(part, vertices)| PosedPrimitive {
            node: part.node,
            primitive: part.primitive,
            visible: model_pose.is_visible(part.node),
            positions: arrays(vertices.positions),
            normals: arrays(vertices.normals),
        });
    let posed = Posed {
        nodes: nodes.collect(),
        primitives: primitives.collect(),
        expressions: avatar
            .expressions()
            .map(|expression| (expression.name().to_owned(), expression.shown_weight(&pose)))
            .collect(),
    };
    posed.check_finite()?;
    output::print_json(&posed)
}

impl Posed<'_> {
    /// JSON has no way to write a number that is not finite.
    fn check_finite(&self) -> Result<()> {
        const CAUSE: &str =
            "a transform, an inverse bind matrix or a morph is too large for 32-bit numbers";
        let all_finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
        for PosedNode { node, name, world } in &self.nodes {
            ensure!(
                all_finite(world),
                "node {node} ({name:?}) has no finite place in this pose: {CAUSE}"
            );
        }
        for PosedPrimitive {
            node,
            primitive,
            positions,
            normals,
            ..
        } in &self.primitives
        {
            ensure!(
                all_finite(positions.as_flattened()) && all_finite(normals.as_flattened()),
                "primitive {primitive} of node {node} has vertices that are not finite in this pose: {CAUSE}"
            );
        }
        Ok(())
    }
}
