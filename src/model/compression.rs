//! Smaller clips, within a bound on how far anything may move.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};

use super::Model;
use crate::clip::{Channel, Clip, Interpolation, Precision, Property};
use crate::error::{Error, require};
use crate::math::Bounds;
use crate::pose::{ModelPose, Pose};

/// How many moments are checked from each key to the next. Errors add up along a chain in no
/// straight line, so only this share of the bound is allowed at them.
const CHECKS_PER_KEY: u8 = 4;
const CHECKED_SHARE: f32 = 0.95;
/// Each attempt gives a channel this share of the last one's tolerance.
const TIGHTENING: f32 = 0.7;
const ATTEMPTS: usize = 24;
/// The shares of that tolerance that dropping keys is tried with.
const THINNINGS: [f32; 3] = [0.0, 0.3, 1.0];
/// The most keys that one straight line replaces.
const LONGEST_SPAN: usize = 16;

impl Model {
    /// The same model with smaller clips, in which no skinned vertex and no node is more than
    /// `max_error` model units from where the exact clip puts it. Each clip is checked on its keys
    /// and between them; one that cannot be made smaller stays exact.
    ///
    /// # Errors
    /// If `max_error` is negative or not finite.
    pub fn compressed(&self, max_error: f32) -> Result<Self, Error> {
        require!(
            (0.0..f32::INFINITY).contains(&max_error),
            "max_error",
            "it is negative or not finite"
        );
        let clips = self
            .clips()
            .iter()
            .map(|clip| self.compress(clip, max_error));
        self.clone()
            .with_clips(clips.collect::<Result<Vec<_>, _>>()?)
    }

    fn compress(&self, clip: &Clip, max_error: f32) -> Result<Clip, Error> {
        if clip.is_additive() {
            return Ok(clip.clone());
        }
        let channels = clip.channels();
        let (probes, times) = (self.probes(&channels), check_times(&channels));
        let leverage = Leverage::new(&Pose::new(self.skeleton()), &probes);
        // Dropped keys and fewer bits draw on the same bound, and either may be the better buy.
        let search = |thinning: f32| {
            for tolerance in
                std::iter::successors(Some(2.0 * max_error), |last| Some(last * TIGHTENING))
                    .take(ATTEMPTS)
            {
                let allowed = |channel: &Channel| tolerance / leverage.of(channel);
                let mut reduced: Vec<_> = channels
                    .iter()
                    .map(|channel| reduce(channel, allowed(channel)))
                    .collect();
                thin(&mut reduced, |channel| thinning * allowed(channel));
                let candidate = clip.with_packed_channels(reduced.into_iter())?;
                if candidate.memory_size() < clip.memory_size()
                    && stays_within(
                        [clip, &candidate],
                        &probes,
                        &times,
                        CHECKED_SHARE * max_error,
                    )
                {
                    return Ok(candidate);
                }
            }
            Ok(clip.clone())
        };
        let found = THINNINGS
            .into_iter()
            .map(search)
            .collect::<Result<Vec<_>, Error>>()?;
        Ok(found
            .into_iter()
            .min_by_key(Clip::memory_size)
            .unwrap_or_else(|| clip.clone()))
    }

    /// For each node, points in its space whose hull holds its origin and the vertices that it
    /// moves, however `channels` morph them. A blend of joints errs no more than the worst of them.
    fn probes(&self, channels: &[Channel]) -> Vec<Vec<Vec3>> {
        let (skin, rest) = (self.whole_skin(), Pose::new(self.skeleton()));
        let mut boxes = vec![Bounds::EMPTY; self.skeleton().node_count()];
        for (index, part) in self.parts().iter().enumerate() {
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
                let joint = self.palette_range(index).start + joint;
                let own = &mut boxes[skin.joints()[joint]];
                *own = own.union(bounds.transformed(skin.offset(joint)));
            }
        }
        let points = |bounds: Bounds| {
            let corner = move |bits: u8| {
                Vec3::select(
                    [1, 2, 4].map(|bit| bits & bit == 0).into(),
                    bounds.min,
                    bounds.max,
                )
            };
            (0..8)
                .filter(|_| !bounds.is_empty())
                .map(corner)
                .chain([Vec3::ZERO])
                .collect()
        };
        boxes.into_iter().map(points).collect()
    }
}

/// How far things move in model space for each unit of error in a node's channels, at rest. This
/// only guides the search; the result is measured.
struct Leverage {
    reach: Vec<f32>,
    parent_scale: Vec<f32>,
}

