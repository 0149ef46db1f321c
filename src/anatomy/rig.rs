//! All that is known of one humanoid, and reading and laying out its postures.

use glam::Vec3;

use super::bones::{self, LEGS, TOES};
use super::figure::{Figure, Link};
use super::followers::Followers;
use super::name_hints::BodyPart;
use super::posture::Posture;
use super::stance::Stance;
use super::surface::{Region, Surface};
use super::survey::Survey;
use crate::model::Model;
use crate::pose::ModelPose;
use crate::skeleton::Skeleton;

/// How far standing on tiptoe may lift the ball of a foot, in leg lengths.
const TIPTOE: f32 = 0.05;

#[derive(Debug)]
pub(crate) struct Rig {
    pub model: Model,
    pub figure: Figure,
    pub stance: Stance,
    pub surface: Surface,
    /// The bones after the hips, each after its carrier.
    pub bones: Vec<Link>,
    pub followers: Vec<Link>,
    /// By node: whether it is a joint, and the bone whose own skin it carries.
    pub is_joint: Vec<bool>,
    pub skin_bones: Vec<Option<usize>>,
    /// The joint above the hips that carries root motion, if there is one.
    pub root: Option<usize>,
    pub leg_length: f32,
}

impl Rig {
    pub fn new(survey: &Survey<'_>, figure: Figure, stance: Stance, followers: Followers) -> Self {
        Self {
            model: survey.model.clone(),
            surface: Surface::new(survey, &figure, &stance, &followers),
            bones: figure.links(),
            followers: followers.links,
            is_joint: survey.is_joint.clone(),
            skin_bones: followers.bones,
            root: root(survey, &figure, &stance),
            leg_length: figure.leg_length(&stance.pose),
            figure,
            stance,
        }
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.model.skeleton()
    }

    /// The hips, the other bones, and the joint that turns the thighs.
    pub fn body(&self) -> impl Iterator<Item = usize> {
        let bones = self.bones.iter().map(|link| link.node);
        bones.chain([self.figure.hips(), self.figure.pelvis])
    }

    /// The point between the thighs.
    pub fn pelvis(&self, posture: &Posture) -> Vec3 {
        let [left, right] = LEGS.map(|leg| posture.positions[self.figure.required(leg[0])]);
        left.midpoint(right)
    }

    pub fn standing_pelvis(&self) -> Vec3 {
        self.figure.between(&self.stance.pose, LEGS)
    }

    /// How far a joint is above where it stands.
    pub fn lift(&self, node: usize, posture: &Posture) -> f32 {
        posture.positions[node].y - self.stance.at(node).y
    }

    /// How far a foot is from bearing weight. A big boot whose tip scrapes the floor as it swings
    /// is still well above it.
    pub fn bearing_height(&self, side: usize, posture: &Posture) -> f32 {
        let sole = self.surface.height(Region::Foot(side), posture);
        let [ankle, toes] =
            [LEGS[side][2], bones::sided(side, TOES)].map(|bone| self.figure.nodes[bone]);
        ankle.zip(toes).map_or(sole, |(ankle, toes)| {
            let joints = self.lift(ankle, posture).min(self.lift(toes, posture));
            sole.max(joints - TIPTOE * self.leg_length)
        })
    }

    /// The body and the root, as a pose of the skeleton has them.
    pub fn posture(&self, pose: &ModelPose) -> Posture {
        Posture::of(&self.stance, pose, self.body().chain(self.root))
    }

    /// Whether two postures are nearly alike, wherever they are.
    pub fn has_same_shape(&self, a: &Posture, b: &Posture) -> bool {
        let shape = |posture: &Posture, node: usize| {
            posture.turns[self.figure.pelvis].conjugate()
                * (posture.positions[node] - self.pelvis(posture))
        };
        self.body()
            .all(|node| shape(a, node).distance(shape(b, node)) < 0.03 * self.leg_length)
    }

    /// Places each bone on its carrier, from the hips outwards.
    pub fn lay_out(&self, posture: &mut Posture) {
        posture.place(&self.stance, &self.bones);
    }
}

/// Of the joints above the hips, the one that has the name, or is on the floor, or is nearest.
fn root(survey: &Survey<'_>, figure: &Figure, stance: &Stance) -> Option<usize> {
    let is_named = |&node: &usize| survey.hints[node].is(BodyPart::Root);
    let is_plainly_named = |node: usize| survey.hints[node].words == ["root"];
    let above = survey.skeleton.ancestors(figure.hips());
    let joints = above.take_while(|&node| survey.is_joint[node] || is_plainly_named(node));
    let height = |node: usize| (stance.at(node).y - stance.likely_floor(figure)).abs();
    let on_floor = |&node: &usize| height(node) < 0.2 * figure.leg_length(&stance.pose);
    let named = joints.clone().filter(on_floor).find(is_named);
    named
        .or(joints.clone().find(on_floor))
        .or(joints.clone().next())
}
