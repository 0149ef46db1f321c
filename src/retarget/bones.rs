//! The humanoid bones, numbered. Their names are VRM 1.0's. The spine and neck are not among them:
//! they are whatever lies between the hips, the arms and the head.

pub(super) const HIPS: usize = 0;
pub(super) const HEAD: usize = 1;
const CENTRAL: [&str; 2] = ["hips", "head"];

/// Offsets within a side's bones.
pub(super) const SHOULDER: usize = 0;
pub(super) const ARM: [usize; 3] = [1, 2, 3];
pub(super) const LEG: [usize; 3] = [4, 5, 6];
pub(super) const TOES: usize = 7;
const LIMB_NAMES: [&str; 8] = [
    "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes",
];
const FINGER_NAMES: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const PER_SIDE: usize = LIMB_NAMES.len() + 3 * FINGER_NAMES.len();

pub(super) const COUNT: usize = CENTRAL.len() + 2 * PER_SIDE;

/// Each bone's node, where the rig has one.
pub(super) type Nodes = [Option<usize>; COUNT];

/// Side 0 is the character's left.
pub(super) const fn sided(side: usize, offset: usize) -> usize {
    CENTRAL.len() + side * PER_SIDE + offset
}

/// Finger 0 is the thumb, and joint 0 the one nearest the wrist.
pub(super) const fn finger(side: usize, finger: usize, joint: usize) -> usize {
    sided(side, LIMB_NAMES.len() + 3 * finger + joint)
}

const fn limb(side: usize, [upper, lower, end]: [usize; 3]) -> [usize; 3] {
    [sided(side, upper), sided(side, lower), sided(side, end)]
}

pub(super) const ARMS: [[usize; 3]; 2] = [limb(0, ARM), limb(1, ARM)];
pub(super) const LEGS: [[usize; 3]; 2] = [limb(0, LEG), limb(1, LEG)];
/// With the hips, the bones that every humanoid has.
pub(super) const LIMBS: [[usize; 3]; 4] = [ARMS[0], ARMS[1], LEGS[0], LEGS[1]];

/// Every bone's name, in order.
pub(super) fn names() -> Vec<String> {
    let of_side = |side: &'static str| {
        let fingers = FINGER_NAMES.into_iter().flat_map(move |finger| {
            let joints = if finger == "Thumb" {
                ["Metacarpal", "Proximal", "Distal"]
            } else {
                ["Proximal", "Intermediate", "Distal"]
            };
            joints.map(|joint| format!("{side}{finger}{joint}"))
        });
        LIMB_NAMES
            .map(|name| format!("{side}{name}"))
            .into_iter()
            .chain(fingers)
    };
    CENTRAL
        .map(str::to_owned)
        .into_iter()
        .chain(of_side("left"))
        .chain(of_side("right"))
        .collect()
}
