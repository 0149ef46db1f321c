//! What a model tells about each of its nodes, in whatever pose: its name, its skin and its motion.

use glam::{Quat, Vec3};

use super::name_hints::NameHints;
use crate::clip::{Clip, Property};
use crate::math::Bounds;
use crate::model::Model;
use crate::skeleton::Skeleton;

/// With fewer joints that move vertices, the mesh is a stand-in, and tells nothing.
const FEWEST_DEFORMERS: usize = 10;

/// The vertices that a joint moves, in its own space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flesh {
    pub weight: f32,
    pub centre: Vec3,
    /// Of those that it moves more than any other joint does.
    pub bounds: Bounds,
    /// Whether they are skinned to it, and not just rigid meshes that it carries.
    pub is_skinned: bool,
}

#[derive(Clone)]
pub(crate) struct Survey<'a> {
    pub model: &'a Model,
    pub skeleton: &'a Skeleton,
    pub hints: Vec<NameHints>,
    /// The skins' joints and the ends of their chains, or every node if there is no skin.
    pub is_joint: Vec<bool>,
    pub flesh: Vec<Flesh>,
    pub has_flesh: bool,
    /// Whether turning a node would move any vertex.
    pub bears_flesh: Vec<bool>,
    /// The most that each node turns within one clip, in degrees.
    pub motion: Vec<f32>,
}

impl<'a> Survey<'a> {
    pub fn new(model: &'a Model) -> Self {
        let skeleton = model.skeleton();
        let is_joint = joints(model);
        let flesh = flesh(model, &is_joint);
        let mut bears_flesh: Vec<bool> = flesh.iter().map(|flesh| flesh.weight > 0.0).collect();
        let deformers = bears_flesh.iter().filter(|&&bears| bears).count();
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                bears_flesh[parent] |= bears_flesh[node];
            }
        }
        Self {
            model,
            skeleton,
            hints: (0..skeleton.node_count())
                .map(|node| NameHints::of(skeleton.name(node)))
                .collect(),
            is_joint,
            flesh,
            has_flesh: deformers >= FEWEST_DEFORMERS,
            bears_flesh,
            motion: motion(model),
        }
    }

    /// As if only `top`, what is below it and what is above it were joints.
    pub fn within(&self, top: usize) -> Self {
        let mut survey = self.clone();
        let is_apart = |&node: &usize| {
            !self.skeleton.is_within(node, top) && !self.skeleton.is_above(node, top)
        };
        for node in self.skeleton.depth_first().filter(is_apart) {
            survey.is_joint[node] = false;
            survey.bears_flesh[node] = false;
            survey.flesh[node] = Flesh::default();
        }
        let deformers = survey.flesh.iter().filter(|flesh| flesh.weight > 0.0);
        survey.has_flesh = deformers.count() >= FEWEST_DEFORMERS;
        survey
    }

    /// Whether a node may be a bone: a joint that moves something, as far as the file tells.
    pub fn is_candidate(&self, node: usize) -> bool {
        self.is_joint[node] && (self.bears_flesh[node] || !self.has_flesh)
    }

    /// Whether a node itself carries the skin, as far as the file tells.
    pub fn is_deformer(&self, node: usize) -> bool {
        if self.has_flesh {
            self.flesh[node].weight > 0.0
        } else {
            self.is_joint[node] && !self.hints[node].is_control
        }
    }

    pub fn candidates(&self) -> impl Iterator<Item = usize> + Clone {
        let nodes = self.skeleton.depth_first();
        nodes.filter(|&node| self.is_candidate(node))
    }

    pub fn child_joints(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let children = self.skeleton.children(node);
        children.filter(|&child| self.is_joint[child])
    }

    /// Whether its name says that a joint lies within a bone, and is no hinge.
    pub fn is_named_as_twist(&self, node: usize) -> bool {
        let parent = self.skeleton.parent(node);
        parent.is_some_and(|parent| self.hints[node].is_twist_below(&self.hints[parent]))
    }
}

