//! Where a humanoid's palms are, with the same axes on any rig.

use glam::{Affine3A, Mat3, Vec3};

use super::bones::{self, ARMS, INDEX, LITTLE, MIDDLE, RING};
use super::posture::Posture;
use super::rig::Rig;
use super::surface::Region;

/// By side.
pub(crate) const PALMS: [&str; 2] = ["leftPalm", "rightPalm"];

/// The hand, and in its space the middle of the palm's surface, in model units: +z is along the fingers and +y towards the thumb.
pub(crate) fn palm(rig: &Rig, side: usize) -> (usize, Affine3A) {
    let ([_, elbow, hand], stance) = (rig.figure.limb(ARMS[side]), &rig.stance);
    let knuckle = |finger: usize| {
        rig.figure.nodes[bones::finger(side, finger)[0]].map(|node| stance.at(node))
    };
    let (wrist, forearm) = (stance.at(hand), stance.at(hand) - stance.at(elbow));
    let way = match knuckle(MIDDLE).or(knuckle(INDEX)) {
        Some(knuckle) => 0.75 * (knuckle - wrist),
        None => {
            let (middle, _) = rig
                .surface
                .ball(Region::Hand(side), &Posture::standing(stance));
            (middle - wrist).project_onto(forearm)
        }
    };
    let along = way.try_normalize().unwrap_or(forearm.normalize_or(Vec3::X));
    // Without knuckles, a palm is taken to face down or inwards, with the thumb to the front.
    let across = knuckle(INDEX).zip(knuckle(LITTLE).or(knuckle(RING)));
    let thumbwards = across.map_or(Vec3::Z, |(index, little)| index - little);
    let x = thumbwards
        .cross(along)
        .try_normalize()
        .unwrap_or_else(|| along.any_orthonormal_vector());
    let surface = wrist + way + x * (0.22 * way.length() * [-1.0, 1.0][side]);
    let frame = Affine3A::from_mat3_translation(Mat3::from_cols(x, along.cross(x), along), surface);
    (hand, stance.pose[hand].inverse() * frame)
}
