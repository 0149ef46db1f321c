//! Folding a limb of two or three bones until it spans a distance.

use glam::{Quat, Vec3};

/// In radians, the most that a hock's bend changes.
const MOST_HOCK_TURN: f32 = 0.8;

/// A limb's joints and then its end.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub points: [Vec3; 4],
    pub bones: usize,
    /// The joint that does the folding. Of three bones, the other is the *hock*.
    pub knee: usize,
}

impl Line {
    #[inline]
    pub fn way(&self) -> Vec3 {
        self.points[self.bones] - self.points[0]
    }

    #[inline]
    pub fn length(&self) -> f32 {
        (0..self.bones)
            .map(|bone| self.points[bone].distance(self.points[bone + 1]))
            .sum()
    }

    /// The hock's turn for its share of a change of span. All bends grow alike, so a zigzag folds as a whole, and a joint that is
    /// straight stays so.
    pub fn hock_turn(&self, span: f32) -> Quat {
        let (hock, length) = (3 - self.knee, self.length());
        let [upper, lower] = [hock - 1, hock].map(|bone| self.points[bone + 1] - self.points[bone]);
        let (axis, sine) = upper.cross(lower).normalize_and_length();
        let slack = |span: f32| (length - span).max(0.0) + 1e-3 * length;
        let growth = (slack(span) / slack(self.way().length())).sqrt() - 1.0;
        let bend = libm::atan2f(sine, upper.dot(lower));
        let room = (2.6 - bend).clamp(0.0, MOST_HOCK_TURN);
        Some(Quat::from_axis_angle(axis, (bend * growth).min(room)))
            .filter(|own| own.is_finite())
            .unwrap_or_default()
    }

    /// Folds it, and gives each bone's turn. The knee bends about the unit `hinge`, by an angle within `bends`.
    #[inline]
    pub fn fold(&mut self, span: f32, mut hinge: Vec3, bends: [f32; 2]) -> [Quat; 3] {
        let (mut turns, before, length) = ([Quat::IDENTITY; 3], self.way().length(), self.length());
        if self.bones == 3 {
            self.turn(3 - self.knee, self.hock_turn(span), &mut turns);
            hinge = turns[self.knee - 1] * hinge;
        }
        let [upper, lower] = [
            self.points[self.knee] - self.points[0],
            self.points[self.bones] - self.points[self.knee],
        ];
        let across = (upper + lower).dot(hinge);
        let [upper, lower] = [upper, lower].map(|own| own.reject_from_normalized(hinge));
        let squares = [upper.length_squared(), lower.length_squared()];
        let cosine = (span * span - across * across - squares[0] - squares[1])
            / (2.0 * (squares[0] * squares[1]).sqrt());
        let now = libm::atan2f(upper.cross(lower).dot(hinge), upper.dot(lower));
        // One that is bent a little the wrong way comes round as it is changed, and not at once.
        let kept = (1.0 - (span - before).abs() / (0.02 * length)).max(0.0);
        let wanted = libm::acosf(cosine.clamp(-1.0, 1.0)) + 2.0 * now.min(0.0) * kept;
        let angle = wanted.max(bends[0].min(now)).min(bends[1].max(now)) - now;
        if cosine.is_finite() {
            self.turn(self.knee, Quat::from_axis_angle(hinge, angle), &mut turns);
        }
        turns
    }

    #[inline]
    fn turn(&mut self, joint: usize, turn: Quat, turns: &mut [Quat; 3]) {
        for (bone, own) in turns.iter_mut().enumerate().take(self.bones).skip(joint) {
            self.points[bone + 1] =
                self.points[joint] + turn * (self.points[bone + 1] - self.points[joint]);
            *own = turn * *own;
        }
    }
}

/// Follows `distance` up to `easy`, and then approaches `full` without a corner.
#[inline]
pub(crate) fn softened(distance: f32, easy: f32, full: f32) -> f32 {
    match (distance - easy, full - easy) {
        (over, zone) if over > 0.0 && zone > 0.0 => {
            full - zone * crate::math::easing::decay(over / zone)
        }
        _ => distance.min(easy),
    }
}
