//! The links between a file's nodes, and which of them a scene holds.

use super::document::Document;
use crate::import::error::Result;
use crate::import::fault;
use crate::import::problem::Subject;

pub(super) struct Scene {
    /// None if the file has no scenes.
    pub index: Option<usize>,
    /// For every node of the file.
    pub parents: Vec<Option<usize>>,
    /// The scene's nodes, in rising order.
    pub nodes: Vec<usize>,
}

impl Scene {
    /// The scene asked for, else the file's default, else its first, else every node.
    pub fn read(document: &Document, wanted: Option<usize>) -> Result<Self> {
        let parents = read_parents(document)?;
        let scenes = &document.scenes;
        let index = match (wanted, document.root.get("scene").set()) {
            (Some(wanted), _) => scenes.check(wanted).map_err(|error| error.at("scenes"))?,
            _ if scenes.len() == 0 => {
                let nodes = (0..parents.len()).collect();
                return Ok(Self {
                    index: None,
                    parents,
                    nodes,
                });
            }
            (None, Some(default)) => scenes.index(default)?,
            (None, None) => 0,
        };
        let mut reached = vec![false; parents.len()];
        let mut pending = Vec::new();
        for root in scenes.at(index).get("nodes").items()? {
            let node = document.nodes.index(root)?;
            if reached[node] || parents[node].is_some() {
                let message = format_args!("node {node} is listed twice, or is not a root");
                document.warn_about(Subject::Node(node), 1, &fault::REPEATED_NODE, root, message);
            }
            pending.push(node);
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut reached[node], true) {
                    for child in document.nodes.at(node).get("children").items()? {
                        pending.push(child.integer()?);
                    }
                }
            }
        }
        let nodes = (0..parents.len()).filter(|&node| reached[node]).collect();
        Ok(Self {
            index: Some(index),
            parents,
            nodes,
        })
    }
}

fn read_parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, json) in document.nodes.iter().enumerate() {
        for reference in json.get("children").items()? {
            let child = document.nodes.index(reference)?;
            match parents[child].replace(parent) {
                None => {}
                Some(other) if other == parent => document.warn_about(
                    Subject::Node(child),
                    1,
                    &fault::REPEATED_NODE,
                    reference,
                    format_args!("node {child} is listed twice"),
                ),
                Some(other) => {
                    let mut above = std::iter::successors(Some(parent), |&node| parents[node])
                        .take(parents.len());
                    let cycle = if above.any(|node| node == child) {
                        ", and is its own ancestor (a cycle)"
                    } else {
                        ""
                    };
                    let message =
                        format!("node {child} has two parents, {other} and {parent}{cycle}");
                    return Err(reference.invalid(message));
                }
            }
        }
    }
    Ok(parents)
}
