//! What a click on the character does, in place of selecting.

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Picking {
    #[default]
    Nothing,
    /// It puts a joint into this layer's mask, or takes it out.
    Mask(String),
    /// It makes a spring of the joint's chain.
    Spring,
}