impl Leverage {
    fn new(rest: &Pose, probes: &[Vec<Vec3>]) -> Self {
        let (skeleton, model) = (rest.skeleton(), ModelPose::new(rest));
        let own_reach = |(node, points): (usize, &Vec<Vec3>)| {
            points
                .iter()
                .map(|&point| model.transform(node).transform_vector3(point).length())
                .fold(0.0, f32::max)
        };
        let mut leverage = Self {
            reach: probes.iter().enumerate().map(own_reach).collect(),
            parent_scale: vec![1.0; probes.len()],
        };
        for (node, parent) in skeleton
            .depth_first()
            .rev()
            .filter_map(|node| Some((node, skeleton.parent(node)?)))
        {
            let (own, above) = (model.transform(node), model.transform(parent));
            leverage.reach[parent] = leverage.reach[parent]
                .max(leverage.reach[node] + own.translation.distance(above.translation));
            leverage.parent_scale[node] = above.matrix3.x_axis.length();
        }
        // A node that moves nothing may still be given a prop, so it keeps some of its turn.
        let least = 0.05 * leverage.reach.iter().copied().fold(0.0, f32::max);
        leverage
            .reach
            .iter_mut()
            .for_each(|reach| *reach = reach.max(least).max(1e-3));
        leverage
    }

    fn of(&self, channel: &Channel) -> f32 {
        match channel.property {
            Property::Translation => self.parent_scale[channel.node],
            // A quaternion turns by twice its change.
            Property::Rotation => 2.0 * self.reach[channel.node],
            Property::Scale => self.reach[channel.node],
            Property::MorphWeight(_) => f32::INFINITY,
        }
    }
}

/// The channel as a constant, or with the fewest bits that keep it within `tolerance`.
fn reduce(channel: &Channel, tolerance: f32) -> (Channel, Precision) {
    if channel.interpolation == Interpolation::CubicSpline {
        return (channel.clone(), Precision::Exact);
    }
    let width = channel.property.width();
    let range = |component: usize| {
        let values = channel.values[component..].iter().step_by(width);
        values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &value| {
            (low.min(value), high.max(value))
        })
    };
    let radius = 0.5
        * (0..width)
            .map(range)
            .map(|(low, high)| (high - low).powi(2))
            .sum::<f32>()
            .sqrt();
    if radius <= tolerance {
        let middle = (0..width)
            .map(range)
            .map(|(low, high)| low.midpoint(high))
            .collect();
        return (
            Channel::new(channel.node, channel.property, [0.0], middle),
            Precision::Exact,
        );
    }
    // The ranges of a quantised channel take as much room as two keys.
    let fits =
        |precision: &Precision| channel.times.len() > 3 && radius / precision.steps() <= tolerance;
    (
        channel.clone(),
        [Precision::Byte, Precision::Short]
            .into_iter()
            .find(fits)
            .unwrap_or(Precision::Exact),
    )
}

/// Drops the keys that all linear channels of a timeline can do without, so that they still share it.
fn thin(channels: &mut [(Channel, Precision)], tolerance: impl Fn(&Channel) -> f32) {
    let mut groups: HashMap<*const f32, Vec<&mut Channel>> = HashMap::new();
    for (channel, _) in channels.iter_mut().filter(|(channel, _)| {
        channel.interpolation == Interpolation::Linear && channel.times.len() > 2
    }) {
        groups
            .entry(channel.times.as_ptr())
            .or_default()
            .push(channel);
    }
    for group in groups.into_values() {
        let times = group[0].times.clone();
        let spans = |from: usize, to: usize| {
            (from + 1..to).all(|key| {
                let amount = (times[key] - times[from]) / (times[to] - times[from]);
                group.iter().all(|channel| {
                    let line = value(channel, from).lerp(value(channel, to), amount);
                    let line = if channel.property == Property::Rotation {
                        line.normalize()
                    } else {
                        line
                    };
                    line.distance(value(channel, key)) <= tolerance(channel)
                })
            })
        };
        let next = |&from: &usize| {
            (from + 1..times.len())
                .take(LONGEST_SPAN)
                .take_while(|&to| spans(from, to))
                .last()
        };
        let kept: Vec<usize> = std::iter::successors(Some(0), next).collect();
        let kept_times: Arc<[f32]> = kept.iter().map(|&key| times[key]).collect();
        for channel in group {
            let width = channel.property.width();
            channel.values = kept
                .iter()
                .flat_map(|&key| &channel.values[key * width..][..width])
                .copied()
                .collect();
            channel.times = kept_times.clone();
        }
    }
}

fn value(channel: &Channel, key: usize) -> Vec4 {
    let numbers = &channel.values[key * channel.property.width()..][..channel.property.width()];
    [0, 1, 2, 3]
        .map(|index| numbers.get(index).copied().unwrap_or(0.0))
        .into()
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

fn stays_within(clips: [&Clip; 2], probes: &[Vec<Vec3>], times: &[f32], bound: f32) -> bool {
    let mut pose = Pose::new(clips[0].skeleton());
    let mut models = [(); 2].map(|()| ModelPose::new(&pose));
    times.iter().all(|&time| {
        for (clip, model) in clips.iter().zip(&mut models) {
            clip.sample(time, &mut pose);
            model.update(&pose);
        }
        probes.iter().enumerate().all(|(node, points)| {
            let [exact, packed] = models.each_ref().map(|model| model.transform(node));
            let error = Affine3A {
                matrix3: packed.matrix3 - exact.matrix3,
                translation: packed.translation - exact.translation,
            };
            points
                .iter()
                .all(|&point| error.transform_point3(point).length() <= bound)
        })
    })
}
