//! Where the passes get their characters from.

use crate::clip::Clip;
use crate::pose::Mask;
use crate::skeleton::Skeleton;

pub(in crate::gpu::crowd) struct Source<'a> {
    /// The functions that `shaders/crowd/tasks.wgsl` asks for.
    pub shader: &'static str,
    /// Of one character's record.
    pub record_bytes: usize,
    /// Whether each character has a look for each part, which is 4 bytes after all the records.
    pub has_looks: bool,
    /// What tasks name by index. After the last comes this skeleton's rest pose.
    pub clips: Vec<&'a Clip>,
    pub skeleton: &'a Skeleton,
    /// Before the first comes one with full weight everywhere.
    pub masks: Vec<&'a Mask>,
    pub has_layers: bool,
    /// The most that one character has.
    pub tasks_in_model_space: usize,
}
