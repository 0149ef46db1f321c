use crate::clip::{Channel, Clip, Property};
use crate::pose::{Pose, unit_weight};
use crate::skeleton::Skeleton;
use crate::skeleton::controls::Controls;

/// One of an avatar's expressions, from [`Avatar::expression`](super::Avatar::expression).
///
/// Methods panic on a pose for a skeleton of another shape.
#[derive(Clone, Debug)]
pub struct Expression {
    pub(super) skeleton: Skeleton,
    pub(super) controls: Controls,
    pub(super) index: usize,
}

impl Expression {
    /// A preset has its VRM 1.0 name, whatever the file's version.
    pub fn name(&self) -> &str {
        self.skeleton
            .morph_name(self.controls.expressions, self.index)
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// Asks for it with a weight from 0 to 1. As with a transform, the next sampling overwrites this.
    pub fn set(&self, pose: &mut Pose, weight: f32) {
        self.skeleton.check_fits(pose.skeleton());
        pose.morph_weights_mut(self.controls.expressions)[self.index] = unit_weight(weight);
    }

    /// The weight that was set or sampled.
    pub fn weight(&self, pose: &Pose) -> f32 {
        self.skeleton.check_fits(pose.skeleton());
        pose.morph_weights(self.controls.expressions)[self.index]
    }

    /// The weight that the avatar last applied: after the gaze, `isBinary` and the overrides.
    pub fn shown_weight(&self, pose: &Pose) -> f32 {
        self.skeleton.check_fits(pose.skeleton());
        pose.morph_weights(self.controls.shown)[self.index]
    }

    /// A clip of its name that holds it at full weight, to play in an animator.
    pub fn clip(&self) -> Clip {
        let held = Channel::new(
            self.controls.expressions,
            Property::MorphWeight(self.index),
            [0.0],
            vec![1.0],
        );
        Clip::new(self.name(), &self.skeleton, [held]).expect("the skeleton has this weight")
    }
}
