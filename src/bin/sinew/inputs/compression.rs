//! An input whose clips may be compressed.

use anyhow::{Context, Result};

use super::input::Input;
use super::subject::Subject;

#[derive(clap::Args)]
pub struct CompressibleInput {
    #[command(flatten)]
    input: Input,
    /// Compress the clips, so that nothing moves by more than this
    #[arg(long, value_name = "METRES")]
    compress: Option<f32>,
}

impl CompressibleInput {
    pub fn is_mannequin(&self) -> bool {
        self.input.file.is_none()
    }

    pub fn load(&self) -> Result<Subject> {
        let mut character = self.input.load()?;
        if let Some(max_error) = self.compress {
            character.model = character
                .model
                .compressed(max_error)
                .context("--compress")?;
        }
        Ok(character)
    }
}
