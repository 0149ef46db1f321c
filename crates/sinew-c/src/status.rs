//! How a call fails: a code, and a message that its thread keeps.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::{Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::names::c_string;

/// What a call returns. After anything but `SINEW_OK`, `sinew_last_error` says why, and nothing has changed.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[must_use]
pub enum SinewStatus {
    /// It worked.
    SinewOk = 0,
    /// A pointer is null, a text is not UTF-8, or a number is out of range or not finite.
    SinewErrorArgument = 1,
    /// A handle was never made, or what it named has been freed or removed.
    SinewErrorHandle = 2,
    /// A buffer is too small, or a size cannot be right.
    SinewErrorSize = 3,
    /// Nothing has a name. The message gives the nearest one.
    SinewErrorName = 4,
    /// A file, a graph or saved state cannot be read or used, or does not allow what was asked.
    SinewErrorData = 5,
    /// Another call is using the set or the definition: one on another thread, or the one that called the ground.
    SinewErrorBusy = 6,
    /// Sinew has a bug. A set that was being changed can then only be freed.
    SinewErrorInternal = 7,
}

#[derive(Debug)]
pub(crate) struct Failure(Box<(SinewStatus, String)>);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: SinewStatus, message: impl Display) -> Self {
        Self(Box::new((status, message.to_string())))
    }

    pub fn argument(message: impl Display) -> Self {
        Self::new(SinewStatus::SinewErrorArgument, message)
    }

    pub fn size(message: impl Display) -> Self {
        Self::new(SinewStatus::SinewErrorSize, message)
    }

    /// Names the file that is at fault.
    pub fn in_file(self, path: &str) -> Self {
        let (status, message) = *self.0;
        if message.contains(path) {
            return Self::new(status, message);
        }
        Self::new(status, format_args!("{path:?}: {message}"))
    }

    #[cold]
    fn report(self) -> SinewStatus {
        let (status, message) = *self.0;
        // A thread that is ending has nowhere to keep it.
        _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
        status
    }
}

impl From<sinew::Error> for Failure {
    fn from(error: sinew::Error) -> Self {
        match error {
            sinew::Error::UnknownName { .. } => Self::new(SinewStatus::SinewErrorName, error),
            _ => Self::new(SinewStatus::SinewErrorData, error),
        }
    }
}

#[cfg(feature = "gltf")]
impl From<sinew::import::ImportError> for Failure {
    fn from(error: sinew::import::ImportError) -> Self {
        let is_left_out = matches!(error.kind(), sinew::import::ErrorKind::MissingFeature(_));
        let remedy = if is_left_out {
            "; CMake takes features in SINEW_FEATURES"
        } else {
            ""
        };
        Self::new(SinewStatus::SinewErrorData, format_args!("{error}{remedy}"))
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The body of every function that returns a status. No panic gets past it.
#[inline]
pub(crate) fn guard(call: impl FnOnce() -> Result) -> SinewStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => SinewStatus::SinewOk,
        Ok(Err(failure)) => failure.report(),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let cause = owned
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or("a panic");
            Failure::new(
                SinewStatus::SinewErrorInternal,
                format_args!("Sinew has a bug: {cause}"),
            )
            .report()
        }
    }
}

/// For a variant that Sinew has gained, and the header has not.
pub(crate) fn unknown(variant: impl Debug) -> ! {
    unreachable!("the C API lacks {variant:?}")
}

/// The library's version, such as "0.1.0". It is the header's if it equals `SINEW_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed, as one line. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_last_error() -> *const c_char {
    LAST_ERROR
        .try_with(|last| last.borrow().as_ptr())
        .unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::handles::Table;

    #[test]
    fn a_panic_is_a_status_and_what_it_interrupted_can_only_be_freed() {
        let table = Table::new("set");
        let handle = table.insert(7);
        let status = guard(|| {
            let _held = table.write(handle)?;
            panic!("index {} is too high", 9)
        });
        assert_eq!(status, SinewStatus::SinewErrorInternal);
        assert_eq!(
            unsafe { CStr::from_ptr(sinew_last_error()) },
            c"Sinew has a bug: index 9 is too high"
        );
        assert_eq!(
            guard(|| table.read(handle).map(drop)),
            SinewStatus::SinewErrorInternal
        );
        assert_eq!(guard(|| table.remove(handle)), SinewStatus::SinewOk);
        assert_eq!(*table.read(table.insert(8)).unwrap(), 8);
    }
}
