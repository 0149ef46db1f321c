//! What an artist has noted on a node, such as a socket's name.

/// A user property of an FBX node. A written glTF file has it in the node's `extras`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UserProperty {
    /// The node's index.
    pub node: usize,
    /// As the artist named it.
    pub name: String,
    /// At rest.
    pub value: UserValue,
}

/// The value of a [`UserProperty`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum UserValue {
    /// True or false.
    Flag(bool),
    /// One number, or those of a vector or a colour.
    Numbers(Vec<f64>),
    /// Any text.
    Text(String),
}
