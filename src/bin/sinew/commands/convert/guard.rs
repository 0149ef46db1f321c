//! Keeping a slip on the command line from replacing a file that holds somebody's work.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sinew::import::Loader;

use crate::host;
use crate::inputs::input::Input;
use crate::inputs::subject::Subject;

pub struct Guard<'a> {
    pub input: &'a Input,
    pub output: &'a Path,
    /// Whether `--replace-input` was given.
    pub replaces_input: bool,
    /// Whether naming no character is no slip, as in a document.
    pub means_mannequin: bool,
}

impl Guard<'_> {
    /// Before anything is read.
    pub fn check_arguments(&self) -> Result<()> {
        let Input {
            file,
            wear,
            borrowing,
            ..
        } = self.input;
        host::check_destination(self.output, &[])?;
        if file.is_none() && self.is_among(&borrowing.animations) {
            return Err(self.no_character());
        }
        self.check_inputs(file.iter().chain(wear).chain(&borrowing.animations))
    }

    /// `wants_no_mesh` is for `--clips-only`.
    pub fn check_character(&self, character: &Subject, wants_no_mesh: bool) -> Result<()> {
        self.check_inputs(&character.files)?;
        let output = self.output.display();
        if wants_no_mesh {
            ensure!(
                self.is_among(&self.input.file) || !self.has_meshes(),
                "cannot write {output}: its meshes would be lost, since --clips-only writes none. Delete it first if you mean that"
            );
        } else {
            ensure!(
                !(character.model.parts().is_empty() && self.has_meshes()),
                "cannot write {output}: its meshes would be lost, since {} has none. The character goes first, and its clips after --animations",
                self.input.file.as_deref().unwrap_or(self.output).display()
            );
        }
        Ok(())
    }

    /// The mannequin stands in where no character is named, and must replace nothing.
    pub fn check_result(&self, bytes: &[u8]) -> Result<()> {
        let is_as_it_was =
            || host::read_start(self.output, bytes.len() + 1).is_ok_and(|old| old == bytes);
        if self.input.file.is_none()
            && !self.means_mannequin
            && self.output.exists()
            && !is_as_it_was()
        {
            return Err(self.no_character());
        }
        Ok(())
    }

    fn no_character(&self) -> anyhow::Error {
        anyhow::anyhow!(
            "cannot write {}: no character is named, so the built-in mannequin would replace it. Name the character first, before any --animations, or write to a new file",
            self.output.display()
        )
    }

    /// The output takes the place of the character, or of a file whose clips are all that it has.
    fn check_inputs<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        if !self.is_among(inputs) {
            return Ok(());
        }
        let may_be_replaced = self.is_among(&self.input.file)
            || (self.is_among(&self.input.borrowing.animations) && !self.has_meshes());
        if !may_be_replaced {
            bail!(
                "cannot write {}: it is one of the input files, and not the character, which goes first, or a file of clips without a mesh",
                self.output.display()
            );
        }
        if self.replaces_input {
            return Ok(());
        }
        host::check_destination(self.output, &[self.output.to_owned()])
            .map(drop)
            .context("without --replace-input")
    }

    fn is_among<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> bool {
        let mut paths = paths.into_iter();
        paths.any(|path| host::is_same_file(path, self.output))
    }

    /// Of the file that is there now.
    fn has_meshes(&self) -> bool {
        let old = host::load(&Loader::new().with_textures(false), self.output);
        old.is_ok_and(|old| !old.model().parts().is_empty())
    }
}
