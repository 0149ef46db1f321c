//! Playing a copy of an animator ahead, to see where it will lead.

use crate::animator::{Animator, RootMotion};
use crate::pose::Pose;

/// It is only room, and holds no state.
#[derive(Clone, Debug)]
pub(super) struct Rehearsal {
    pub animator: Animator,
    pose: Pose,
}

impl Rehearsal {
    /// Copies an animator into `room`, which is made the first time.
    pub fn of<'a>(animator: &Animator, room: &'a mut Option<Box<Self>>) -> &'a mut Self {
        let skeleton = animator.graph().skeleton();
        room.take_if(|own| !own.pose.skeleton().fits(skeleton));
        let own = room.get_or_insert_with(|| {
            Box::new(Self {
                animator: animator.clone(),
                pose: Pose::new(skeleton),
            })
        });
        own.animator.clone_from(animator);
        own.animator.set_speed(animator.speed().signum());
        own
    }

    /// By so many seconds of playback, whatever its speed was.
    pub fn play_on(&mut self, seconds: f32) -> RootMotion {
        self.animator.advance(seconds)
    }

    pub fn pose(&mut self) -> &Pose {
        self.animator.evaluate(&mut self.pose);
        &self.pose
    }
}
