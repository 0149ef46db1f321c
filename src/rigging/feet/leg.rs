//! One leg of a register of characters: reading it from their poses, and bending it to put its foot in place.

use glam::Vec3;

use super::goal::{Goal, Seen};
use super::hold::Posed;
use super::solver::Leg;
use crate::anatomy::sole::BEARING;
use crate::rigging::ancestry::{Ancestry, Composed};
use crate::rigging::kernels::rigid_limb::{self, Turns};
use crate::simd::*;

/// The share of its length that a leg is stretched to, unless the pose has it straighter. Beyond that a knee snaps.
const STRAIGHT: f32 = 0.945;
/// The same for one that is [flexing](super::flexing) in full.
const FLEXED: f32 = 0.85;
/// The share of its length that a swinging leg folds to, unless the pose has it folded further.
const FOLDED: f32 = 0.35;
/// In radians: the most that a heel rises for a leg to reach, and how much of that the pelvis counts on.
const HEEL_RAISE: [f32; 2] = [0.7, 0.4];
/// The share of a foot's turn that the knee follows.
const KNEE_TURN: f32 = 0.7;

/// The pelvis and the legs as the poses have them, by their places in the ancestry.
pub(super) struct Bones<'a, S: Simd> {
    pub ancestry: &'a Ancestry,
    pub composed: Composed<'a, S>,
    /// As [`space::orientation`](crate::rigging::space) gives them, each with whether no uneven scale distorts it.
    pub orientations: ArenaVec<'a, (WideQuat<S>, Flags<S>)>,
}

/// A leg as the poses have it, and where its foot is to be. It is in model space.
#[derive(Clone, Copy)]
pub(super) struct Reach<S: Simd> {
    pub hip: WideVec3<S>,
    /// How far the ankle may be from the hip with ease, and at all.
    pub lengths: [Floats<S>; 2],
    /// The foot's [base](crate::anatomy::sole::Sole::base), and the height of its lowest point.
    pub base: WideVec3<S>,
    pub lowest: Floats<S>,
    pub heading: Floats<S>,
    /// How far the hip may rise while the foot stays where it was last shown.
    pub held_headroom: Floats<S>,
    posed_ankle: WideVec3<S>,
    /// These go with the foot when it is [moved](Self::move_foot).
    pub ankle: WideVec3<S>,
    pub forward: WideVec3<S>,
    ball: WideVec3<S>,
    tip: WideVec3<S>,
    turn: WideQuat<S>,
}

/// A [`Goal`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Goals<S: Simd> {
    pub base: WideVec3<S>,
    slope: WideVec3<S>,
    steepest_tilt: Floats<S>,
    tilt_share: Floats<S>,
    turn: Floats<S>,
    twist: Floats<S>,
    pub bearing: Floats<S>,
    clearance: Floats<S>,
    flexing: Floats<S>,
    pub landing_base: WideVec3<S>,
    pub landing_travel: WideVec3<S>,
    pub landing_share: Floats<S>,
}

/// The leg that reaches a foot's place.
pub(super) struct Bent<S: Simd> {
    /// The local rotations of the hip, the knee and the ankle, in the lanes that are solved.
    pub rotations: [WideQuat<S>; 3],
    pub is_solved: Flags<S>,
    /// For the other lanes: where the ankle goes, its orientation there, and the hip's turn about y.
    pub ankle: WideVec3<S>,
    pub orientation: WideQuat<S>,
    pub twist: WideQuat<S>,
    /// And the knee's first turn, in the lanes that have one.
    pub flexed: Option<(WideQuat<S>, Flags<S>)>,
    /// The local rotation that keeps the toes flat, in the lanes whose heels rise.
    pub toes: WideQuat<S>,
    pub raises_heel: Flags<S>,
}

impl<'a, S: Simd> Bones<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        arena: &'a Arena,
        ancestry: &'a Ancestry,
        composed: Composed<'a, S>,
    ) -> Self {
        let mut orientations = ArenaVec::with_capacity_in(ancestry.place_count(), arena);
        orientations.push((WideQuat::identity(simd), Flags::<S>::splat(simd, true)));
        for (place, local) in composed.locals.iter().enumerate().skip(1) {
            let (above, is_rigid): (WideQuat<S>, Flags<S>) = orientations[ancestry.parent(place)];
            let [x, y, z] = [
                local.scale.x.abs(),
                local.scale.y.abs(),
                local.scale.z.abs(),
            ];
            let is_even = (x - y).abs().at_least((x - z).abs()).simd_le(x * 2e-5);
            orientations.push((above * mirrored(local), is_rigid & is_even));
        }
        Self {
            ancestry,
            composed,
            orientations,
        }
    }

    #[inline(always)]
    pub fn frame(&self, node: usize) -> &WideAffine<S> {
        &self.composed.frames[self.ancestry.place(node)]
    }

    #[inline(always)]
    fn above(&self, node: usize) -> (WideQuat<S>, Flags<S>) {
        self.orientations[self.ancestry.parent(self.ancestry.place(node))]
    }

    /// A joint's local rotation after a turn that is given in the model space of the pose as it was read.
    #[inline(always)]
    pub fn turned(&self, node: usize, turn: WideQuat<S>) -> WideQuat<S> {
        (turn.seen_from(self.above(node).0)
            * self.composed.locals[self.ancestry.place(node)].rotation)
            .normalize()
    }
}

