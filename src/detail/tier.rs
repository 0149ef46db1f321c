/// How characters are posed from some distance on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tier {
    pub(super) distance: f32,
    pub(super) interval: u8,
    pub(super) smallest_joint: f32,
    pub(super) solves_ik: bool,
    pub(super) is_on_gpu: bool,
}

impl Tier {
    /// From this distance on, a character is posed once in so many frames. 0 counts as 1.
    pub fn new(distance: f32, interval: u8) -> Self {
        Self {
            distance,
            interval: interval.max(1),
            smallest_joint: 0.0,
            solves_ik: true,
            is_on_gpu: false,
        }
    }

    /// From this distance on, a [set](crate::Characters)'s character is [posed on the GPU](crate::character#on-the-gpu) as it is drawn, without
    /// IK, face or springs. It must be the last tier. Anything but a set goes on in the tier before it.
    pub fn on_gpu(distance: f32) -> Self {
        Self {
            is_on_gpu: true,
            ..Self::new(distance, 1)
        }
    }

    /// A joint stays at rest if all the skin that it moves lies within `reach` of it, in model units.
    #[must_use]
    pub fn without_joints_under(self, reach: f32) -> Self {
        Self {
            smallest_joint: reach,
            ..self
        }
    }

    /// Makes [`Turn::solves_ik`](super::Turn::solves_ik) false.
    #[must_use]
    pub fn without_ik(self) -> Self {
        Self {
            solves_ik: false,
            ..self
        }
    }
}
