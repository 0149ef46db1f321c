//! An allocator that counts each thread's allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static FREED: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        FREED.set(FREED.get() + layout.size());
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How often this thread has allocated so far.
pub fn allocations() -> usize {
    ALLOCATIONS.get()
}

/// How many bytes this thread has asked for so far.
pub fn allocated_bytes() -> usize {
    BYTES.get()
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn live_bytes() -> isize {
    BYTES.get() as isize - FREED.get() as isize
}

/// Runs frame 0, which may allocate, and asserts that the following `frames` do not.
#[track_caller]
pub fn assert_steady(frames: usize, mut frame: impl FnMut(usize)) {
    frame(0);
    let before = allocations();
    (1..=frames).for_each(&mut frame);
    assert_eq!(allocations() - before, 0, "steady frames allocated");
}
