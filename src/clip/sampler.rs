//! Sampling clips into several poses at once. Those that have the same clip share the work that depends only on that.

use arrayvec::ArrayVec;

use super::keys::{Keys, Moment};
use crate::pose::Mask;
use crate::pose::locals::Locals;
use crate::simd::*;

/// One clip at one time, for one of the poses.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub(super) keys: &'a Keys,
    pub time: f32,
    pub pose: usize,
    /// Whether what the clip does not animate stays as it is, and does not go to the rest pose.
    pub keyed_only: bool,
    /// Only for a blend.
    pub weight: f32,
    pub mask: Option<&'a Mask>,
}

impl Sample<'_> {
    #[inline(always)]
    fn is_alike(&self, other: &Self) -> bool {
        std::ptr::eq(self.keys, other.keys)
            && self.keyed_only == other.keyed_only
            && self.mask.map(std::ptr::from_ref) == other.mask.map(std::ptr::from_ref)
    }
}

/// Each sample overwrites its pose. There are at most [`MOST_LANES`], by rising pose.
pub(crate) fn overwrite(samples: &[Sample<'_>], poses: &mut [&mut Locals]) {
    // Compiled twice, so that a pose alone has no loops over poses.
    if let &[
        Sample {
            keys,
            time,
            pose,
            keyed_only,
            weight,
            ..
        },
    ] = samples
    {
        let locals = &mut *poses[pose];
        return vectorized!(simd => keys.sample(simd, &mut [Moment { locals, time, weight }], keyed_only));
    }
    vectorized!(simd => for_each_clip(simd, samples, poses, #[inline(always)] |first, moments| first.keys.sample(simd, moments, first.keyed_only)));
}

/// Each is blended straight into its pose, which it [can be](super::Clip::blends_directly_over).
pub(crate) fn blend(samples: &[Sample<'_>], poses: &mut [&mut Locals]) {
    vectorized!(simd => for_each_clip(simd, samples, poses, #[inline(always)] |first, moments| first.keys.blend_into(simd, moments, first.keyed_only, first.mask)));
}

/// Gives samples that are alike, a register of them at a time.
#[inline(always)]
fn for_each_clip<S: Simd>(
    _: S,
    samples: &[Sample<'_>],
    poses: &mut [&mut Locals],
    work: impl Fn(&Sample<'_>, &mut [Moment<'_>]),
) {
    let mut left = (1_u64 << samples.len()) - 1;
    while left != 0 {
        let first = &samples[left.trailing_zeros() as usize];
        let (mut moments, mut later, mut next) =
            (ArrayVec::<_, MOST_LANES>::new(), poses.iter_mut(), 0);
        for index in lanes_in(left) {
            let sample = &samples[index];
            if sample.is_alike(first) && moments.len() < lanes::<S>() {
                let locals = later
                    .nth(sample.pose - next)
                    .expect("each sample has a pose");
                moments.push(Moment {
                    locals,
                    time: sample.time,
                    weight: sample.weight,
                });
                (next, left) = (sample.pose + 1, left & !(1 << index));
            }
        }
        work(first, &mut moments);
    }
}
