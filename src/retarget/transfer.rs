//! Carrying a pose from one humanoid to another.
//!
//! Each target joint turns from its stance as its source joint does from its own, in upright
//! space, so joint axes and facing do not matter. Limbs are then pointed exactly as the source's,
//! and the hips are raised or lowered to keep planted feet on the ground.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::bones::{self, ARMS, HEAD, HIPS, LEGS, LIMBS};
use super::humanoid::Humanoid;
use crate::clip::{Channel, Clip, Property, resampling_times};
use crate::math::Transform;
use crate::pose::{ModelPose, Pose};

const KEYS_PER_SECOND: f32 = 30.0;
/// A foot this many leg lengths off the ground is about half planted.
const PLANTED_HEIGHT: f32 = 0.1;
/// The most that the pelvis tilts, in radians, to keep both feet down.
const MOST_TILT: f32 = 0.25;

#[derive(Debug)]
pub(super) struct Transfer {
    source: Humanoid,
    target: Humanoid,
    /// For each of the target's nodes.
    roles: Vec<Role>,
    /// The source's nodes that have an effect.
    read: BTreeSet<usize>,
    /// The target's leg length over the source's.
    scale: f32,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    Rests,
    Turns(Turn),
    /// Moves rigidly with this node. Rigs made for IK leave feet or parts of the trunk outside
    /// the hips' tree, and they would otherwise stay behind.
    Follows(usize),
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    /// The source joints whose turns are mixed, and the share of the second.
    sources: [usize; 2],
    mix: f32,
    /// The target joint's rotation when the source is in its stance.
    base: Quat,
    /// For a limb, the source's next joint, and the direction to the target's in this one's space.
    aim: Option<(usize, Vec3)>,
}

impl Transfer {
    pub fn new(source: &Humanoid, target: &Humanoid) -> Self {
        let mut roles = vec![Role::Rests; target.skeleton.node_count()];
        let mut turn = |node: usize, sources: [usize; 2], mix: f32, alignment: Quat, aim| {
            roles[node] = Role::Turns(Turn {
                sources,
                mix,
                base: alignment * target.stance[node].rotation,
                aim,
            });
        };
        // Spines and necks of any length share the turn out between their joints.
        for (from, to) in trunk(source)
            .into_iter()
            .zip(trunk(target))
            .filter(|(from, _)| from.len() > 1)
        {
            for (place, &node) in to.iter().enumerate().skip(1) {
                let along = (place * (from.len() - 1)) as f32 / (to.len() - 1) as f32;
                turn(
                    node,
                    [from[along.floor() as usize], from[along.ceil() as usize]],
                    along.fract(),
                    Quat::IDENTITY,
                    None,
                );
            }
        }
        let (alignments, rest) = (alignments(source, target), Pose::new(&target.skeleton));
        for (bone, alignment) in alignments.into_iter().enumerate() {
            let Some((from, to)) = source.nodes[bone].zip(target.nodes[bone]) else {
                continue;
            };
            let next = LIMBS
                .iter()
                .flat_map(|limb| limb.windows(2))
                .find(|pair| pair[0] == bone)
                .map(|pair| pair[1]);
            let aim = next.map(|next| {
                let own = Transform::from_affine(rest.model_transform(to));
                let offset = Vec3::from(rest.model_transform(target.required(next)).translation)
                    - own.translation;
                (
                    source.required(next),
                    own.inverse_transform_direction(offset),
                )
            });
            turn(to, [from; 2], 0.0, alignment, aim);
        }
        assign_strays(target, &mut roles);

        let turns = roles.iter().filter_map(|role| {
            if let Role::Turns(turn) = role {
                Some(turn.sources)
            } else {
                None
            }
        });
        let read = turns
            .flatten()
            .flat_map(|node| source.skeleton.ancestors(node).chain([node]))
            .collect();
        let scale = target.leg_length(&target.stance) / source.leg_length(&source.stance);
        Self {
            source: source.clone(),
            target: target.clone(),
            roles,
            read,
            scale,
        }
    }

    pub fn reads(&self, node: usize) -> bool {
        self.read.contains(&node)
    }

    /// The target's channels for a clip of the source. They share one list of times.
    pub fn channels(&self, clip: &Clip) -> Vec<Channel> {
        let keyed = clip.channels();
        let times = resampling_times(
            keyed.iter().filter(|channel| self.reads(channel.node)),
            KEYS_PER_SECOND,
        );
        let (mut from, mut to) = (
            Pose::new(&self.source.skeleton),
            Pose::new(&self.target.skeleton),
        );
        let mut channels = Vec::new();
        for (node, role) in self.roles.iter().enumerate() {
            let moves = Some(node) == self.target.root
                || node == self.target.hips()
                || matches!(role, Role::Follows(_));
            let turns = moves || matches!(role, Role::Turns(_));
            let properties = [(moves, Property::Translation), (turns, Property::Rotation)]
                .into_iter()
                .filter(|(keyed, _)| *keyed);
            channels.extend(
                properties
                    .map(|(_, property)| Channel::new(node, property, times.clone(), Vec::new())),
            );
        }
        let source_root = self.source.root.map(|root| self.upright(&from)[root]);
        for &time in &*times {
            clip.sample(time, &mut from);
            self.carry(&self.upright(&from), source_root, &mut to);
            for channel in &mut channels {
                match channel.property {
                    Property::Rotation => channel
                        .values
                        .extend(to.local(channel.node).rotation.to_array()),
                    _ => channel
                        .values
                        .extend(to.local(channel.node).translation.to_array()),
                }
            }
        }
        channels.iter_mut().for_each(settle);
        channels
    }

