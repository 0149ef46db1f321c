//! Lines in the scene whose width is fixed on the screen: bones, axes, boxes and trails.

use std::collections::HashSet;

use sinew::glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use sinew::gpu::Camera;
use sinew::{Bounds, Model, ModelPose};

const BONE: Vec4 = Vec4::new(0.3, 0.62, 1.0, 1.0);
const OUTLINE: Vec4 = Vec4::new(0.01, 0.012, 0.02, 0.85);
pub const HIGHLIGHT: Vec4 = Vec4::new(1.0, 0.75, 0.12, 1.0);

#[derive(Clone, Copy)]
struct Stroke {
    ends: [Vec3; 2],
    /// In points.
    widths: [f32; 2],
    color: Vec4,
    through_meshes: bool,
}

/// Strokes, drawn in the order that they were added. Colours are linear.
#[derive(Clone, Default)]
pub struct Sketch(Vec<Stroke>);

/// The nodes that are drawn as a skeleton, parents first: the skins' joints, or else all nodes.
pub fn joints(model: &Model) -> Vec<usize> {
    let skeleton = model.skeleton();
    let mut is_joint = vec![model.skins().is_empty(); skeleton.node_count()];
    for &node in model.skins().iter().flat_map(sinew::Skin::joints) {
        is_joint[node] = true;
    }
    skeleton
        .depth_first()
        .filter(|&node| is_joint[node])
        .collect()
}

/// Those of [`joints`] that move a vertex, or have a node below them that does. Without a mesh, it is all of them.
pub fn deforming_joints(model: &Model) -> Vec<usize> {
    let skeleton = model.skeleton();
    let mut deforms = vec![model.parts().is_empty(); skeleton.node_count()];
    for part in model.parts() {
        let skin = part
            .skin
            .map_or(&[][..], |skin| model.skins()[skin].joints());
        let sets = part.mesh.data().influences.iter().flatten();
        let slots = sets.flat_map(|set| set.joints.into_iter().zip(set.weights));
        let used = slots
            .filter(|&(_, weight)| weight > 0.0)
            .filter_map(|(joint, _)| skin.get(joint as usize));
        used.chain([&part.node])
            .for_each(|&node| deforms[node] = true);
    }
    for node in skeleton.depth_first().rev() {
        if let Some(parent) = skeleton.parent(node) {
            deforms[parent] |= deforms[node];
        }
    }
    joints(model)
        .into_iter()
        .filter(|&node| deforms[node])
        .collect()
}

impl Sketch {
    /// A line that shows through meshes.
    pub fn line(&mut self, ends: [Vec3; 2], width: f32, color: Vec4) {
        self.taper(ends, [width; 2], color);
    }

    fn taper(&mut self, ends: [Vec3; 2], widths: [f32; 2], color: Vec4) {
        self.0.push(Stroke {
            ends,
            widths,
            color,
            through_meshes: true,
        });
    }

    /// A line that meshes hide.
    pub fn solid_line(&mut self, ends: [Vec3; 2], width: f32, color: Vec4) {
        self.0.push(Stroke {
            ends,
            widths: [width; 2],
            color,
            through_meshes: false,
        });
    }

    pub fn hairline(&mut self, ends: [Vec3; 2], color: Vec4) {
        self.solid_line(ends, 1.0, color);
    }

    pub fn dot(&mut self, at: Vec3, width: f32, color: Vec4) {
        self.line([at; 2], width + 2.0, OUTLINE);
        self.line([at; 2], width, color);
    }

    pub fn frame_box(&mut self, bounds: Bounds) {
        let corner = |bits: u8| {
            Vec3::from_array(
                [0, 1, 2].map(|axis| [bounds.min, bounds.max][usize::from(bits >> axis & 1)][axis]),
            )
        };
        for bits in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| bits & bit == 0) {
                self.hairline([corner(bits), corner(bits | bit)], BONE);
            }
        }
    }

    /// A bone from each of `joints` to those just below it.
    pub fn skeleton(
        &mut self,
        model: &Model,
        pose: &ModelPose,
        joints: &[usize],
        selected: Option<usize>,
    ) {
        let skeleton = model.skeleton();
        let at = |node| Vec3::from(pose.transform(node).translation);
        let color = |node| {
            if Some(node) == selected {
                HIGHLIGHT
            } else {
                BONE
            }
        };
        // Dense rigs would turn into one blot.
        let width = if joints.len() > 150 { 2.5 } else { 4.5 };
        let mut is_joint = vec![false; skeleton.node_count()];
        for &node in joints {
            is_joint[node] = true;
            if let Some(parent) = skeleton.parent(node).filter(|&parent| is_joint[parent]) {
                let ends = [at(parent), at(node)];
                self.taper(ends, [width + 1.5, 2.5], OUTLINE);
                self.taper(ends, [width, 1.0], color(parent));
            }
        }
        for &node in joints {
            self.dot(at(node), width, color(node));
        }
    }

    /// The bones alone, in one colour.
    pub fn stick_figure(&mut self, model: &Model, at: impl Fn(usize) -> Vec3, color: Vec4) {
        let skeleton = model.skeleton();
        let joints = joints(model);
        let is_joint = HashSet::<&usize>::from_iter(&joints);
        for &node in &joints {
            if let Some(parent) = skeleton
                .parent(node)
                .filter(|parent| is_joint.contains(parent))
            {
                self.taper([at(parent), at(node)], [3.5, 1.5], color);
            }
        }
    }

    /// A triangle list of clip-space positions and colours, for a picture of `size` points.
    pub(super) fn triangles(&self, camera: &Camera, size: Vec2) -> Vec<[Vec4; 2]> {
        let projection = camera.clip_from_relative();
        let mut vertices = Vec::new();
        for stroke in &self.0 {
            let [a, b] = stroke
                .ends
                .map(|end| projection * (end - camera.position).extend(1.0));
            if !(a + b).is_finite() || a.z.max(b.z) < 0.0 {
                continue;
            }
            let on_near_plane = a.lerp(b, a.z / (a.z - b.z));
            let [a, b] = [a, b].map(|end| if end.z < 0.0 { on_near_plane } else { end });
            let along = ((b.xy() / b.w - a.xy() / a.w) * size).normalize_or(Vec2::X);
            // Each end is half an octagon.
            let outline: [[Vec4; 2]; 10] = std::array::from_fn(|index| {
                let end = index / 5;
                let angle = (2 + index - end) as f32 * std::f32::consts::FRAC_PI_4;
                let clip = [a, b][end];
                let offset =
                    Vec2::from_angle(angle).rotate(along) * stroke.widths[end] / size * clip.w;
                let depth = if stroke.through_meshes { 0.0 } else { clip.z };
                [
                    (clip.xy() + offset).extend(depth).extend(clip.w),
                    stroke.color,
                ]
            });
            vertices
                .extend((1..9).flat_map(|index| [outline[0], outline[index], outline[index + 1]]));
        }
        vertices
    }
}
