//! What is left of the old pose and its velocity after an inertial transition. The idea is David Bollo's
//! inertialization (GDC 2018); the curves are plain Hermite ones.

use std::num::NonZeroU8;

use crate::animator::graph::CurveId;
use crate::clip::root_path::Displacement;
use crate::pose::locals::ROTATION;
use crate::skeleton::{Skeleton, weights_by_name};
use crate::tasks::Offsets;

/// The most seconds for which the old pose's velocity is carried on. A joint coasts a fifth of the
/// way that it would have gone in that time, so any longer would take a landing foot through the floor.
const LONGEST_COAST: f32 = 0.1;

/// One layer's. It belongs to the result of that layer and all below it, so whatever the layers above
/// do, and whatever inertia those below have, it stays right.
#[derive(Clone)]
pub(in crate::animator) struct Inertia {
    pub stage: InertiaStage,
    pub offsets: Offsets,
    /// The old values, or like the poses their differences. A curve that is missing has none.
    pub curves: Vec<(CurveId, f32)>,
    /// A second's worth.
    pub root_velocity: Displacement,
    pub elapsed: f32,
    pub seconds: f32,
    /// Of its transition.
    pub profile: Option<NonZeroU8>,
    /// The layer's, when the fading began.
    pub layer_weight: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::animator) enum InertiaStage {
    Idle,
    /// No time has passed since the transition. The poses and the velocity are the old ones, and
    /// stand in for the new: a seek, or a parameter, may still change those.
    Captured,
    /// They are the old ones less the new, the poses in the form of additive ones.
    Fading,
}

impl Inertia {
    pub fn new(skeleton: &Skeleton) -> Self {
        Self {
            stage: InertiaStage::Idle,
            offsets: Offsets {
                poses: [(); 2].map(|()| skeleton.rest_locals().clone()),
                plain_rotations: skeleton.rest_locals().parts()[ROTATION].into(),
            },
            curves: Vec::new(),
            profile: None,
            root_velocity: Displacement::default(),
            elapsed: 0.0,
            seconds: 0.0,
            layer_weight: 1.0,
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.stage = other.stage;
        if other.stage != InertiaStage::Idle {
            self.curves.clone_from(&other.curves);
            self.profile = other.profile;
            self.offsets
                .poses
                .iter_mut()
                .zip(&other.offsets.poses)
                .for_each(|(own, other)| own.copy_from(other));
            self.offsets
                .plain_rotations
                .clone_from(&other.offsets.plain_rotations);
            self.root_velocity = other.root_velocity;
            self.elapsed = other.elapsed;
            self.seconds = other.seconds;
            self.layer_weight = other.layer_weight;
        }
    }

    /// The same inertia on another skeleton, for each of whose nodes `namesakes` has the old one.
    pub fn carried_over(&self, [old, new]: [&Skeleton; 2], namesakes: &[Option<usize>]) -> Self {
        let mut carried = Self::new(new);
        // An idle one's poses mean nothing, and may be of any skeleton.
        if self.stage == InertiaStage::Idle {
            return carried;
        }
        let old_weights = weights_by_name(old, new, namesakes);
        for (pose, own) in carried.offsets.poses.iter_mut().zip(&self.offsets.poses) {
            if self.stage == InertiaStage::Fading {
                pose.subtract(new.rest_locals());
            }
            for (node, namesake) in namesakes.iter().enumerate() {
                if let Some(namesake) = *namesake {
                    pose.set(node, own.get(namesake));
                    pose.visibility
                        .set_hiddenness(node, own.visibility.hiddenness(namesake));
                    carried.offsets.plain_rotations[node] = self.offsets.plain_rotations[namesake];
                }
            }
            for (weight, old_weight) in pose.weights.iter_mut().zip(&old_weights) {
                *weight = old_weight.map_or(*weight, |index| own.weights[index]);
            }
        }
        Self {
            offsets: carried.offsets,
            curves: self.curves.clone(),
            ..*self
        }
    }

    pub fn pass(&mut self, seconds: f32) {
        if self.stage == InertiaStage::Fading {
            self.elapsed += seconds;
            if self.elapsed >= self.seconds {
                self.stage = InertiaStage::Idle;
            }
        }
    }

    /// How much of the offset is left `ahead` seconds from now, and for how many seconds its velocity
    /// has carried it. These are two of the quintic Hermite basis curves: one starts at 1 and the
    /// other with slope 1, neither with any acceleration, and both end at rest. It is for joints that take
    /// this `share` of the length.
    pub fn remains(&self, ahead: f32, share: f32) -> (f32, f32) {
        let seconds = self.seconds * share;
        if seconds == 0.0 {
            return (0.0, 0.0);
        }
        let coast = seconds.min(LONGEST_COAST);
        let [t, u] = [seconds, coast].map(|span| ((self.elapsed + ahead) / span).min(1.0));
        let cube = |x: f32| x * x * x;
        let of_value = cube(1.0 - t) * (1.0 + 3.0 * t + 6.0 * t * t);
        let of_slope = cube(1.0 - u) * u * (1.0 + 3.0 * u);
        (of_value, of_slope * coast)
    }

    /// A layer that is being turned down takes its inertia with it.
    pub fn share_at(&self, layer_weight: f32) -> f32 {
        if layer_weight < self.layer_weight {
            layer_weight / self.layer_weight
        } else {
            1.0
        }
    }

    /// For how many seconds' worth the old root velocity carries the character in the next `seconds`.
    pub fn drift(&self, seconds: f32) -> f64 {
        // The integral of a velocity that eases from 1 to 0.
        let covered = |elapsed: f32| {
            let t = f64::from((elapsed / self.seconds).min(1.0));
            f64::from(self.seconds) * (t - t * t * t * (1.0 - 0.5 * t))
        };
        covered(self.elapsed + seconds) - covered(self.elapsed)
    }
}
