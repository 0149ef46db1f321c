//! Where the program runs and reports. `desktop` and `page` have the same functions.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod desktop_drafts;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod page_drafts;

pub mod output;
pub mod progress;

#[cfg(not(target_family = "wasm"))]
pub use {desktop::*, desktop_drafts::DraftStore};
#[cfg(target_family = "wasm")]
pub use {page::*, page_drafts::DraftStore};

pub const IS_PAGE: bool = cfg!(target_family = "wasm");
