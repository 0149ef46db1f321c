//! The part of a rig's set-up that is being edited.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use sinew::Model;
use sinew::documents::{NodeEntry, OneOrMore, SpringEntry};

use crate::inputs::corrections::find_node;
use crate::viewer::document::Document;

#[derive(Clone, Debug, PartialEq)]
pub enum RigPart {
    Spring(usize),
    /// A spring's collider, and whether the gizmo is on its second end.
    Collider(usize, usize, bool),
    Socket(String),
    Limb(String),
}

#[derive(Default)]
pub struct Rigging {
    /// Whether the Rig tab is open.
    pub is_shown: bool,
    pub selected: Option<RigPart>,
    /// Each that has been asked for. It is none until it has loaded.
    pub props: BTreeMap<PathBuf, Option<Arc<Model>>>,
}

impl Rigging {
    pub fn socket(&self) -> Option<&str> {
        match &self.selected {
            Some(RigPart::Socket(name)) => Some(name),
            _ => None,
        }
    }

    pub fn spring(&self) -> Option<usize> {
        match self.selected {
            Some(RigPart::Spring(spring) | RigPart::Collider(spring, ..)) => Some(spring),
            _ => None,
        }
    }
}

/// A node by its name, its index or its humanoid bone.
pub fn resolve(document: &Document, entry: &NodeEntry) -> Option<usize> {
    find_node(document.character.model.skeleton(), entry).or_else(|| match entry {
        NodeEntry::Name(bone) => document.humanoid()?.node(bone),
        NodeEntry::Index(_) => None,
    })
}

pub fn joints_of(document: &Document, spring: &SpringEntry) -> Vec<usize> {
    let joints = spring
        .joints
        .as_slice()
        .iter()
        .filter_map(|own| resolve(document, own));
    match spring.joints {
        OneOrMore::One(_) => joints
            .flat_map(|top| document.character.model.skeleton().subtree(top))
            .collect(),
        OneOrMore::More(_) => joints.collect(),
    }
}
