//! Humanoids that differ in every way that real ones do, and a clip to play on them.

use fastrand::Rng;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::support::rigs;

/// Hips, spine, head, and then the left shoulder, arm, hand, leg, foot and toes, with `{}` for the side.
pub struct Names(pub [&'static str; 11], pub [&'static str; 2]);

pub const MIXAMO: Names = Names(
    [
        "mixamorig:Hips",
        "mixamorig:Spine",
        "mixamorig:Head",
        "mixamorig:{}Shoulder",
        "mixamorig:{}Arm",
        "mixamorig:{}ForeArm",
        "mixamorig:{}Hand",
        "mixamorig:{}UpLeg",
        "mixamorig:{}Leg",
        "mixamorig:{}Foot",
        "mixamorig:{}ToeBase",
    ],
    ["Left", "Right"],
);
pub const READY_PLAYER_ME: Names = Names(
    [
        "Hips",
        "Spine",
        "Head",
        "{}Shoulder",
        "{}Arm",
        "{}ForeArm",
        "{}Hand",
        "{}UpLeg",
        "{}Leg",
        "{}Foot",
        "{}ToeBase",
    ],
    ["Left", "Right"],
);
pub const UNREAL: Names = Names(
    [
        "pelvis",
        "spine_0",
        "head",
        "clavicle_{}",
        "upperarm_{}",
        "lowerarm_{}",
        "hand_{}",
        "thigh_{}",
        "calf_{}",
        "foot_{}",
        "ball_{}",
    ],
    ["l", "r"],
);
pub const RIGIFY: Names = Names(
    [
        "DEF-spine",
        "DEF-spine.00",
        "DEF-head",
        "DEF-shoulder.{}",
        "DEF-upper_arm.{}",
        "DEF-forearm.{}",
        "DEF-hand.{}",
        "DEF-thigh.{}",
        "DEF-shin.{}",
        "DEF-foot.{}",
        "DEF-toe.{}",
    ],
    ["L", "R"],
);
pub const NAMELESS: Names = Names(
    [
        "a", "b", "c", "d{}", "e{}", "f{}", "g{}", "h{}", "i{}", "j{}", "k{}",
    ],
    ["0", "1"],
);

pub struct Figure {
    pub model: Model,
    /// Left arm, right arm, left leg, right leg: the upper, lower and end joints.
    pub limbs: [[usize; 3]; 4],
    pub toes: [usize; 2],
    pub facing: Quat,
}

pub const ROOT: usize = 1;
pub const HIPS: usize = 2;

/// With random size, proportions, joint axes, armature, spine length, facing and droop of the arms.
pub fn figure(rng: &mut Rng, Names(names, sides): &Names, twist_joints: bool) -> Figure {
    let (size, facing) = (
        [0.4, 1.0, 100.0][rng.usize(..3)],
        Quat::from_rotation_y(f32::from(rng.u8(..4)) * 90_f32.to_radians()),
    );
    let armature = Transform::new(
        Vec3::ZERO,
        rigs::rotation(rng),
        Vec3::splat([0.01, 1.0][rng.usize(..2)]),
    );
    let [thigh, shin, arm, width, droop] = [0.35..0.5, 0.3..0.45, 0.24..0.33, 0.07..0.15, 0.0..0.9]
        .map(|range| range.start + rng.f32() * (range.end - range.start));
    let spine_joints = rng.u8(2..6);
    let (mut nodes, mut placed) = (vec![Node::new("Armature", None, armature)], vec![armature]);
    let mut add = |name: String, parent: usize, position: Vec3| {
        placed.push(Transform::new(
            facing * position * size,
            rigs::rotation(rng),
            armature.scale,
        ));
        nodes.push(Node::new(
            name,
            Some(parent),
            placed[parent].inverse() * placed[nodes.len()],
        ));
        nodes.len() - 1
    };
    let pelvis = Vec3::Y * (0.08 + shin + thigh);
    add("root".into(), 0, Vec3::ZERO);
    add(names[0].into(), ROOT, pelvis + Vec3::Y * 0.04);
    let chest = (1..=spine_joints).fold(HIPS, |below, i| {
        add(
            format!("{}{i}", names[1]),
            below,
            pelvis + Vec3::Y * (0.05 + 0.35 * f32::from(i) / f32::from(spine_joints)),
        )
    });
    let neck = add("neck".into(), chest, pelvis + Vec3::Y * 0.55);
    add(names[2].into(), neck, pelvis + Vec3::Y * 0.65);

    let (mut limbs, mut toes) = ([[0; 3]; 4], [0; 2]);
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        let name = |part: usize| names[part].replace("{}", sides[side]);
        let shoulder = add(name(3), chest, pelvis + Vec3::new(0.04 * sign, 0.48, 0.0));
        let reach = Vec3::new(sign * f32::cos(droop), -f32::sin(droop), 0.0) * arm;
        let arm =
            [0.0, 1.0, 2.0].map(|along| pelvis + Vec3::new(0.18 * sign, 0.48, 0.0) + reach * along);
        let leg =
            [0.0, thigh, thigh + shin].map(|down| pelvis + Vec3::new(width * sign, -down, 0.0));
        for (limb, mut parent, first, points) in
            [(side, shoulder, 4, arm), (2 + side, HIPS, 7, leg)]
        {
            for (place, &point) in points.iter().enumerate() {
                if twist_joints && place > 0 {
                    parent = add(
                        name(first + place - 1) + ".001",
                        parent,
                        point.midpoint(points[place - 1]),
                    );
                }
                parent = add(name(first + place), parent, point);
                limbs[limb][place] = parent;
            }
        }
        toes[side] = add(
            name(10),
            limbs[2 + side][2],
            Vec3::new(width * sign, 0.02, 0.14),
        );
    }
    Figure {
        model: Model::new(&Skeleton::new(nodes).unwrap(), Vec::new(), Vec::new()).unwrap(),
        limbs,
        toes,
        facing,
    }
}

