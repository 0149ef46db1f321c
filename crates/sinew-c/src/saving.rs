//! Characters and sets as bytes, and back.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use crate::arguments::{copy_out, list, required};
use crate::definition::SinewDefinition;
use crate::set::{SinewCharacter, SinewSet};
use crate::status::{Result, SinewStatus, guard};

thread_local! {
    static RECORD: RefCell<Vec<u8>> = RefCell::default();
}

unsafe fn save(
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
    write: impl FnOnce(&mut Vec<u8>) -> Result,
) -> Result {
    let size = required(size, "size")?;
    size.write(0);
    RECORD.with_borrow_mut(|record| {
        record.clear();
        write(record)?;
        unsafe { copy_out(record, bytes.cast(), capacity, size, "bytes") }
    })
}

/// Saves all of a set's state in a counted buffer: who is in it, and each one's playback, goals, solvers and pose. The size
/// changes from frame to frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_save(
    set: SinewSet,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| unsafe {
        save(bytes, capacity, size, |record| {
            set.change(|set| {
                set.characters.save(record);
                Ok(())
            })
        })
    })
}

/// Returns exactly to what was saved: characters that have come since go, and those that have gone come back. Given the same
/// calls, the same frames then follow bit for bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_set_restore(
    set: SinewSet,
    bytes: *const c_void,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let bytes = unsafe { list(bytes.cast(), size, "bytes") }?;
        set.change(|set| {
            set.outdate_rosters();
            Ok(set.characters.restore(bytes)?)
        })
    })
}

/// Makes a definition known to a set, as spawning does too. Saved state names each by the order in which the set came to know it,
/// so a set that restores another's must first be given the same ones in the same order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_define(set: SinewSet, definition: SinewDefinition) -> SinewStatus {
    guard(|| {
        let own = definition.get()?;
        set.change(|set| {
            set.roster(definition, &own);
            set.characters.define(&own);
            Ok(())
        })
    })
}

/// Saves one character's state in a counted buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_save(
    character: SinewCharacter,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| unsafe {
        save(bytes, capacity, size, |record| {
            character.read(|own| {
                own.save(record);
                Ok(())
            })
        })
    })
}

/// Returns exactly to what a character of the same definition saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_restore(
    character: SinewCharacter,
    bytes: *const c_void,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let bytes = unsafe { list(bytes.cast(), size, "bytes") }?;
        character.try_change(|own| own.restore(bytes))
    })
}
