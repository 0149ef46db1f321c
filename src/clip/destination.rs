//! Where samples go: over poses' values, or into a blend with them.

use crate::pose::Mask;
use crate::simd::*;

/// One pose that a clip is sampled for.
pub(super) struct Receiver<'a> {
    pub quads: &'a mut [Quad],
    pub morph_weights: &'a mut [f32],
    pub time: f32,
    /// Only for a blend.
    pub weight: f32,
}

/// Where a register's worth of a track's channels go: as many as there are lanes, or as are left.
pub(super) struct Slots<'a> {
    /// There is at least one, and all are below `quad_count`.
    left: &'a [u32],
    quad_count: usize,
}

pub(super) trait Destination: Copy {
    /// How much each channel counts. They need not be sampled if this gives none.
    fn shares<S: Simd>(self, simd: S, slots: &Slots<'_>) -> Option<Floats<S>>;

    fn rotations<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        shares: Floats<S>,
    );

    fn vectors<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        shares: Floats<S>,
    );

    fn morph_weight(self, pose: &mut Receiver<'_>, slot: usize, value: f32);
}

#[derive(Clone, Copy)]
pub(super) struct Overwrite;

/// Moves poses towards the samples, as [`Pose::blend`](crate::Pose::blend) does.
#[derive(Clone, Copy)]
pub(super) struct Blend<'a> {
    pub mask: Option<&'a Mask>,
    /// The morph weights that the poses have been moved towards already, if any: a sample's then only add their difference.
    pub resting_weights: Option<&'a [f32]>,
}

impl<'a> Slots<'a> {
    /// # Safety
    /// Every slot is below `quad_count`.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub unsafe fn new(left: &'a [u32], quad_count: usize) -> Self {
        assert!(!left.is_empty());
        Self { left, quad_count }
    }

    /// Lanes past the last channel have its slot.
    #[inline(always)]
    fn of_lane(&self, lane: usize) -> usize {
        self.left[lane.min(self.left.len() - 1)] as usize
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, quads: &[Quad]) -> Wide<S> {
        assert!(quads.len() == self.quad_count);
        // SAFETY: as `new` was promised.
        #[allow(unsafe_code)]
        gather(simd, |lane| unsafe {
            quads.get_unchecked(self.of_lane(lane))
        })
    }

    /// Replaces each quad with `mix` of its lane and itself.
    #[inline(always)]
    fn update<S: Simd>(
        &self,
        simd: S,
        quads: &mut [Quad],
        mix: impl Fn(usize, f32x4<S>) -> f32x4<S>,
    ) {
        assert!(quads.len() == self.quad_count);
        // The loop has a known bound, so that it unrolls and the values stay in registers.
        for lane in 0..lanes::<S>() {
            let Some(&slot) = self.left.get(lane) else {
                break;
            };
            // SAFETY: as `new` was promised.
            #[allow(unsafe_code)]
            let quad = unsafe { quads.get_unchecked_mut(slot as usize) };
            mix(lane, load_quad(simd, quad)).store_array(quad);
        }
    }
}

impl Destination for Overwrite {
    #[inline(always)]
    fn shares<S: Simd>(self, simd: S, _: &Slots<'_>) -> Option<Floats<S>> {
        Some(splat(simd, 1.0))
    }

    #[inline(always)]
    fn rotations<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        _: Floats<S>,
    ) {
        let values = scatter(simd, values);
        slots.update(
            simd,
            pose.quads,
            #[inline(always)]
            |lane, _| values[lane / 4][lane % 4],
        );
    }

    #[inline(always)]
    fn vectors<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        shares: Floats<S>,
    ) {
        self.rotations(simd, pose, slots, values, shares);
    }

    #[inline(always)]
    fn morph_weight(self, pose: &mut Receiver<'_>, slot: usize, value: f32) {
        pose.morph_weights[slot] = value;
    }
}

