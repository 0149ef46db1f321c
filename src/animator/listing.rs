//! What a runner of tasks outside the animator needs: the list, and what its indices stand for.

use super::animator::Animator;
use super::builder::Graph;
use super::evaluate::runner::tasks;
use crate::clip::Clip;
use crate::pose::Mask;
use crate::tasks::{Space, Tables, Task};

impl Animator {
    /// Lists the tasks that [`evaluate`](Self::evaluate) would run.
    #[inline(always)]
    pub(crate) fn plan(&self, emit: impl FnMut(Task)) {
        tasks(self.view(), emit);
    }

    /// What one of those samples.
    pub(crate) fn clip_of(&self, state: u32, clip: u16) -> &Clip {
        self.view().clip(state, clip)
    }
}

impl Graph {
    /// Whether it is a clone of this.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.compiled(), other.compiled())
    }

    /// Those of its own states. An action's state comes after them. Takes are not among its [clips](Self::clips).
    pub(crate) fn clips_by_state(&self) -> impl Iterator<Item = impl Iterator<Item = &Clip>> {
        self.compiled()
            .states
            .iter()
            .map(|state| state.clips.iter().map(|node| &node.clip))
    }

    /// Those of its regions, in order.
    pub(crate) fn masks(&self) -> impl ExactSizeIterator<Item = &Mask> {
        self.compiled().regions.iter().map(|region| &region.mask)
    }

    pub(crate) fn layers_in_model_space(&self) -> usize {
        self.compiled()
            .layers
            .iter()
            .filter(|layer| layer.space == Space::Model)
            .count()
    }
}
