//! What the target's root does: it takes the source's root motion, or else the hips' travel.

use glam::{Quat, Vec3};

use super::pair::Pair;
use crate::anatomy::posture::Posture;

/// Hips that end less than this many leg lengths from where they start only sway.
pub(in crate::retarget) const LEAST_TRAVEL: f32 = 0.5;

/// One frame of the source, as ways from its stance.
#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    root: Vec3,
    root_turn: Quat,
    pelvis: Vec3,
}

impl Waypoint {
    pub fn new(Pair { source, .. }: &Pair, from: &Posture) -> Self {
        // A root at the height of the hips bobs and sways with the body.
        let is_on_floor = |&root: &usize| {
            source.stance.at(root).y < source.surface.floor + 0.3 * source.leg_length
        };
        let root = source.root.filter(is_on_floor);
        Self {
            root: root.map_or(Vec3::ZERO, |root| {
                from.positions[root] - source.stance.at(root)
            }),
            root_turn: root.map_or(Quat::IDENTITY, |root| from.turns[root]),
            pelvis: (source.pelvis(from) - source.standing_pelvis()).with_y(0.0),
        }
    }

    pub fn place_root(self, pair: &Pair, follows_hips: bool, to: &mut Posture) {
        if let Some(root) = pair.target.root {
            let travel = if follows_hips { self.pelvis } else { self.root };
            to.positions[root] = pair.target.stance.at(root) + travel * pair.scale;
            to.turns[root] = self.root_turn;
        }
    }
}

/// Whether a clip travels on its hips, and leaves any root behind.
pub(super) fn travels_on_hips(pair: &Pair, path: &[Waypoint]) -> bool {
    let first = path[0];
    let last = path[path.len() - 1];
    let leg = pair.source.leg_length;
    first.pelvis.distance(last.pelvis) > LEAST_TRAVEL * leg
        && path
            .iter()
            .all(|point| point.root.distance(first.root) < 0.01 * leg)
}