/// A turn is the same under a mirror as under the half turn about the mirror's normal.
#[inline(always)]
fn mirrored<S: Simd>(local: &WideTransform<S>) -> WideQuat<S> {
    let [x, y, z] = [
        local.scale.x.simd_lt(0.0),
        local.scale.y.simd_lt(0.0),
        local.scale.z.simd_lt(0.0),
    ];
    let is_mirrored = (x ^ y) | (x ^ z);
    if !is_mirrored.any_true() {
        return local.rotation;
    }
    let (one, zero) = (
        splat(local.scale.x.token(), 1.0),
        splat(local.scale.x.token(), 0.0),
    );
    let normal = WideVec3::new(one.only(!(y ^ z)), one.only(!(x ^ z)), one.only(!(x ^ y)));
    WideQuat::select(
        is_mirrored,
        local.rotation * WideQuat::new(normal, zero),
        local.rotation,
    )
}

impl<S: Simd> Goals<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let (zero, vector) = (splat(simd, 0.0), WideVec3::splat(simd, Vec3::ZERO));
        Self {
            base: vector,
            slope: vector,
            steepest_tilt: zero,
            tilt_share: zero,
            turn: zero,
            twist: zero,
            bearing: zero,
            clearance: zero,
            flexing: zero,
            landing_base: vector,
            landing_travel: vector,
            landing_share: zero,
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, goal: &Goal) {
        self.base.set_lane(lane, goal.base);
        self.slope.set_lane(lane, goal.slope);
        self.steepest_tilt.set_lane(lane, goal.steepest_tilt);
        self.tilt_share.set_lane(lane, goal.tilt_share);
        self.turn.set_lane(lane, goal.turn);
        self.twist.set_lane(lane, goal.twist);
        self.bearing.set_lane(lane, goal.bearing);
        self.clearance.set_lane(lane, goal.clearance);
        self.flexing.set_lane(lane, goal.flexing);
        if let Some(landing) = goal.landing {
            self.landing_base.set_lane(lane, landing.base);
            self.landing_travel.set_lane(lane, landing.travel);
            self.landing_share.set_lane(lane, landing.share);
        }
    }
}

impl<S: Simd> Reach<S> {
    #[inline(always)]
    pub fn seen(&self, lane: usize) -> Seen {
        Seen {
            posed: Posed {
                base: self.base.lane(lane),
                heading: self.heading.lane(lane),
            },
            forward: self.forward.lane(lane),
            lowest: self.lowest.lane(lane),
            held_headroom: self.held_headroom.lane(lane),
        }
    }

    /// Takes the posed foot to its place, tilted to the slope there.
    #[inline(always)]
    pub fn move_foot(&mut self, goals: &Goals<S>) {
        let steepness = goals
            .slope
            .length()
            .arctangent(splat(self.lowest.token(), 1.0));
        let tilt = WideQuat::from_axis_angle(
            -goals.slope.leftward().normalize_or_zero(),
            steepness.at_most(goals.steepest_tilt) * goals.tilt_share,
        );
        self.turn = tilt * WideQuat::from_yaw(goals.turn);
        self.forward = self.turn.rotate(self.forward);
        for point in [&mut self.ankle, &mut self.ball, &mut self.tip] {
            *point = goals.base + self.turn.rotate(*point - self.base);
        }
    }

    /// How far the hip may rise, or must sink, for the leg to reach. `hip` is where it is then.
    #[inline(always)]
    pub fn headroom(&self, hip: WideVec3<S>, ankle: WideVec3<S>) -> Floats<S> {
        let up_leg = (hip - ankle).normalize_or_zero();
        // A foot that only stands on a rise stays flat.
        let trailing = up_leg.x.madd(self.forward.x, up_leg.z * self.forward.z);
        let length = (self.heel_lever(up_leg) * HEEL_RAISE[1])
            .madd(trailing.smoothstep(0.05, 0.35), self.lengths[0]);
        let square = length * length;
        ankle.y
            + (square - (hip - ankle).level_length_squared())
                .at_least(square * 0.25)
                .sqrt()
            - hip.y
    }

