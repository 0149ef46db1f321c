//! Unsaved work, in the user's folder for the state of programs.

use std::path::PathBuf;

use anyhow::Result;
use etcetera::BaseStrategy;

use super::desktop::write_whole;

pub struct DraftStore(pub PathBuf);

impl DraftStore {
    pub fn of_user() -> Option<Self> {
        let folders = etcetera::choose_base_strategy().ok()?;
        Some(Self(
            folders
                .state_dir()
                .unwrap_or(folders.data_dir())
                .join("sinew/drafts"),
        ))
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.read_dir().into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }

    pub fn read(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.0.join(name)).ok()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        std::fs::create_dir_all(&self.0)?;
        write_whole(&self.0.join(name), &[], text.as_bytes())
    }

    pub fn remove(&self, name: &str) {
        _ = std::fs::remove_file(self.0.join(name));
    }
}
