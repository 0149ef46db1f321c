//! Any joint limit, as a twist and a swing about the middle of its range.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec2, Vec3};

use crate::math::easing::smoothstep;

/// In radians. What is asked to turn further than this, and than its limit, gives up by half a turn, where it would change sides.
const GIVING_UP: std::ops::Range<f32> = 2.4..3.1;
/// The sine of a bend that says which way a knee or an elbow works.
const CLEAR_BEND: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    /// The joint's, with x along its bone, in the space that it turns.
    pub axes: Quat,
    /// Those axes in the middle of the range, in the space that it turns in.
    pub middle: Quat,
    /// Either way, about each axis.
    pub angles: Vec3,
    /// Whether the swing is bounded by a circle, and not by a box.
    pub is_round: bool,
}

impl Range {
    /// The rotation with x along `bone`, and y as near to `flexing` as can be.
    pub fn axes(bone: Vec3, flexing: Vec3) -> Quat {
        let x = bone.normalize_or(Vec3::Y);
        let z = x
            .cross(flexing)
            .try_normalize()
            .unwrap_or_else(|| x.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
    }

    /// The axes of a limb's upper bone, which lies along the unit vector `upper`. It flexes the way that the `lower` bone is bent,
    /// or the `usual` way if the limb is too straight to tell.
    pub fn upper_bone_axes(upper: Vec3, lower: Vec3, usual: Vec3) -> Quat {
        let bend = lower.normalize_or_zero().reject_from_normalized(upper);
        Self::axes(
            upper,
            if bend.length() > CLEAR_BEND {
                bend
            } else {
                usual
            },
        )
    }

    /// In the spaces that have these orientations: the one that carries it, and its own.
    pub fn within(self, above: Quat, own: Quat) -> Self {
        Self {
            middle: above.conjugate() * self.middle,
            axes: own.conjugate() * self.axes,
            ..self
        }
    }

    /// The twist and the swing of a `turn` from its own space to the one that carries it.
    #[inline]
    pub fn angles_of(&self, turn: Quat) -> Vec3 {
        let [x, y, z, w] = (self.middle.conjugate() * turn * self.axes).to_array();
        let (twist, cosine) = Vec2::new(w, x).normalize_and_length();
        let (axis, sine) =
            Vec2::new(y * twist.x - z * twist.y, z * twist.x + y * twist.y).normalize_and_length();
        let swing = axis * (2.0 * libm::atan2f(sine, cosine));
        Vec3::new(
            2.0 * libm::atan2f(x * w.signum(), w.abs()),
            swing.x,
            swing.y,
        )
    }

    pub fn turn_of(&self, angles: Vec3) -> Quat {
        self.middle
            * Quat::from_scaled_axis(angles.with_x(0.0))
            * Quat::from_rotation_x(angles.x)
            * self.axes.conjugate()
    }

    /// What is allowed of a turn, if that is not all of it. It changes smoothly with the turn, and whatever is `posed` is allowed.
    #[inline]
    pub fn held(&self, turn: Quat, posed: Quat) -> Option<Quat> {
        (!self.surely_allows(turn)).then_some(())?;
        let angles = self.angles_of(turn);
        (self.clamped(angles, Vec3::ZERO) != angles).then_some(())?;
        let held = self.clamped(angles, self.angles_of(posed));
        let kept = |asked: f32, held: f32| {
            1.0 - smoothstep(held.clamp(GIVING_UP.start, GIVING_UP.end), PI, asked)
        };
        let swing = kept(angles.with_x(0.0).length(), held.with_x(0.0).length());
        Some(self.turn_of(held.with_x(held.x * kept(angles.x.abs(), held.x.abs())) * swing))
    }

    /// A quick test that errs towards no, by Shafer and Fink's bound on the arc tangent.
    #[inline]
    fn surely_allows(&self, turn: Quat) -> bool {
        let [x, y, z, w] = (self.middle.conjugate() * turn * self.axes).to_array();
        let cosine = Vec2::new(w, x).length();
        let twist = 2.0 * PI * x.abs() / (w.abs() + 2.0 * cosine);
        let swing = 2.0 * PI * Vec2::new(y, z).length() / (cosine + 2.0);
        twist < self.angles.x && swing < self.angles.y.min(self.angles.z)
    }

    #[inline]
    fn clamped(&self, angles: Vec3, posed: Vec3) -> Vec3 {
        let boxed = angles.clamp((-self.angles).min(posed), self.angles.max(posed));
        if !self.is_round {
            return boxed;
        }
        let widest = self.angles.y.max(posed.with_x(0.0).length());
        angles.with_x(0.0).clamp_length_max(widest).with_x(boxed.x)
    }
}
