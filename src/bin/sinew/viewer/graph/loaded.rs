use std::path::Path;
use std::rc::Rc;

use sinew::animator::trace::Outline;
use sinew::{Graph, Model};

use super::layout::Diagram;
use crate::host;

/// A graph, and what is worked out about it once.
pub struct LoadedGraph {
    pub graph: Graph,
    pub outline: Outline,
    /// For each layer.
    pub diagrams: Vec<Diagram>,
    pub warnings: Vec<sinew::Error>,
}

impl LoadedGraph {
    pub fn read(model: &Model, path: &Path) -> Result<Rc<Self>, sinew::Error> {
        let graph = host::load_graph(model, path)?;
        let outline = graph.outline();
        Ok(Rc::new(Self {
            diagrams: outline.layers.iter().map(Diagram::new).collect(),
            warnings: graph.warnings(),
            outline,
            graph,
        }))
    }
}
