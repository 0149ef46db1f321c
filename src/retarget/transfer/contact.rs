//! Bringing to the floor what touches it in the source, and keeping the rest above it.
//!
//! Each region should be as high as the source's, to scale. The pelvis's height can satisfy only
//! one, so the trunk comes first, then knees, feet and hands. The trunk and the pelvis tilt for a
//! second, and the limbs reach for the rest.

use glam::{Quat, Vec3};

use super::pair::Pair;
use crate::anatomy::bones::{self, ARMS, LEGS, SHOULDER, SIDES};
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;
use crate::anatomy::surface::Region;

/// The heights at which each thing has half of its say, in leg lengths.
const FOOT_BEARS: f32 = 0.1;
const FOOT_LEADS: f32 = 0.3;
const HEEL_RAISED: f32 = 0.15;
const LIMB_TOUCHES: f32 = 0.06;
const TRUNK_TOUCHES: f32 = 0.14;
/// The most that the pelvis or the trunk tilts, in radians.
const MOST_TILT: f32 = 0.25;
const MOST_NECK_BEND: f32 = 0.6;
/// How much further than the source's a foot may go through the floor, in leg lengths.
const MOST_SINKING: f32 = 0.02;

/// How far something must rise, and how much that counts.
#[derive(Clone, Copy)]
struct Need {
    rise: f32,
    weight: f32,
}

impl Need {
    /// The rise of whichever touches more firmly.
    fn of_both([a, b]: [Self; 2]) -> Self {
        let firm = [a, b].map(|need| need.weight * need.weight + 1e-30);
        Self {
            rise: (a.rise * firm[0] + b.rise * firm[1]) / (firm[0] + firm[1]),
            weight: a.weight.max(b.weight),
        }
    }

    fn overrule(self, rise: f32) -> f32 {
        rise + (self.rise - rise) * self.weight
    }
}

struct Foot {
    ankle: usize,
    /// Where the ankle should be.
    goal: Vec3,
    /// The lowest that the ankle may be.
    least: f32,
    source_height: f32,
    /// How much say it has in where the pelvis goes: less on tiptoe, while the other is flat.
    say: f32,
}

/// Where a foot went when nothing held it, and how far along the floor it is to be from there.
#[derive(Clone, Copy)]
pub(super) struct Plant {
    pub ankle: Vec3,
    pub correction: Vec3,
}

/// The limbs lift the body by no more than `most_rise`. Gives how far they would.
pub(super) fn settle(
    pair: &Pair,
    from: &Posture,
    to: &mut Posture,
    plants: Option<[Plant; 2]>,
    most_rise: f32,
) -> f32 {
    let contact = Contact { pair, from };
    let mut feet = SIDES.map(|side| contact.foot(side, to));
    for (foot, plant) in feet.iter_mut().zip(plants.into_iter().flatten()) {
        foot.goal = (plant.ankle + plant.correction).with_y(foot.goal.y);
        to.shift(0.5 * plant.correction);
    }
    contact.lift_head(to);
    // The lowest points change as the trunk tilts.
    for _ in 0..2 {
        contact.tilt_trunk(to);
    }
    contact.tilt_pelvis(to, &feet);
    let on_limbs = contact.rise_on_limbs(to, &feet);
    to.shift(Vec3::Y * contact.rise(to, on_limbs.min(most_rise)));
    if !pair.keeps_limbs {
        reach_for_the_floor(&contact, to, &feet, plants.is_some());
    }
    on_limbs
}

fn reach_for_the_floor(
    contact: &Contact<'_>,
    to: &mut Posture,
    feet: &[Foot; 2],
    are_planted: bool,
) {
    let target = &contact.pair.target;
    let figure = &target.figure;
    let surface = &target.surface;
    for (side, foot) in feet.iter().enumerate() {
        let need = contact.foot_need(side, foot, to, LIMB_TOUCHES);
        let height = foot.goal.y - need.rise * (1.0 - need.weight);
        let leg = figure.limb(LEGS[side]);
        let mut goal = foot.goal.with_y(height.max(foot.least));
        if !are_planted {
            goal = swung_if_level(to.positions[leg[0]], to.positions[foot.ankle], goal);
        }
        to.reach(leg, goal, Vec3::Z);

        let arm = figure.limb(ARMS[side]);
        let need = contact.need(Region::Hand(side), to, LIMB_TOUCHES);
        let rise = (need.rise * need.weight).max(-surface.height(Region::Hand(side), to));
        to.reach(arm, to.positions[arm[2]] + Vec3::Y * rise, Vec3::NEG_Z);
    }
    target.lay_out(to);
}

struct Contact<'a> {
    pair: &'a Pair,
    from: &'a Posture,
}