impl Destination for Blend<'_> {
    #[inline(always)]
    fn shares<S: Simd>(self, simd: S, slots: &Slots<'_>) -> Option<Floats<S>> {
        let Some(mask) = self.mask else {
            return Some(splat(simd, 1.0));
        };
        let shares = Floats::<S>::from_fn(
            simd,
            #[inline(always)]
            |lane| mask.slots[slots.of_lane(lane)],
        );
        // A weight of 0 turns a negative zero positive, so which channels get one must not depend on the width.
        if DETERMINISTIC || shares.simd_gt(0.0).any_true() {
            Some(shares)
        } else {
            None
        }
    }

    #[inline(always)]
    fn rotations<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        shares: Floats<S>,
    ) {
        let blended = turned(
            simd,
            slots.gather(simd, pose.quads),
            values,
            shares * pose.weight,
        );
        Overwrite.rotations(simd, pose, slots, blended, shares);
    }

    #[inline(always)]
    fn vectors<S: Simd>(
        self,
        simd: S,
        pose: &mut Receiver<'_>,
        slots: &Slots<'_>,
        values: Wide<S>,
        shares: Floats<S>,
    ) {
        let (values, weights) = (scatter(simd, values), shares * pose.weight);
        slots.update(
            simd,
            pose.quads,
            #[inline(always)]
            |lane, own| (values[lane / 4][lane % 4] - own).madd(weights.lane(lane), own),
        );
    }

    #[inline(always)]
    fn morph_weight(self, pose: &mut Receiver<'_>, slot: usize, value: f32) {
        let from = self.resting_weights.unwrap_or(pose.morph_weights)[slot];
        pose.morph_weights[slot] +=
            (value - from) * pose.weight * self.mask.map_or(1.0, |mask| mask.morphs[slot]);
    }
}

impl Blend<'_> {
    /// Moves a pose's morph weights towards the resting ones.
    #[inline(always)]
    pub fn rest_weights(self, pose: &mut Receiver<'_>) {
        for (slot, (own, rest)) in pose
            .morph_weights
            .iter_mut()
            .zip(self.resting_weights.unwrap_or_default())
            .enumerate()
        {
            *own += (rest - *own) * pose.weight * self.mask.map_or(1.0, |mask| mask.morphs[slot]);
        }
    }

    /// For a value that is the same at all times. Here the poses are in the lanes.
    #[inline(always)]
    pub fn constant<S: Simd>(
        self,
        simd: S,
        poses: &mut [Receiver<'_>],
        slot: usize,
        value: &Quad,
        is_rotation: bool,
    ) {
        let (share, goal) = (
            self.mask.map_or(1.0, |mask| mask.slots[slot]),
            load_quad(simd, value),
        );
        if share == 0.0 {
            return;
        }
        if is_rotation {
            if poses.iter().any(|pose| pose.quads[slot] != *value) {
                turn_to_constant(simd, poses, slot, value, share);
            }
            return;
        }
        for pose in poses {
            let own = load_quad(simd, &pose.quads[slot]);
            (goal - own)
                .madd(share * pose.weight, own)
                .store_array(&mut pose.quads[slot]);
        }
    }
}

#[inline(never)]
fn turn_to_constant<S: Simd>(
    simd: S,
    poses: &mut [Receiver<'_>],
    slot: usize,
    value: &Quad,
    share: f32,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (mut quads, mut weights) = ([value; MOST_LANES], [0.0; MOST_LANES]);
            for ((quad, weight), pose) in quads.iter_mut().zip(&mut weights).zip(&*poses) {
                (*quad, *weight) = (&pose.quads[slot], pose.weight);
            }
            let (own, goal) = (gather(simd, |lane| quads[lane]), splat_quad(simd, value));
            let mut blended = turned(
                simd,
                own,
                goal,
                Floats::<S>::from_fn(simd, |lane| weights[lane]) * share,
            );
            // What is there already stays exactly so, as it would if no other lane needed this.
            let is_there = own[0].simd_eq(goal[0])
                & own[1].simd_eq(goal[1])
                & own[2].simd_eq(goal[2])
                & own[3].simd_eq(goal[3]);
            for (blended, own) in blended.iter_mut().zip(own) {
                *blended = is_there.select(own, *blended);
            }
            let blended = scatter(simd, blended);
            for lane in 0..lanes::<S>() {
                if let Some(pose) = poses.get_mut(lane) {
                    blended[lane / 4][lane % 4].store_array(&mut pose.quads[slot]);
                }
            }
        },
    );
}

#[inline(always)]
fn turned<S: Simd>(simd: S, own: Wide<S>, goal: Wide<S>, weights: Floats<S>) -> Wide<S> {
    let [kept, taken] = shares_of_turn(simd, dot::<S>(own, goal), weights);
    scaled_sum::<S>(goal, taken, scaled::<S>(own, kept))
}
