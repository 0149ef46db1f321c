//! A body in one moment: where each joint is in upright space, and how it has turned from the stance.

use glam::{Quat, Vec3};

use super::geometry::swing;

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
