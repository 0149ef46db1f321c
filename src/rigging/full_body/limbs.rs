//! Folding and swinging one limb so that its end meets a goal.

use glam::{FloatExt, Quat, Vec3, Vec3A};

use super::posed::{Aim, Motion, Posed, weakened};
use crate::anatomy::geometry::swing;
use crate::math::easing::smoothstep;
use crate::rigging::kernels::fold::{Line, softened};

/// Shares of a limb's length: from which the trunk helps, at which it has taken over, up to which a goal is met exactly, and the
/// most that any of those is raised to for a limb that is posed straighter.
const HELPED: f32 = 0.85;
const COMFORTABLE: f32 = 0.93;
const EXACT: f32 = 0.985;
const STRAIGHTEST: f32 = 0.993;
/// The share of its length that a leg folds to before it holds the pelvis up.
const SQUATTING: f32 = 0.35;
/// How much an elbow and a knee follow the roll of the hand or the foot.
const SWIVEL: [f32; 2] = [0.5, 0.7];
/// The cosines from the middle of its range between which a limb gives up a goal that lies through the body.
const BEHIND: [f32; 2] = [-0.75, -1.0];

/// One limb as it is posed, and what is asked of it.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub index: usize,
    aim: Aim,
    /// It ends at what is aimed, unless that is to have a rotation. It then ends at the wrist, with this `lever` beyond.
    line: Line,
    lever: Vec3A,
    length: f32,
    pub is_leg: bool,
}

/// What a limb needs of the trunk.
#[derive(Clone, Copy)]
pub(super) struct Need {
    /// The part that carries it, and where it starts as posed.
    pub part: usize,
    pub root: Vec3A,
    pub target: Vec3A,
    /// The least and the most that the two may be apart.
    pub spans: [f32; 2],
    /// For an arm: the direction in the middle of its range, as posed.
    pub middle: Option<Vec3A>,
    /// From 0 to 1: how much it counts, and how far it is a wish and no must.
    pub weight: f32,
    pub softness: f32,
}

impl Reach {
    /// A leg without a goal stays where it is, and an arm without one has nothing to do.
    pub fn new(posed: &Posed<'_>, index: usize, aim: Option<Aim>) -> Option<Self> {
        let limb = posed.layout.plan.limbs[index];
        let (part, end) = (limb.first + limb.bones, posed.at(limb.first + limb.bones));
        let mut aim = aim.or(limb.is_leg.then_some(Aim {
            part,
            point: end,
            goal: end,
            turn: None,
            weight: 0.0,
        }))?;
        aim.turn = aim.turn.or(limb.is_leg.then_some(Quat::IDENTITY));
        let mut points =
            std::array::from_fn(|joint| posed.at(limb.first + joint.min(limb.bones)).into());
        let lever = if aim.turn.is_some() {
            aim.point - end
        } else {
            Vec3A::ZERO
        };
        points[limb.bones] = (aim.point - lever).into();
        let line = Line {
            points,
            bones: limb.bones,
            knee: limb.knee,
        };
        let length = line.length();
        length.is_normal().then_some(Self {
            is_leg: limb.is_leg,
            index,
            aim,
            line,
            lever,
            length,
        })
    }

    pub fn is_aimed(&self) -> bool {
        self.aim.weight > 0.0
    }

    /// The span that it is posed with. One that has a goal is never quite straight, since an elbow would snap from there.
    fn posed_span(&self) -> f32 {
        (self.line.way().length()).min(self.length * 1.0_f32.lerp(STRAIGHTEST, self.aim.weight))
    }

    pub fn need(&self, posed: &Posed<'_>) -> Option<Need> {
        let (
            Aim {
                point,
                goal,
                turn,
                weight,
                ..
            },
            length,
        ) = (self.aim, self.length);
        let first = posed.layout.plan.limbs[self.index].first;
        let (root, span) = (Vec3A::from(self.line.points[0]), self.posed_span());
        let target =
            point.lerp(goal, weight) - weakened(turn.unwrap_or_default(), weight) * self.lever;
        // Near to where it is posed, it is as straight as it is there.
        let away = smoothstep(0.0, 0.5 * length, target.distance(point - self.lever));
        let [easy, full] =
            [HELPED, COMFORTABLE].map(|share| span.max(share * length).lerp(share * length, away));
        let longest = softened(root.distance(target), easy, full).max(easy);
        let range = posed.layout.parts[first].range.filter(|_| !self.is_leg);
        Some(Need {
            part: posed.layout.parts[first]
                .parent
                .filter(|&part| part < posed.layout.plan.trunk_count())?,
            spans: if self.is_leg {
                [span.min(SQUATTING * length), full.lerp(longest, weight)]
            } else {
                [0.0, longest]
            },
            middle: range.map(|range| posed.above(first) * range.middle * Vec3A::X),
            weight: if self.is_leg { 1.0 } else { weight },
            softness: if self.is_leg { weight } else { 1.0 },
            root,
            target,
        })
    }

