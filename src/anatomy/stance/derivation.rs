//! A stance for a rig that has none, worked out from its bones and its motion.
//!
//! The frames that stand straightest give each joint a neutral turn on its carrier. From the hips
//! outwards, each joint is then squared up into a T pose: the motion shows which way elbows and
//! knees hinge, and the rig's own axes settle the rest, if they follow its bones.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

use super::upright::Slouch;
use crate::anatomy::bones::{self, ARMS, INDEX, LEGS, LIMBS, LITTLE, MIDDLE, RING, SIDES, TOES};
use crate::anatomy::figure::{Figure, Link};
use crate::anatomy::geometry::{
    degrees_between, nearest_axis, position_of, roll, rotation_of, snapped, swing,
};
use crate::anatomy::poses;
use crate::model::Model;

const FRAMES: usize = 400;
/// A frame that slouches by this many degrees more than the best counts a third as much.
const SLOUCH_TOLERANCE: f32 = 3.0;
/// The most degrees by which a neutral turn is squared with the rig's axes.
const SQUARING: f32 = 30.0;
/// In degrees: a trunk that leans less than the first stands, and more than the second lies.
const STANDING_LEAN: f32 = 8.0;
const LYING_LEAN: f32 = 45.0;
/// In degrees: a bone of the spine that is further than this from the trunk's line does not show which way is up.
const ASTRAY: f32 = 25.0;

/// In upright space, with the hips at the origin.
pub(super) fn derive(model: &Model, figure: &Figure) -> Vec<Affine3A> {
    let rest = poses::rest(model.skeleton());
    let links = figure.links();
    let neutral = Neutral::of(model, figure, &links, &rest);
    let thighs = LEGS.map(|leg| neutral.offsets[figure.required(leg[0])]);
    let across = thighs[0] - thighs[1];
    let mut builder = Builder {
        figure,
        has_square_axes: degrees_between(across, nearest_axis(across)) < 3.0,
        rotations: vec![Quat::IDENTITY; rest.len()],
        carriers: vec![figure.hips(); rest.len()],
        neutral,
    };
    for link in &links {
        builder.carriers[link.node] = link.carrier;
    }
    builder.trunk(across);
    for side in SIDES {
        builder.leg(side);
        builder.arm(side);
    }

    let mut given = vec![None; rest.len()];
    let mut positions = vec![Vec3::ZERO; rest.len()];
    for link in &links {
        let offset = builder.rotations[link.carrier] * builder.neutral.offsets[link.node];
        positions[link.node] = positions[link.carrier] + offset;
    }
    for node in links.iter().map(|link| link.node).chain([figure.hips()]) {
        let turn = builder.rotations[node] * rotation_of(rest[node]).conjugate();
        let axes = Mat3::from_quat(turn) * Mat3::from(rest[node].matrix3);
        given[node] = Some(Affine3A::from_mat3_translation(axes, positions[node]));
    }
    poses::filled(model.skeleton(), &given)
}

/// Means over the frames, in which the straightest count most. Each is by node.
struct Neutral {
    /// Relative to the carrier.
    turns: Vec<Vec4>,
    /// From the carrier, along its axes.
    offsets: Vec<Vec3>,
    /// The world's up, along the joint's axes.
    ups: Vec<Vec3>,
    /// From between the thighs to between the arms, along the joint's axes.
    trunks: Vec<Vec3>,
    /// What each upper arm and thigh's next joint bends about, over all frames alike. Its length
    /// is the sine of the mean bend.
    hinges: Vec<Vec3>,
    /// The least that the trunk leans in the straightest frames, in degrees.
    lean: f32,
}

