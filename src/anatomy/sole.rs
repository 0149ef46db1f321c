//! The underside of a foot: where its heel, its ball and the tip of its toes are.

use glam::{Affine3A, Vec3};

use super::bones::{self, LEGS, TOES};
use super::humanoid::Humanoid;
use super::survey::visit_vertices;
use crate::math::easing::smoothstep;
use crate::math::level::heading_of;
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// The skin within this share of a leg of a foot's lowest is its sole.
const THICKNESS: f32 = 0.02;
/// In leg lengths, how near to the lowest a point must be to bear weight, on the ground and in the middle of a swing.
pub(crate) const BEARING: [f32; 2] = [0.004, 0.25];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sole {
    pub ankle: usize,
    pub toes: Option<usize>,
    pub leg_length: f32,
    /// The heel in the ankle's space, and the ball and the tip in that of the toes, or without any of the ankle.
    pub points: [Vec3; 3],
    /// How far each is ahead of the ankle while the foot is flat.
    pub reaches: [f32; 3],
    pub half_width: f32,
    /// In the ankle's space. It tells the heading however far the foot is pitched.
    pub left: Vec3,
}

/// A foot in one pose, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PosedSole {
    /// The heel, the ball and the tip.
    pub points: [Vec3; 3],
    pub forward: Vec3,
    /// The height of the lowest point.
    pub lowest: f32,
}

impl PosedSole {
    pub fn heading(&self) -> f32 {
        heading_of(self.forward)
    }
}

impl Sole {
    /// Of any creature, whose rest pose stands on the floor. Without a model, it goes by the joints.
    pub fn at_rest(
        skeleton: &Skeleton,
        model: Option<&Model>,
        ankle: usize,
        leg_length: f32,
    ) -> Self {
        let rest = Pose::new(skeleton);
        let at = |node: usize| rest.model_transform(node);
        let toes = skeleton
            .children(ankle)
            .min_by(|&a, &b| at(a).translation.y.total_cmp(&at(b).translation.y));
        let mut skin = Vec::new();
        if let Some(model) = model {
            let mut is_foot = vec![false; skeleton.node_count()];
            skeleton
                .subtree(ankle)
                .for_each(|node| is_foot[node] = true);
            skin = skin_of(model, &is_foot, at);
        }
        Self::new(ankle, toes, leg_length, at, &skin)
    }

    /// As the humanoid stands, whatever its rest pose.
    pub fn of_humanoid(humanoid: &Humanoid, side: usize) -> Self {
        let rig = &*humanoid.rig;
        let (skeleton, ankle) = (humanoid.skeleton(), rig.figure.required(LEGS[side][2]));
        let toes = rig.figure.nodes[bones::sided(side, TOES)]
            .filter(|&toes| skeleton.is_above(ankle, toes));
        let mut is_foot = vec![false; skeleton.node_count()];
        let tops = rig
            .figure
            .foot(side)
            .flat_map(|bone| humanoid.loose_on(bone).chain([bone]));
        tops.flat_map(|top| skeleton.subtree(top))
            .for_each(|node| is_foot[node] = true);
        let at = |node: usize| rig.stance.pose[node];
        Self::new(
            ankle,
            toes,
            rig.leg_length,
            at,
            &skin_of(&rig.model, &is_foot, at),
        )
    }

