//! What the caller, a VRM file or a bone map has decided already.

use crate::anatomy::bones::{self, Nodes};
use crate::error::{Error, find_name};
use crate::skeleton::{NodeRef, Skeleton};

#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub nodes: Nodes,
    /// The bones that the rig is said not to have.
    pub absent: [bool; bones::COUNT],
}

impl Given {
    pub fn new<'a>(
        skeleton: &Skeleton,
        pairs: impl IntoIterator<Item = (&'a str, impl Into<NodeRef>)>,
    ) -> Result<Self, Error> {
        let mut given = Self::default();
        for (bone, node) in pairs {
            let node = node
                .into()
                .resolve(skeleton, format_args!("bone {bone:?}"))?;
            given.nodes[find_name("bone", bone, bones::names())?] = Some(node);
        }
        Ok(given)
    }

    /// A bone without a node is absent.
    pub fn declared(skeleton: &Skeleton, bones: &[(String, Option<usize>)]) -> Result<Self, Error> {
        let mut given = Self::new(
            skeleton,
            bones
                .iter()
                .filter_map(|(bone, node)| Some((bone.as_str(), (*node)?))),
        )?;
        for (bone, _) in bones.iter().filter(|(_, node)| node.is_none()) {
            given.absent[find_name("bone", bone, bones::names())?] = true;
        }
        Ok(given)
    }

    pub fn has(&self, node: usize) -> bool {
        self.nodes.contains(&Some(node))
    }

    /// A bone's node: what was given, or else what was found, unless that is given to another bone.
    pub fn or(&self, bone: usize, found: Option<usize>) -> Option<usize> {
        self.nodes[bone].or(found.filter(|&node| !self.absent[bone] && !self.has(node)))
    }
}

impl Default for Given {
    fn default() -> Self {
        Self {
            nodes: [None; bones::COUNT],
            absent: [false; bones::COUNT],
        }
    }
}
