//! One swinging bone. It is simulated as points in world space, so no scale or mirror matters.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::chain::SpringOptions;
use super::saving::{read_point, read_transform, write_transform};
use super::strand::{Moving, Strand};
use crate::error::Error;
use crate::math::Transform;
use crate::pose::Pose;
use crate::rigging::PlaneRotation;
use crate::rigging::kernels::geometry;
use crate::rigging::kernels::geometry::{arc, inverse};
use crate::rigging::space::{self};
use crate::snapshot::{Reader, Writer};

/// VRM's constants are per frame, and are read as meant for 60 frames a second.
pub(super) const STEPS_PER_SECOND: f32 = 60.0;
/// In seconds.
pub(super) const STEP: f64 = 1.0 / STEPS_PER_SECOND as f64;

/// Where a bone starts after a step, and how far it has turned from the pose.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    head: DVec3,
    turn: DQuat,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Tail {
    Node(usize),
    Tip(DVec3),
}

#[derive(Clone, Debug)]
pub(super) struct Bone {
    pub node: usize,
    pub strand: usize,
    /// The index and the node of the nearest bone above.
    pub above: Option<(usize, usize)>,
    pub swing: Swing,
    tail: Tail,
    options: SpringOptions,
    /// The share of its speed that the tail keeps over a step.
    inertia: f64,
    /// As posed: the head, from that of the bone above or else in the world, and the bone itself.
    posed_head: Moving,
    posed: Moving,
    /// At the last two steps: the tail, and how far the bone is from the posed one.
    position: Moving,
    deflection: Moving,
    /// The node that was last edited, with its transform before and after.
    edit: Option<(usize, [Transform; 2])>,
}

impl Bone {
    pub fn new(node: usize, tail: Tail, options: SpringOptions, strand: usize) -> Self {
        Self {
            node,
            strand,
            above: None,
            swing: Swing::default(),
            tail,
            options,
            inertia: libm::exp(-f64::from(options.damping) * STEP),
            posed_head: Moving::default(),
            posed: Moving::default(),
            position: Moving::default(),
            deflection: Moving::default(),
            edit: None,
        }
    }

    /// Writes what the next frame reads.
    pub fn save(&self, writer: &mut Writer<'_>) {
        for point in [
            self.posed_head.now,
            self.posed.now,
            self.position.before,
            self.position.now,
            self.deflection.before,
            self.deflection.now,
        ] {
            writer.vector(point, DVec3::ZERO);
        }
        writer.optional(self.edit, |writer, (node, [before, after])| {
            writer.flag(node != self.node);
            write_transform(writer, before, Transform::IDENTITY);
            write_transform(writer, after, before);
        });
    }

    pub fn restore(&mut self, reader: &mut Reader<'_>, keeps: bool) -> Result<(), Error> {
        for point in [
            &mut self.posed_head.now,
            &mut self.posed.now,
            &mut self.position.before,
            &mut self.position.now,
            &mut self.deflection.before,
            &mut self.deflection.now,
        ] {
            read_point(reader, keeps, point)?;
        }
        let edit = reader.optional(|reader| {
            let node = match (reader.flag()?, self.tail) {
                (false, _) => self.node,
                (true, Tail::Node(tail)) => tail,
                (true, Tail::Tip(_)) => {
                    return Err(reader.fault("a bone has moved a node that it lacks"));
                }
            };
            let before = read_transform(reader, Transform::IDENTITY)?;
            Ok((node, [before, read_transform(reader, before)?]))
        })?;
        if keeps {
            self.edit = edit;
        }
        Ok(())
    }

    /// Takes the last edit back if the pose still has it, or else it would count as animation.
    pub fn undo(&mut self, pose: &mut Pose) {
        if let Some((node, [before, after])) = self.edit.take()
            && pose.local(node) == after
        {
            pose.set_local(node, before);
        }
    }

