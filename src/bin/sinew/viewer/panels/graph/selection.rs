//! What is selected in the diagram, and what is dragged onto it.

#[derive(Clone, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Layer,
    State(String),
    /// The states at its ends.
    Arrow([String; 2]),
}

/// A clip's name.
pub struct DraggedClip(pub String);
