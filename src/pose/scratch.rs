//! Spare poses kept per thread, so that blending needs no buffer from its caller.

use std::cell::RefCell;

use crate::locals::Locals;

thread_local! {
    static SPARE: RefCell<Vec<Locals>> = const { RefCell::new(Vec::new()) };
}

/// Lends `work` a pose of unspecified size and content. Calls may nest.
#[inline]
pub(crate) fn with_scratch<R>(work: impl FnOnce(&mut Locals) -> R) -> R {
    let spare = SPARE.with_borrow_mut(Vec::pop);
    let mut scratch = spare.unwrap_or_else(|| Locals::identity(0, Vec::new()));
    let result = work(&mut scratch);
    SPARE.with_borrow_mut(|spare| spare.push(scratch));
    result
}
