//! Two clips in which the mannequin gets up, made from a few postures with model-space setters and IK.
//! A game would have an animator's.

use sinew::glam::{Quat, Vec3, vec3};
use sinew::rigging::{TwoBone, TwoBoneOptions};
use sinew::{Channel, Clip, Error, Pose, Skeleton};

pub const FROM_BACK: &str = "GetUpFromBack";
pub const FROM_FRONT: &str = "GetUpFromFront";
const SECONDS_A_POSTURE: f32 = 0.7;
const KEYS_A_POSTURE: u8 = 21;

/// Of the left side, which the right mirrors.
#[derive(Clone, Copy)]
struct Posture {
    hips: Vec3,
    hand: Vec3,
    foot: Vec3,
    /// How far forward the hips, the chest and the foot lean, in degrees.
    leans: Vec3,
}

const fn posture(hips: Vec3, hand: Vec3, foot: Vec3, leans: Vec3) -> Posture {
    Posture {
        hips,
        hand,
        foot,
        leans,
    }
}

const STANDING: Posture = posture(
    vec3(0.0, 0.97, 0.0),
    vec3(0.27, 0.9, 0.04),
    vec3(0.14, 0.08, 0.0),
    Vec3::ZERO,
);
/// Lying, sitting, crouching and standing.
const ON_BACK: [Posture; 4] = [
    posture(
        vec3(0.0, 0.12, -0.45),
        vec3(0.36, 0.05, -0.5),
        vec3(0.14, 0.08, 0.42),
        vec3(-90.0, -88.0, -70.0),
    ),
    posture(
        vec3(0.0, 0.14, -0.45),
        vec3(0.3, 0.08, -0.62),
        vec3(0.14, 0.08, 0.0),
        vec3(-45.0, -10.0, 0.0),
    ),
    posture(
        vec3(0.0, 0.42, -0.22),
        vec3(0.24, 0.5, 0.36),
        vec3(0.14, 0.08, 0.0),
        vec3(25.0, 55.0, 0.0),
    ),
    STANDING,
];
/// Lying, on all fours, crouching and standing.
const ON_FRONT: [Posture; 4] = [
    posture(
        vec3(0.0, 0.13, 0.4),
        vec3(0.36, 0.06, 0.8),
        vec3(0.14, 0.12, -0.47),
        vec3(90.0, 88.0, 120.0),
    ),
    posture(
        vec3(0.0, 0.52, 0.25),
        vec3(0.27, 0.06, 0.8),
        vec3(0.14, 0.15, -0.2),
        vec3(88.0, 88.0, 80.0),
    ),
    posture(
        vec3(0.0, 0.48, -0.12),
        vec3(0.25, 0.26, 0.42),
        vec3(0.14, 0.08, 0.0),
        vec3(45.0, 72.0, 0.0),
    ),
    STANDING,
];

pub fn clips(skeleton: &Skeleton) -> Result<[Clip; 2], Error> {
    Ok([
        clip(FROM_BACK, skeleton, &ON_BACK)?,
        clip(FROM_FRONT, skeleton, &ON_FRONT)?,
    ])
}

fn clip(name: &str, skeleton: &Skeleton, postures: &[Posture]) -> Result<Clip, Error> {
    let mut poses = Vec::new();
    for pair in postures.windows(2) {
        for key in 0..KEYS_A_POSTURE {
            poses.push(
                pair[0]
                    .towards(&pair[1], f32::from(key) / f32::from(KEYS_A_POSTURE))
                    .pose(skeleton)?,
            );
        }
    }
    poses.push(STANDING.pose(skeleton)?);
    let times = (0_u8..).map(|key| f32::from(key) * SECONDS_A_POSTURE / f32::from(KEYS_A_POSTURE));
    let keys = |node: usize| {
        times
            .clone()
            .zip(&poses)
            .map(move |(time, pose)| (time, pose.local(node)))
    };
    let hips = skeleton.find("hips")?;
    let turns = skeleton.subtree(hips).map(|node| {
        Channel::rotations(node, keys(node).map(|(time, local)| (time, local.rotation)))
    });
    let travel = Channel::translations(
        hips,
        keys(hips).map(|(time, local)| (time, local.translation)),
    );
    Ok(Clip::new(name, skeleton, turns.chain([travel]))?.with_looping(false))
}

impl Posture {
    fn towards(&self, next: &Self, share: f32) -> Self {
        let eased = share * share * (3.0 - 2.0 * share);
        let mix = |part: fn(&Self) -> Vec3| part(self).lerp(part(next), eased.midpoint(share));
        posture(
            mix(|own| own.hips),
            mix(|own| own.hand),
            mix(|own| own.foot),
            mix(|own| own.leans),
        )
    }

    fn pose(&self, skeleton: &Skeleton) -> Result<Pose, Error> {
        let rest = Pose::new(skeleton);
        let mut pose = rest.clone();
        let lean = |pose: &mut Pose, name: &str, degrees: f32| -> Result<(), Error> {
            let node = skeleton.find(name)?;
            pose.set_model_rotation(
                node,
                Quat::from_rotation_x(degrees.to_radians()) * rest.model_rotation(node),
            );
            Ok(())
        };
        let [hips, chest, foot] = self.leans.to_array();
        pose.set_model_position(skeleton.find("hips")?, self.hips);
        for (name, degrees) in [
            ("hips", hips),
            ("spine", hips.midpoint(chest)),
            ("chest", chest),
            ("head", 0.75 * chest),
        ] {
            lean(&mut pose, name, degrees)?;
        }
        for (side, mirror) in [("L", Vec3::ONE), ("R", vec3(-1.0, 1.0, 1.0))] {
            // Knees bend forwards, and elbows backwards and out.
            for (end, target, bend, splay) in [
                ("foot", self.foot, 1.0, 0.1),
                ("hand", self.hand, -1.0, 0.6),
            ] {
                let limb = TwoBone::ending_at(skeleton, format!("{end}.{side}"))?;
                let root = pose.model_position(limb.joints()[0]);
                let target = target * mirror;
                let pole = root
                    + (target - root).normalize().cross(Vec3::X) * bend
                    + Vec3::X * splay * mirror;
                limb.solve(&mut pose, target, TwoBoneOptions::default().with_pole(pole));
            }
            lean(&mut pose, &format!("foot.{side}"), foot)?;
        }
        Ok(pose)
    }
}
