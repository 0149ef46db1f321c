//! Finding parts by name.

use super::Model;
use crate::error::{Error, find_name};

impl Model {
    /// The indices of the [parts](Self::parts) on the nodes of this name and below them, or else of those whose material has it.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find_parts(&self, name: &str) -> Result<Vec<usize>, Error> {
        let (skeleton, parts) = (self.skeleton(), self.parts());
        let mut is_within = vec![false; skeleton.node_count()];
        for node in skeleton.depth_first() {
            is_within[node] = skeleton.name(node) == name
                || skeleton
                    .parent(node)
                    .is_some_and(|parent| is_within[parent]);
        }
        let material = |part: usize| parts[part].mesh.data().material.name.as_str();
        let mut found =
            Vec::from_iter((0..parts.len()).filter(|&part| is_within[parts[part].node]));
        if found.is_empty() {
            let nodes = parts.iter().map(|part| skeleton.name(part.node));
            find_name(
                "mesh or material",
                name,
                nodes.chain((0..parts.len()).map(material)),
            )?;
            found.extend((0..parts.len()).filter(|&part| material(part) == name));
        }
        Ok(found)
    }
}
