//! What a game may tune of the feet.

/// How [`FootPlacement`](super::FootPlacement) follows the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootOptions {
    /// How far above and below the character's floor the ground is sought, as a share of the leg's
    /// length, up to 1. The default is 0.6.
    pub reach: f32,
    /// The most that a foot tilts, in radians, up to 1.4. The default is 0.7.
    pub tilt_limit: f32,
    /// The seconds in which a foot closes 63% of a drop in the ground, or of a rise that lies ahead. The default is 0.04.
    pub smoothing: f32,
    /// How much of the change is made; fade it out for a jump. The default is 1.
    pub weight: f32,
}

impl Default for FootOptions {
    fn default() -> Self {
        Self {
            reach: 0.6,
            tilt_limit: 0.7,
            smoothing: 0.04,
            weight: 1.0,
        }
    }
}

/// When a [`FootLock`](super::FootLock) holds a foot. Lengths are shares of the leg's, up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootLockOptions {
    /// How near to the floor a sole is planted. The default is 0.03.
    pub contact_height: f32,
    /// How far a foot is held from where the pose has it before it steps there. The default is 0.25.
    pub drift: f32,
    /// Likewise for its heading, in radians, up to 1.5. The default is 0.7.
    pub twist: f32,
    /// How much of the change is made. The default is 1.
    pub weight: f32,
}

impl Default for FootLockOptions {
    fn default() -> Self {
        Self {
            contact_height: 0.03,
            drift: 0.25,
            twist: 0.7,
            weight: 1.0,
        }
    }
}
