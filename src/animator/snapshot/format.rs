use crate::animator::state::fade_stack::CAPACITY;
use crate::snapshot::RecordFormat;

/// `docs/netcode.md` lists what version 2 added.
pub(super) const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNa",
    version: 2,
    name: "the saved animator",
    mismatch: "it is for another graph, or for this one with other settings, clips or skeleton",
};

/// A layer refers to at most a full stack of actions, the one that was last reported, and what has
/// departed with windows open.
pub(super) const MOST_ACTIONS: usize = CAPACITY + 2;
pub(super) const MOST_WINDOWS: usize = u32::BITS as usize;