/// One vertex, as the joints that move it see it; the heaviest is first.
pub(crate) struct Vertex<'a> {
    pub influences: &'a [Influence],
    pub is_skinned: bool,
}

pub(crate) struct Influence {
    pub node: usize,
    pub weight: f32,
    /// The vertex in that node's space.
    pub position: Vec3,
}

/// Visits every vertex. A rigid mesh on a node that is no joint counts as moved by the joint above.
pub(crate) fn visit_vertices(model: &Model, is_joint: &[bool], mut visit: impl FnMut(Vertex<'_>)) {
    let skeleton = model.skeleton();
    let whole = model.whole_skin();
    let mut influences = Vec::new();
    for (index, part) in model.parts().iter().enumerate() {
        let data = part.mesh.data();
        let first = model.palette_range(index).start;
        for (vertex, &position) in data.positions.iter().enumerate() {
            let of_joint = |(joint, weight): (u32, f32)| Influence {
                node: whole.joints()[first + joint as usize],
                weight,
                position: whole
                    .offset(first + joint as usize)
                    .transform_point3(position),
            };
            let sets = data.influences.iter().map(|set| set[vertex]);
            let weighted = sets.flat_map(|set| set.joints.into_iter().zip(set.weights));
            influences.clear();
            influences.extend(weighted.filter(|&(_, weight)| weight > 0.0).map(of_joint));
            let is_skinned = !influences.is_empty();
            if !is_skinned {
                let mut own = of_joint((0, 1.0));
                if let Some(parent) = skeleton.parent(own.node).filter(|_| !is_joint[own.node]) {
                    own.position = skeleton.rest(own.node).transform_point(own.position);
                    own.node = parent;
                }
                influences.push(own);
            }
            if is_joint[influences[0].node] {
                visit(Vertex {
                    influences: &influences,
                    is_skinned,
                });
            }
        }
    }
}

fn joints(model: &Model) -> Vec<bool> {
    let skeleton = model.skeleton();
    let mut joints = vec![model.skins().is_empty(); skeleton.node_count()];
    for &node in model.skins().iter().flat_map(|skin| skin.joints()) {
        joints[node] = true;
    }
    let mut has_mesh = vec![false; joints.len()];
    for part in model.parts() {
        has_mesh[part.node] = skeleton.children(part.node).next().is_none();
    }
    for node in skeleton.depth_first().filter(|&node| !has_mesh[node]) {
        joints[node] |= skeleton.parent(node).is_some_and(|parent| joints[parent]);
    }
    joints
}

fn flesh(model: &Model, is_joint: &[bool]) -> Vec<Flesh> {
    let mut all = vec![Flesh::default(); is_joint.len()];
    visit_vertices(model, is_joint, |vertex| {
        for (rank, influence) in vertex.influences.iter().enumerate() {
            let flesh = &mut all[influence.node];
            flesh.weight += influence.weight;
            flesh.centre = flesh
                .centre
                .lerp(influence.position, influence.weight / flesh.weight);
            flesh.is_skinned |= vertex.is_skinned;
            if rank == 0 {
                flesh.bounds = flesh.bounds.including(influence.position);
            }
        }
    });
    all
}

fn motion(model: &Model) -> Vec<f32> {
    let mut motion = vec![0.0_f32; model.skeleton().node_count()];
    let channels = model.clips().iter().flat_map(Clip::channels);
    for channel in channels.filter(|channel| channel.property == Property::Rotation) {
        let mut keys = channel.key_values().map(Quat::from_slice);
        let first = keys.next().unwrap_or_default();
        let least_cosine = keys.map(|key| key.dot(first).abs()).fold(1.0, f32::min);
        let degrees = 2.0 * libm::acosf(least_cosine).to_degrees();
        motion[channel.node] = motion[channel.node].max(degrees);
    }
    motion
}