    /// Takes in a new frame. For a bone with none above it, returns how far its head was felt to move.
    pub fn advance(&mut self, frames: &[DAffine3], carry: DAffine3) -> f64 {
        let frame = frames[self.node];
        let tail = match self.tail {
            Tail::Node(node) => frames[node].translation,
            Tail::Tip(tip) => frame.transform_point3(tip),
        };
        for point in [&mut self.position.before, &mut self.position.now] {
            *point = carry.transform_point3(*point);
        }
        for vector in [
            &mut self.deflection.before,
            &mut self.deflection.now,
            &mut self.posed.now,
        ] {
            *vector = carry.matrix3 * *vector;
        }
        self.posed.advance(tail - frame.translation);
        if let Some((_, above)) = self.above {
            self.posed_head.now = carry.matrix3 * self.posed_head.now;
            self.posed_head
                .advance(frame.translation - frames[above].translation);
            return 0.0;
        }
        self.posed_head.now = carry.transform_point3(self.posed_head.now);
        self.posed_head.advance(frame.translation);
        self.posed_head.before.distance(frame.translation)
    }

    /// Comes to rest as posed.
    pub fn settle(&mut self, frames: &[DAffine3]) {
        let now = frames[self.node].translation + self.posed.now;
        self.position = Moving { before: now, now };
        self.deflection = Moving::default();
    }

    pub fn tip(&self) -> Option<Vec3> {
        match self.tail {
            Tail::Node(_) => None,
            Tail::Tip(tip) => Some(tip.as_vec3()),
        }
    }

    pub fn is_finite(&self) -> bool {
        self.position.now.is_finite() && self.deflection.now.is_finite()
    }

    /// One Verlet step, which ends `progress` of the way from the last frame to this one.
    pub fn step(&mut self, above: Swing, strand: &Strand, progress: f64) {
        let head = match self.above {
            Some(_) => above.head + above.turn * self.posed_head.turned_at(progress),
            None => self.posed_head.at(progress),
        };
        let posed = self.posed.turned_at(progress);
        let rest = above.turn * posed;
        let pull = rest.normalize_or_zero() * f64::from(self.options.stiffness)
            + self.options.gravity.as_dvec3();
        let coast = (self.position.now - self.position.before) * self.inertia;
        let wanted = self.position.now + coast + pull * (strand.scale * STEP * STEP) - head;
        let bone = strand.confine(head, wanted, rest.length(), self.options.radius, progress);
        self.position.advance(head + bone);
        self.deflection.advance(bone - posed);
        let turn = (arc(rest, bone) * above.turn).normalize();
        self.swing = Swing { head, turn };
    }

    /// Poses the bone as it is `between` its last two steps. `parent` leads from the space of the
    /// joint's parent to the world.
    pub fn show(&mut self, pose: &mut Pose, parent: DAffine3, strand: &Strand, between: f64) {
        let Some(into_parent) = inverse(parent).map(|inverse| inverse.matrix3) else {
            return;
        };
        let frame = parent * space::affine(pose.local(self.node));
        let from = frame.matrix3
            * match self.tail {
                Tail::Node(node) => space::relative(pose, Some(node), Some(self.node)).translation,
                Tail::Tip(tip) => tip,
            };
        let wanted = self.posed.now + self.deflection.at(between);
        let to = strand.confine(
            frame.translation,
            wanted,
            from.length(),
            self.options.radius,
            1.0,
        );

        let rotation = strand
            .plane
            .map_or(PlaneRotation::Free, |plane| plane.rotation);
        let edited = match (rotation, self.tail) {
            (PlaneRotation::Locked, Tail::Tip(_)) => return,
            (PlaneRotation::Locked, Tail::Node(tail)) => tail,
            _ => self.node,
        };
        let before = pose.local(edited);
        match rotation {
            PlaneRotation::Free => {
                space::turn(pose, edited, arc(into_parent * from, into_parent * to))
            }
            PlaneRotation::AboutNormal => {
                let normal = (parent.matrix3.transpose() * strand.plane_normal.now).normalize();
                let [from, to] = [from, to].map(|bone| into_parent * bone);
                let turn = geometry::turn_about(normal, from, to);
                // A bone that is posed out of the plane must also tip into it.
                space::turn(pose, edited, arc(turn * from, to) * turn);
            }
            PlaneRotation::Locked => {
                let inner = space::relative(pose, pose.skeleton().parent(edited), Some(self.node));
                space::slide(pose, edited, frame * inner, to - from);
            }
        }
        self.edit = Some((edited, [before, pose.local(edited)]));
    }
}
