use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::{Node, Pose, Skeleton, Transform};

use crate::support::rigs;

/// Options that differ from the defaults in some fields.
pub fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}

pub fn position(pose: &Pose, node: usize) -> Vec3 {
    pose.model_transform(node).translation.into()
}

pub fn is_finite(pose: &Pose) -> bool {
    (0..pose.skeleton().node_count()).all(|node| pose.local(node).is_finite())
}

/// Each node is the child of the one before.
pub fn line(transforms: impl IntoIterator<Item = Transform>) -> Skeleton {
    let node = |(index, rest): (usize, _)| Node::new("", index.checked_sub(1), rest);
    Skeleton::new(transforms.into_iter().enumerate().map(node)).unwrap()
}

/// Turned, a hundredth to a hundred times the size, mirrored half the time, and perhaps stretched.
pub fn armature(rng: &mut Rng, stretched: bool) -> Transform {
    let size = 100f32.powf(rng.f32() * 2.0 - 1.0);
    let stretch = 1.0 + rigs::vector(rng) * if stretched { 0.4 } else { 0.0 };
    let mirror = Vec3::ONE.with_x(if rng.bool() { -1.0 } else { 1.0 });
    Transform::new(
        rigs::vector(rng) * size,
        rigs::rotation(rng),
        stretch * mirror * size,
    )
}

/// An armature over `count` nodes that point anywhere.
pub fn crooked(rng: &mut Rng, count: usize, stretched: bool) -> Skeleton {
    let top = armature(rng, stretched);
    let bone = |_| {
        let offset = rigs::vector(rng).normalize() * (0.3 + rng.f32());
        Transform::new(
            offset,
            rigs::rotation(rng),
            Vec3::splat(0.8 + 0.4 * rng.f32()),
        )
    };
    line([top].into_iter().chain((0..count).map(bone)))
}

pub fn length(pose: &Pose, joints: &[usize]) -> f32 {
    let bone = |pair: &[usize]| position(pose, pair[0]).distance(position(pose, pair[1]));
    joints.windows(2).map(bone).sum()
}

/// Where the last joint is once the others have turned at random, so a target that it can reach.
pub fn reachable(rng: &mut Rng, pose: &Pose, joints: &[usize]) -> Vec3 {
    let mut turned = pose.clone();
    for &joint in joints {
        let rotation = rigs::rotation(rng);
        turned.set_local(
            joint,
            Transform {
                rotation,
                ..pose.local(joint)
            },
        );
    }
    position(&turned, joints[joints.len() - 1])
}

pub const AWKWARD_TARGETS: [Vec3; 7] = [
    Vec3::ZERO,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::MAX,
    Vec3::INFINITY,
    Vec3::NAN,
    Vec3::splat(1e-40),
];

/// Lines of four nodes with every mix of ordinary, zero-length and zero-scale bones.
pub fn degenerate() -> impl Iterator<Item = Skeleton> {
    let kinds = [
        Transform::from_translation(Vec3::Y),
        Transform::IDENTITY,
        Transform::new(Vec3::Y, Quat::IDENTITY, Vec3::ZERO),
    ];
    (0..81).map(move |code| line([1, 3, 9, 27].map(|digit| kinds[code / digit % 3])))
}

pub const PELVIS: usize = 1;
pub const ANKLES: [usize; 2] = [4, 8];

/// Straight legs with toes, in centimetres under an armature that lies on its back.
pub fn biped(facing: f32) -> Skeleton {
    let armature = Transform::new(Vec3::ZERO, Quat::from_rotation_x(1.5), Vec3::splat(0.01));
    let bone = |parent, offset: [f32; 3]| {
        let offset = armature.inverse_transform_vector(offset.into());
        Node::new("", Some(parent), Transform::from_translation(offset))
    };
    let mut nodes = vec![Node::new("", None, armature), bone(0, [0.0, 1.0, 0.0])];
    for side in [0.2, -0.2] {
        let hip = nodes.len();
        nodes.extend([
            bone(PELVIS, [side, 0.0, 0.0]),
            bone(hip, [0.0, -0.45, 0.0]),
            bone(hip + 1, [0.0, -0.45, 0.0]),
            bone(hip + 2, [0.0, -0.1, 0.15 * facing]),
        ]);
    }
    Skeleton::new(nodes).unwrap()
}
