//! Bending an animal from its nose to its tail.

use crate::anatomy::Creature;
use crate::math::level::yaw;
use crate::pose::Pose;
use crate::rigging::space::turn_in_model_space;

/// How far the head and the tip of the tail turn beyond the trunk's ends, for a trunk that is bent by 1.
const ENDS: [f32; 2] = [0.8, 0.9];

#[derive(Debug)]
pub(crate) struct Spine {
    /// Parents first, each with its share of a bend.
    joints: Vec<(usize, f32)>,
    /// From the hind legs to the forelegs.
    pub(super) length: f32,
}

impl Spine {
    pub(super) fn new(creature: &Creature) -> Self {
        let (build, skeleton) = (&*creature.build, creature.skeleton());
        let mut angles = vec![None; skeleton.node_count()];
        for &(node, station) in &build.axis {
            angles[node] = Some(
                station.clamp(0.0, 1.0) - 0.5
                    + ENDS[0] * (station - 1.0).max(0.0)
                    + ENDS[1] * station.min(0.0),
            );
        }
        // One whose parts hang apart would tear.
        let is_whole = build
            .axis
            .iter()
            .all(|own| skeleton.is_within(own.0, build.top));
        let share = |node: usize| {
            Some((
                node,
                angles[node]?
                    - skeleton
                        .ancestors(node)
                        .find_map(|above| angles[above])
                        .unwrap_or(0.0),
            ))
        };
        let [rear, front] =
            [0, build.legs.len() - 1].map(|leg| build.stance.at(build.legs[leg].joints[0]).z);
        Self {
            joints: skeleton
                .depth_first()
                .filter(|_| is_whole)
                .filter_map(share)
                .collect(),
            length: (front - rear).max(0.5 * build.leg_length),
        }
    }

    /// Turns its chest by this angle from its hips, and its neck and its tail further.
    pub fn bend(&self, pose: &mut Pose, angle: f32) {
        if angle.abs() > 1e-4 {
            (self.joints.iter())
                .for_each(|&(joint, share)| turn_in_model_space(pose, joint, yaw(angle * share)));
        }
    }
}