impl Figure {
    /// A node's position, with the character turned to face +z.
    pub fn position(&self, pose: &Pose, node: usize) -> Vec3 {
        self.facing.conjugate() * Vec3::from(pose.model_transform(node).translation)
    }

    pub fn rest_position(&self, node: usize) -> Vec3 {
        self.position(&Pose::new(self.model.skeleton()), node)
    }

    pub fn leg_length(&self) -> f32 {
        self.rest_position(self.limbs[2][0])
            .distance(self.rest_position(self.limbs[2][2]))
    }

    /// Over one second it travels two leg lengths, flails its arms and sinks on flat feet.
    pub fn dance(&self, rng: &mut Rng) -> Clip {
        let (skeleton, rest) = (self.model.skeleton(), Pose::new(self.model.skeleton()));
        let local_axis = |node: usize, axis: Vec3| {
            rest.model_transform(node)
                .inverse()
                .transform_vector3(self.facing * axis)
        };
        let times = || (0..=30).map(|key| key as f32 / 30.0);
        let turn = |node: usize, axis: Vec3, angle: f32| {
            let axis = local_axis(node, axis).normalize();
            Channel::rotations(
                node,
                times().map(|time| {
                    (
                        time,
                        skeleton.rest(node).rotation * Quat::from_axis_angle(axis, angle * time),
                    )
                }),
            )
        };
        let shift = |node: usize, by: &dyn Fn(f32) -> Vec3| {
            Channel::translations(
                node,
                times().map(|time| {
                    (
                        time,
                        skeleton.rest(node).translation
                            + local_axis(
                                skeleton.parent(node).unwrap(),
                                by(time) * self.leg_length(),
                            ),
                    )
                }),
            )
        };
        let mut channels = vec![
            shift(ROOT, &|time| Vec3::Z * 2.0 * time),
            shift(HIPS, &|time| Vec3::Y * (f32::cos(0.9 * time) - 1.0)),
            turn(HIPS + 1, Vec3::Y, 0.6),
        ];
        for [thigh, shin, foot] in [self.limbs[2], self.limbs[3]] {
            channels.extend([
                turn(thigh, Vec3::X, -0.9),
                turn(shin, Vec3::X, 1.8),
                turn(foot, Vec3::X, -0.9),
            ]);
        }
        channels.extend(
            self.limbs[..2]
                .as_flattened()
                .iter()
                .map(|&joint| turn(joint, rigs::vector(rng), 2.0)),
        );
        Clip::new("dance", skeleton, channels).unwrap()
    }
}
