//! The spaces of one rig in two files: an FBX file in metres, say, and a glTF file in centimetres under an armature
//! that scales and turns it.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use crate::anatomy::geometry::{mismatch, rotation_of};
use crate::anatomy::poses;
use crate::clip::{Channel, Property};
use crate::math::Transform;
use crate::skeleton::Skeleton;

/// Bones that are this many times as long are in another unit. Less may be another build.
const LEAST_FACTOR: f32 = 2.0;

/// By the source's node. It is empty if both files have the same spaces.
#[derive(Debug, Default)]
pub(super) struct Units(Vec<Conversion>);

#[derive(Clone, Copy, Debug)]
struct Conversion {
    turn: Quat,
    length: f32,
    scale: Vec3,
}

impl Units {
    pub fn new(source: &Skeleton, target: &Skeleton, matches: &[Option<usize>]) -> Self {
        let rests = [source, target].map(poses::rest);
        let pairs = || {
            source
                .depth_first()
                .filter_map(|from| Some([from, matches[from]?]))
        };
        let spaces = |pair: [usize; 2]| {
            [(source, 0), (target, 1)].map(|(skeleton, side)| {
                skeleton
                    .parent(pair[side])
                    .map_or(Affine3A::IDENTITY, |parent| rests[side][parent])
            })
        };
        let unit = |pair: [usize; 2]| {
            let [from, to] =
                spaces(pair).map(|space| libm::cbrtf(space.matrix3.determinant().abs()));
            from / to
        };
        let is_inner = |&[from, to]: &[usize; 2]| {
            source.parent(from).is_some_and(|parent| {
                matches[parent].is_some() && matches[parent] == target.parent(to)
            })
        };
        let ratio = |[from, to]: [usize; 2]| {
            target.rest(to).translation.length() / source.rest(from).translation.length()
        };
        let mut bones = Vec::from_iter(
            pairs()
                .filter(is_inner)
                .map(|pair| (ratio(pair), unit(pair))),
        );
        bones.retain(|(ratio, unit)| ratio.is_normal() && unit.is_normal());
        bones.sort_by(|a, b| a.0.total_cmp(&b.0));
        // How much larger the target's body is, where its numbers are in another unit.
        let size = bones
            .get(bones.len() / 2)
            .filter(|(ratio, _)| mismatch(*ratio, 1.0) > libm::logf(LEAST_FACTOR));
        let size = size
            .map(|(ratio, unit)| ratio / unit)
            .map(|size| if mismatch(size, 1.0) < 0.3 { 1.0 } else { size });

        let same = Conversion {
            turn: Quat::IDENTITY,
            length: 1.0,
            scale: Vec3::ONE,
        };
        let mut conversions = vec![same; source.node_count()];
        let mut differs = size.is_some();
        for pair @ [from, to] in pairs() {
            let [from_rest, to_rest] = [source.rest(from), target.rest(to)];
            let conversion = &mut conversions[from];
            if let Some(length) = size
                .map(|size| size * unit(pair))
                .filter(|length| length.is_normal())
            {
                conversion.length = length;
                conversion.scale = Some(to_rest.scale / from_rest.scale)
                    .filter(|scale| scale.is_finite())
                    .unwrap_or(Vec3::ONE);
            }
            // The armature's turn is undone only where the top joint's rest shows that it makes up for it.
            let [from_space, to_space] = spaces(pair).map(rotation_of);
            let turn = to_space.conjugate() * from_space;
            let gap = |turn: Quat| (turn * from_rest.rotation).angle_between(to_rest.rotation);
            if source.ancestors(from).all(|above| matches[above].is_none())
                && gap(turn) + 0.5 < gap(Quat::IDENTITY)
            {
                conversion.turn = turn;
                differs = true;
            }
        }
        Self(if differs { conversions } else { Vec::new() })
    }

    /// From the parent's space of one of the source's nodes, to that of its namesake.
    pub fn space(&self, node: usize) -> Mat3A {
        self.0.get(node).map_or(Mat3A::IDENTITY, |own| {
            Mat3A::from_quat(own.turn) * own.length
        })
    }

    /// A transform of one of the source's nodes, for its namesake.
    pub fn local(&self, node: usize, local: Transform) -> Transform {
        self.0.get(node).map_or(local, |own| {
            Transform::new(
                own.turn * local.translation * own.length,
                own.turn * local.rotation,
                local.scale * own.scale,
            )
        })
    }

    /// The same for keys. Each step is linear, so a spline stays exact.
    pub fn converted(&self, channel: &Channel) -> Channel {
        let mut channel = channel.clone();
        let Some(own) = self.0.get(channel.node) else {
            return channel;
        };
        for value in channel.values.chunks_exact_mut(channel.property.width()) {
            match channel.property {
                Property::Translation => {
                    (own.turn * Vec3::from_slice(value) * own.length).write_to_slice(value)
                }
                Property::Rotation => (own.turn * Quat::from_slice(value)).write_to_slice(value),
                Property::Scale => (Vec3::from_slice(value) * own.scale).write_to_slice(value),
                Property::MorphWeight(_) | Property::Visibility => {}
            }
        }
        channel
    }
}
