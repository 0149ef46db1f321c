//! The turns that a bone map adds to bones whenever a clip is retargeted.

use std::sync::Arc;

use glam::Quat;

/// Each is a node, and a turn in upright space for it as it stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Offsets {
    pub turns: Arc<[(usize, Quat)]>,
    /// As the map has them, for writing it again.
    #[cfg(feature = "json")]
    pub entries: Vec<(String, [f32; 3])>,
}

impl Offsets {
    pub fn of(&self, node: usize) -> Option<Quat> {
        self.turns.iter().find(|own| own.0 == node).map(|own| own.1)
    }
}