    /// How much nearer the ankle comes to the hip for each radian that the heel rises.
    #[inline(always)]
    fn heel_lever(&self, up_leg: WideVec3<S>) -> Floats<S> {
        self.forward
            .leftward()
            .cross(self.ankle - self.ball)
            .dot(up_leg)
            .at_least(0.0)
    }

    /// A foot in the air keeps clear of its hip, past which the knee would whip round.
    #[inline(always)]
    fn keep_clear_of_hip(&mut self, goals: &Goals<S>) {
        let full = self.lengths[1];
        let least = (full * FOLDED).at_most((self.hip - self.posed_ankle).length() * 0.7);
        let ceiling = self.hip.y - least
            + (self.hip - self.ankle).level_length_squared()
                / (least * 3.0).at_least(f32::MIN_POSITIVE);
        let over = full.madd(0.1, self.ankle.y - ceiling);
        let lowered = (goals.bearing.one_minus() * over * over / full.madd(0.1, over))
            .at_most(goals.clearance * 0.7)
            .only(over.simd_gt(0.0));
        self.ankle.y -= lowered;
    }

    /// A foot that is out of reach leaves the ground, and is not dragged over it.
    #[inline(always)]
    fn keep_within_reach(&mut self, goals: &Goals<S>) {
        let [easy, full] = self.lengths;
        let easy = (full * FLEXED - easy).madd(goals.flexing, easy);
        let zone = (full - easy) * 0.8;
        let distance = (self.ankle - self.hip).length();
        let is_far = distance.simd_gt(easy) & zone.simd_gt(0.0);
        if !is_far.any_true() {
            return;
        }
        let length = zone.madd(((distance - easy) / zone).decay().one_minus(), easy);
        let (square, mut way) = (length * length, self.ankle - self.hip);
        way.y = way.y.at_least(
            -(square - way.level_length_squared())
                .at_least(square * 0.4)
                .sqrt(),
        );
        let share = (length * way.length_squared().inverse_root()).at_most(1.0);
        self.ankle = WideVec3::select(is_far, way.scaled_sum(share, self.hip), self.ankle);
    }
}

