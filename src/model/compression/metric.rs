//! Measuring how far a changed clip moves a model's vertices and nodes.

use glam::{Vec3, Vec3A, Vec4};

use crate::clip::{Channel, Clip, Property};
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

/// How many moments are checked from each key to the next.
const CHECKS_PER_KEY: u8 = 4;
/// Where each channel has times of its own, checking them all would be quadratic. So there are at most this
/// many times as many as the densest channel has.
const MOST_GROWTH: usize = 3;
/// Any node may be given a prop, so it is measured this share of the model's size from its origin.
/// A model without size counts as a person in metres.
const PROP_SIZE: f32 = 0.02;

/// Their x, their y and their z.
type FourPoints = [Vec4; 3];

/// Compares clips with an exact one.
pub(super) struct ErrorMetric<'a> {
    exact: &'a Clip,
    /// The times of all keys, or an even share of them if that is more than `MOST_GROWTH` allows.
    keys: Vec<f32>,
    sees_every_key: bool,
    /// For each node, points in its space whose hull holds its origin and the vertices that it
    /// moves. A blend of joints errs no more than the worst of them.
    probes: Vec<Vec<FourPoints>>,
    /// For each node at rest, the distance to the furthest probe that it moves, and its parent's scale.
    reach: Vec<f32>,
    parent_scale: Vec<f32>,
}

impl<'a> ErrorMetric<'a> {
    pub fn new(model: &Model, exact: &'a Clip, channels: &[Channel]) -> Self {
        let skeleton = model.skeleton();
        let rest = ModelPose::new(&Pose::new(skeleton));
        let boxes = joint_boxes(model, channels);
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
        let keys = key_times(channels);
        let densest = channels
            .iter()
            .map(|channel| channel.times.len())
            .max()
            .unwrap_or(1);
        let stride = keys.len().div_ceil(MOST_GROWTH * densest).max(1);
        let in_fours = |points: &Vec<Vec3A>| {
            let transposed =
                |four: &[Vec3A; 4]| [0, 1, 2].map(|axis| four.map(|point| point[axis]).into());
            points.as_chunks().0.iter().map(transposed).collect()
        };
        Self {
            exact,
            keys: keys.into_iter().step_by(stride).collect(),
            sees_every_key: stride == 1,
            parent_scale: (0..probes.len())
                .map(|node| skeleton.parent(node).map_or(1.0, scale))
                .collect(),
            probes: probes.iter().map(in_fours).collect(),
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

    pub fn sees_every_key(&self) -> bool {
        self.sees_every_key
    }

    /// For each node, the furthest that `clip` puts anything in its subtree from its exact place.
    pub fn errors_at_keys(&self, clip: &Clip) -> Vec<f32> {
        self.errors(clip, self.keys.iter().copied())
    }

    /// The same for moments from each key to just before the next.
    pub fn errors_between_keys(&self, clip: &Clip) -> Vec<f32> {
        let between = |pair: &[f32]| {
            let start = pair[0];
            let end = pair[1];
            let steps = (1..CHECKS_PER_KEY).map(move |step| {
                start + (end - start) * f32::from(step) / f32::from(CHECKS_PER_KEY)
            });
            steps.chain([end.next_down()])
        };
        self.errors(clip, self.keys.windows(2).flat_map(between))
    }

    fn errors(&self, clip: &Clip, times: impl Iterator<Item = f32>) -> Vec<f32> {
        let skeleton = clip.skeleton();
        let mut poses = [(); 2].map(|()| Pose::new(skeleton));
        let mut models = poses.each_ref().map(ModelPose::new);
        let mut worst = vec![Vec4::ZERO; self.probes.len()];
        let mut sums = Vec4::ZERO;
        for time in times {
            for ((clip, pose), model) in [self.exact, clip]
                .into_iter()
                .zip(&mut poses)
                .zip(&mut models)
            {
                clip.sample(time, pose);
                model.update(pose);
            }
            let matrices = models[0].matrices.iter().zip(&models[1].matrices);
            for (((exact, packed), points), worst) in matrices.zip(&self.probes).zip(&mut worst) {
                let error = |row: usize| Vec4::from(packed.rows[row]) - Vec4::from(exact.rows[row]);
                let rows = [error(0), error(1), error(2)];
                for &[x, y, z] in points {
                    let along = |row: Vec4| x * row.x + y * row.y + z * row.z + row.w;
                    let [x, y, z] = [along(rows[0]), along(rows[1]), along(rows[2])];
                    let squares = x * x + y * y + z * z;
                    *worst = worst.max(squares);
                    sums += squares;
                }
            }
        }
        // A maximum may pass over a NaN, and a sum does not.
        let floor = if sums.is_nan() { f32::INFINITY } else { 0.0 };
        let mut squares =
            Vec::from_iter(worst.into_iter().map(|four| four.max_element().max(floor)));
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
    let skin = model.whole_skin();
    let rest = Pose::new(model.skeleton());
    let mut boxes = vec![Bounds::EMPTY; model.skeleton().node_count()];
    let mut widest = Vec::from_iter(rest.locals.weights.iter().map(|weight| weight.abs()));
    for channel in channels {
        if let Property::MorphWeight(target) = channel.property {
            widest[model.skeleton().morph_range(channel.node).start + target] = channel
                .values
                .iter()
                .fold(0.0, |most, weight| weight.abs().max(most));
        }
    }
    for (index, part) in model.parts().iter().enumerate() {
        for (joint, bounds) in part
            .mesh
            .joint_reach(&widest[model.skeleton().morph_range(part.node)])
        {
            let joint = model.palette_range(index).start + joint;
            let own = &mut boxes[skin.joints()[joint]];
            *own = own.union(bounds.transformed(skin.offset(joint)));
        }
    }
    boxes
}

fn key_times(channels: &[Channel]) -> Vec<f32> {
    let mut timelines = Vec::from_iter(channels.iter().map(|channel| &channel.times));
    timelines.sort_by_key(|times| times.as_ptr());
    timelines.dedup_by_key(|times| times.as_ptr());
    let mut keys = Vec::from_iter(
        timelines
            .into_iter()
            .flat_map(|times| times.iter().copied()),
    );
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    keys
}
