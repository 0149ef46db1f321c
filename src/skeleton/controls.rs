//! The helper nodes whose morph weights drive an avatar's face. As ordinary weights, they are keyed,
//! blended, masked, mirrored, retargeted and saved with no code of their own.

use glam::Vec3;

/// Has a weight for each expression.
pub(crate) const EXPRESSIONS: &str = "VRM expressions";
/// Has the [`GAZE_WEIGHTS`].
pub(crate) const GAZE: &str = "VRM gaze";
/// Has the weights of both, as they were last applied to the pose.
pub(crate) const SHOWN: &str = "VRM shown";
/// Stands above each node that a `.vrma` file animates only to carry an expression or the gaze.
pub(crate) const CARRIER: &str = "VRM carrier";
/// In radians. Yaw is left less right, so that mirroring turns it by swapping the two.
pub(crate) const GAZE_WEIGHTS: [&str; 3] = ["gazeLeft", "gazeRight", "gazeDown"];

/// The presets of VRM 0.x that 1.0 calls otherwise, apart from letter case.
pub(crate) const RENAMED: [(&str, &str); 10] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Controls {
    pub expressions: usize,
    pub gaze: usize,
    pub shown: usize,
}

impl Controls {
    /// `count` gives a node's number of morph weights.
    pub(super) fn find(names: &[String], count: impl Fn(usize) -> usize) -> Option<Self> {
        let named = |name: &str| names.iter().rposition(|own| own == name);
        let found = Self {
            gaze: named(GAZE)?,
            expressions: named(EXPRESSIONS)?,
            shown: named(SHOWN)?,
        };
        (count(found.gaze) == GAZE_WEIGHTS.len()
            && count(found.shown) == count(found.expressions) + count(found.gaze))
        .then_some(found)
    }

    pub fn nodes(self) -> [usize; 3] {
        [self.expressions, self.gaze, self.shown]
    }
}

/// A gaze's yaw and pitch, from its weights.
pub(crate) fn gaze_angles(weights: &[f32]) -> [f32; 2] {
    [weights[0] - weights[1], weights[2]]
}

pub(crate) fn gaze_weights([yaw, pitch]: [f32; 2]) -> [f32; 3] {
    [yaw.max(0.0), (-yaw).max(0.0), pitch]
}

/// The yaw and pitch that turn +z to `direction`: towards +x, and downwards.
pub(crate) fn angles_towards(direction: Vec3) -> [f32; 2] {
    let level = libm::hypotf(direction.x, direction.z);
    [
        libm::atan2f(direction.x, direction.z + 0.0),
        libm::atan2f(-direction.y, level),
    ]
}
