//! What the user has changed. It outlives a reload.

pub mod command;
mod export_contents;
pub mod fixes;
mod history;
mod import_settings;
mod step;

pub use export_contents::ExportContents;
pub use history::History;
pub use import_settings::ImportSettings;
pub use step::Work;
