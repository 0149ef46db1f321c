//! The humanoid bones, numbered. Their names are VRM 1.0's. The spine and neck are not among them:
//! they are whatever lies between the hips, the chest and the head.

use std::sync::LazyLock;

pub(crate) const HIPS: usize = 0;
/// The last joint of the spine, which carries the arms and the neck.
pub(crate) const CHEST: usize = 1;
pub(crate) const HEAD: usize = 2;
const CENTRAL: [&str; 3] = ["hips", "upperChest", "head"];

/// Offsets within a side's bones.
pub(crate) const SHOULDER: usize = 0;
const ARM: [usize; 3] = [1, 2, 3];
const LEG: [usize; 3] = [4, 5, 6];
pub(crate) const TOES: usize = 7;
const LIMB_NAMES: [&str; 8] = [
    "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes",
];

pub(crate) const THUMB: usize = 0;
pub(crate) const INDEX: usize = 1;
pub(crate) const MIDDLE: usize = 2;
pub(crate) const RING: usize = 3;
pub(crate) const LITTLE: usize = 4;
pub(crate) const FINGERS: usize = 5;
const FINGER_NAMES: [&str; FINGERS] = ["Thumb", "Index", "Middle", "Ring", "Little"];

const PER_SIDE: usize = LIMB_NAMES.len() + 3 * FINGERS;
pub(crate) const COUNT: usize = CENTRAL.len() + 2 * PER_SIDE;

/// Each bone's node, where the rig has one.
pub(crate) type Nodes = [Option<usize>; COUNT];

/// The character's left is side 0.
pub(crate) const SIDES: [usize; 2] = [0, 1];

pub(crate) const fn sided(side: usize, offset: usize) -> usize {
    CENTRAL.len() + side * PER_SIDE + offset
}

/// A finger's bones, from the wrist outwards.
pub(crate) const fn finger(side: usize, finger: usize) -> [usize; 3] {
    let first = LIMB_NAMES.len() + 3 * finger;
    limb(side, [first, first + 1, first + 2])
}

/// The same bone on the other side; a central bone is its own.
pub(crate) fn opposite(bone: usize) -> usize {
    bone.checked_sub(CENTRAL.len()).map_or(bone, |place| {
        CENTRAL.len() + (place + PER_SIDE) % (2 * PER_SIDE)
    })
}

const fn limb(side: usize, [upper, lower, end]: [usize; 3]) -> [usize; 3] {
    [sided(side, upper), sided(side, lower), sided(side, end)]
}

pub(crate) const ARMS: [[usize; 3]; 2] = [limb(0, ARM), limb(1, ARM)];
pub(crate) const LEGS: [[usize; 3]; 2] = [limb(0, LEG), limb(1, LEG)];
/// With the hips, the bones that every humanoid has.
pub(crate) const LIMBS: [[usize; 3]; 4] = [ARMS[0], ARMS[1], LEGS[0], LEGS[1]];

/// Every bone's name, in order.
pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
    (0..COUNT).map(name)
}

pub(crate) fn name(bone: usize) -> &'static str {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut names = Vec::from(CENTRAL.map(str::to_owned));
        for side in ["left", "right"] {
            names.extend(LIMB_NAMES.map(|name| format!("{side}{name}")));
            for finger in FINGER_NAMES {
                let joints = if finger == "Thumb" {
                    ["Metacarpal", "Proximal", "Distal"]
                } else {
                    ["Proximal", "Intermediate", "Distal"]
                };
                names.extend(joints.map(|joint| format!("{side}{finger}{joint}")));
            }
        }
        names
    });
    &NAMES[bone]
}
