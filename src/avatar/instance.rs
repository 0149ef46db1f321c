use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::description::Vrm;
use super::expression::Expression;
use super::face::Face;
use crate::error::{Error, find_name};
use crate::pose::Pose;
use crate::rigging::{Constraints, Springs};
use crate::skeleton::Skeleton;
use crate::skeleton::controls::{RENAMED, gaze_angles, gaze_weights};

/// All that follows sampling for one character: its gaze, expressions, constraints and springs.
/// Clone it for another.
///
/// It comes from [`Asset::avatar`](crate::Asset::avatar) or `Import::avatar`, and for a file that has
/// none of these it does nothing. Expressions and the gaze live in the [`Pose`], so only the
/// springs have a state. Methods panic on a pose for a skeleton of another shape.
#[derive(Clone, Debug)]
pub struct Avatar {
    vrm: Option<Arc<Vrm>>,
    pub(super) face: Option<Arc<Face>>,
    constraints: Constraints,
    springs: Springs,
}

impl Avatar {
    /// All are for the constraints' skeleton, and `vrm` has been checked against it.
    pub(crate) fn new(vrm: Option<Arc<Vrm>>, constraints: Constraints, springs: Springs) -> Self {
        let face = vrm
            .as_ref()
            .and_then(|vrm| Face::new(vrm, constraints.skeleton()));
        Self {
            vrm,
            face: face.map(Arc::new),
            constraints,
            springs,
        }
    }

    /// Applies the gaze, the expressions, the constraints and the springs, in VRM's order. Call it
    /// once a frame, after all else that edits the pose. The arguments are those of [`Springs::update`].
    pub fn update(&mut self, pose: &mut Pose, placement: impl Into<Affine3A>, dt: f32) {
        self.apply(pose);
        self.springs.update(pose, placement, dt);
    }

    /// As [`update`](Self::update) without the springs: for a still, or a character that is far away.
    /// Applying twice to a pose is as applying once.
    pub fn apply(&self, pose: &mut Pose) {
        self.skeleton().check_fits(pose.skeleton());
        if let Some(face) = &self.face {
            face.apply(pose);
        }
        self.constraints.solve(pose);
    }

    /// Every expression, in the file's order.
    pub fn expressions(&self) -> impl Iterator<Item = Expression> {
        (0..self.skeleton().expression_names().len()).filter_map(|index| self.expression_at(index))
    }

    /// Looks up an expression, so that a frame can set it without its name. A preset also answers
    /// to its VRM 0.x name, such as `Joy`.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn expression(&self, name: &str) -> Result<Expression, Error> {
        let names = || self.skeleton().expression_names();
        let renamed = RENAMED
            .iter()
            .find(|(old, _)| old.eq_ignore_ascii_case(name));
        let meant = renamed
            .filter(|_| !names().any(|own| own == name))
            .map_or(name, |(_, new)| new);
        let index = find_name("expression", meant, names())?;
        Ok(self
            .expression_at(index)
            .expect("only controls name expressions"))
    }

    /// As [`Expression::set`], by name.
    ///
    /// # Errors
    /// As for [`expression`](Self::expression).
    pub fn set_expression(&self, pose: &mut Pose, name: &str, weight: f32) -> Result<(), Error> {
        self.expression(name)?.set(pose, weight);
        Ok(())
    }

    /// Whether the file says how its eyes follow a gaze. If not, a gaze shows nothing.
    pub fn has_gaze(&self) -> bool {
        self.face.as_ref().is_some_and(|face| face.eyes.is_some())
    }

    /// Sets the [gaze](Self::set_gaze) towards a point in model space. Turn the head first.
    pub fn look_at(&self, pose: &mut Pose, target: Vec3) {
        self.skeleton().check_fits(pose.skeleton());
        if let Some(eyes) = self.face.as_ref().and_then(|face| face.eyes.as_ref()) {
            self.set_gaze(pose, eyes.angles_to(pose, target));
        }
    }

    /// Sets the yaw and the pitch of the gaze, relative to the head: to the avatar's left, and
    /// downwards. Angles that are not finite change nothing. The next sampling overwrites this.
    pub fn set_gaze(&self, pose: &mut Pose, angles: [f32; 2]) {
        self.skeleton().check_fits(pose.skeleton());
        if let Some(face) = self
            .face
            .as_ref()
            .filter(|_| angles.iter().all(|angle| angle.is_finite()))
        {
            pose.morph_weights_mut(face.controls.gaze)
                .copy_from_slice(&gaze_weights(angles));
        }
    }

    /// The yaw and the pitch that were set or sampled.
    pub fn gaze(&self, pose: &Pose) -> [f32; 2] {
        self.skeleton().check_fits(pose.skeleton());
        self.face.as_ref().map_or([0.0; 2], |face| {
            gaze_angles(pose.morph_weights(face.controls.gaze))
        })
    }

    /// The node constraints.
    pub fn constraints(&self) -> &Constraints {
        &self.constraints
    }

    /// The spring bones, to [save](Springs::save).
    pub fn springs(&self) -> &Springs {
        &self.springs
    }

    /// The spring bones, to [reset](Springs::reset) or [restore](Springs::restore).
    pub fn springs_mut(&mut self) -> &mut Springs {
        &mut self.springs
    }

    /// The name, the authors and the licence, as keys and values in the file's own words, which
    /// differ between VRM 0.x and 1.0. A key whose value is a list comes once for each item.
    pub fn meta(&self) -> impl Iterator<Item = (&str, &str)> {
        let meta = self.vrm.iter().flat_map(|vrm| &vrm.meta);
        meta.map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Whether it faces -z, as VRM 0.x does until [`Asset::facing_forward`](crate::Asset::facing_forward) turns it.
    pub fn faces_back(&self) -> bool {
        self.vrm.as_ref().is_some_and(|vrm| vrm.faces_back)
    }

    #[cfg(feature = "export")]
    pub(crate) fn has_face(&self) -> bool {
        self.face.is_some()
    }

    pub(super) fn skeleton(&self) -> &Skeleton {
        self.constraints.skeleton()
    }

    fn expression_at(&self, index: usize) -> Option<Expression> {
        Some(Expression {
            skeleton: self.skeleton().clone(),
            controls: self.skeleton().controls()?,
            index,
        })
    }
}
