use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::error::{Error, require};
use crate::math::Transform;
use crate::skeleton::{Skeleton, unit_rotation};

/// What a [`Channel`] animates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Property {
    /// Three numbers a value.
    Translation,
    /// Four numbers a value: a quaternion's x, y, z and w.
    Rotation,
    /// Three numbers a value.
    Scale,
    /// One number a value: the weight of the morph target with this index.
    MorphWeight(usize),
    /// One number a value: 1 shows the node, and 0 [hides](crate::Pose::set_hidden) it. The keys
    /// must be [steps](Interpolation::Step).
    Visibility,
}

impl Property {
    pub(crate) fn is_transform(self) -> bool {
        matches!(self, Self::Translation | Self::Rotation | Self::Scale)
    }

    /// The numbers in one value.
    pub fn width(self) -> usize {
        match self {
            Self::Translation | Self::Scale => 3,
            Self::Rotation => 4,
            Self::MorphWeight(_) | Self::Visibility => 1,
        }
    }
}

/// How a [`Channel`] passes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// In a straight line; rotations turn at a steady rate along the short arc.
    #[default]
    Linear,
    /// Along a Hermite spline. Each key has three values: the slope into it (per second), the
    /// value itself, and the slope out of it.
    CubicSpline,
}

impl Interpolation {
    pub(crate) fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// The keys of one property of one node, from which a [`Clip`](crate::Clip) is built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// The node that is animated.
    pub node: usize,
    /// What about it is animated.
    pub property: Property,
    /// How it passes between keys.
    pub interpolation: Interpolation,
    /// Each key's time in seconds, never falling. Two keys at one time make a step.
    pub times: Arc<[f32]>,
    /// The numbers of each key's values, one after another.
    pub values: Vec<f32>,
}

impl Channel {
    /// A linear channel, from key times and the numbers of their values.
    pub fn new(
        node: usize,
        property: Property,
        times: impl Into<Arc<[f32]>>,
        values: Vec<f32>,
    ) -> Self {
        Self {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: times.into(),
            values,
        }
    }

    /// A linear channel of translations, from pairs of time and value.
    pub fn translations(node: usize, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::from_keys::<3>(node, Property::Translation, keys)
    }

    /// A linear channel of rotations, from pairs of time and value.
    pub fn rotations(node: usize, keys: impl IntoIterator<Item = (f32, Quat)>) -> Self {
        Self::from_keys::<4>(node, Property::Rotation, keys)
    }

    /// A linear channel of scales, from pairs of time and value.
    pub fn scales(node: usize, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::from_keys::<3>(node, Property::Scale, keys)
    }

    /// A stepped channel that shows and hides a node, from pairs of time and whether it is visible.
    pub fn visibility(node: usize, keys: impl IntoIterator<Item = (f32, bool)>) -> Self {
        let keys = keys
            .into_iter()
            .map(|(time, visible)| (time, [f32::from(visible)]));
        Self::from_keys::<1>(node, Property::Visibility, keys)
            .with_interpolation(Interpolation::Step)
    }