impl Leg {
    /// `swing` is how far through a swing it is, and `shown` is the base as the last frame showed it.
    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        bones: &Bones<'_, S>,
        swing: Floats<S>,
        shown: WideVec3<S>,
    ) -> Reach<S> {
        let ([hip, knee, ankle], sole) = (self.limb.joints(), &self.sole);
        let (hip, knee) = (bones.frame(hip).translation, bones.frame(knee).translation);
        let (foot, toes) = (bones.frame(ankle), bones.frame(sole.toes.unwrap_or(ankle)));
        let points = [
            foot.transform_point(WideVec3::splat(simd, sole.points[0])),
            toes.transform_point(WideVec3::splat(simd, sole.points[1])),
            toes.transform_point(WideVec3::splat(simd, sole.points[2])),
        ];
        let across = -foot
            .matrix3
            .transform(WideVec3::splat(simd, sole.left))
            .leftward();
        let has_heading = across.length_squared().simd_gt(LEAST_SQUARE);
        let forward = WideVec3::select(
            has_heading,
            across.normalize_or_zero(),
            WideVec3::splat(simd, Vec3::Z),
        );
        let lowest = points[0].y.at_most(points[1].y).at_most(points[2].y);

        let mut base = self.base_within(&points, forward, lowest, BEARING[0]);
        let aloft = swing.at_most(swing.one_minus()).smoothstep(0.0, 0.4);
        if aloft.simd_gt(0.0).any_true() {
            base = WideVec3::select(
                aloft.simd_gt(0.0),
                base.lerp(
                    self.base_within(&points, forward, lowest, BEARING[1]),
                    aloft,
                ),
                base,
            );
        }
        let ankle = foot.translation;
        let length = match self.limb.hock() {
            None => (knee - hip).length() + (ankle - knee).length(),
            Some(_) => splat(simd, sole.leg_length),
        };
        let mut reach = Reach {
            lengths: [(ankle - hip).length().at_least(length * STRAIGHT), length],
            heading: forward.x.arctangent(forward.z),
            held_headroom: length,
            posed_ankle: ankle,
            ball: points[1],
            tip: points[2],
            turn: WideQuat::identity(simd),
            hip,
            base,
            lowest,
            ankle,
            forward,
        };
        reach.held_headroom = reach.headroom(hip, (ankle + (shown - base)).with_y(ankle.y));
        reach
    }

    #[inline(always)]
    fn base_within<S: Simd>(
        &self,
        points: &[WideVec3<S>; 3],
        forward: WideVec3<S>,
        lowest: Floats<S>,
        softness: f32,
    ) -> WideVec3<S> {
        let simd = lowest.token();
        let (mut sum, mut total) = (WideVec3::splat(simd, Vec3::ZERO), splat(simd, 0.0));
        for (&point, reach) in points.iter().zip(self.sole.reaches) {
            let share = (lowest - point.y)
                .madd((softness * self.sole.leg_length).recip(), 1.0)
                .at_least(0.0);
            sum = forward
                .scaled_sum(splat(simd, -reach), point)
                .scaled_sum(share * share, sum);
            total = share.madd(share, total);
        }
        sum * total.reciprocal()
    }

    /// The reach's foot has been moved, and its hip is where a pelvis that is turned by `body_turn` has it.
    #[inline(always)]
    pub fn bend<S: Simd>(
        &self,
        bones: &Bones<'_, S>,
        mut reach: Reach<S>,
        goals: &Goals<S>,
        body_turn: WideQuat<S>,
    ) -> Bent<S> {
        let ([hip, knee, ankle], [easy, full]) = (self.limb.joints(), reach.lengths);
        let placed = reach;
        reach.keep_clear_of_hip(goals);
        let excess = (reach.ankle - reach.hip).length() - easy;
        let raises_heel = excess.simd_gt(0.0) & goals.bearing.simd_gt(0.0);
        let (mut turn, mut toes) = (reach.turn, reach.turn);
        if raises_heel.any_true() {
            // It sets in gently, and dies away with the lever. Only a foot that trails raises its heel.
            let up_leg = (reach.hip - reach.ankle).normalize_or_zero();
            let lever = placed.heel_lever(up_leg);
            let angle = excess * excess / full.madd(0.02, excess) * lever
                / lever.madd(lever, full * full * 0.002);
            let angle = angle.at_most(HEEL_RAISE[0])
                * up_leg.dot(reach.forward).smoothstep(-0.2, 0.2)
                * goals.bearing;
            let raise =
                WideQuat::from_axis_angle(reach.forward.leftward().normalize_or_zero(), angle);
            let pivot = if self.sole.toes.is_some() {
                reach.ball
            } else {
                reach.tip
            };
            reach.ankle = WideVec3::select(
                raises_heel,
                pivot + raise.rotate(reach.ankle - pivot),
                reach.ankle,
            );
            turn = WideQuat::select(raises_heel, raise * turn, turn);
            if let Some(node) = self.sole.toes {
                toes = bones.turned(node, turn.conjugate() * reach.turn);
            }
        }
        reach.keep_within_reach(goals);

        let twist = WideQuat::from_yaw(goals.twist * KNEE_TURN);
        let so_far = twist * body_turn;
        let at_knee = bones.frame(knee).translation;
        let (upper, mut lower) = (
            at_knee - bones.frame(hip).translation,
            reach.posed_ankle - at_knee,
        );
        let to_target = so_far.conjugate().rotate(reach.ankle - reach.hip);
        let flexed = rigid_limb::flexion(
            upper,
            lower,
            to_target,
            #[inline(always)]
            || self.hinge(bones, upper),
        )
        .filter(|_| self.limb.hock().is_none());
        if let Some((turn, lanes)) = flexed {
            lower = WideVec3::select(lanes, turn.rotate(lower), lower);
        }
        let Turns {
            mut bend,
            swing,
            are_found,
        } = rigid_limb::turns(upper, lower, to_target);
        if let Some((turn, lanes)) = flexed {
            bend = WideQuat::select(lanes, bend * turn, bend);
        }
        let whole = so_far * swing;
        Bent {
            rotations: [
                bones.turned(hip, body_turn.conjugate() * whole),
                bones.turned(knee, bend),
                bones.turned(ankle, (whole * bend).conjugate() * turn),
            ],
            is_solved: are_found
                & bones.above(ankle).1
                & Flags::<S>::splat(
                    easy.token(),
                    !self.limb.has_loose_end() && self.limb.hock().is_none(),
                ),
            ankle: reach.ankle,
            flexed,
            orientation: turn * bones.orientations[bones.ancestry.place(ankle)].0,
            twist,
            toes,
            raises_heel,
        }
    }

    /// The axis that the knee bends about: across the foot, and square to the thigh.
    #[inline(always)]
    fn hinge<S: Simd>(&self, bones: &Bones<'_, S>, upper: WideVec3<S>) -> WideVec3<S> {
        let ([hip, _, ankle], simd) = (self.limb.joints(), upper.x.token());
        let across = |node: usize, axis: Vec3| {
            bones
                .frame(node)
                .matrix3
                .transform(WideVec3::splat(simd, axis))
        };
        let ahead = across(ankle, self.sole.left).cross(upper);
        let hinge = upper.cross(ahead).normalize_or_zero();
        // A bird's knee bends the other way.
        let side = hinge.dot(across(hip, self.knee_direction).cross(upper));
        hinge * splat(simd, 1.0).copysign(side)
    }
}
