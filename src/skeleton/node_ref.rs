use std::sync::Arc;

use super::Skeleton;
use crate::error::{Error, require};

/// A node's name or its index. Both convert into this, so it is seldom written out. A name stands
/// for the first node that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeRef(Key);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Key {
    Index(usize),
    Name(Arc<str>),
}

impl NodeRef {
    pub(crate) fn name(&self) -> Option<&str> {
        match &self.0 {
            Key::Name(name) => Some(name),
            Key::Index(_) => None,
        }
    }

    /// The node's index. `place` names the argument in an error.
    pub(crate) fn resolve(
        &self,
        skeleton: &Skeleton,
        place: impl ToString,
    ) -> Result<usize, Error> {
        match self.0 {
            Key::Name(ref name) => skeleton.find(name),
            Key::Index(node) => {
                require!(
                    node < skeleton.node_count(),
                    place,
                    "there is no node {node}"
                );
                Ok(node)
            }
        }
    }
}

impl From<usize> for NodeRef {
    fn from(index: usize) -> Self {
        Self(Key::Index(index))
    }
}

impl From<&str> for NodeRef {
    fn from(name: &str) -> Self {
        Self(Key::Name(name.into()))
    }
}

impl From<&String> for NodeRef {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<String> for NodeRef {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}
