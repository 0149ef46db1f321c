//! Keeping the target's forearms and hands out of its body, and on it where the source's hands rest on theirs.
//!
//! A first pass finds how far each elbow and wrist must move in each frame alone. That is smoothed over time, since a hand that is
//! deep inside may be pushed out of either side, and a last push takes out what is left.

use glam::{Quat, Vec3};

use super::pair::Pair;
use crate::anatomy::bones::{ARMS, SIDES};
use crate::anatomy::geometry::swing;
use crate::anatomy::hull::Hull;
use crate::anatomy::palm::palm;
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;
use crate::math::easing::smoothstep;

/// The points of an arm: how far each is from the elbow to the wrist, and its radius in forearms'. The last is in the hand.
const POINTS: [(f32, f32); 4] = [(0.0, 0.6), (0.5, 0.75), (1.0, 0.6), (1.0, 0.45)];
const HAND: usize = 3;
/// In leg lengths: how near to the body a hand rests, how far it is brought to one, and how fast it may move there a second.
const RESTING: [f32; 2] = [0.015, 0.05];
const FETCHED: [f32; 2] = [0.15, 0.3];
const STILL: [f32; 2] = [0.15, 0.4];
/// The seconds on each side over which shifts are smoothed.
const SMOOTHING: f32 = 0.1;
/// In leg lengths, the depths from which the last push gives up.
const SHALLOW: [f32; 2] = [0.04, 0.1];
const PUSHES: usize = 8;

#[derive(Debug)]
pub(super) struct Arms([Body; 2]);

#[derive(Debug)]
struct Body {
    hull: Hull,
    /// For each side, from the wrist to the middle of the hand in the stance.
    hands: [Vec3; 2],
}

/// One arm in one frame.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// For each point, the least clearance that it is to have. A source's skin may ask for less than none.
    least: [f32; 4],
    /// The source's hand, from its chest.
    hand: Vec3,
    /// To be out of the body, and to rest on it as well; each from the chest.
    shifts: [Shift; 2],
    touch: f32,
}

/// Of the elbow and the wrist.
type Shift = [Vec3; 2];

struct Arm {
    /// The shoulder, the elbow and the wrist.
    joints: [Vec3; 3],
    hand: Vec3,
    lengths: [f32; 2],
}

impl Body {
    fn new(rig: &Rig) -> Self {
        let hand = |side: usize| {
            let (node, palm) = palm(rig, side);
            Vec3::from((rig.stance.pose[node] * palm).translation) - rig.stance.at(node)
        };
        Self {
            hull: Hull::new(rig),
            hands: SIDES.map(hand),
        }
    }

    fn arm(&self, rig: &Rig, posture: &Posture, side: usize) -> Arm {
        let nodes = rig.figure.limb(ARMS[side]);
        let joints = nodes.map(|node| posture.positions[node]);
        Arm {
            hand: posture.turns[nodes[2]] * self.hands[side],
            lengths: [0, 1].map(|bone| joints[bone].distance(joints[bone + 1])),
            joints,
        }
    }

    /// Of one point's own skin, with the way out.
    fn clearance(&self, posture: &Posture, arm: &Arm, point: usize) -> (f32, Vec3) {
        let (along, radius) = POINTS[point];
        let place = arm.joints[1].lerp(arm.joints[2], along) + arm.hand * f32::from(point == HAND);
        let (distance, way) = self.hull.clearance(posture, place);
        (distance - radius * self.hull.forearm_radius, way)
    }

    /// Moves each point by what `wanted` gives for its index and its clearance, until none needs it.
    fn push(&self, posture: &Posture, arm: &mut Arm, wanted: impl Fn(usize, f32) -> f32) {
        for _ in 0..PUSHES {
            let mut has_moved = false;
            for (point, (along, _)) in POINTS.into_iter().enumerate() {
                let (clearance, way) = self.clearance(posture, arm, point);
                let push = way * wanted(point, clearance);
                if push.length() > 1e-4 * arm.lengths[0] {
                    let share = (along * along + (1.0 - along) * (1.0 - along)).recip();
                    arm.shift([push * ((1.0 - along) * share), push * (along * share)]);
                    has_moved = true;
                }
            }
            if !has_moved {
                break;
            }
        }
    }
}

impl Arm {
    /// Its bones keep their lengths. The elbow gives way to the wrist, so that a hand that is clear stays about where it is.
    fn shift(&mut self, shift: Shift) {
        let [shoulder, elbow, wrist] = self.joints;
        let at =
            |from: Vec3, to: Vec3, length: f32| from + (to - from).normalize_or_zero() * length;
        let (elbow, wrist) = (elbow + shift[0], wrist + shift[1]);
        let elbow = at(
            shoulder,
            elbow.midpoint(at(wrist, elbow, self.lengths[1])),
            self.lengths[0],
        );
        self.joints = [shoulder, elbow, at(elbow, wrist, self.lengths[1])];
    }
}

impl Arms {
    pub fn new(pair: &Pair) -> Option<Self> {
        let target = Some(Body::new(&pair.target)).filter(|own| own.hull.is_of_skin)?;
        Some(Self([Body::new(&pair.source), target]))
    }