    /// The same channel with another interpolation.
    #[must_use]
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self {
            interpolation,
            ..self
        }
    }

    fn from_keys<const N: usize>(
        node: usize,
        property: Property,
        keys: impl IntoIterator<Item = (f32, impl Into<[f32; N]>)>,
    ) -> Self {
        let (times, values): (Vec<f32>, Vec<[f32; N]>) = keys
            .into_iter()
            .map(|(time, value)| (time, value.into()))
            .unzip();
        Self::new(node, property, times, values.into_flattened())
    }

    pub(super) fn check(&self, index: usize, skeleton: &Skeleton) -> Result<(), Error> {
        let Self {
            node,
            times,
            values,
            ..
        } = self;
        let place = |field: &str| format!("channels[{index}].{field}");
        require!(
            *node < skeleton.node_count(),
            place("node"),
            "there is no node {node}"
        );
        if let Property::MorphWeight(target) = self.property {
            let exists = target < skeleton.morph_range(*node).len();
            require!(
                exists,
                place("property"),
                "node {node} has no morph weight {target}"
            );
        }
        require!(
            self.property != Property::Visibility || self.interpolation == Interpolation::Step,
            place("interpolation"),
            "visibility keys must be steps"
        );
        require!(!times.is_empty(), place("times"), "there are no keys");
        require!(
            times.iter().all(|t| t.is_finite()),
            place("times"),
            "a time is not finite"
        );
        require!(times.is_sorted(), place("times"), "the times fall");
        let needed = times.len() * self.interpolation.values_per_key() * self.property.width();
        require!(
            values.len() == needed,
            place("values"),
            "{} numbers where the keys need {needed}",
            values.len()
        );
        require!(
            values.iter().all(|v| v.is_finite()),
            place("values"),
            "a value is not finite"
        );
        Ok(())
    }

    /// Normalises rotation keys and, unless they lie on a spline, gives neighbours the same sign.
    pub(super) fn tidy_rotations(&mut self) {
        if self.property != Property::Rotation {
            return;
        }
        let keys = self.values.as_chunks_mut::<4>().0;
        if self.interpolation == Interpolation::CubicSpline {
            for key in keys.iter_mut().skip(1).step_by(3) {
                *key = unit_rotation(*key).to_array();
            }
            return;
        }
        let mut previous = Quat::IDENTITY;
        for key in keys {
            let rotation = unit_rotation(*key);
            previous = if rotation.dot(previous) < 0.0 {
                -rotation
            } else {
                rotation
            };
            *key = previous.to_array();
        }
    }

    /// Each key's value, without a spline's slopes.
    pub(crate) fn key_values(&self) -> impl Iterator<Item = &[f32]> {
        let per_key = self.interpolation.values_per_key();
        let values = self.values.chunks_exact(self.property.width());
        values.skip(per_key / 2).step_by(per_key)
    }

    /// The channel's one value, if it never changes by more than rounding.
    pub(super) fn constant(&self) -> Option<&[f32]> {
        let mut values = self.values.chunks_exact(self.property.width());
        let spline = self.interpolation == Interpolation::CubicSpline;
        let first = values.clone().nth(usize::from(spline))?;
        let steady = if !spline {
            values.all(|value| within_rounding(value, first))
        } else {
            self.times.len() == 1
                || values.enumerate().all(|(index, value)| match index % 3 {
                    1 => within_rounding(value, first),
                    _ => value.iter().all(|&slope| slope == 0.0),
                })
        };
        steady.then_some(first)
    }
}

/// The noise that exporters leave in keys that do not move, as a share of the largest component.
const ROUNDING: f32 = 2e-6;

/// Whether two values differ by no more than [`ROUNDING`].
pub(super) fn within_rounding(a: &[f32], b: &[f32]) -> bool {
    let largest = a.iter().fold(0.0, |largest: f32, x| largest.max(x.abs()));
    a.iter()
        .zip(b)
        .all(|(a, b)| (a - b).abs() <= ROUNDING * largest)
}

/// Channels of one key, for each part of `wanted` that is not as `rest`.
pub(crate) fn held_differences(
    node: usize,
    wanted: Transform,
    rest: Transform,
) -> impl Iterator<Item = Channel> {
    let differ = |a: Vec3, b: Vec3| a.distance(b) > 1e-5 * a.length().max(b.length());
    let turned = !wanted.rotation.abs_diff_eq(
        rest.rotation * wanted.rotation.dot(rest.rotation).signum(),
        1e-5,
    );
    [
        differ(wanted.translation, rest.translation)
            .then(|| Channel::translations(node, [(0.0, wanted.translation)])),
        turned.then(|| Channel::rotations(node, [(0.0, wanted.rotation)])),
        differ(wanted.scale, rest.scale).then(|| Channel::scales(node, [(0.0, wanted.scale)])),
    ]
    .into_iter()
    .flatten()
}