    /// Each of the source's nodes in upright space.
    fn upright(&self, pose: &Pose) -> Vec<Transform> {
        let (model, turn) = (
            ModelPose::new(pose),
            Transform::from_rotation(self.source.facing.conjugate()),
        );
        (0..pose.skeleton().node_count())
            .map(|node| turn * Transform::from_affine(model.transform(node)))
            .collect()
    }

    fn carry(&self, from: &[Transform], source_root_at_rest: Option<Transform>, pose: &mut Pose) {
        let (source, target) = (&self.source, &self.target);
        pose.reset();
        let root_motion =
            source
                .root
                .zip(source_root_at_rest)
                .map_or(Transform::IDENTITY, |(root, rest)| {
                    let travel = (from[root].translation - rest.translation) * self.scale;
                    Transform::new(
                        travel,
                        from[root].rotation * rest.rotation.conjugate(),
                        Vec3::ONE,
                    )
                });
        let goal = target.pelvis(&target.stance)
            + (source.pelvis(from) - source.pelvis(&source.stance)) * self.scale;
        let solve = |pose: &mut Pose, tilt: Quat, shift: Vec3| {
            self.solve(from, root_motion, tilt, shift, pose)
        };
        let lifts = [0, 1].map(|side| lift(source, from, side) * self.scale);
        let planted = lifts.map(|lift| {
            1.0 / (1.0
                + libm::powf(
                    lift.max(0.0) / (PLANTED_HEIGHT * target.leg_length(&target.stance)),
                    4.0,
                ))
        });
        // How far each foot is below where it should be, with the pelvis at its goal.
        let sinking = |to: &[Transform]| {
            [0, 1].map(|side| lifts[side] - lift(target, to, side) - (goal - target.pelvis(to)).y)
        };

        let to = solve(pose, Quat::IDENTITY, Vec3::ZERO);
        let across = (to[target.required(LEGS[0][0])].translation
            - to[target.required(LEGS[1][0])].translation)
            .with_y(0.0);
        let [left, right] = sinking(&to);
        let angle = ((left - right) * planted[0] * planted[1] / across.length().max(1e-12))
            .clamp(-MOST_TILT, MOST_TILT);
        let tilt = Quat::from_scaled_axis(across.cross(Vec3::Y).normalize_or_zero() * angle);

        let to = solve(pose, tilt, Vec3::ZERO);
        let [left, right] = sinking(&to);
        // What the tilt has left is given to the foot that is less firmly down.
        let firm = planted.map(|planted| libm::powf(planted, 4.0));
        let rise = (left * firm[0] + right * firm[1]) / (firm[0] + firm[1] + 1e-6);
        solve(pose, tilt, goal - target.pelvis(&to) + Vec3::Y * rise);
    }

    /// Sets the pose, with the hips tilted and shifted, and gives each node in upright space.
    fn solve(
        &self,
        from: &[Transform],
        root_motion: Transform,
        tilt: Quat,
        shift: Vec3,
        pose: &mut Pose,
    ) -> Vec<Transform> {
        let (target, skeleton) = (&self.target, &self.target.skeleton);
        let model = Transform::from_rotation(target.facing.conjugate());
        let mut to = vec![Transform::IDENTITY; skeleton.node_count()];
        // Followers are outside the hips' tree, and may come before what they follow.
        let is_body = |&node: &usize| {
            skeleton.is_within(node, target.hips()) || skeleton.is_within(target.hips(), node)
        };
        for node in skeleton
            .depth_first()
            .filter(is_body)
            .chain(skeleton.depth_first().filter(|node| !is_body(node)))
        {
            let (parent, mut local) = (
                skeleton.parent(node).map_or(model, |parent| to[parent]),
                skeleton.rest(node),
            );
            let mut wanted = parent * local;
            match self.roles[node] {
                Role::Rests if Some(node) == target.root => {
                    wanted.translation += root_motion.translation;
                    wanted.rotation = root_motion.rotation * wanted.rotation;
                }
                Role::Rests => {}
                Role::Turns(turn) => wanted.rotation = self.turned(turn, from),
                Role::Follows(leader) => {
                    let turn = to[leader].rotation * target.stance[leader].rotation.conjugate();
                    wanted.translation = to[leader].translation
                        + turn
                            * (target.stance[node].translation - target.stance[leader].translation);
                    wanted.rotation = turn * target.stance[node].rotation;
                }
            }
            if node == target.hips() {
                (wanted.translation, wanted.rotation) =
                    (wanted.translation + shift, tilt * wanted.rotation);
            }
            local.translation = parent.inverse_transform_point(wanted.translation);
            local.rotation = (parent.rotation.conjugate() * wanted.rotation).normalize();
            pose.set_local(node, local);
            to[node] = wanted;
        }
        to
    }

