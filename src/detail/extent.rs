//! How much room a character takes, without posing it.

use glam::{Vec3, Vec4};

use crate::clip::Clip;
use crate::math::Bounds;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

/// How many poses of each clip the bounds are found from, and the room left for those between.
const POSES_PER_CLIP: u8 = 24;
const MARGIN: f32 = 1.1;

/// In model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The diagonal of the box around the model at rest.
    #[cfg_attr(
        not(feature = "gpu"),
        expect(dead_code, reason = "it chooses meshes' levels")
    )]
    pub size: f32,
    /// Around all the poses.
    pub bounds: Bounds,
    /// The joint that the body hangs from, and how far from it any pose reaches.
    pub anchor: Option<(usize, f32)>,
}

impl Extent {
    /// Of the rest pose and these clips.
    pub fn of<'a>(model: &Model, clips: impl Iterator<Item = &'a Clip>) -> Self {
        let mut pose = Pose::new(model.skeleton());
        let mut model_pose = ModelPose::new(&pose);
        let mut palette = model.whole_skin().palette(&model_pose);
        let mut anchor = anchor_of(model).map(|node| (node, 0.0_f32));
        let mut bounds_of = |pose: &Pose| {
            model_pose.update(pose);
            model.whole_skin().write_palette(&model_pose, &mut palette);
            let each = model.parts().iter().enumerate().map(|(index, part)| {
                part.mesh.linear_bounds(
                    &palette[model.palette_range(index)],
                    pose.morph_weights(part.node),
                )
            });
            let bounds = each.fold(Bounds::EMPTY, Bounds::union);
            if let Some((node, reach)) = anchor.as_mut().filter(|_| !bounds.is_empty()) {
                let place = Vec3::from(model_pose.transform(*node).translation);
                *reach = reach.max((bounds.max - place).max(place - bounds.min).length());
            }
            bounds
        };
        let mut bounds = bounds_of(&pose);
        let size = bounds.size().length();
        for clip in clips.filter(|clip| !clip.is_additive()) {
            for step in 0..=POSES_PER_CLIP {
                clip.sample(
                    clip.duration() * f32::from(step) / f32::from(POSES_PER_CLIP),
                    &mut pose,
                );
                bounds = bounds.union(bounds_of(&pose));
            }
        }
        Self {
            size,
            bounds,
            anchor,
        }
    }

    /// The middle and the radius of a sphere around the bounds.
    pub fn sphere(&self) -> Vec4 {
        if self.bounds.is_empty() {
            return Vec4::ZERO;
        }
        self.bounds
            .center()
            .extend(0.5 * MARGIN * self.bounds.size().length())
    }

    /// The same for the body of any pose, such as a ragdoll's that has rolled away.
    pub fn sphere_of(&self, pose: &Pose) -> Option<Vec4> {
        let (node, reach) = self.anchor?;
        Some(pose.model_position(node).extend(MARGIN * reach))
    }
}

/// The lowest node that over half of the joints are within, which in a person is the hips or the chest.
fn anchor_of(model: &Model) -> Option<usize> {
    let (skeleton, joints) = (model.skeleton(), model.whole_skin().joints());
    let mut within = vec![0; skeleton.node_count()];
    joints.iter().for_each(|&joint| within[joint] += 1);
    skeleton.depth_first().rev().find(|&node| {
        let own = within[node];
        skeleton
            .parent(node)
            .into_iter()
            .for_each(|parent| within[parent] += own);
        2 * own > joints.len()
    })
}
