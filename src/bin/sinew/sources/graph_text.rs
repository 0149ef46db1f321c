//! A graph file as it was read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sinew::documents::{GraphFile, SourcesEntry};
use web_time::SystemTime;

use crate::host;

#[derive(Clone)]
pub struct GraphText {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Without its sources, and with all that it includes.
    pub graph: GraphFile,
    pub sources: Option<SourcesEntry>,
    /// It, and those that it includes.
    pub files: Vec<PathBuf>,
    pub read_at: SystemTime,
}

impl GraphText {
    /// No graph file or bone map is larger.
    pub const MOST_BYTES: usize = 1 << 20;

    pub fn read(path: &Path) -> Result<Self> {
        let (read_at, bytes) = (SystemTime::now(), host::read_start(path, Self::MOST_BYTES));
        let graph = host::load_graph(path).with_context(|| path.display().to_string())?;
        Ok(Self {
            read_at,
            ..Self::new(path, bytes?, graph)
        })
    }

    pub fn new(path: &Path, bytes: Vec<u8>, mut graph: GraphFile) -> Self {
        let included = std::mem::take(&mut graph.files).into_iter().skip(1);
        Self {
            files: [path.to_owned()].into_iter().chain(included).collect(),
            path: path.to_owned(),
            sources: graph.sources.take(),
            read_at: SystemTime::now(),
            bytes,
            graph,
        }
    }

    /// Where it is built to, unless the user says.
    pub fn output(&self) -> PathBuf {
        let given = self.sources.as_ref().and_then(|own| own.output.as_deref());
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let usual = format!("{}.sinew", stem.strip_suffix(".graph").unwrap_or(&stem));
        self.path
            .with_file_name(given.unwrap_or(&usual).replace('\\', "/"))
    }
}

/// Whether a graph file says nothing of how a character moves.
pub fn is_blank(graph: &GraphFile) -> bool {
    graph.layers.is_empty()
        && graph.actions.entries.is_empty()
        && graph.parameters.entries.is_empty()
        && (graph.include.is_none() && graph.rig.is_none() && graph.root_motion.is_none())
}
