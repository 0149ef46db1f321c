//! All that is particular to rapier. It has another version of glam, so values cross as arrays.

use rapier3d::prelude::*;
use sinew::Transform;
use sinew::glam::{Quat, Vec3};
use sinew::ragdoll::{Body, BodyJoint, BodyTarget, Ragdoll};

const ANGULAR_AXES: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
/// How quickly a joint's turning dies away, as muscle makes it. Without it, the limbs flail.
const JOINT_DAMPING: f32 = 3.0;

pub struct Physics {
    world: PhysicsWorld,
    /// For each of the ragdoll's bodies.
    handles: Vec<RigidBodyHandle>,
}

impl Physics {
    /// The bodies start where the ragdoll's targets are, and follow the animation. Each of `scenery` is
    /// a box's centre and size.
    pub fn new(ragdoll: &Ragdoll, scenery: impl Iterator<Item = (Vec3, Vec3)>, dt: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = dt;
        world.integration_parameters.num_solver_iterations = 8;
        for (center, size) in scenery {
            let shape = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
            world.insert(
                RigidBodyBuilder::fixed().translation(vector(center)),
                shape.friction(0.4),
            );
        }
        let mut handles = Vec::new();
        for (body, target) in ragdoll.bodies().iter().zip(ragdoll.targets()) {
            let rigid = RigidBodyBuilder::kinematic_position_based().pose(pose(target.transform));
            let (handle, _) = world.insert(rigid, capsule(body));
            if let Some(joint) = &body.joint {
                world.insert_impulse_joint(handles[joint.parent], handle, ball_joint(joint));
            }
            handles.push(handle);
        }
        Self { world, handles }
    }

    /// Hands a body to the physics, moving as the animation had it.
    pub fn release(&mut self, index: usize, target: &BodyTarget) {
        let body = &mut self.world.bodies[self.handles[index]];
        if !body.is_dynamic() {
            body.set_body_type(RigidBodyType::Dynamic, true);
            body.set_linvel(vector(target.velocity), true);
            body.set_angvel(vector(target.angular_velocity), true);
        }
    }

    /// Hands every body back to the animation.
    pub fn recapture(&mut self) {
        for &handle in &self.handles {
            self.world.bodies[handle].set_body_type(RigidBodyType::KinematicPositionBased, true);
        }
    }

    pub fn push(&mut self, index: usize, impulse: Vec3) {
        self.world.bodies[self.handles[index]].apply_impulse(vector(impulse), true);
    }

    /// The bodies that have not been released go to their targets.
    pub fn step(&mut self, targets: &[BodyTarget]) {
        for (&handle, target) in self.handles.iter().zip(targets) {
            self.world.bodies[handle].set_next_kinematic_position(pose(target.transform));
        }
        self.world.step();
    }

    /// Where a body is, and 1 if it has been released.
    pub fn body(&self, index: usize) -> (Transform, f32) {
        let body = &self.world.bodies[self.handles[index]];
        let Pose {
            translation,
            rotation,
            ..
        } = *body.position();
        (
            Transform::new(
                translation.to_array().into(),
                Quat::from_array(rotation.to_array()),
                Vec3::ONE,
            ),
            f32::from(body.is_dynamic()),
        )
    }

    pub fn mean_speed(&self) -> f32 {
        let speeds = self
            .handles
            .iter()
            .map(|&handle| self.world.bodies[handle].linvel().length());
        speeds.sum::<f32>() / self.handles.len() as f32
    }
}

fn capsule(body: &Body) -> ColliderBuilder {
    let [start, end] = body.ends.map(vector);
    ColliderBuilder::capsule_from_endpoints(start, end, body.radius)
        .mass(body.mass)
        .friction(0.4)
}

fn ball_joint(joint: &BodyJoint) -> GenericJoint {
    // Neighbours' capsules overlap, so they must not collide.
    let mut built = GenericJoint::new(JointAxesMask::LIN_AXES);
    built
        .set_local_frame1(pose(joint.frame))
        .set_contacts_enabled(false);
    for (axis, limit) in ANGULAR_AXES.into_iter().zip(joint.limits.to_array()) {
        if limit == 0.0 {
            built.lock_axes(axis.into());
        } else {
            built
                .set_limits(axis, [-limit, limit])
                .set_motor_velocity(axis, 0.0, JOINT_DAMPING);
        }
    }
    built
}

fn vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn pose(transform: Transform) -> Pose {
    Pose::from_parts(
        vector(transform.translation),
        Rotation::from_array(transform.rotation.to_array()),
    )
}
