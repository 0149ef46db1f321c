//! A body in one moment: where each joint is in upright space, and how it has turned from the stance.

use glam::{Affine3A, Quat, Vec3};

use super::figure::Link;
use super::geometry::{position_of, rotation_of, swing};
use super::offsets::Offsets;
use super::stance::Stance;
use crate::pose::ModelPose;

/// A limb that changes length by less than about this share keeps its bend. Near to straight, a
/// knee moves far for very little.
const SLACK: f32 = 0.004;

/// By node. Only the body's joints have values.
#[derive(Clone)]
pub(crate) struct Posture {
    pub positions: Vec<Vec3>,
    pub turns: Vec<Quat>,
}

impl Posture {
    pub fn new(nodes: usize) -> Self {
        Self {
            positions: vec![Vec3::ZERO; nodes],
            turns: vec![Quat::IDENTITY; nodes],
        }
    }

    pub fn standing(stance: &Stance) -> Self {
        Self {
            positions: (0..stance.pose.len()).map(|node| stance.at(node)).collect(),
            turns: vec![Quat::IDENTITY; stance.pose.len()],
        }
    }

    /// These nodes, as a pose has them.
    pub fn of(stance: &Stance, pose: &ModelPose, nodes: impl Iterator<Item = usize>) -> Self {
        let upright = Affine3A::from_quat(stance.facing.conjugate());
        let mut posture = Self::new(stance.pose.len());
        for node in nodes {
            let transform = upright * pose.transform(node);
            posture.positions[node] = position_of(transform);
            posture.turns[node] =
                rotation_of(transform) * rotation_of(stance.pose[node]).conjugate();
        }
        posture
    }

    /// Places each joint on its carrier.
    pub fn place(&mut self, stance: &Stance, links: &[Link]) {
        for &Link { node, carrier } in links {
            let offset = stance.at(node) - stance.at(carrier);
            self.positions[node] = self.positions[carrier] + self.turns[carrier] * offset;
        }
    }

    /// Turns joints by their offsets, each with all that it carries. `links` start at `top`, and the positions are left to be worked out.
    pub fn offset(&mut self, offsets: &Offsets, top: usize, links: &[Link]) {
        if offsets.turns.is_empty() {
            return;
        }
        let mut changes = vec![Quat::IDENTITY; self.turns.len()];
        for &Link { node, carrier } in [Link {
            node: top,
            carrier: top,
        }]
        .iter()
        .chain(links)
        {
            let above = self.turns[carrier];
            let own = offsets
                .of(node)
                .map_or(Quat::IDENTITY, |turn| above * turn * above.conjugate());
            changes[node] = own * changes[carrier];
            self.turn(node, changes[node]);
        }
    }

    /// Turns a joint further. What it carries keeps its own turn.
    pub fn turn(&mut self, node: usize, by: Quat) {
        self.turns[node] = (by * self.turns[node]).normalize();
    }

    pub fn shift(&mut self, by: Vec3) {
        self.positions
            .iter_mut()
            .for_each(|position| *position += by);
    }

    /// Turns a limb's two bones so that its end comes as near to `goal` as it can. `bend` is the
    /// way that its middle joint goes in the stance. The positions are left to be worked out.
    pub fn reach(&mut self, limb: [usize; 3], goal: Vec3, bend: Vec3) {
        let [top, middle, end] = limb.map(|joint| self.positions[joint]);
        let upper = top.distance(middle);
        let lower = middle.distance(end);
        let (Some(from), Some(to)) = ((end - top).try_normalize(), (goal - top).try_normalize())
        else {
            return;
        };
        let change = top.distance(goal) - top.distance(end);
        let slack = SLACK * (upper + lower);
        let span = top.distance(end) + change * change * change / (change * change + slack * slack);
        let span = span.max((upper - lower).abs() + slack).min(upper + lower);
        let whole = swing(from, to);
        if (span - top.distance(end)).abs() < 1e-3 * slack {
            self.turn(limb[0], whole);
            self.turn(limb[1], whole);
            return;
        }
        // By the law of cosines, the middle joint is this far along the limb's line, and this far out.
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let out = (upper * upper - along * along).max(0.0).sqrt();
        let present = (middle - top).reject_from_normalized(from);
        let natural = (self.turns[limb[0]] * bend).reject_from_normalized(from);
        let side = present
            + natural
                * (out - present.length()).max(0.0)
                * (1.0 - 10.0 * present.length() / upper).max(0.0);
        let bent = from * along + side.normalize_or_zero() * out;
        self.turn(limb[0], whole * swing(middle - top, bent));
        self.turn(limb[1], whole * swing(end - middle, from * span - bent));
    }
}