impl Contact<'_> {
    fn source_height(&self, region: Region) -> f32 {
        self.pair.source.surface.height(region, self.from)
    }

    fn need(&self, region: Region, to: &Posture, half: f32) -> Need {
        let height = self.source_height(region);
        Need {
            rise: height.max(0.0) * self.pair.scale - self.pair.target.surface.height(region, to),
            weight: self.pair.touch(height, half),
        }
    }

    /// A tilted foot lifts its ankle by its own length and shape. As far as the source's goes
    /// through the floor instead, so does the target's: its ankle is then what stands.
    fn foot(&self, side: usize, to: &Posture) -> Foot {
        let Pair {
            source,
            target,
            scale,
            ..
        } = self.pair;
        let lift =
            |rig: &Rig, posture: &Posture| rig.lift(rig.figure.required(LEGS[side][2]), posture);
        let source_lift = lift(source, self.from);
        let source_height = source.bearing_height(side, self.from);
        let lift = lift(target, to);
        let height = target.surface.height(Region::Foot(side), to);
        let above_other =
            source_lift - source.lift(source.figure.required(LEGS[1 - side][2]), self.from);
        let source_roll = source_lift - source_height;
        let roll = lift - height;
        let rolled =
            (1.0 + source_height / source_roll.max(0.02 * source.leg_length)).clamp(0.0, 1.0);
        let ankle = target.figure.required(LEGS[side][2]);
        let standing = target.stance.at(ankle).y;
        let goal = standing + roll * rolled + (source_lift - source_roll * rolled) * scale;
        let goal =
            goal.max(standing + roll + source_height * scale - MOST_SINKING * target.leg_length);
        Foot {
            ankle,
            goal: to.positions[ankle].with_y(goal),
            least: goal.min(standing + roll),
            source_height,
            say: self.pair.touch(above_other, HEEL_RAISED),
        }
    }

    /// For a leg that swings to the foot's goal whole, with its knee as it is.
    fn foot_need(&self, side: usize, foot: &Foot, to: &Posture, half: f32) -> Need {
        let hip = to.positions[self.pair.target.figure.required(LEGS[side][0])];
        let leg = to.positions[foot.ankle] - hip;
        let wanted = foot.goal - hip;
        let widening = wanted.with_y(0.0).length_squared() - leg.with_y(0.0).length_squared();
        let steepness = (-leg.y / leg.length().max(f32::MIN_POSITIVE)).max(0.0);
        let swung_up = 0.5 * widening / (-leg.y).max(0.5 * self.pair.target.leg_length);
        Need {
            rise: wanted.y - leg.y - swung_up * (2.0 * steepness).min(1.0),
            weight: self.pair.touch(foot.source_height, half),
        }
    }

    /// What each foot asks of the pelvis.
    fn supports(&self, feet: &[Foot; 2], to: &Posture) -> [Need; 2] {
        SIDES.map(|side| {
            let need = self.foot_need(side, &feet[side], to, FOOT_BEARS);
            Need {
                weight: need.weight * feet[side].say,
                ..need
            }
        })
    }

    /// The most that the body can rise with a foot at its goal.
    fn reach(&self, side: usize, foot: &Foot, to: &Posture) -> Need {
        let [hip, knee, ankle] = self
            .pair
            .target
            .figure
            .limb(LEGS[side])
            .map(|joint| to.positions[joint]);
        let length = hip.distance(knee) + knee.distance(ankle);
        let wanted = foot.goal - hip;
        let drop =
            (length * length - wanted.with_y(0.0).length_squared()).max(0.25 * length * length);
        Need {
            rise: wanted.y + drop.sqrt(),
            weight: self.pair.touch(foot.source_height, LIMB_TOUCHES) * foot.say,
        }
    }

    /// The back, or the head if that would go through the floor first.
    fn upper_body(&self, to: &Posture) -> Need {
        let back = self.need(Region::Back, to, TRUNK_TOUCHES);
        let head_rise = -self.pair.target.surface.height(Region::Head, to);
        Need {
            rise: back.rise.max(head_rise),
            ..back
        }
    }

    /// A head that would keep the back off the floor is raised from the neck.
    fn lift_head(&self, to: &mut Posture) {
        let target = &self.pair.target;
        let Some(&neck) = target.figure.neck.first() else {
            return;
        };
        let back = self.need(Region::Back, to, TRUNK_TOUCHES);
        let (centre, _) = target.surface.ball(Region::Head, to);
        let rise = (self.upper_body(to).rise - back.rise) * back.weight;
        let bend = tilt(centre - to.positions[neck], rise, MOST_NECK_BEND);
        target
            .figure
            .neck
            .iter()
            .for_each(|&node| to.turn(node, bend));
        target.lay_out(to);
    }

    /// For a body that lies on both its seat and its back.
    fn tilt_trunk(&self, to: &mut Posture) {
        let target = &self.pair.target;
        let figure = &target.figure;
        let seat = self.need(Region::Seat, to, TRUNK_TOUCHES);
        let upper = self.upper_body(to);
        let [left, right] = ARMS.map(|arm| to.positions[figure.required(arm[0])]);
        let along = left.midpoint(right) - target.pelvis(to);
        let tilt = tilt(
            along,
            (upper.rise - seat.rise) * upper.weight * seat.weight,
            MOST_TILT,
        );
        let collarbones = SIDES.map(|side| figure.nodes[bones::sided(side, SHOULDER)]);
        let trunk = figure
            .spine
            .iter()
            .chain(&figure.neck)
            .chain(collarbones.iter().flatten());
        trunk.for_each(|&node| to.turn(node, tilt));
        self.turn_hips(to, tilt);
    }

    /// For a body that stands on both feet.
    fn tilt_pelvis(&self, to: &mut Posture, feet: &[Foot; 2]) {
        let [left, right] = self.supports(feet, to);
        let stands = 1.0
            - self
                .pair
                .touch(self.source_height(Region::Seat), TRUNK_TOUCHES);
        let thighs = LEGS.map(|leg| to.positions[self.pair.target.figure.required(leg[0])]);
        let rise = (left.rise - right.rise) * left.weight * right.weight * stands;
        self.turn_hips(to, tilt(thighs[0] - thighs[1], rise, MOST_TILT));
    }

    fn turn_hips(&self, to: &mut Posture, by: Quat) {
        let target = &self.pair.target;
        let pelvis = target.pelvis(to);
        to.turn(target.figure.hips(), by);
        target.lay_out(to);
        to.shift(pelvis - target.pelvis(to));
    }

    fn rise_on_limbs(&self, to: &Posture, feet: &[Foot; 2]) -> f32 {
        let both = |region: fn(usize) -> Region| {
            Need::of_both(SIDES.map(|side| self.need(region(side), to, LIMB_TOUCHES)))
        };
        let lower_foot = feet[0].source_height.min(feet[1].source_height);
        let standing = Need {
            weight: self.pair.touch(lower_foot, FOOT_LEADS),
            ..Need::of_both(self.supports(feet, to))
        };
        let head = self.need(Region::Head, to, LIMB_TOUCHES);
        let needs = [both(Region::Hand), standing, both(Region::Knee), head];
        let rise = needs.iter().fold(0.0, |rise, need| need.overrule(rise));
        SIDES.into_iter().fold(rise, |rise, side| {
            let reach = self.reach(side, &feet[side], to);
            Need {
                rise: rise.min(reach.rise),
                ..reach
            }
            .overrule(rise)
        })
    }

    fn rise(&self, to: &Posture, on_limbs: f32) -> f32 {
        let depth = |region: Region| -self.pair.target.surface.height(region, to);
        let on_limbs = SIDES
            .map(Region::Knee)
            .map(depth)
            .into_iter()
            .fold(on_limbs, f32::max);
        let trunk = Need::of_both([
            self.need(Region::Seat, to, TRUNK_TOUCHES),
            self.upper_body(to),
        ]);
        let depths = [Region::Seat, Region::Back, Region::Head].map(depth);
        depths.into_iter().fold(trunk.overrule(on_limbs), f32::max)
    }
}

/// The turn about a level axis that lifts the end of `lever` by `rise`.
fn tilt(lever: Vec3, rise: f32, most: f32) -> Quat {
    let angle = (rise / lever.length().max(f32::MIN_POSITIVE)).clamp(-most, most);
    Quat::from_scaled_axis(lever.normalize_or_zero().cross(Vec3::Y) * angle)
}

/// A leg that lies along the floor keeps its shape, and its foot goes out or in. One that stands
/// bends its knee.
fn swung_if_level(hip: Vec3, ankle: Vec3, goal: Vec3) -> Vec3 {
    let leg = ankle - hip;
    let drop = hip.y - goal.y;
    let level = leg.with_y(0.0);
    let out = (leg.length_squared() - drop * drop).max(0.0).sqrt();
    let levelness = level.length() / leg.length().max(f32::MIN_POSITIVE);
    let swung = (hip + level.normalize_or_zero() * out).with_y(goal.y);
    let lies = (1.0 - drop.abs() / out.max(f32::MIN_POSITIVE)).clamp(0.0, 0.5);
    goal.lerp(swung, 2.0 * lies * (3.0 * levelness - 0.75).clamp(0.0, 1.0))
}
