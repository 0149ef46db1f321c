//! From a point to a gaze, and from a gaze to the eyes' bones.

use glam::{EulerRot, Mat3A, Quat, Vec3};

use super::description::{LookAt, Vrm};
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::Skeleton;
use crate::skeleton::controls::angles_towards;

#[derive(Debug)]
pub(super) struct Eyes {
    pub look_at: LookAt,
    head: usize,
    /// From the head's space to that of the gaze, in which +z is ahead and +y is up.
    from_head: Mat3A,
    bones: Vec<EyeBone>,
}

#[derive(Debug)]
struct EyeBone {
    node: usize,
    is_left: bool,
    rest: Quat,
    /// From the space of the gaze to that of the node's parent.
    to_parent: Quat,
}

impl Eyes {
    pub fn new(vrm: &Vrm, skeleton: &Skeleton) -> Option<Self> {
        let look_at = vrm.look_at?;
        let head = vrm.bone("head")?;
        let rest = Pose::new(skeleton);
        let facing = if vrm.faces_back {
            Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
        } else {
            Quat::IDENTITY
        };
        let bone = |(name, is_left): (&str, bool)| {
            let node = vrm.bone(name).filter(|_| !look_at.by_expression)?;
            let above = skeleton
                .parent(node)
                .map_or(Quat::IDENTITY, |parent| rest.model_rotation(parent));
            Some(EyeBone {
                node,
                is_left,
                rest: skeleton.rest(node).rotation,
                to_parent: above.conjugate() * facing,
            })
        };
        Some(Self {
            look_at,
            head,
            from_head: Mat3A::from_quat(facing.conjugate()) * rest.model_transform(head).matrix3,
            bones: [("leftEye", true), ("rightEye", false)]
                .into_iter()
                .filter_map(bone)
                .collect(),
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().map(|bone| bone.node)
    }

    /// The yaw and pitch of a point in model space.
    pub fn angles_to(&self, pose: &Pose, target: Vec3) -> [f32; 2] {
        let in_head = pose
            .model_transform(self.head)
            .inverse()
            .transform_point3(target);
        angles_towards(self.from_head * (in_head - self.look_at.origin))
    }

    pub fn turn(&self, pose: &mut Pose, [yaw, pitch]: [f32; 2]) {
        let [inner, outer, down, up] = self.look_at.ranges;
        for bone in &self.bones {
            let [left, right] = if bone.is_left {
                [outer, inner]
            } else {
                [inner, outer]
            };
            let aside = left.map(yaw) - right.map(-yaw);
            let lowered = down.map(pitch) - up.map(-pitch);
            let turn =
                Quat::from_euler(EulerRot::YXZ, aside.to_radians(), lowered.to_radians(), 0.0);
            let rotation =
                (bone.to_parent * turn * bone.to_parent.conjugate() * bone.rest).normalize();
            if rotation.is_finite() {
                pose.set_local(
                    bone.node,
                    Transform {
                        rotation,
                        ..pose.local(bone.node)
                    },
                );
            }
        }
    }
}
