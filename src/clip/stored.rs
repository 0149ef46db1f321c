//! A clip's keys as a cooked file has them, and checking such keys before the kernels trust them.

use std::sync::Arc;

use super::channel::{Channel, Interpolation, Property};

/// A node, and what about it is animated.
pub(crate) type ChannelTarget = (usize, Property);

#[derive(Default)]
pub(crate) struct StoredKeys {
    /// Channels that only repeat the rest pose.
    pub resting: Vec<ChannelTarget>,
    /// A value has as many numbers as its property.
    pub constants: Vec<(ChannelTarget, [f32; 4])>,
    pub tracks: Vec<StoredTrack>,
    pub visibility: Vec<Channel>,
}

/// Channels that share their times. `docs/cooked.md` gives the order of a row's columns.
pub(crate) struct StoredTrack {
    pub times: Arc<[f32]>,
    pub interpolation: Interpolation,
    /// Rotations, then vectors, then morph weights.
    pub channel_targets: Vec<ChannelTarget>,
    pub rows: StoredRows,
}

pub(crate) enum StoredRows {
    Exact(Vec<f32>),
    Packed(StoredSegments),
}

pub(crate) struct StoredSegments {
    /// Each but the last has 2 to this power of keys.
    pub power: u8,
    pub all: Vec<StoredCodes>,
}

pub(crate) struct StoredCodes {
    /// For each column.
    pub bits: Vec<u8>,
    pub grids: Vec<u32>,
    pub rows: Vec<u8>,
}

impl StoredCodes {
    /// Each column's [place](super::packing::PackedRows::bytes) in a row. None may have over 15 bits.
    pub fn places(&self) -> impl Iterator<Item = u32> {
        self.bits.iter().scan(0, |next_bit, &bits| {
            let first = std::mem::replace(next_bit, *next_bit + u32::from(bits));
            Some((first / 8) << 24 | ((1 << bits) - 1) << (first % 8))
        })
    }

    pub fn row_bytes(&self) -> u32 {
        self.bits
            .iter()
            .copied()
            .map(u32::from)
            .sum::<u32>()
            .div_ceil(8)
    }
}

/// The first rule that stored keys break.
pub(super) type Fault = &'static str;

pub(super) fn check(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Without an early exit, so that it is vectorised.
pub(super) fn are_finite(numbers: &[f32]) -> bool {
    numbers
        .iter()
        .fold(true, |all, number| all & number.is_finite())
}

/// Of a quaternion's squared length.
pub(super) fn is_unit(squared: f32) -> bool {
    (squared - 1.0).abs() < 1e-3
}