    pub fn study(&self, pair: &Pair, from: &Posture, to: &Posture) -> [Moment; 2] {
        let (Self([source, target]), leg) = (self, pair.target.leg_length);
        let [source_chest, chest] = [&pair.source, &pair.target].map(|rig| rig.figure.chest());
        SIDES.map(|side| {
            let (own, mut arm) = (
                source.arm(&pair.source, from, side),
                target.arm(&pair.target, to, side),
            );
            let clearances: [f32; 4] =
                std::array::from_fn(|point| source.clearance(from, &own, point).0 * pair.scale);
            let least = clearances.map(|own| own.min(0.0) * f32::from(source.hull.is_of_skin));
            let start = arm.joints;
            let shift = |arm: &Arm| {
                [1, 2].map(|joint| to.turns[chest].conjugate() * (arm.joints[joint] - start[joint]))
            };
            let depth = |point: usize, clearance: f32| (least[point] - clearance).max(0.0);
            target.push(to, &mut arm, depth);
            let (clear, mut touch) = (
                shift(&arm),
                1.0 - smoothstep(RESTING[0], RESTING[1], clearances[HAND] / leg),
            );
            if touch > 0.0 {
                touch *= 1.0
                    - smoothstep(
                        FETCHED[0],
                        FETCHED[1],
                        target.clearance(to, &arm, HAND).0 / leg,
                    );
                let resting = clearances[HAND].max(least[HAND]);
                target.push(to, &mut arm, |point, own| {
                    if point == HAND {
                        (resting - own).max(-0.1 * leg)
                    } else {
                        depth(point, own)
                    }
                });
            }
            Moment {
                hand: from.turns[source_chest].conjugate()
                    * (own.joints[2] - from.positions[source_chest]),
                shifts: [clear, shift(&arm)],
                least,
                touch,
            }
        })
    }

    /// For each frame of `moments`, and each side.
    pub fn shifts(
        pair: &Pair,
        moments: &[[Moment; 2]],
        times: &[f32],
        loops: bool,
    ) -> Vec<[Shift; 2]> {
        let own = |frame: usize| {
            let near = [frame.saturating_sub(1), (frame + 1).min(moments.len() - 1)];
            SIDES.map(|side| {
                let way = moments[near[0]][side]
                    .hand
                    .distance(moments[near[1]][side].hand);
                let speed =
                    way / ((times[near[1]] - times[near[0]]).max(1e-4) * pair.source.leg_length);
                let Moment {
                    shifts: [clear, resting],
                    touch,
                    ..
                } = moments[frame][side];
                [0, 1].map(|joint| {
                    clear[joint].lerp(
                        resting[joint],
                        touch * (1.0 - smoothstep(STILL[0], STILL[1], speed)),
                    )
                })
            })
        };
        let shifts = Vec::from_iter((0..moments.len()).map(own));
        let (mut smooth, last) = (shifts.clone(), shifts.len().saturating_sub(1));
        // Each way round, so that it does not lag.
        let mut blend = |from: usize, to: usize, seconds: f32| {
            let kept = if seconds > 1e-4 {
                crate::math::easing::decay(2.5 * seconds / SMOOTHING)
            } else {
                0.0
            };
            let before = smooth[from];
            for (own, before) in smooth[to]
                .as_flattened_mut()
                .iter_mut()
                .zip(before.as_flattened())
            {
                *own = own.lerp(*before, kept);
            }
        };
        (0..last).for_each(|key| blend(key, key + 1, times[key + 1] - times[key]));
        (0..last)
            .rev()
            .for_each(|key| blend(key + 1, key, times[key + 1] - times[key]));
        if loops && last > 0 {
            let ends = [smooth[0], smooth[last]];
            for (own, time) in smooth.iter_mut().zip(times) {
                let share = time / times[last].max(f32::MIN_POSITIVE) - 0.5;
                for (index, own) in own.as_flattened_mut().iter_mut().enumerate() {
                    *own += (ends[0].as_flattened()[index] - ends[1].as_flattened()[index]) * share;
                }
            }
        }
        smooth
    }

    pub fn clear(&self, pair: &Pair, moments: &[Moment; 2], shifts: &[Shift; 2], to: &mut Posture) {
        let (rig, target) = (&*pair.target, &self.0[1]);
        let chest: Quat = to.turns[rig.figure.chest()];
        for side in SIDES {
            let mut arm = target.arm(rig, to, side);
            let start = arm.joints;
            arm.shift(shifts[side].map(|own| chest * own));
            target.push(to, &mut arm, |point, clearance| {
                let depth = (moments[side].least[point] - clearance).max(0.0);
                depth * (1.0 - smoothstep(SHALLOW[0], SHALLOW[1], depth / rig.leg_length))
            });
            for (bone, node) in rig.figure.limb(ARMS[side]).into_iter().take(2).enumerate() {
                to.turn(
                    node,
                    swing(
                        start[bone + 1] - start[bone],
                        arm.joints[bone + 1] - arm.joints[bone],
                    ),
                );
            }
        }
        rig.lay_out(to);
    }
}
