//! Asking the user for a file.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

use std::path::PathBuf;

#[cfg(not(target_family = "wasm"))]
pub use desktop::Chooser;
#[cfg(target_family = "wasm")]
pub use page::Chooser;

pub enum Answer {
    File(PathBuf),
    #[cfg_attr(
        not(target_family = "wasm"),
        expect(dead_code, reason = "only a page's dialog gives several")
    )]
    Files(Vec<PathBuf>),
    Cancelled,
    NoDialog,
}
