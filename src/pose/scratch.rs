//! Spare poses kept per thread, so that blending needs no buffer from its caller.

use std::cell::Cell;

use super::locals::Locals;
use crate::skeleton::Skeleton;

/// As many as an inertialized transition needs, which is the most of any user.
type Scratch = [Locals; 8];

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Lends `work` poses of unspecified content, which can all take on the skeleton's size without
/// allocating. Only a thread's first call, or its first for a larger skeleton, allocates.
#[inline]
pub(crate) fn with_scratch<R>(skeleton: &Skeleton, work: impl FnOnce(&mut Scratch) -> R) -> R {
    let rest = skeleton.rest_locals();
    let mut scratch = SPARE
        .take()
        .unwrap_or_else(|| Box::new(std::array::from_fn(|_| rest.clone())));
    if !scratch[0].has_room_for(rest) {
        scratch.iter_mut().for_each(|locals| locals.copy_from(rest));
    }
    let result = work(&mut scratch);
    SPARE.set(Some(scratch));
    result
}
