//! All that is known of one humanoid, and reading and laying out its postures.

use glam::{Affine3A, Vec3};

use super::bones::{self, LEGS, TOES};
use super::figure::{Figure, Link};
use super::followers::Followers;
use super::geometry::{position_of, rotation_of};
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
        let upright = Affine3A::from_quat(self.stance.facing.conjugate());
        let mut posture = Posture::new(self.stance.pose.len());
        for node in self.body().chain(self.root) {
            let transform = upright * pose.transform(node);
            posture.positions[node] = position_of(transform);
            posture.turns[node] =
                rotation_of(transform) * rotation_of(self.stance.pose[node]).conjugate();
        }
        posture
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
        self.place(&self.bones, posture);
    }

    pub fn place(&self, links: &[Link], posture: &mut Posture) {
        for &Link { node, carrier } in links {
            let offset = self.stance.at(node) - self.stance.at(carrier);
            posture.positions[node] = posture.positions[carrier] + posture.turns[carrier] * offset;
        }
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
