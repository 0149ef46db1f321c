//! What the Retarget tab is at.

use super::work::ImportSettings;

/// One bone of one of the document's rigs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneSlot {
    pub rig: usize,
    pub bone: &'static str,
}

#[derive(Default)]
pub struct Mapping {
    /// Whether the Retarget tab is open.
    pub is_shown: bool,
    /// The index of the source among the document's rigs.
    pub source: Option<usize>,
    /// What the next click on a joint sets.
    pub choosing: Option<BoneSlot>,
    /// The bone that is marked on both rigs.
    pub pointed_at: Option<&'static str>,
    /// What is being retargeted with, or failed and is not to be tried again.
    pub tried: Option<ImportSettings>,
}
