//! The poses that a file offers, each as every node's transform in model space.

use glam::{Affine3A, Mat3, Vec3};

use super::geometry::{greatest, nearest_axis, position_of};
use super::survey::Survey;
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::Skeleton;
use crate::skin::Skin;

/// Further skins only repeat the bind pose of the largest.
const MOST_SKINS: usize = 16;

pub(crate) fn in_model_space(pose: &Pose) -> Vec<Affine3A> {
    let model = ModelPose::new(pose);
    let nodes = 0..pose.skeleton().node_count();
    nodes.map(|node| model.transform(node)).collect()
}

pub(crate) fn rest(skeleton: &Skeleton) -> Vec<Affine3A> {
    in_model_space(&Pose::new(skeleton))
}

/// About `count` poses, spread over the model's clips. Each clip that is used gives its first.
pub(crate) fn frames(model: &Model, count: usize) -> impl Iterator<Item = Vec<Affine3A>> + Clone {
    let clips = model.clips().iter().filter(|clip| !clip.is_additive());
    let clip_count = clips.clone().count().max(1);
    let each = (count / clip_count).max(1);
    let used = clips.step_by(clip_count.div_ceil(count));
    used.flat_map(move |clip| {
        (0..each).map(move |frame| {
            let mut pose = Pose::new(clip.skeleton());
            clip.sample(clip.duration() * frame as f32 / each as f32, &mut pose);
            in_model_space(&pose)
        })
    })
}

/// The given transforms, with every other node at rest on its parent.
pub(crate) fn filled(skeleton: &Skeleton, given: &[Option<Affine3A>]) -> Vec<Affine3A> {
    let mut pose = vec![Affine3A::IDENTITY; given.len()];
    for node in skeleton.depth_first() {
        let parent = skeleton
            .parent(node)
            .map_or(Affine3A::IDENTITY, |parent| pose[parent]);
        pose[node] = given[node].unwrap_or_else(|| parent * skeleton.rest(node).to_affine());
    }
    pose
}

/// The pose that the character was skinned in, if the file tells. A file may rest in the middle
/// of a clip. Its bind pose then has a space of its own, so it is given once for each way that may
/// be up, the likeliest first.
pub(crate) fn bind_poses(survey: &Survey<'_>) -> Vec<Vec<Affine3A>> {
    let mut skins: Vec<&Skin> = survey.model.skins().iter().collect();
    skins.sort_by_key(|skin| std::cmp::Reverse(skin.joints().len()));
    let bound = skins
        .first()
        .map(|skin| bound_joints(skin))
        .unwrap_or_default();
    let extent: Bounds = bound.iter().map(|&(_, joint)| position_of(joint)).collect();
    if bound.len() < 3 || extent.size() == Vec3::ZERO {
        return Vec::new();
    }
    let rest = rest(survey.skeleton);
    let to_rest: Vec<Affine3A> = bound
        .iter()
        .map(|&(node, joint)| rest[node] * joint.inverse())
        .collect();
    if rests_as_bound(&bound, &to_rest, extent.size().length()) {
        return vec![rest];
    }
    let placed = |space: Affine3A| {
        let mut given = vec![None; rest.len()];
        for &(node, joint) in &bound {
            given[node] = Some(space * joint);
        }
        for skin in skins.iter().take(MOST_SKINS).skip(1) {
            add_skin(survey.skeleton, skin, &mut given);
        }
        add_unbound_parents(survey.skeleton, &mut given);
        filled(survey.skeleton, &given)
    };
    bind_spaces(&to_rest).into_iter().map(placed).collect()
}

/// Exporters write the identity for a joint whose bind pose they do not know.
fn bound_joints(skin: &Skin) -> Vec<(usize, Affine3A)> {
    let joints = skin.joints().iter().enumerate();
    joints
        .map(|(joint, &node)| (node, skin.offset(joint).inverse()))
        .filter(|(_, joint)| joint.is_finite() && *joint != Affine3A::IDENTITY)
        .collect()
}

fn rests_as_bound(bound: &[(usize, Affine3A)], to_rest: &[Affine3A], size: f32) -> bool {
    let back = to_rest[0].inverse();
    bound.iter().zip(to_rest).all(|(&(_, joint), &to_rest)| {
        let moved = back * to_rest;
        let place = position_of(joint);
        moved.matrix3.abs_diff_eq(glam::Mat3A::IDENTITY, 0.01)
            && moved.transform_point3(place).distance(place) < 0.002 * size
    })
}

/// Ways to turn and scale bind space into model space, square with its axes.
fn bind_spaces(to_rest: &[Affine3A]) -> Vec<Affine3A> {
    let mut volumes: Vec<f32> = to_rest
        .iter()
        .map(|map| map.matrix3.determinant())
        .collect();
    volumes.sort_by(f32::total_cmp);
    let scale = libm::cbrtf(volumes[volumes.len() / 2]);
    let in_bind_space = |axis: Vec3| -> Vec3 {
        let directions = to_rest
            .iter()
            .map(|map| Mat3::from(map.matrix3).transpose() * axis);
        directions.map(Vec3::normalize_or_zero).sum()
    };
    let mut ups = vec![nearest_axis(in_bind_space(Vec3::Y))];
    let others = [Vec3::Y, Vec3::Z].into_iter().filter(|&up| up != ups[0]);
    ups.extend(others.collect::<Vec<_>>());
    let x = in_bind_space(Vec3::X);
    let z = in_bind_space(Vec3::Z);
    let space = |up: Vec3| {
        let level = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let forward = |left: Vec3| left.cross(up) * scale.signum();
        let fit = |left: Vec3| left.dot(x) + forward(left).dot(z);
        let left = greatest(level.filter(|axis| axis.dot(up) == 0.0), fit).unwrap_or(Vec3::X);
        Affine3A::from_mat3(Mat3::from_cols(left, up, forward(left)).transpose() * scale.abs())
    };
    ups.into_iter().map(space).collect()
}

/// Each skin may have a bind space of its own, so it is lined up by one joint.
fn add_skin(skeleton: &Skeleton, skin: &Skin, given: &mut [Option<Affine3A>]) {
    let bound = bound_joints(skin);
    let shared = bound.iter().find(|&&(node, _)| given[node].is_some());
    let Some(&(anchor, joint)) = shared.or(bound.first()) else {
        return;
    };
    let space = filled(skeleton, given)[anchor] * joint.inverse();
    for (node, joint) in bound {
        given[node].get_or_insert(space * joint);
    }
}

/// A joint of a control rig may have no bind pose, and hold one that has at its own place.
fn add_unbound_parents(skeleton: &Skeleton, given: &mut [Option<Affine3A>]) {
    let bound = Vec::from_iter(skeleton.depth_first().filter(|&node| given[node].is_some()));
    let ends = bound.first().zip(bound.last());
    let top = ends.and_then(|(&first, &last)| skeleton.common_ancestor(&[first, last]));
    let lengths = bound
        .iter()
        .map(|&node| skeleton.rest(node).translation.length());
    let near = 1e-3 * lengths.fold(0.0, f32::max);
    for node in skeleton.depth_first().rev() {
        let rest = skeleton.rest(node);
        let parent = skeleton.parent(node);
        let parent = parent.filter(|&parent| top.is_some_and(|top| skeleton.is_above(top, parent)));
        if let Some((parent, own)) = parent
            .zip(given[node])
            .filter(|_| rest.translation.length() < near)
        {
            given[parent].get_or_insert(own * rest.inverse().to_affine());
        }
    }
}