    /// `at` gives each node while the foot is flat, and `skin` its vertices then.
    fn new(
        ankle: usize,
        toes: Option<usize>,
        leg_length: f32,
        at: impl Fn(usize) -> Affine3A,
        skin: &[Vec3],
    ) -> Self {
        let under = Vec3::from(at(ankle).translation);
        let to_toes = (Vec3::from(at(toes.unwrap_or(ankle)).translation) - under).with_y(0.0);
        let forward = if to_toes.length() > 0.02 * leg_length {
            to_toes.normalize()
        } else {
            Vec3::Z
        };
        let (left, ball) = (Vec3::Y.cross(forward), to_toes.length());
        let floor = skin
            .iter()
            .map(|vertex| vertex.y)
            .reduce(f32::min)
            .unwrap_or(0.0);
        let span = |axis: Vec3| {
            let low = skin
                .iter()
                .filter(|vertex| vertex.y <= floor + THICKNESS * leg_length);
            let along = low.map(|&vertex| [(vertex - under).dot(axis); 2]);
            along.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        };
        let guessed_tip = (1.3 * ball).max(ball + 0.08 * leg_length * f32::from(ball > 0.0));
        let [heel, tip] = span(forward).unwrap_or([-0.4 * ball, guessed_tip]);
        let [right_edge, left_edge] = span(left).unwrap_or([-0.3 * ball, 0.3 * ball]);
        let reaches = [
            heel,
            if ball > 0.02 * leg_length {
                ball.min(tip).max(heel)
            } else {
                tip
            },
            tip,
        ];
        let into = |node: usize| {
            Some(at(node).inverse())
                .filter(Affine3A::is_finite)
                .unwrap_or_default()
        };
        let carriers = [ankle, toes.unwrap_or(ankle), toes.unwrap_or(ankle)];
        Self {
            points: [0, 1, 2].map(|point| {
                into(carriers[point])
                    .transform_point3(under.with_y(floor) + forward * reaches[point])
            }),
            half_width: 0.5 * (left_edge - right_edge),
            left: into(ankle).transform_vector3(left),
            ankle,
            toes,
            leg_length,
            reaches,
        }
    }

    pub fn read(&self, pose: &Pose) -> PosedSole {
        let [ankle, toes] =
            [self.ankle, self.toes.unwrap_or(self.ankle)].map(|node| pose.model_transform(node));
        let points = [
            ankle.transform_point3(self.points[0]),
            toes.transform_point3(self.points[1]),
            toes.transform_point3(self.points[2]),
        ];
        let forward = ankle
            .transform_vector3(self.left)
            .cross(Vec3::Y)
            .normalize_or(Vec3::Z);
        PosedSole {
            points,
            forward,
            lowest: points[0].y.min(points[1].y).min(points[2].y),
        }
    }

    /// The foot's *base*: the floor under its ankle, were it laid flat about the point that bears on the ground. So the base of a
    /// foot that rolls from heel to toe stands still. `swing` is how far through a swing it is, or 0; in the air all points
    /// count, so that the base does not jerk as the foot tips.
    ///
    /// This is the footbase of Rune Skovbo Johansen's "Automated Semi-Procedural Animation for Character Locomotion".
    pub fn base(&self, posed: &PosedSole, swing: f32) -> Vec3 {
        let within = |softness: f32| {
            let (mut sum, mut total, per_height) =
                (Vec3::ZERO, 0.0, (softness * self.leg_length).recip());
            for (&point, reach) in posed.points.iter().zip(self.reaches) {
                let share = (1.0 - (point.y - posed.lowest) * per_height).max(0.0);
                sum += (point - posed.forward * reach) * (share * share);
                total += share * share;
            }
            sum * total.recip()
        };
        match smoothstep(0.0, 0.4, swing.min(1.0 - swing)) {
            0.0 => within(BEARING[0]),
            share => within(BEARING[0]).lerp(within(BEARING[1]), share),
        }
    }
}

/// The vertices that the marked nodes move most.
fn skin_of(model: &Model, is_foot: &[bool], at: impl Fn(usize) -> Affine3A) -> Vec<Vec3> {
    let frames = Vec::from_iter((0..is_foot.len()).map(|node| is_foot[node].then(|| at(node))));
    let mut skin = Vec::new();
    visit_vertices(model, is_foot, |vertex| {
        let heaviest = &vertex.influences[0];
        skin.extend(frames[heaviest.node].map(|frame| frame.transform_point3(heaviest.position)));
    });
    skin
}
