//! A pose on its way through the layers.
//!
//! A blend goes the short way round, so it changes sides with a jump when a joint passes half a turn
//! from its goal. Inertia can carry a joint that far when no clip does. So while a lower layer has
//! any, the layers are also worked out without it, and that pose chooses the side of every blend.

use super::region::Region;
use crate::clip::Clip;
use crate::pose::Mask;
use crate::pose::locals::{Locals, ROTATION};

pub(crate) struct Operand<'a> {
    pub pose: &'a mut Locals,
    /// The same without inertia. The signs of the two poses' quaternions belong together.
    pub plain: Option<&'a mut Locals>,
}

impl Operand<'_> {
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Locals) {
        self.pose.copy_from(source);
        if let Some(plain) = &mut self.plain {
            plain.copy_from(source);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, write: impl FnOnce(&mut Locals)) {
        write(self.pose);
        if let Some(plain) = &mut self.plain {
            plain.copy_from(self.pose);
        }
    }

    /// What the clip does not animate comes from `below`, or else from the rest pose.
    #[inline(always)]
    pub fn sample(&mut self, clip: &Clip, time: f32, below: Option<&Operand<'_>>) {
        let sample = |pose: &mut Locals, below: Option<&Locals>| match below {
            Some(below) => {
                pose.copy_from(below);
                clip.sample_over(time, pose);
            }
            None => clip.sample_locals(time, pose),
        };
        sample(self.pose, below.map(|below| &*below.pose));
        if let Some(plain) = &mut self.plain {
            sample(plain, below.and_then(|below| below.plain.as_deref()));
        }
    }

    /// Spoils `goal`, as the other blends do.
    #[inline(always)]
    pub fn blend(&mut self, goal: &mut Operand<'_>, weight: f32, mask: Option<&Mask>) {
        let (Some(plain), Some(plain_goal)) = (&mut self.plain, &goal.plain) else {
            return self.pose.blend(goal.pose, weight, mask);
        };
        goal.pose
            .negate_rotations_if_opposed(plain.parts()[ROTATION], plain_goal);
        self.pose.blend_as_signed(goal.pose, weight, mask);
        plain.blend(plain_goal, weight, mask);
    }

    pub fn blend_in_model_space(
        &mut self,
        goal: &mut Operand<'_>,
        weight: f32,
        Region { mask, nodes, .. }: &Region,
        scratch: &mut Locals,
    ) {
        // Each joint goes its own short way round. The sum of those can pass half a turn, where the
        // short way in model space would change sides.
        if let (Some(plain), Some(plain_goal)) = (&mut self.plain, &mut goal.plain) {
            goal.pose
                .negate_rotations_if_opposed(plain.parts()[ROTATION], plain_goal);
            plain_goal.align_rotations(plain);
            plain.blend_in_model_space(plain_goal, weight, mask, nodes, scratch);
        } else {
            goal.pose.align_rotations(self.pose);
        }
        self.pose
            .blend_in_model_space(goal.pose, weight, mask, nodes, scratch);
    }

    pub fn add_in_model_space(
        &mut self,
        difference: &Locals,
        weight: f32,
        region: &Region,
        scratch: &mut Locals,
    ) {
        for pose in [&mut *self.pose]
            .into_iter()
            .chain(self.plain.as_deref_mut())
        {
            pose.add_in_model_space(difference, weight, &region.mask, &region.nodes, scratch);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, difference: &Locals, weight: f32, mask: Option<&Mask>) {
        self.pose.add(difference, weight, mask);
        if let Some(plain) = &mut self.plain {
            plain.add(difference, weight, mask);
        }
    }
}
