//! The last changes of state, kept so that a trace can say why they came.

/// How many changes each layer remembers. More would spread a crowd's animators thinner in the cache.
const KEPT: usize = 4;
/// How many of a transition's conditions have their values remembered.
pub(in crate::animator) const VALUES: usize = 4;

#[derive(Clone, Copy)]
pub(in crate::animator) struct Change {
    pub from: u32,
    pub to: u32,
    /// The seconds into the old state.
    pub left_at: f32,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub(in crate::animator) enum Cause {
    Call,
    /// The state went on with another of its motions.
    Choice,
    /// A new graph lacks the old state, so `from` means nothing.
    NewGraph,
    /// A transition by its number, and what its first conditions' parameters were.
    Exit {
        number: u32,
        values: [f32; VALUES],
    },
}

/// One layer's.
#[derive(Clone, Copy, Default)]
pub(in crate::animator) struct History {
    /// Newest last.
    changes: [Option<Change>; KEPT],
}

impl History {
    pub fn note(&mut self, change: Change) {
        self.changes.rotate_left(1);
        self.changes[KEPT - 1] = Some(change);
    }

    /// Oldest first.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().flatten()
    }
}
