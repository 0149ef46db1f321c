//! The joints and their rest positions. Every joint rests unrotated, in an A pose.

use glam::{Quat, Vec3, vec3};

pub const ROOT: usize = 0;
pub const HIPS: usize = 1;
pub const SPINE: usize = 2;
pub const CHEST: usize = 3;
pub const UPPER_CHEST: usize = 4;
pub const NECK: usize = 5;
pub const HEAD: usize = 6;
// The left limbs. `Side::joint` finds their twins.
pub const SHOULDER: usize = 7;
pub const UPPER_ARM: usize = 8;
pub const FOREARM: usize = 9;
pub const HAND: usize = 10;
pub const THIGH: usize = 11;
pub const SHIN: usize = 12;
pub const FOOT: usize = 13;
pub const TOE: usize = 14;

const LIMB_JOINTS: usize = 8;
pub const JOINTS: usize = SHOULDER + 2 * LIMB_JOINTS;

/// Distances down the arm from the shoulder's ball.
pub const ELBOW: f32 = 0.29;
pub const WRIST: f32 = 0.545;

const ARM_ORIGIN: Vec3 = vec3(0.192, 1.44, -0.018);

const TREE: [(&str, Option<usize>); SHOULDER + LIMB_JOINTS] = [
    ("root", None),
    ("hips", Some(ROOT)),
    ("spine", Some(HIPS)),
    ("chest", Some(SPINE)),
    ("upper_chest", Some(CHEST)),
    ("neck", Some(UPPER_CHEST)),
    ("head", Some(NECK)),
    ("shoulder", Some(UPPER_CHEST)),
    ("upper_arm", Some(SHOULDER)),
    ("forearm", Some(UPPER_ARM)),
    ("hand", Some(FOREARM)),
    ("thigh", Some(HIPS)),
    ("shin", Some(THIGH)),
    ("foot", Some(SHIN)),
    ("toe", Some(FOOT)),
];

/// Everything is described for the left side and mirrored for the right.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// This side's twin of a left joint; a central joint is its own.
    pub fn joint(self, left: usize) -> usize {
        match self {
            Side::Right if left >= SHOULDER => left + LIMB_JOINTS,
            _ => left,
        }
    }

    pub fn point(self, p: Vec3) -> Vec3 {
        match self {
            Side::Left => p,
            Side::Right => p.with_x(-p.x),
        }
    }

    pub fn rotation(self, q: Quat) -> Quat {
        match self {
            Side::Left => q,
            Side::Right => Quat::from_xyzw(q.x, -q.y, -q.z, q.w),
        }
    }
}

fn side_and_left_twin(joint: usize) -> (Side, usize) {
    if joint < TREE.len() {
        (Side::Left, joint)
    } else {
        (Side::Right, joint - LIMB_JOINTS)
    }
}

pub fn name(joint: usize) -> String {
    let (side, left) = side_and_left_twin(joint);
    let suffix = match side {
        _ if left < SHOULDER => "",
        Side::Left => ".L",
        Side::Right => ".R",
    };
    format!("{}{suffix}", TREE[left].0)
}

/// Parents come before their children.
pub fn parent(joint: usize) -> Option<usize> {
    let (side, left) = side_and_left_twin(joint);
    TREE[left].1.map(|parent| side.joint(parent))
}

/// The rest position in model space.
pub fn rest(joint: usize) -> Vec3 {
    let (side, left) = side_and_left_twin(joint);
    side.point(match left {
        ROOT => Vec3::ZERO,
        HIPS => vec3(0.0, 0.98, 0.0),
        SPINE => vec3(0.0, 1.08, -0.005),
        CHEST => vec3(0.0, 1.2, -0.01),
        UPPER_CHEST => vec3(0.0, 1.33, -0.015),
        NECK => vec3(0.0, 1.51, -0.025),
        HEAD => vec3(0.0, 1.615, -0.008),
        SHOULDER => vec3(0.035, 1.455, -0.005),
        UPPER_ARM => ARM_ORIGIN,
        FOREARM => ARM_ORIGIN + arm_rest() * vec3(0.0, -ELBOW, 0.0),
        HAND => ARM_ORIGIN + arm_rest() * vec3(0.0, -WRIST, 0.0),
        THIGH => vec3(0.09, 0.935, 0.0),
        SHIN => vec3(0.105, 0.51, 0.005),
        FOOT => vec3(0.12, 0.085, -0.02),
        TOE => vec3(0.12, 0.022, 0.112),
        _ => unreachable!("no joint {joint}"),
    })
}

/// The rest position relative to the parent.
pub fn offset(joint: usize) -> Vec3 {
    rest(joint) - parent(joint).map_or(Vec3::ZERO, rest)
}

/// Turns a hanging left arm, palm in and thumb forward, to its rest direction.
pub fn arm_rest() -> Quat {
    Quat::from_rotation_z(45f32.to_radians())
}

/// A model-space point in the frame of the hanging left arm, whose shoulder is the origin.
pub fn arm_space(p: Vec3) -> Vec3 {
    arm_rest().inverse() * (p - ARM_ORIGIN)
}
