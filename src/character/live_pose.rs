//! The pose of a character that keeps none, sampled when it is asked for.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::pose::Pose;

#[derive(Debug, Default)]
pub(super) struct LivePose {
    fresh: OnceLock<Box<Pose>>,
    /// The memory of one that is out of date.
    spare: Mutex<Option<Box<Pose>>>,
}

impl LivePose {
    pub fn get(&self) -> Option<&Pose> {
        self.fresh.get().map(|pose| &**pose)
    }

    /// Only the first call allocates, for a copy of `rest`.
    pub fn get_or_sample(&self, rest: &Pose, sample: impl FnOnce(&mut Pose)) -> &Pose {
        self.fresh.get_or_init(|| {
            let spare = self
                .spare
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take();
            let mut pose = spare.unwrap_or_else(|| Box::new(rest.clone()));
            sample(&mut pose);
            pose
        })
    }

    #[inline(always)]
    pub fn outdate(&mut self) {
        if self.fresh.get_mut().is_some() {
            self.spare = Mutex::new(self.fresh.take());
        }
    }
}

/// A copy samples its own.
impl Clone for LivePose {
    fn clone(&self) -> Self {
        Self::default()
    }
}
