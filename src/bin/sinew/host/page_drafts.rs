//! Unsaved work, in the browser's storage for this site.

use anyhow::{Result, ensure};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = draftNames)]
    fn draft_names() -> Vec<String>;
    #[wasm_bindgen(js_name = readDraft)]
    fn read_draft(name: &str) -> Option<String>;
    /// Without text it is removed. Gives whether that worked.
    #[wasm_bindgen(js_name = writeDraft)]
    fn write_draft(name: &str, text: Option<&str>) -> bool;
}

pub struct DraftStore;

impl DraftStore {
    pub fn of_user() -> Option<Self> {
        Some(Self)
    }

    pub fn names(&self) -> Vec<String> {
        draft_names()
    }

    pub fn read(&self, name: &str) -> Option<String> {
        read_draft(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        ensure!(
            write_draft(name, Some(text)),
            "the browser's storage is full or turned off"
        );
        Ok(())
    }

    pub fn remove(&self, name: &str) {
        write_draft(name, None);
    }
}
