//! meshoptimizer's temporary memory in a browser. WASI's `malloc` takes all memory for its own, Rust's heap included.
#![allow(unsafe_code, reason = "the crate has no safe way to set its allocator")]

use std::cell::RefCell;
use std::ffi::c_void;

thread_local! {
    /// meshoptimizer frees its blocks from the newest to the oldest.
    static BLOCKS: RefCell<Vec<Vec<u128>>> = RefCell::default();
}

extern "C" fn allocate(bytes: usize) -> *mut c_void {
    let mut block = Vec::<u128>::with_capacity(bytes.div_ceil(size_of::<u128>()));
    let start = block.as_mut_ptr().cast();
    BLOCKS.with_borrow_mut(|blocks| blocks.push(block));
    start
}

extern "C" fn free(_: *mut c_void) {
    BLOCKS.with_borrow_mut(Vec::pop);
}

pub(super) fn use_rusts_heap() {
    // SAFETY: a page has one thread, so no other call to meshoptimizer is under way.
    unsafe { meshopt::ffi::meshopt_setAllocator(Some(allocate), Some(free)) }
}
