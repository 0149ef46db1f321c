//! Reading and writing several poses at once, one to a lane.

use std::borrow::Borrow;

use super::Pose;
use super::locals::{Locals, ROTATION, SCALE, TRANSLATION};
use super::moved::either;
use crate::simd::*;

/// Words of 64 nodes. Any further node counts as moved.
const TRACKED_WORDS: usize = 4;

/// Poses of one shape. Idle lanes repeat the first.
pub(crate) struct PoseLanes<'a> {
    /// Each has three times `stride` quads, and is borrowed as long as `rest` is.
    quads: [*const Quad; MOST_LANES],
    rest: &'a [Quad],
    stride: usize,
    /// The parts that any of them may have moved from `rest`.
    moved: [[u64; 3]; TRACKED_WORDS],
}

impl<'a> PoseLanes<'a> {
    /// There is at least one pose, and at most one for each lane.
    #[inline(always)]
    pub fn new(rest: &'a Locals, poses: &'a [impl Borrow<Pose>]) -> Self {
        let stride = rest.stride();
        let mut quads = [poses[0].borrow().locals.quads().as_ptr(); MOST_LANES];
        let mut are_known = true;
        for (quads, pose) in quads.iter_mut().zip(poses) {
            let locals = &pose.borrow().locals;
            *quads = locals.quads()[..3 * stride].as_ptr();
            are_known &= locals.rests_as(rest);
        }
        let mut moved = [[u64::MAX; 3]; TRACKED_WORDS];
        for (word, moved) in
            moved
                .iter_mut()
                .enumerate()
                .take(if are_known { stride.div_ceil(64) } else { 0 })
        {
            *moved = poses.iter().fold([0; 3], |all, pose| {
                either(all, pose.borrow().locals.moved().parts.0[word])
            });
        }
        Self {
            quads,
            rest: &rest.quads()[..3 * stride],
            stride,
            moved,
        }
    }

    /// Whether any lane may have moved each part of a node.
    #[inline(always)]
    pub fn moved(&self, node: usize) -> [bool; 3] {
        let ([a, b, c], bit) = (
            *self.moved.get(node / 64).unwrap_or(&[u64::MAX; 3]),
            1 << (node % 64),
        );
        [a & bit != 0, b & bit != 0, c & bit != 0]
    }

    /// One part of a node's transform. What has not moved is the same in all, and is not fetched from each.
    #[inline(always)]
    pub fn part<S: Simd>(&self, simd: S, node: usize, part: usize) -> Wide<S> {
        assert!(node < self.stride && part < 3);
        let slot = part * self.stride + node;
        if !self.moved(node)[part] {
            return splat_quad(simd, &self.rest[slot]);
        }
        // SAFETY: the slot is below three times the stride.
        #[allow(unsafe_code)]
        gather(simd, |lane| unsafe { &*self.quads[lane].add(slot) })
    }

    #[inline(always)]
    pub fn local<S: Simd>(&self, simd: S, node: usize) -> WideTransform<S> {
        WideTransform {
            translation: WideVec3::from_quads(self.part(simd, node, TRANSLATION)),
            rotation: WideQuat::from_quads(self.part(simd, node, ROTATION)),
            scale: WideVec3::from_quads(self.part(simd, node, SCALE)),
        }
    }
}

/// Sets one part of a node's transform in the poses whose lanes are `chosen`, unless it is not finite.
#[inline(never)]
pub(crate) fn set_in_lanes<S: Simd>(
    simd: S,
    poses: &mut [&mut Pose],
    (node, part): (usize, usize),
    values: Wide<S>,
    chosen: u64,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let size = (values[0].abs() + values[1].abs()) + (values[2].abs() + values[3].abs());
            let chosen = chosen & size.simd_lt(f32::INFINITY).to_bitmask();
            let quads = scatter(simd, values);
            for lane in 0..lanes::<S>() {
                if let Some(pose) = poses.get_mut(lane).filter(|_| chosen >> lane & 1 == 1) {
                    pose.locals
                        .set_part(node, part, quads[lane / 4][lane % 4].to_array());
                }
            }
        },
    );
}
