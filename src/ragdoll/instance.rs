use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::body::{Body, BodyTarget, Landing};
use super::plan::Segment;
use super::proposal::{body, skins, weigh};
use super::{creature_plan, plan};
use crate::anatomy::{Creature, Humanoid, Standing, owners};
use crate::error::{Error, find_name, require};
use crate::math::{Bounds, Transform};
use crate::pose::{ModelPose, Pose, unit_weight};
use crate::rigging::JointLimit;
use crate::skeleton::Skeleton;
use crate::snapshot::{self, RecordFormat};

const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNr",
    version: 1,
    name: "the saved ragdoll",
    mismatch: "it is for another skeleton or other bodies",
};

/// The size and the weight of a [`Ragdoll`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RagdollOptions {
    /// Of all the bodies together, in kilograms. The default is 70.
    pub mass: f32,
    /// The scale that the character is placed with: world units in a model unit. The default is 1.
    pub scale: f32,
}

impl Default for RagdollOptions {
    fn default() -> Self {
        Self {
            mass: 70.0,
            scale: 1.0,
        }
    }
}

impl RagdollOptions {
    /// The same options with another [`mass`](Self::mass).
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// The same options with another [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }
}

/// One character's bodies, and the way between them and its pose. Clone it for another.
///
/// Its methods panic on a pose for a skeleton of another shape. A placement has a uniform, positive scale.
#[derive(Clone, Debug)]
pub struct Ragdoll {
    layout: Arc<Layout>,
    targets: Vec<BodyTarget>,
    /// Whether the targets are a frame's, from which velocities can be taken.
    is_tracking: bool,
    model_pose: ModelPose,
    /// For each body, what takes it from the pose to the physics in model space, and its weight.
    moves: Vec<(Affine3A, f32)>,
}

#[derive(Clone, Debug)]
struct Layout {
    skeleton: Skeleton,
    bodies: Vec<Body>,
    /// From each body's space, in model units, to its node's.
    offsets: Vec<Affine3A>,
    seams: Vec<Seam>,
    /// In the world, how far the first body must jump in one call to count as teleported.
    teleport_distance: f32,
    fingerprint: u64,
}

/// A node that moves with another body than its parent does, and so is written.
#[derive(Clone, Debug)]
struct Seam {
    node: usize,
    body: usize,
    body_of_parent: Option<usize>,
}

impl Ragdoll {
    /// Proposes bodies for a humanoid, with capsules that fit its skin.
    ///
    /// # Errors
    /// If an option is not above 0 or not finite, or a bone has a scale of zero.
    pub fn new(humanoid: &Humanoid, options: RagdollOptions) -> Result<Self, Error> {
        let standing = humanoid.standing();
        Self::of(&standing, &plan::segments(humanoid, &standing), options)
    }