impl Neutral {
    fn of(model: &Model, figure: &Figure, links: &[Link], rest: &[Affine3A]) -> Self {
        let frames = poses::frames(model, FRAMES);
        let without_clips = frames.clone().next().is_none().then(|| rest.to_vec());
        let frames = frames.chain(without_clips);
        let cost = |slouch: &Slouch| slouch.lean + 0.5 * (slouch.asymmetry + slouch.legs);
        let slouches: Vec<Slouch> = frames
            .clone()
            .map(|pose| Slouch::of(figure, &pose))
            .collect();
        let least = slouches.iter().map(cost).fold(f32::INFINITY, f32::min);
        let weight = |slouch: &Slouch| libm::expf((least - cost(slouch)) / SLOUCH_TOLERANCE);
        let total: f32 = slouches.iter().map(weight).sum();
        let mut neutral = Self {
            turns: vec![Vec4::ZERO; rest.len()],
            offsets: vec![Vec3::ZERO; rest.len()],
            ups: vec![Vec3::ZERO; rest.len()],
            trunks: vec![Vec3::ZERO; rest.len()],
            hinges: vec![Vec3::ZERO; rest.len()],
            lean: 0.0,
        };
        for (pose, slouch) in frames.clone().zip(&slouches) {
            let share = weight(slouch) / total;
            let into = |node: usize| rotation_of(pose[node]).conjugate();
            neutral.lean += share * slouch.lean;
            neutral.ups[figure.hips()] += share * (into(figure.hips()) * Vec3::Y);
            let trunk = figure.trunk(&pose).normalize_or_zero();
            for &node in [figure.hips()].iter().chain(&figure.spine) {
                neutral.trunks[node] += share * (into(node) * trunk);
            }
            for &Link { node, carrier } in links {
                let turn = Vec4::from(into(carrier) * into(node).conjugate());
                let sign = turn.dot(neutral.turns[node]).signum();
                let offset = position_of(pose[node]) - position_of(pose[carrier]);
                neutral.turns[node] += share * sign * turn;
                neutral.offsets[node] += share * (into(carrier) * offset);
                neutral.ups[node] += share * (into(node) * Vec3::Y);
            }
            for limb in LIMBS {
                let [upper, lower, end] = figure.points(&pose, limb);
                let node = figure.required(limb[0]);
                let bend = (lower - upper)
                    .normalize_or_zero()
                    .cross((end - lower).normalize_or_zero());
                neutral.hinges[node] += into(node) * bend / slouches.len() as f32;
            }
        }
        for side in SIDES {
            neutral.ups[figure.required(LEGS[side][2])] =
                flat_foot_up(figure, side, frames.clone());
        }
        neutral
    }
}

/// The world's up along a foot's axes, in the frames where its ankle and toes are both lowest.
fn flat_foot_up(figure: &Figure, side: usize, frames: impl Iterator<Item = Vec<Affine3A>>) -> Vec3 {
    let ankle = figure.required(LEGS[side][2]);
    let standing = frames.filter(|pose| Slouch::of(figure, pose).lean < LYING_LEAN);
    let mut samples = Vec::from_iter(standing.map(|pose| {
        let height: f32 = figure.foot(side).map(|node| pose[node].translation.y).sum();
        let shin = figure.points(&pose, LEGS[side]);
        let kneels = degrees_between(shin[1] - shin[2], Vec3::Y) > LYING_LEAN;
        (
            kneels,
            height,
            rotation_of(pose[ankle]).conjugate() * Vec3::Y,
        )
    }));
    samples.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    samples
        .iter()
        .take(samples.len().div_ceil(4))
        .map(|&(_, _, up)| up)
        .sum()
}

struct Builder<'a> {
    figure: &'a Figure,
    neutral: Neutral,
    /// Whether the joints' axes follow the body, so that neutral turns are quarter turns.
    has_square_axes: bool,
    carriers: Vec<usize>,
    rotations: Vec<Quat>,
}