    fn turned(
        &self,
        Turn {
            sources,
            mix,
            base,
            aim,
        }: Turn,
        from: &[Transform],
    ) -> Quat {
        let [first, second] =
            sources.map(|node| from[node].rotation * self.source.stance[node].rotation.conjugate());
        let rotation = first.lerp(second, mix) * base;
        aim.map_or(rotation, |(next, bone)| {
            swing(
                rotation * bone,
                from[next].translation - from[sources[0]].translation,
            ) * rotation
        })
    }
}

/// The shortest turn from one direction to another; none if either has no length.
fn swing(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // glam's own arc snaps small turns to nothing, which would show as jitter.
    let halfway = from.cross(to).extend(1.0 + from.dot(to));
    if halfway.w > 1e-4 {
        Quat::from_vec4(halfway.normalize())
    } else {
        Quat::from_rotation_arc(from, to)
    }
}

/// How far a foot's lower end, heel or toe, is above where it stands.
fn lift(rig: &Humanoid, pose: &[Transform], side: usize) -> f32 {
    rig.foot(side)
        .map(|node| pose[node].translation.y - rig.stance[node].translation.y)
        .fold(f32::INFINITY, f32::min)
}

/// The joints from the hips to where the arms branch, and from there to the head.
fn trunk(rig: &Humanoid) -> [Vec<usize>; 2] {
    let chest = rig
        .skeleton
        .common_ancestor(&ARMS.map(|arm| rig.required(arm[0])))
        .unwrap_or(rig.hips());
    [
        (rig.hips(), chest),
        (chest, rig.nodes[HEAD].unwrap_or(chest)),
    ]
    .map(|(start, end)| [vec![start], rig.skeleton.path_below(start, end)].concat())
}

/// For each bone, the turn that brings the target's stance to the source's, as from an A pose to
/// a T pose. The trunk and feet are taken to stand alike in both.
fn alignments(source: &Humanoid, target: &Humanoid) -> [Quat; bones::COUNT] {
    let direction = |rig: &Humanoid, [from, to]: [usize; 2]| {
        Some(rig.stance[rig.nodes[to]?].translation - rig.stance[rig.nodes[from]?].translation)
    };
    let aligned = |inherited: Quat, ends: [usize; 2]| match direction(target, ends)
        .zip(direction(source, ends))
    {
        Some((own, wanted)) => swing(inherited * own, wanted) * inherited,
        None => inherited,
    };
    let mut alignments = [Quat::IDENTITY; bones::COUNT];
    for [upper, lower, end] in LIMBS {
        alignments[upper] = aligned(alignments[HIPS], [upper, lower]);
        alignments[lower] = aligned(alignments[upper], [lower, end]);
    }
    for (side, [_, forearm, hand]) in ARMS.into_iter().enumerate() {
        alignments[hand] = aligned(alignments[forearm], [hand, bones::finger(side, 2, 0)]);
        for finger in 0..5 {
            let [first, second, third] = [0, 1, 2].map(|joint| bones::finger(side, finger, joint));
            alignments[first] = aligned(alignments[hand], [first, second]);
            alignments[second] = aligned(alignments[first], [second, third]);
            alignments[third] = alignments[second];
        }
    }
    alignments
}

/// Makes each deforming joint outside the hips' tree follow the nearest joint that turns.
fn assign_strays(target: &Humanoid, roles: &mut [Role]) {
    let (skeleton, hips) = (&target.skeleton, target.hips());
    let turning: Vec<usize> = skeleton
        .subtree(hips)
        .filter(|&node| matches!(roles[node], Role::Turns(_)))
        .collect();
    let Some(armature) = skeleton.parent(hips).map(|parent| {
        target
            .root
            .map_or(parent, |root| skeleton.parent(root).unwrap_or(root))
    }) else {
        return;
    };
    let is_stray = |&&node: &&usize| {
        skeleton.is_within(node, armature)
            && !skeleton.is_within(node, hips)
            && !skeleton.is_within(hips, node)
    };
    for &stray in target.deformers.iter().filter(is_stray) {
        let distance = |&node: &usize| {
            target.stance[node]
                .translation
                .distance(target.stance[stray].translation)
        };
        if let Some(leader) = turning
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        {
            roles[stray] = Role::Follows(leader);
        }
    }
}

/// Cuts a channel that only trembles with rounding down to one key, which is free to play.
fn settle(channel: &mut Channel) {
    let (first, rest) = channel.values.split_at(channel.property.width());
    let tolerance = 1e-5
        * first
            .iter()
            .fold(0.0, |largest: f32, number| largest.max(number.abs()));
    if rest
        .iter()
        .zip(first.iter().cycle())
        .all(|(a, b)| (a - b).abs() <= tolerance)
    {
        *channel = Channel::new(channel.node, channel.property, [0.0], first.to_vec());
    }
}
