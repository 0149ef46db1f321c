//! What has the files combined anew when it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::inputs::added_clips::Borrowing;
use crate::inputs::corrections::{Corrections, RigKey};
use crate::inputs::repairs::Repairs;

#[derive(Clone, Default, PartialEq)]
pub struct ImportSettings {
    /// Only of rigs that have any.
    pub corrections: BTreeMap<RigKey, Corrections>,
    /// The files of clips that were read, and are no longer wanted.
    pub removed: BTreeSet<PathBuf>,
    pub join_hands: bool,
    pub exact_limbs: bool,
    pub repairs: Repairs,
}

impl ImportSettings {
    pub fn of(borrowing: &Borrowing) -> Self {
        Self {
            corrections: borrowing.corrections.clone(),
            removed: BTreeSet::new(),
            join_hands: borrowing.join_hands,
            exact_limbs: borrowing.exact_limbs,
            repairs: borrowing.repairs.clone(),
        }
    }

    pub fn applied_to(&self, borrowing: &Borrowing) -> Borrowing {
        let mut own = borrowing.clone();
        own.animations.retain(|file| !self.removed.contains(file));
        (own.join_hands, own.exact_limbs) = (self.join_hands, self.exact_limbs);
        (own.corrections, own.repairs) = (self.corrections.clone(), self.repairs.clone());
        own
    }
}
