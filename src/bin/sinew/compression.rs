//! The `--compress` argument.

use anyhow::{Context, Result};

use crate::character::Character;

#[derive(clap::Args)]
pub struct Compression {
    /// Compress the clips, so that nothing moves by more than this
    #[arg(long, value_name = "METRES")]
    compress: Option<f32>,
}

impl Compression {
    pub fn apply(&self, mut character: Character) -> Result<Character> {
        if let Some(max_error) = self.compress {
            character.model = character
                .model
                .compressed(max_error)
                .context("--compress")?;
        }
        Ok(character)
    }
}
