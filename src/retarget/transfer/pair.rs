//! The two rigs of a transfer.

use std::sync::Arc;

use crate::anatomy::offsets::Offsets;
use crate::anatomy::rig::Rig;

#[derive(Debug)]
pub(in crate::retarget) struct Pair {
    pub source: Arc<Rig>,
    pub target: Arc<Rig>,
    /// The target's leg length over the source's.
    pub scale: f32,
    /// Whether limbs must point as the source's do, so that only the trunk can make contact.
    pub keeps_limbs: bool,
    /// The target's.
    pub offsets: Offsets,
}

impl Pair {
    /// How much something at this height in the source touches the floor, from 1 down to 0. It is
    /// a half at `half` leg lengths.
    pub fn touch(&self, height: f32, half: f32) -> f32 {
        let ratio = height.max(0.0) / (half * self.source.leg_length);
        1.0 / (1.0 + (ratio * ratio) * (ratio * ratio))
    }
}
