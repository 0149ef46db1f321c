//! A pose in model space as it was given, and the rigid motions of its parts.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::goal::Goal;
use super::layout::Layout;
use crate::anatomy::geometry::rotation_of;
use crate::pose::locals::TRANSLATION;
use crate::pose::{Pose, unit_weight};
use crate::rigging::space::{mirrored, set_rotation};
use crate::simd::{Arena, ArenaVec};

pub(super) struct Posed<'a> {
    pub layout: &'a Layout,
    /// By place in the ancestry, with the orientation.
    frames: ArenaVec<'a, (Affine3A, Quat)>,
}

/// From where a part is posed to where it goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Motion {
    pub turn: Quat,
    pub shift: Vec3A,
}

/// A goal, as the pose has it.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub part: usize,
    /// From where, to where, and by which turn if it is to have a rotation.
    pub point: Vec3A,
    pub goal: Vec3A,
    pub turn: Option<Quat>,
    pub weight: f32,
}

impl Motion {
    pub const NONE: Self = Self {
        turn: Quat::IDENTITY,
        shift: Vec3A::ZERO,
    };

    /// This motion, after a turn about a posed point.
    #[inline]
    pub fn turning(self, pivot: Vec3A, turn: Quat) -> Self {
        let turn = self.turn * turn;
        Self {
            shift: self.of(pivot) - turn * pivot,
            turn,
        }
    }

    #[inline]
    pub fn of(self, point: Vec3A) -> Vec3A {
        self.turn * point + self.shift
    }

    #[inline]
    pub fn undo(self, point: Vec3A) -> Vec3A {
        self.turn.conjugate() * (point - self.shift)
    }
}

impl<'a> Posed<'a> {
    pub fn new(arena: &'a Arena, layout: &'a Layout, pose: &Pose) -> Self {
        let ancestry = &layout.ancestry;
        let mut frames = ArenaVec::with_capacity_in(ancestry.place_count(), arena);
        frames.push((Affine3A::IDENTITY, Quat::IDENTITY));
        for place in 1..ancestry.place_count() {
            let (node, (frame, orientation)) =
                (ancestry.node(place), frames[ancestry.parent(place)]);
            let local = pose.locals.get(node);
            frames.push((
                frame * pose.locals.affine(node),
                orientation * mirrored(local.rotation, local.scale),
            ));
        }
        Self { layout, frames }
    }

    #[inline]
    pub fn at(&self, part: usize) -> Vec3A {
        self.frames[self.layout.parts[part].place].0.translation
    }

    #[inline]
    pub fn orientation(&self, part: usize) -> Quat {
        self.frames[self.layout.parts[part].place].1
    }

    /// That of the space that a part's range is in.
    #[inline]
    pub fn above(&self, part: usize) -> Quat {
        self.orientation(self.layout.parts[part].parent.unwrap_or(part))
    }

    /// None for a goal that is not finite, has no weight, or is for a node that nothing here moves.
    pub fn aim(&self, pose: &Pose, goal: &Goal) -> Option<Aim> {
        let (part, ancestry) = (
            (*self.layout.owners.get(goal.node)?)?,
            &self.layout.ancestry,
        );
        let (mut node, mut frame) = (goal.node, goal.offset);
        while ancestry.place(node) == 0 {
            frame = pose.locals.affine(node) * frame;
            node = pose.skeleton().parent(node)?;
        }
        let (above, orientation) = self.frames[ancestry.place(node)];
        // A joint's own rotation is known, which saves taking its matrix apart.
        let is_known = frame.matrix3 == Mat3A::IDENTITY && above.matrix3.determinant() > 0.0;
        let frame = above * frame;
        let turn = goal.rotation.map(|own| {
            let posed = if is_known {
                orientation
            } else {
                rotation_of(frame)
            };
            (own * posed.conjugate()).normalize()
        });
        let (weight, way) = (
            unit_weight(goal.weight),
            Vec3A::from(goal.position) - frame.translation,
        );
        let is_sound = weight > 0.0
            && goal.weight.is_finite()
            && way.is_finite()
            && turn.is_none_or(Quat::is_finite);
        // Its square must be finite too.
        let way = way * (1e12 / way.abs().max_element()).min(1.0);
        is_sound.then(|| Aim {
            point: frame.translation,
            goal: frame.translation + way,
            part,
            turn,
            weight,
        })
    }

    pub fn write(&self, motions: &[Motion], pose: &mut Pose) {
        let ancestry = &self.layout.ancestry;
        for seam in &self.layout.seams {
            let (own, above) = (
                motions[seam.part],
                seam.part_of_parent
                    .map_or(Motion::NONE, |part| motions[part]),
            );
            if own == above {
                continue;
            }
            let (place, local) = (ancestry.place(seam.node), pose.locals.get(seam.node));
            let (frame, orientation) = self.frames[ancestry.parent(place)];
            let turn = (above.turn * orientation).conjugate() * own.turn * orientation;
            set_rotation(pose, seam.node, (turn * local.rotation).normalize());
            if seam.is_loose {
                let point = self.frames[place].0.translation;
                let moved = local.translation
                    + Vec3::from(frame.matrix3.inverse() * (above.undo(own.of(point)) - point));
                if moved.is_finite() {
                    pose.locals
                        .set_part(seam.node, TRANSLATION, moved.extend(0.0).to_array());
                }
            }
        }
    }
}

/// A share of a turn.
#[inline]
pub(super) fn weakened(turn: Quat, share: f32) -> Quat {
    if share < 1.0 {
        Quat::IDENTITY.lerp(turn, share)
    } else {
        turn
    }
}
