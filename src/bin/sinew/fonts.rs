//! Fonts for names in any script.

use std::sync::Arc;

/// A context that takes what its own fonts lack, such as Chinese, from the system's.
pub fn context() -> egui::Context {
    let context = egui::Context::default();
    context.add_font_provider(Arc::new(
        egui_system_font_provider::SystemFontProvider::new(),
    ));
    context
}
