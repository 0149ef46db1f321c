//! A state or an action that plays one of several motions.
//!
//! Each motion is compiled as a state of its own, a *variant*, under the one name. So events, windows, fades and saved
//! state need know nothing of choices.

use super::parameter::Value;

#[derive(Debug)]
pub(in crate::animator) enum Choice {
    /// For each variant, the chance of it or an earlier one. The last is 1.
    Chance(Box<[f64]>),
    /// The variant whose number is the parameter's value, or nearest to it.
    Parameter { index: usize, count: u16 },
}

impl Choice {
    pub fn count(&self) -> u16 {
        match self {
            Self::Chance(sums) => sums.len() as u16,
            Self::Parameter { count, .. } => *count,
        }
    }

    /// A draw moves `seed` on.
    pub fn pick(&self, parameters: &[Value], seed: &mut u64) -> u16 {
        match *self {
            Self::Chance(ref sums) => {
                let drawn = (split_mix(seed) >> 11) as f64 / (1_u64 << 53) as f64;
                sums.partition_point(|&sum| sum <= drawn) as u16
            }
            Self::Parameter { index, count } => (parameters[index].number() as u16).min(count - 1),
        }
    }
}

/// Steele, Lea and Flood's SplitMix64. Replays depend on these very numbers, which no crate promises across versions.
fn split_mix(seed: &mut u64) -> u64 {
    *seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*seed ^ *seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
