//! Names as C strings that stay where they are.

use std::collections::HashMap;
use std::ffi::{CString, c_char};

/// A name from a file may hold a zero, which would end it early.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

#[derive(Default)]
pub(crate) struct Names(HashMap<String, CString>);

impl Names {
    /// It lasts as long as `self`.
    pub fn get(&mut self, name: &str) -> *const c_char {
        if let Some(known) = self.0.get(name) {
            return known.as_ptr();
        }
        self.0
            .entry(name.to_owned())
            .or_insert(c_string(name))
            .as_ptr()
    }

    pub fn get_or_null(&mut self, name: Option<&str>) -> *const c_char {
        name.map_or(std::ptr::null(), |name| self.get(name))
    }
}
