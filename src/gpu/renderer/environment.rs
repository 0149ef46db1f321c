//! The surroundings that light characters, and that glossy ones mirror.

use glam::Vec3;

/// The light from all around. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Environment {
    /// From straight above.
    pub zenith: Vec3,
    /// From just above the horizon.
    pub horizon: Vec3,
    /// From just below it.
    pub land: Vec3,
    /// From straight below.
    pub nadir: Vec3,
    /// Scales three soft lamps, which turn with the key light.
    pub lamps: f32,
    /// The colour and strength of the key light.
    pub key: Vec3,
}

impl Environment {
    /// An evenly lit room with soft lamps, which is the default.
    pub const STUDIO: Self = Self {
        zenith: Vec3::new(0.43, 0.46, 0.52),
        horizon: Vec3::new(0.43, 0.46, 0.52),
        land: Vec3::new(0.17, 0.16, 0.15),
        nadir: Vec3::new(0.17, 0.16, 0.15),
        lamps: 1.0,
        key: Vec3::new(1.95, 1.87, 1.74),
    };
    /// A blue sky with a bright horizon over dark land, against which metal shows.
    pub const DAYLIGHT: Self = Self {
        zenith: Vec3::new(0.2, 0.32, 0.58),
        horizon: Vec3::new(1.05, 1.05, 1.05),
        land: Vec3::new(0.03, 0.03, 0.025),
        nadir: Vec3::new(0.24, 0.2, 0.15),
        lamps: 0.9,
        key: Vec3::new(2.05, 1.93, 1.72),
    };
    /// A warm, low light under a dim sky.
    pub const DUSK: Self = Self {
        zenith: Vec3::new(0.08, 0.12, 0.3),
        horizon: Vec3::new(1.0, 0.52, 0.27),
        land: Vec3::new(0.015, 0.015, 0.025),
        nadir: Vec3::new(0.08, 0.07, 0.08),
        lamps: 0.35,
        key: Vec3::new(2.3, 1.45, 0.8),
    };
}

impl Default for Environment {
    fn default() -> Self {
        Self::STUDIO
    }
}
