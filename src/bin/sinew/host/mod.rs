//! What differs between a desktop and a web page. Each has the same functions.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use page::*;

pub const IS_PAGE: bool = cfg!(target_family = "wasm");