    /// Gives its parts their motions, after what carries it has its own.
    pub fn bend(&self, posed: &Posed<'_>, keeps_limits: bool, motions: &mut [Motion]) {
        let (
            limb,
            Aim {
                point,
                goal,
                turn,
                weight,
                ..
            },
        ) = (posed.layout.plan.limbs[self.index], self.aim);
        let end = limb.first + limb.bones;
        let carrier = posed.layout.parts[limb.first]
            .parent
            .map_or(Motion::NONE, |part| motions[part]);
        // All below is as if the carrier had stayed. A weight counts from where a hand is carried, and from where a foot stands.
        let back = carrier.turn.conjugate();
        let (place, mut turn) = if self.is_leg {
            (
                carrier.undo(point.lerp(goal, weight)),
                turn.map(|own| back * weakened(own, weight)),
            )
        } else {
            (
                point.lerp(carrier.undo(goal), weight),
                turn.map(|own| weakened(back * own, weight)),
            )
        };
        let strictness = f32::from(keeps_limits) * if self.is_leg { weight } else { 1.0 };
        let held = |part: usize, above: Quat, turn: Quat| {
            let (range, own, parent) = (
                posed.layout.parts[part]
                    .range
                    .filter(|_| strictness > 0.0)?,
                posed.orientation(part),
                posed.above(part),
            );
            let held = range.held(
                (above * parent).conjugate() * turn * own,
                parent.conjugate() * own,
            )?;
            Some(turn.lerp(above * parent * held * own.conjugate(), strictness))
        };
        let turns_to = |turn: Option<Quat>| {
            let turns = self.turns(
                posed,
                (place - turn.unwrap_or_default() * self.lever).into(),
                turn,
                keeps_limits,
            );
            let change =
                held(limb.first, Quat::IDENTITY, turns[0]).map(|own| own * turns[0].conjugate());
            change.map_or(turns, |change| turns.map(|own| change * own))
        };
        let mut turns = turns_to(turn);
        // A hand that cannot be turned as it should be still gets to its place.
        if let Some(possible) = turn.and_then(|turn| held(end, turns[limb.bones - 1], turn)) {
            turn = Some(possible);
            if self.lever != Vec3A::ZERO {
                turns = turns_to(turn);
            }
        }
        let (mut motion, mut above) = (carrier, Quat::IDENTITY);
        for (part, own) in (limb.first..).zip(turns[..limb.bones].iter().chain(&turn)) {
            motion = motion.turning(posed.at(part), above.conjugate() * *own);
            (motions[part], above) = (motion, *own);
        }
        motions[end] = motion;
    }

    /// Each bone's, for the line to end at `target`. `roll` is the turn that its end is to have.
    fn turns(
        &self,
        posed: &Posed<'_>,
        target: Vec3,
        roll: Option<Quat>,
        keeps_limits: bool,
    ) -> [Quat; 3] {
        let (limb, (hinge, bends)) = (
            posed.layout.plan.limbs[self.index],
            posed.layout.hinges[self.index],
        );
        let (mut line, range) = (self.line, posed.layout.parts[limb.first].range);
        let from = line.way().normalize_or_zero();
        // A limb that is clearly bent bends on in its own plane.
        let [above, knee, below] =
            [limb.knee - 1, limb.knee, limb.knee + 1].map(|joint| line.points[joint]);
        let normal = (knee - above)
            .normalize_or_zero()
            .cross((below - knee).normalize_or_zero());
        let (hinge, is_folded) = (
            posed.orientation(limb.first + limb.knee - 1) * hinge,
            (knee - above).dot(below - knee) < 0.0,
        );
        let trust = if is_folded {
            1.0
        } else {
            smoothstep(0.15, 0.45, normal.length())
        };
        let hinge = hinge
            .lerp(normal.normalize_or_zero(), trust)
            .normalize_or(hinge);

        let (mut to, distance) = (target - line.points[0]).normalize_and_length();
        let middle = range.map_or(from, |range| {
            posed.above(limb.first) * range.middle * Vec3::X
        });
        let lost = (1.0 - smoothstep(0.0, 0.15 * self.length, distance)).max(
            if keeps_limits && range.is_some() {
                smoothstep(
                    BEHIND[0].min(middle.dot(from)).max(-0.99),
                    BEHIND[1],
                    middle.dot(to),
                )
            } else {
                0.0
            },
        );
        if lost > 0.0 {
            to = weakened(swing(middle, to), 1.0 - lost) * middle;
        }
        let span = softened(
            distance,
            self.posed_span().max(EXACT * self.length),
            self.length,
        );
        let turns = line.fold(span, hinge, bends);
        // By way of the middle of its range, so that it can point opposite to the pose, as an arm that is raised does.
        let mut whole = swing(middle, to) * swing(line.way(), middle);
        if let Some(roll) = roll {
            let rest = roll * (whole * turns[limb.bones - 1]).conjugate();
            let half = SWIVEL[usize::from(self.is_leg)] * rest.w * rest.xyz().dot(to);
            whole = Quat::from_vec4((to * half).extend(1.0).normalize()) * whole;
        }
        turns.map(|turn| whole * turn)
    }
}