    /// Proposes bodies for an animal. Their masses go by the sizes of their capsules.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn of_creature(creature: &Creature, options: RagdollOptions) -> Result<Self, Error> {
        let mut ragdoll = Self::of(
            &creature.standing(),
            &creature_plan::segments(&creature.build),
            options,
        )?;
        weigh(&mut Arc::make_mut(&mut ragdoll.layout).bodies, options.mass);
        Ok(ragdoll)
    }

    /// Gives a body's joint this limit. Each of the limit's axes goes to the nearest of the body's own.
    ///
    /// # Errors
    /// If there is no such body, it is the first, or an angle is out of range.
    pub fn with_limit(mut self, body: &str, limit: JointLimit) -> Result<Self, Error> {
        let index = self.find(body)?;
        let layout = Arc::make_mut(&mut self.layout);
        let rest = Pose::new(&layout.skeleton);
        let at_rest = |body: usize| {
            Transform::from_affine(
                rest.model_transform(layout.bodies[body].node) * layout.offsets[body],
            )
            .rotation
        };
        let mut joint = layout.bodies[index]
            .joint
            .ok_or_else(|| Error::invalid("the body", "the first has no joint"))?;
        let (own, above) = (at_rest(index), at_rest(joint.parent));
        let range = limit.range(own * Vec3::X)?.within(above, own);
        joint.frame.rotation = (range.middle * range.axes.conjugate()).normalize();
        joint.limits = Vec3::AXES
            .map(|axis| range.angles[(range.axes.conjugate() * axis).abs().max_position()])
            .into();
        layout.bodies[index].joint = Some(joint);
        Ok(self)
    }

    fn of(
        anatomy: &Standing<'_>,
        segments: &[Segment],
        options: RagdollOptions,
    ) -> Result<Self, Error> {
        for (name, number) in [("mass", options.mass), ("scale", options.scale)] {
            require!(
                number > 0.0 && number.is_finite(),
                name,
                "it must be finite and above 0"
            );
        }
        let skeleton = anatomy.model.skeleton();
        let offsets = Vec::from_iter(
            segments
                .iter()
                .map(|segment| anatomy.standing[segment.node].inverse() * segment.frame()),
        );
        require!(
            offsets.iter().all(Affine3A::is_finite),
            "the rig",
            "a bone has a scale of zero"
        );
        let owners = owners(
            &anatomy.carriers,
            &Vec::from_iter(segments.iter().map(|own| own.node)),
        );
        let seams = skeleton.depth_first().filter_map(|node| {
            let body_of_parent = skeleton.parent(node).and_then(|parent| owners[parent]);
            let body = owners[node].filter(|&body| Some(body) != body_of_parent)?;
            Some(Seam {
                node,
                body,
                body_of_parent,
            })
        });
        let skins = skins(anatomy, segments, &owners);
        let bodies =
            Vec::from_iter(segments.iter().zip(skins).map(|(segment, skin)| {
                body(segment, segments, &skin, options.mass, options.scale)
            }));
        let ends = segments.iter().zip(&bodies).flat_map(|(segment, body)| {
            body.ends
                .map(|end| segment.frame().transform_point3(end / options.scale))
        });
        let size = ends.collect::<Bounds>().size().length() * options.scale;
        let mut fingerprint = skeleton.fingerprint();
        for body in &bodies {
            fingerprint.index(body.node);
        }
        Ok(Self {
            targets: vec![BodyTarget::default(); bodies.len()],
            is_tracking: false,
            model_pose: ModelPose::new(&Pose::new(skeleton)),
            moves: vec![(Affine3A::IDENTITY, 0.0); bodies.len()],
            layout: Arc::new(Layout {
                skeleton: skeleton.clone(),
                seams: seams.collect(),
                bodies,
                offsets,
                teleport_distance: 2.0 * size,
                fingerprint: fingerprint.finish(),
            }),
        })
    }

    /// The bodies, parents first, from the hips.
    pub fn bodies(&self) -> &[Body] {
        &self.layout.bodies
    }

    /// The index of the body with this name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        find_name("body", name, self.bodies().iter().map(|body| body.name))
    }

    /// Takes each body's [target](Self::targets) from a pose, `dt` seconds after the last call. Velocities
    /// are zero in the first call and after a jump of twice its size, and stay as they were if `dt` is not above 0.
    pub fn track(&mut self, pose: &Pose, placement: impl Into<Affine3A>, dt: f32) {
        let placement = placement.into();
        self.model_pose.update(pose);
        let hips = Vec3::from((placement * self.posed(0)).translation);
        if hips.distance(self.targets[0].transform.translation) > self.layout.teleport_distance {
            self.reset();
        }
        let mut has_all = true;
        for index in 0..self.targets.len() {
            let transform = Transform {
                scale: Vec3::ONE,
                ..Transform::from_affine(placement * self.posed(index))
            };
            let before = self.targets[index];
            let [start, end] = self.layout.bodies[index].ends;
            let mut target = BodyTarget {
                transform,
                ..before
            };
            if !self.is_tracking {
                target = BodyTarget {
                    transform,
                    ..BodyTarget::default()
                };
            } else if dt > 0.0 {
                let middle = start.midpoint(end);
                let turn = transform.rotation * before.transform.rotation.conjugate();
                target.velocity = (transform.transform_point(middle)
                    - before.transform.transform_point(middle))
                    / dt;
                target.angular_velocity = (turn * turn.w.signum()).to_scaled_axis() / dt;
            }
            if transform.is_finite()
                && target.velocity.is_finite()
                && target.angular_velocity.is_finite()
            {
                self.targets[index] = target;
            } else {
                has_all = false;
            }
        }
        // No velocity may be measured from a target that is out of date.
        self.is_tracking = has_all;
    }

    /// Where the last [`track`](Self::track) had each body.
    pub fn targets(&self) -> &[BodyTarget] {
        &self.targets
    }

    /// Makes the next [`track`](Self::track) give no velocities: for a teleport or a cut.
    pub fn reset(&mut self) {
        self.is_tracking = false;
    }

    /// Writes the bodies into a pose. For each index, `body` gives where that body is in the world, and
    /// how far its joint goes from the pose to the physics, from 0 to 1.
    ///
    /// Each is blended relative to its parent, so a limb stays whole and stays on the trunk, whatever
    /// their weights. A transform that is not finite leaves its joint as it is.
    pub fn write(
        &mut self,
        pose: &mut Pose,
        placement: impl Into<Affine3A>,
        mut body: impl FnMut(usize) -> (Transform, f32),
    ) {
        self.model_pose.update(pose);
        let to_model = placement.into().inverse();
        let rigid = |frame: Affine3A| {
            Transform {
                scale: Vec3::ONE,
                ..Transform::from_affine(frame)
            }
            .to_affine()
        };
        for index in 0..self.moves.len() {
            let (
                Transform {
                    translation,
                    rotation,
                    ..
                },
                weight,
            ) = body(index);
            let simulated =
                to_model * Affine3A::from_rotation_translation(rotation.normalize(), translation);
            self.moves[index] = if simulated.is_finite() {
                (
                    rigid(simulated) * rigid(self.posed(index)).inverse(),
                    unit_weight(weight),
                )
            } else {
                let joint = self.layout.bodies[index].joint;
                (
                    joint.map_or(Affine3A::IDENTITY, |joint| self.moves[joint.parent].0),
                    0.0,
                )
            };
        }
        for seam in &self.layout.seams {
            let (own_move, weight) = self.moves[seam.body];
            if weight == 0.0 {
                continue;
            }
            let mut above = self
                .layout
                .skeleton
                .parent(seam.node)
                .map_or(Affine3A::IDENTITY, |parent| {
                    self.model_pose.transform(parent)
                });
            if let Some(body) = seam.body_of_parent {
                above = self.moves[body].0 * above;
            }
            let simulated = pose
                .local(seam.node)
                .placed_as(above.inverse() * own_move * self.model_pose.transform(seam.node));
            pose.set_local(
                seam.node,
                pose.local(seam.node).interpolate(simulated, weight),
            );
        }
    }

    /// How a character lies whose first body, the hips, has this rotation in a world with y up.
    pub fn landing(&self, hips: Quat) -> Landing {
        let headward = hips * Vec3::X;
        let front = hips * Vec3::Y;
        // This passes smoothly from lying to sitting or kneeling, where it is the way that the hips face.
        let forward = front * headward.y - headward * front.y;
        Landing {
            is_face_up: front.y > 0.0,
            forward: forward
                .with_y(0.0)
                .normalize_or(headward.with_y(0.0).normalize_or(Vec3::Z)),
        }
    }

    /// Appends the targets to `bytes`, for [`restore`](Self::restore).
    pub fn save(&self, bytes: &mut Vec<u8>) {
        snapshot::write(&FORMAT, self.layout.fingerprint, bytes, |writer| {
            writer.flag(self.is_tracking);
            for target in &self.targets {
                let Transform {
                    translation,
                    rotation,
                    ..
                } = target.transform;
                writer.numbers(rotation.as_ref(), &[0.0; 4]);
                for vector in [translation, target.velocity, target.angular_velocity] {
                    writer.numbers(vector.as_ref(), &[0.0; 3]);
                }
            }
        });
    }

    /// Returns exactly to what was [saved](Self::save), without allocating.
    ///
    /// # Errors
    /// If the bytes are damaged, of a newer version, or for other bodies. Nothing has then changed.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (fingerprint, passes) = (self.layout.fingerprint, snapshot::BOTH_PASSES);
        snapshot::read(&FORMAT, fingerprint, bytes, passes, |reader, keeps| {
            let is_tracking = reader.flag()?;
            for place in &mut self.targets {
                let mut target = BodyTarget::default();
                let mut rotation = [0.0; 4];
                reader.numbers(&mut rotation)?;
                target.transform.rotation = Quat::from_array(rotation);
                reader.check(target.transform.rotation.is_normalized(), "a rotation")?;
                for vector in [
                    &mut target.transform.translation,
                    &mut target.velocity,
                    &mut target.angular_velocity,
                ] {
                    reader.numbers(vector.as_mut())?;
                }
                if keeps {
                    *place = target;
                }
            }
            if keeps {
                self.is_tracking = is_tracking;
            }
            Ok(())
        })
    }

    /// A body's space in the model pose.
    fn posed(&self, index: usize) -> Affine3A {
        self.model_pose.transform(self.layout.bodies[index].node) * self.layout.offsets[index]
    }
}
