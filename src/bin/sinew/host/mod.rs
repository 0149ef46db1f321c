//! Where the program runs and reports. `desktop` and `page` have the same functions.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

pub mod output;
pub mod progress;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use page::*;

pub const IS_PAGE: bool = cfg!(target_family = "wasm");
