//! A kernel's working memory. Its types depend on the register's width, so no character can keep it.

use std::cell::Cell;

pub(crate) use bumpalo::Bump as Arena;
pub(crate) use bumpalo::collections::Vec as ArenaVec;

/// Enough for a humanoid's legs in the widest register.
const FIRST_BYTES: usize = 1 << 16;

thread_local! {
    static ARENA: Cell<Option<Arena>> = const { Cell::new(None) };
}

/// Lends this thread's arena. Only a call that needs more than any before it allocates.
#[inline(always)]
pub(crate) fn with_arena(work: impl FnOnce(&Arena)) {
    let mut arena = ARENA
        .take()
        .unwrap_or_else(|| Arena::with_capacity(FIRST_BYTES));
    let before = arena.allocated_bytes();
    work(&arena);
    // A reset would keep only the last chunk, which need not hold all of that.
    if arena.allocated_bytes() > before {
        arena = Arena::with_capacity(arena.allocated_bytes());
    }
    arena.reset();
    ARENA.set(Some(arena));
}
