//! A library to preload. While a file named `outage` exists, the graphics driver cannot learn a window's size, so that
//! its surface cannot be configured.

use std::ffi::{c_char, c_void};

type Pointer = *mut c_void;
type Reply = extern "C" fn(Pointer, u32, Pointer) -> Pointer;

unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: i32) -> Pointer;
    fn dlsym(library: Pointer, name: *const c_char) -> Option<Reply>;
}

#[unsafe(no_mangle)]
extern "C" fn xcb_get_geometry_reply(connection: Pointer, cookie: u32, error: Pointer) -> Pointer {
    const LAZY: i32 = 1;
    // SAFETY: both names end in a zero, and the function has this signature.
    let real = unsafe {
        dlsym(
            dlopen(c"libxcb.so.1".as_ptr(), LAZY),
            c"xcb_get_geometry_reply".as_ptr(),
        )
    };
    let reply = real.unwrap()(connection, cookie, error);
    if std::path::Path::new("outage").exists() {
        return std::ptr::null_mut();
    }
    reply
}
