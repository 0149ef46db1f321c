//! Which way is up. BVH does not say, and Blender and much motion capture write z.

use glam::{Quat, Vec3};

use crate::anatomy::Humanoid;
use crate::clip::Property;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::problem::{Problems, WHOLE_FILE};
use crate::math::{Bounds, Transform};
use crate::model::Model;
use crate::pose::{ModelPose, Pose};
use crate::skeleton::Skeleton;

/// The axis of a BVH file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As the format's first program wrote it.
    Y,
    /// As Blender writes it.
    Z,
}

const Z_TO_Y: Quat = Quat::from_xyzw(
    -std::f32::consts::FRAC_1_SQRT_2,
    0.0,
    0.0,
    std::f32::consts::FRAC_1_SQRT_2,
);
const FRAMES: u8 = 32;
/// How far from zero the lowest joint of a figure on the floor may be, in its sizes.
const ON_THE_FLOOR: f32 = 0.1;

/// What must be turned for y to be up. Some files have z-up motion on a skeleton that rests along y.
#[derive(Clone, Copy)]
pub(super) struct Upright {
    turns_motion: bool,
    turns_rest: bool,
}

impl Upright {
    pub const AS_IT_IS: Self = Self {
        turns_motion: false,
        turns_rest: false,
    };
    const ALL: Self = Self {
        turns_motion: true,
        turns_rest: true,
    };

    /// Only the roots turn, so every joint keeps the file's axes.
    pub fn apply(self, model: Model) -> Result<Model> {
        if !self.turns_motion {
            return Ok(model);
        }
        let old = model.skeleton();
        let mut nodes = old.nodes();
        for root in nodes.iter_mut().filter(|node| node.parent.is_none()) {
            let turned = Transform::from_rotation(Z_TO_Y) * root.rest;
            root.rest.translation = turned.translation;
            if self.turns_rest {
                root.rest = turned;
            }
        }
        let skeleton = Skeleton::new(nodes)?;
        let mut clips = Vec::new();
        for clip in model.clips() {
            let roots = old.depth_first().filter(|&node| old.parent(node).is_none());
            let unkeyed =
                roots.map(|root| crate::Channel::rotations(root, [(0.0, Quat::IDENTITY)]));
            let mut channels = Vec::from_iter(unkeyed.chain(clip.channels()));
            for channel in channels
                .iter_mut()
                .filter(|channel| old.parent(channel.node).is_none())
            {
                for value in channel.values.chunks_exact_mut(channel.property.width()) {
                    match channel.property {
                        Property::Rotation => {
                            (Z_TO_Y * Quat::from_slice(value)).write_to_slice(value)
                        }
                        _ => (Z_TO_Y * Vec3::from_slice(value)).write_to_slice(value),
                    }
                }
            }
            clips.push(clip.with_channels(&skeleton, channels)?);
        }
        Ok(Model::new(&skeleton, Vec::new(), Vec::new())?.with_clips(clips)?)
    }
}

/// With the person in the file, if there is one.
pub(super) fn find(
    model: &Model,
    given: Option<UpAxis>,
    problems: &mut Problems,
) -> Result<(Upright, Option<Humanoid>)> {
    let mut person = Humanoid::detect(model).ok();
    if person.is_none() && given != Some(UpAxis::Y) {
        person = Humanoid::detect(&Upright::ALL.apply(model.clone())?).ok();
    }
    let rest = ModelPose::new(&Pose::new(model.skeleton()));
    let poses = poses(model, &rest);
    let trunk = |poses: &[ModelPose]| {
        let person = person.as_ref()?;
        Some(poses.iter().map(|pose| trunk(person, pose)).sum::<Vec3>() / poses.len() as f32)
    };
    let resting = trunk(std::slice::from_ref(&rest));
    let [on_y, on_z] = [1, 2].map(|axis| is_on_the_floor(model, &poses, axis));
    let is_along_z = |trunk: Vec3| trunk.z > 0.6 && trunk.z > trunk.y.abs();
    let up = given.unwrap_or_else(|| {
        // Someone who lies or swims is along z too, but rests along y, and is not on the floor of z alone.
        let moving = trunk(&poses);
        let stands = moving.is_none_or(|moving| moving.y < 0.6) && on_z && !on_y;
        let is_z = stands || (moving.is_some_and(is_along_z) && resting.is_some_and(is_along_z));
        if is_z {
            problems.add(&fault::ASSUMED_AXIS, WHOLE_FILE, "BVH does not say which way is up; the figure stands along z, so it is read as z-up");
        } else if moving.is_some_and(is_along_z) {
            problems.add(&fault::ASSUMED_AXIS, WHOLE_FILE, "the figure lies along z throughout; if the file is z-up, give --bvh-up z");
        }
        if is_z { UpAxis::Z } else { UpAxis::Y }
    });
    let upright = Upright {
        turns_motion: up == UpAxis::Z,
        turns_rest: resting.is_none_or(|trunk| trunk.y < 0.6),
    };
    Ok((upright, person))
}

fn poses(model: &Model, rest: &ModelPose) -> Vec<ModelPose> {
    let Some(clip) = model.clips().first() else {
        return vec![rest.clone()];
    };
    let time = |frame: u8| clip.duration() * f32::from(frame) / f32::from(FRAMES - 1);
    (0..FRAMES)
        .map(|frame| ModelPose::new(&clip.pose_at(time(frame))))
        .collect()
}

/// The direction from between the thighs to between the arms.
fn trunk(person: &Humanoid, pose: &ModelPose) -> Vec3 {
    let at = |bone| {
        person
            .node(bone)
            .map_or(Vec3::ZERO, |node| pose.transform(node).translation.into())
    };
    (at("leftUpperArm") + at("rightUpperArm") - at("leftUpperLeg") - at("rightUpperLeg"))
        .normalize_or_zero()
}

/// Whether in most poses the lowest joint along an axis is near zero, with the body above it. Helpers at the origin do not count.
fn is_on_the_floor(model: &Model, poses: &[ModelPose], axis: usize) -> bool {
    let skeleton = model.skeleton();
    let forks = skeleton
        .depth_first()
        .find(|&node| skeleton.children(node).count() > 1);
    let Some(body) = forks.or(skeleton.depth_first().next()) else {
        return false;
    };
    let stands = |pose: &&ModelPose| {
        let at = |node: usize| Vec3::from(pose.transform(node).translation);
        let bounds: Bounds = skeleton.subtree(body).map(at).collect();
        let size = bounds.size().max_element();
        bounds.min[axis].abs() < ON_THE_FLOOR * size && at(body)[axis] > 0.5 * ON_THE_FLOOR * size
    };
    3 * poses.iter().filter(stands).count() > 2 * poses.len()
}