impl Builder<'_> {
    /// The spine is straightened, since even an idle slouches by more than a spine curves.
    fn trunk(&mut self, across: Vec3) {
        let figure = self.figure;
        let hips = self.figure.hips();
        let joints = [&[hips][..], &figure.spine, &figure.neck].concat();
        let collarbones = SIDES.map(|side| figure.nodes[bones::sided(side, bones::SHOULDER)]);
        let [left, right] =
            SIDES.map(|side| collarbones[side].unwrap_or(figure.required(ARMS[side][0])));
        let shoulders = self.neutral.offsets[left] - self.neutral.offsets[right];
        for (place, &node) in joints.iter().enumerate() {
            if node == hips {
                self.rotations[hips] = swing(self.neutral.ups[hips], Vec3::Y);
                self.point(hips, across, Vec3::X);
            } else {
                self.start(node);
                let is_broad =
                    node == figure.chest() && shoulders.length() > 0.01 * across.length();
                self.point(
                    node,
                    if is_broad {
                        shoulders
                    } else {
                        self.own_axis(node, Vec3::X)
                    },
                    Vec3::X,
                );
            }
            let bone = joints
                .get(place + 1)
                .map(|&next| self.neutral.offsets[next]);
            let trunk = self.neutral.trunks[node];
            let up = match bone.filter(|bone| bone.length() > 0.01 * across.length()) {
                // Rigs put the hips joint anywhere, so its bone says little.
                _ if node == hips && self.neutral.lean < STANDING_LEAN => self.neutral.ups[hips],
                // The first bones of some spines lead backwards, to where the spine starts.
                Some(bone) if degrees_between(bone, trunk) > ASTRAY && trunk != Vec3::ZERO => trunk,
                Some(bone) => bone,
                None if self.neutral.lean < LYING_LEAN => self.squared(self.neutral.ups[node]),
                None => self.own_axis(node, Vec3::Y),
            };
            self.roll(node, Vec3::X, up, Vec3::Y);
        }
    }

    fn leg(&mut self, side: usize) {
        let foot = self.limb(LEGS[side], Vec3::NEG_Y, Vec3::NEG_Z);
        self.start(foot);
        if self.neutral.lean < LYING_LEAN {
            self.point(foot, self.neutral.ups[foot], Vec3::Y);
        }
        if let Some(toes) = self.figure.nodes[bones::sided(side, TOES)] {
            self.roll(foot, Vec3::Y, self.neutral.offsets[toes], Vec3::Z);
            self.start(toes);
        }
    }

    fn arm(&mut self, side: usize) {
        let nodes = &self.figure.nodes;
        let out = [Vec3::X, Vec3::NEG_X][side];
        if let Some(collarbone) = nodes[bones::sided(side, bones::SHOULDER)] {
            self.start(collarbone);
        }
        let hand = self.limb(ARMS[side], out, Vec3::Z);
        let knuckle = |finger: usize| nodes[bones::finger(side, finger)[0]];
        let offset = |finger: usize| knuckle(finger).map(|node| self.neutral.offsets[node]);
        let like_forearm = self.has_square_axes.then_some(self.neutral.offsets[hand]);
        let along = offset(MIDDLE).or(offset(INDEX)).or(like_forearm);
        let front = offset(INDEX).zip(offset(LITTLE).or(offset(RING)));
        self.straighten(hand, along, out);
        if let Some((index, little)) = front {
            self.roll(hand, out, index - little, Vec3::Z);
        }
        for finger in 0..bones::FINGERS {
            let joints = bones::finger(side, finger).map(|bone| nodes[bone]);
            let joints: Vec<usize> = joints.into_iter().flatten().collect();
            for (place, &joint) in joints.iter().enumerate() {
                // The last joint has no bone to go by, but it lies along the same axis as its own.
                let next = joints.get(place + 1).or((place > 0).then_some(&joint));
                match next.filter(|_| finger != bones::THUMB) {
                    Some(&next) if next != joint || self.has_square_axes => {
                        self.straighten(joint, Some(self.neutral.offsets[next]), out);
                    }
                    _ => self.start(joint),
                }
            }
        }
    }

    /// Stretches a limb along `direction`, so that it bends towards `bend`. Gives its end.
    fn limb(&mut self, bones: [usize; 3], direction: Vec3, bend: Vec3) -> usize {
        let [upper, lower, end] = self.figure.limb(bones);
        self.straighten(upper, Some(self.neutral.offsets[lower]), direction);
        let hinge = self.neutral.hinges[upper];
        if hinge.length() > 0.1 {
            self.roll(upper, direction, hinge, direction.cross(bend));
        }
        self.straighten(lower, Some(self.neutral.offsets[end]), direction);
        end
    }

    /// Gives a joint its neutral turn.
    fn start(&mut self, node: usize) {
        let turn = Quat::from_vec4(self.neutral.turns[node].normalize_or(Vec4::W));
        self.rotations[node] = self.rotations[self.carriers[node]] * turn;
    }

    /// Points a joint's bone, if it has one, and squares its roll with its carrier.
    fn straighten(&mut self, node: usize, bone: Option<Vec3>, direction: Vec3) {
        let bone = bone.unwrap_or(Vec3::ZERO);
        self.start(node);
        self.point(node, bone, direction);
        let carrier = self.rotations[self.carriers[node]];
        let turn = carrier.conjugate() * self.rotations[node];
        let [x, y] = [Vec3::X, Vec3::Y].map(|axis| turn * axis);
        let is_near = |axis: Vec3| degrees_between(axis, nearest_axis(axis)) < SQUARING;
        if self.has_square_axes && is_near(x) && is_near(y) {
            let [x, y] = [x, y].map(nearest_axis);
            self.rotations[node] = carrier * Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)));
            self.point(node, bone, direction);
        }
    }

    /// The direction along a joint's axes that now points along `direction`, squared if near one.
    fn own_axis(&self, node: usize, direction: Vec3) -> Vec3 {
        self.squared(self.rotations[node].conjugate() * direction)
    }

    fn squared(&self, own: Vec3) -> Vec3 {
        snapped(own, if self.has_square_axes { SQUARING } else { 0.0 })
    }

    fn point(&mut self, node: usize, own: Vec3, direction: Vec3) {
        let rotation = self.rotations[node];
        self.rotations[node] = (swing(rotation * own, direction) * rotation).normalize();
    }

    fn roll(&mut self, node: usize, axis: Vec3, own: Vec3, direction: Vec3) {
        let rotation = self.rotations[node];
        self.rotations[node] = (roll(axis, rotation * own, direction) * rotation).normalize();
    }
}
