//! Measuring how far a changed clip moves a model's vertices and nodes.

use glam::{Affine3A, Vec3, Vec3A};

use crate::clip::{Channel, Clip, Property};
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

/// How many moments are checked from each key to the next.
const CHECKS_PER_KEY: u8 = 4;
/// Any node may be given a prop, so it is measured this share of the model's size from its origin.
/// A model without size counts as a person in metres.
const PROP_SIZE: f32 = 0.02;

/// Compares clips with an exact one.
pub(super) struct Gauge<'a> {
    exact: &'a Clip,
    times: Vec<f32>,
    /// For each node, points in its space whose hull holds its origin and the vertices that it
    /// moves. A blend of joints errs no more than the worst of them.
    probes: Vec<Vec<Vec3A>>,
    /// For each node at rest, the distance to the furthest probe that it moves, and its parent's scale.
    reach: Vec<f32>,
    parent_scale: Vec<f32>,
}

impl<'a> Gauge<'a> {
    pub fn new(model: &Model, exact: &'a Clip, channels: &[Channel]) -> Self {
        let skeleton = model.skeleton();
        let (rest, boxes) = (
            ModelPose::new(&Pose::new(skeleton)),
            joint_boxes(model, channels),
        );
        let placed = boxes.iter().enumerate().map(|(node, bounds)| {
            bounds
                .including(Vec3::ZERO)
                .transformed(rest.transform(node))
        });
        let size = placed.fold(Bounds::EMPTY, Bounds::union).size().length();
        let prop = PROP_SIZE * if size > 0.0 { size } else { 2.0 };
        let scale = |node: usize| rest.transform(node).matrix3.x_axis.length();
        let probes_of = |(node, bounds): (usize, &Bounds)| {
            let side = if scale(node) > 0.0 {
                prop / scale(node)
            } else {
                0.0
            };
            let corner = |bits: u8| {
                Vec3::select(
                    [1, 2, 4].map(|bit| bits & bit == 0).into(),
                    bounds.min,
                    bounds.max,
                )
            };
            let corners = (0..8).filter(|_| !bounds.is_empty()).map(corner);
            corners
                .chain(Vec3::AXES.map(|axis| axis * side))
                .chain([Vec3::ZERO])
                .map(Vec3A::from)
                .collect()
        };
        let probes: Vec<Vec<Vec3A>> = boxes.iter().enumerate().map(probes_of).collect();
        let own_reach = |(node, points): (usize, &Vec<Vec3A>)| {
            let distances = points
                .iter()
                .map(|&point| rest.transform(node).transform_vector3a(point).length());
            distances.fold(0.0, f32::max)
        };
        let mut reach: Vec<f32> = probes.iter().enumerate().map(own_reach).collect();
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                let [own, above] = [node, parent].map(|node| rest.transform(node).translation);
                reach[parent] = reach[parent].max(reach[node] + own.distance(above));
            }
        }
        Self {
            exact,
            times: check_times(channels),
            parent_scale: (0..probes.len())
                .map(|node| skeleton.parent(node).map_or(1.0, scale))
                .collect(),
            probes,
            reach,
        }
    }

    /// About how far things move for each unit of error in a channel.
    pub fn leverage(&self, channel: &Channel) -> f32 {
        let leverage = match channel.property {
            Property::Translation => self.parent_scale[channel.node],
            // A quaternion turns by twice its change.
            Property::Rotation => 2.0 * self.reach[channel.node],
            Property::Scale => self.reach[channel.node],
            Property::MorphWeight(_) | Property::Visibility => f32::INFINITY,
        };
        leverage.max(1e-6)
    }

    /// For each node, the furthest that `clip` puts anything in its subtree from its exact place.
    pub fn errors(&self, clip: &Clip) -> Vec<f32> {
        let skeleton = clip.skeleton();
        let mut pose = Pose::new(skeleton);
        let mut models = [(); 2].map(|()| ModelPose::new(&pose));
        let mut squares = vec![0.0_f32; self.probes.len()];
        for &time in &self.times {
            for (clip, model) in [self.exact, clip].into_iter().zip(&mut models) {
                clip.sample(time, &mut pose);
                model.update(&pose);
            }
            for (node, (points, worst)) in self.probes.iter().zip(&mut squares).enumerate() {
                let [exact, packed] = models.each_ref().map(|model| model.transform(node));
                let error = Affine3A {
                    matrix3: packed.matrix3 - exact.matrix3,
                    translation: packed.translation - exact.translation,
                };
                for &point in points {
                    let square = error.transform_point3a(point).length_squared();
                    *worst = if square.is_nan() {
                        f32::INFINITY
                    } else {
                        worst.max(square)
                    };
                }
            }
        }
        for node in skeleton.depth_first().rev() {
            if let Some(parent) = skeleton.parent(node) {
                squares[parent] = squares[parent].max(squares[node]);
            }
        }
        squares.into_iter().map(f32::sqrt).collect()
    }
}

/// For each node, a box in its space around the vertices that it moves, however `channels` morph them.
fn joint_boxes(model: &Model, channels: &[Channel]) -> Vec<Bounds> {
    let (skin, rest) = (model.whole_skin(), Pose::new(model.skeleton()));
    let mut boxes = vec![Bounds::EMPTY; model.skeleton().node_count()];
    for (index, part) in model.parts().iter().enumerate() {
        let mut weights: Vec<f32> = rest
            .morph_weights(part.node)
            .iter()
            .map(|weight| weight.abs())
            .collect();
        for channel in channels.iter().filter(|channel| channel.node == part.node) {
            if let Property::MorphWeight(target) = channel.property {
                weights[target] = channel
                    .values
                    .iter()
                    .fold(0.0, |most, weight| weight.abs().max(most));
            }
        }
        for (joint, bounds) in part.mesh.joint_reach(&weights) {
            let joint = model.palette_range(index).start + joint;
            let own = &mut boxes[skin.joints()[joint]];
            *own = own.union(bounds.transformed(skin.offset(joint)));
        }
    }
    boxes
}

fn check_times(channels: &[Channel]) -> Vec<f32> {
    let mut keys: Vec<f32> = channels
        .iter()
        .flat_map(|channel| &*channel.times)
        .copied()
        .collect();
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    let between = |pair: &[f32]| {
        let (start, end) = (pair[0], pair[1]);
        (0..CHECKS_PER_KEY)
            .map(move |step| start + (end - start) * f32::from(step) / f32::from(CHECKS_PER_KEY))
            .chain([end.next_down()])
    };
    keys.windows(2)
        .flat_map(between)
        .chain(keys.last().copied())
        .collect()
}
