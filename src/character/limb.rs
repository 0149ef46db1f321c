//! An arm or a leg that the game puts on a target.

use crate::animator::CurveId;
use crate::rigging::TwoBone;

pub(super) struct Limb {
    pub name: String,
    pub solver: TwoBone,
    /// What its weight follows.
    pub weight: Option<CurveId>,
}
