//! Checking what C passes. Each function takes the argument's name, for its message.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::{Failure, Result};

#[inline]
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Failure::argument(format_args!("`{name}` is null")))
}

#[inline]
pub(crate) fn finite(number: f32, name: &str) -> Result<f32> {
    check_finite(number.is_finite(), name).map(|()| number)
}

#[inline]
pub(crate) fn check_finite(is_finite: bool, name: &str) -> Result {
    if is_finite {
        return Ok(());
    }
    Err(Failure::argument(format_args!("`{name}` is not finite")))
}

#[inline]
pub(crate) fn duration(seconds: f32, name: &str) -> Result<f32> {
    if finite(seconds, name)? < 0.0 {
        return Err(Failure::argument(format_args!("`{name}` is negative")));
    }
    Ok(seconds)
}

pub(crate) fn index(index: usize, count: usize, name: &str) -> Result<usize> {
    if index >= count {
        return Err(Failure::argument(format_args!(
            "`{name}` is {index}, and there are only {count}"
        )));
    }
    Ok(index)
}

/// `pointer` is null, or ends with a zero.
#[inline]
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose()
        .map_err(|_| Failure::argument(format_args!("`{name}` is not UTF-8")))
}

#[inline]
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    required(unsafe { optional_text(pointer, name) }?, name)
}

/// `pointer` is null, or has `count` items.
pub(crate) unsafe fn list<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_list(pointer, count, name)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// The first `needed` places of a caller's buffer, which is null or has room for `capacity` items.
pub(crate) unsafe fn buffer<'a, T>(
    pointer: *mut T,
    capacity: usize,
    needed: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if capacity < needed {
        return Err(Failure::size(format_args!(
            "`{name}` has room for {capacity}, and needs it for {needed}"
        )));
    }
    if needed == 0 {
        return Ok(&mut []);
    }
    check_list(pointer, capacity, name)?;
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), needed) })
}

/// Gives the count of `items` even if they do not fit. A null `pointer` without capacity asks only for that.
pub(crate) unsafe fn copy_out<T: Copy>(
    items: &[T],
    pointer: *mut T,
    capacity: usize,
    count: &mut MaybeUninit<usize>,
    name: &str,
) -> Result {
    count.write(items.len());
    if !pointer.is_null() || capacity > 0 {
        unsafe { buffer(pointer, capacity, items.len(), name) }?.write_copy_of_slice(items);
    }
    Ok(())
}

fn check_list<T>(pointer: *const T, count: usize, name: &str) -> Result {
    required((!pointer.is_null()).then_some(()), name)?;
    if !pointer.is_aligned() {
        return Err(Failure::argument(format_args!(
            "`{name}` is not aligned to {} bytes",
            align_of::<T>()
        )));
    }
    // It is what a negative count becomes.
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::size(format_args!(
            "`{name}` cannot have a size of {count}"
        )));
    }
    Ok(())
}

/// Null if there is none.
pub(crate) fn first<T>(items: &[T]) -> *const T {
    if items.is_empty() {
        std::ptr::null()
    } else {
        items.as_ptr()
    }
}
