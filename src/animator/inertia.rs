//! Inertialized transitions: the difference from the old pose, dying away.

use super::Animator;
use super::root_motion::Stride;
use crate::pose::locals::{Locals, ROTATION};
use crate::pose::with_scratch;
use crate::skeleton::Skeleton;

/// The seconds over which a pose's velocity is measured.
const INSTANT: f32 = 1.0 / 1024.0;

/// One for the whole pose. A new transition measures from the pose with the last one's offset in
/// it, so it carries that on and can replace it.
#[derive(Clone)]
pub(super) struct Inertia {
    /// The offset, in the form of an additive pose, at the transition and an [`INSTANT`] later.
    offsets: [Locals; 2],
    /// The root's velocity before the transition, less that after it.
    root_velocity: Stride,
    pub elapsed: f32,
    pub seconds: f32,
}

impl Inertia {
    pub fn new(skeleton: &Skeleton) -> Self {
        let offsets = [(); 2].map(|()| skeleton.rest_locals().clone());
        Self {
            offsets,
            root_velocity: Stride::default(),
            elapsed: 0.0,
            seconds: 0.0,
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.offsets
            .iter_mut()
            .zip(&other.offsets)
            .for_each(|(own, other)| own.copy_from(other));
        (self.root_velocity, self.elapsed, self.seconds) =
            (other.root_velocity, other.elapsed, other.seconds);
    }

    pub fn is_active(&self) -> bool {
        self.elapsed < self.seconds
    }

    /// Adds the offset as it will be `ahead` seconds from now.
    pub fn apply(&self, ahead: f32, pose: &mut Locals, scratch: &mut Locals) {
        // Quintic curves that start with the offset's value and slope, and end at rest.
        let t = ((self.elapsed + ahead) / self.seconds).min(1.0);
        let fading = (1.0 - t).powi(3);
        let of_value = fading * (1.0 + 3.0 * t + 6.0 * t * t);
        let of_slope = fading * t * (1.0 + 3.0 * t) * self.seconds / INSTANT;
        scratch.copy_from(&self.offsets[0]);
        combine(scratch, &self.offsets[1], |first, second| {
            first * of_value + (second - first) * of_slope
        });
        // What is faded out of a rotation is made up with the identity.
        for rotation in scratch.parts_mut()[ROTATION].iter_mut() {
            rotation[3] += 1.0 - of_value;
        }
        // Visibility has no speed to carry on, so it switches at the transition.
        scratch.visibility.clear();
        pose.add(scratch, 1.0, None);
    }

    /// How far the old root velocity carries the character in the next `seconds`.
    pub fn drift(&self, seconds: f32) -> Stride {
        // The integral of a velocity that eases from 1 to 0.
        let covered = |elapsed: f32| {
            let t = f64::from((elapsed / self.seconds).min(1.0));
            f64::from(self.seconds) * (t - t.powi(3) + 0.5 * t.powi(4))
        };
        Stride::default().plus(
            self.root_velocity,
            covered(self.elapsed + seconds) - covered(self.elapsed),
        )
    }
}

impl Animator {
    /// Makes a change, and hides the jump in the pose and in its velocity over `seconds`.
    pub(super) fn inertialize_change(&mut self, seconds: f32, change: impl FnOnce(&mut Self)) {
        let skeleton = self.graph.0.skeleton.clone();
        with_scratch(&skeleton, |[old_now, old_next, spare @ ..]| {
            self.measure(-INSTANT, [old_now, old_next], spare);
            let old_travel = self.travel((-INSTANT).into()).inverse();
            change(self);
            let mut inertia = self
                .inertia
                .take()
                .unwrap_or_else(|| Box::new(Inertia::new(&skeleton)));
            self.measure(INSTANT, inertia.offsets.each_mut(), spare);
            let surplus = old_travel.plus(self.travel(INSTANT.into()), -1.0);

            for (old, new) in [old_now, old_next].into_iter().zip(&mut inertia.offsets) {
                old.subtract(new);
                new.copy_from(old);
            }
            let [first, second] = &mut inertia.offsets;
            second.align_rotations(first);
            inertia.root_velocity = Stride::default().plus(surplus, INSTANT.recip().into());
            (inertia.elapsed, inertia.seconds) = (0.0, seconds);
            self.inertia = Some(inertia);
        });
    }

    /// Writes the pose now, and where its velocity takes it in an instant. That is measured over an
    /// instant towards `side`; a change far above the next instant's is a step in a clip, not speed.
    fn measure(&self, side: f32, [now, next]: [&mut Locals; 2], [further, a, b]: &mut [Locals; 3]) {
        self.pose_ahead(0.0, now, [a, b]);
        self.pose_ahead(side, next, [a, b]);
        self.pose_ahead(2.0 * side, further, [a, b]);
        next.align_rotations(now);
        further.align_rotations(now);
        combine(further, next, |further, next| further - next);
        combine(next, now, |next, now| next - now);
        combine(next, further, |first, second| {
            if first.abs() > 4.0 * second.abs() {
                second
            } else {
                first
            }
        });
        combine(next, now, |change, now| now + change * side.signum());
    }
}

/// Replaces each number of `pose` with `mix` of it and the same number of `other`.
fn combine(pose: &mut Locals, other: &Locals, mix: impl Fn(f32, f32) -> f32) {
    let mix_all = |own: &mut [f32], others: &[f32]| {
        for (own, &other) in own.iter_mut().zip(others) {
            *own = mix(*own, other);
        }
    };
    mix_all(
        pose.quads_mut().as_flattened_mut(),
        other.quads().as_flattened(),
    );
    mix_all(&mut pose.weights, &other.weights);
}
