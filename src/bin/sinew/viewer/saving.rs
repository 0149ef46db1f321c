//! What is in files, and what is being asked about that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sinew::documents::GraphFile;

use super::document::Document;
use super::watch::Watch;
use super::work::ExportContents;
use crate::inputs::corrections::{Corrections, RigKey};
use crate::sources::{GraphText, Sources};

/// All that a document holds.
#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    pub sources: Sources,
    pub graph: GraphFile,
}

/// The work that is in files.
#[derive(Default)]
pub struct Saved {
    /// As it was opened, or last saved.
    pub contents: Contents,
    /// What the viewer started with, and what it last exported.
    pub opened: ExportContents,
    pub exported: Option<ExportContents>,
    pub export_path: Option<PathBuf>,
    pub bone_maps: BTreeMap<RigKey, (PathBuf, Corrections)>,
}

/// The graph file or the document that is open.
pub struct OpenFile {
    /// As it was last read or written.
    pub text: GraphText,
    /// Whether it is the document of other sources, and so is not to be saved over.
    pub is_foreign: bool,
    /// Why it cannot be read as it now is.
    pub error: Option<String>,
    pub watch: Watch,
}

impl OpenFile {
    pub fn new(text: GraphText, is_foreign: bool, context: &egui::Context) -> Self {
        Self {
            watch: Watch::new(text.files.clone(), text.read_at, context.clone()),
            error: None,
            text,
            is_foreign,
        }
    }

    /// Whether the sources that are open are its own.
    pub fn is_document(&self) -> bool {
        self.text.sources.is_some() && !self.is_foreign
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExportOptions {
    /// For a cooked file.
    pub compress: bool,
    /// For glTF.
    pub rebuild: bool,
}

impl ExportOptions {
    pub fn flags(self) -> Vec<String> {
        let switches = [(self.compress, "--compress"), (self.rebuild, "--rebuild")].into_iter();
        switches
            .filter(|own| own.0)
            .map(|own| own.1.to_owned())
            .collect()
    }
}

#[derive(Clone, PartialEq)]
pub enum Saving {
    Document,
    Export(ExportOptions),
    BoneMap(RigKey),
}

#[derive(Clone)]
pub struct SaveDialog {
    pub saving: Saving,
    pub path: String,
    pub error: Option<String>,
}

pub enum Leaving {
    Quit,
    /// With the graph that came with it.
    Open(Box<Document>, Option<Box<GraphText>>),
}
