//! Passing the mannequin from the animator to the physics, and back.

use sinew::animator::{Layer, Machine, RootMotionSource};
use sinew::glam::{Quat, Vec3, Vec3Swizzles};
use sinew::ragdoll::{Ragdoll, RagdollOptions};
use sinew::retarget::Humanoid;
use sinew::rigging::TwoBone;
use sinew::{Animator, Error, Graph, Model, Pose, Transform};

use crate::getting_up::{self, FROM_BACK, FROM_FRONT};
use crate::physics::Physics;
use crate::stairs;

/// In seconds.
pub const STEP: f32 = 1.0 / 120.0;
const LIMP_ARM: [&str; 3] = ["leftUpperArm", "leftLowerArm", "leftHand"];
/// It gets up once its bodies have been slower than this on average for so many seconds.
const STILL_SPEED: f32 = 0.25;
const STILL_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Standing,
    Staggering,
    Falling,
    GettingUp,
}

pub struct Stunt {
    pub model: Model,
    pub pose: Pose,
    pub placement: Transform,
    pub phase: Phase,
    animator: Animator,
    ragdoll: Ragdoll,
    physics: Physics,
    limbs: Vec<TwoBone>,
    /// Of the phase, or while falling, of lying still.
    seconds: f32,
}

impl Stunt {
    /// Stands on the landing, with its back to the stairs.
    pub fn new() -> Result<Self, Error> {
        let model = sinew::import::mannequin().into_model();
        let model = model
            .clone()
            .with_clips(getting_up::clips(model.skeleton())?)?;
        let states = ["Idle", "Hit", "WalkBack", FROM_BACK, FROM_FRONT];
        let machine = states
            .into_iter()
            .fold(Machine::new(), |machine, clip| machine.state(clip, clip));
        let graph = Graph::builder(&model)
            .layer(Layer::new("body", machine))
            .root_motion(RootMotionSource::new("root"))
            .build()?;
        let animator = Animator::new(&graph);
        let mut pose = Pose::new(model.skeleton());
        let placement = Transform::from_translation(Vec3::new(0.0, stairs::HEIGHT, 1.6));
        let mut ragdoll = Ragdoll::new(&Humanoid::detect(&model)?, RagdollOptions::default())?;
        animator.evaluate(&mut pose);
        ragdoll.track(&pose, placement, 0.0);
        let floor = (Vec3::NEG_Y, Vec3::new(40.0, 2.0, 40.0));
        let physics = Physics::new(&ragdoll, stairs::steps().chain([floor]), STEP);
        let limbs = ["hand.L", "hand.R", "foot.L", "foot.R"]
            .into_iter()
            .map(|end| TwoBone::ending_at(model.skeleton(), end));
        Ok(Self {
            limbs: limbs.collect::<Result<_, _>>()?,
            model,
            pose,
            placement,
            phase: Phase::Standing,
            animator,
            ragdoll,
            physics,
            seconds: 0.0,
        })
    }

    /// A blow to the left shoulder, after which that arm hangs.
    pub fn hit(&mut self) -> Result<(), Error> {
        for name in LIMP_ARM {
            let body = self.ragdoll.find(name)?;
            self.physics.release(body, &self.ragdoll.targets()[body]);
            self.physics.push(
                body,
                Vec3::new(2.5, 1.0, -3.0) * self.ragdoll.bodies()[body].mass,
            );
        }
        self.enter(Phase::Staggering);
        self.animator.inertialize("Hit", 0.1)
    }

    /// Lets one [`STEP`] pass.
    pub fn step(&mut self) -> Result<(), Error> {
        self.animator.advance(STEP).apply(&mut self.placement);
        self.animator.evaluate(&mut self.pose);
        if self.phase == Phase::GettingUp {
            self.keep_limbs_above_the_floor();
        }
        self.ragdoll.track(&self.pose, self.placement, STEP);
        self.physics.step(self.ragdoll.targets());
        self.ragdoll.write(&mut self.pose, self.placement, |body| {
            self.physics.body(body)
        });

        self.seconds += STEP;
        match self.phase {
            Phase::Staggering if self.placement.translation.z < 0.0 => self.fall()?,
            Phase::Staggering if self.seconds > 0.35 && self.animator.state() == "Hit" => {
                self.animator.cross_fade("WalkBack", 0.25)?
            }
            Phase::Falling if self.physics.mean_speed() > STILL_SPEED => self.seconds = 0.0,
            Phase::Falling if self.seconds > STILL_SECONDS => self.get_up()?,
            Phase::GettingUp if self.animator.is_finished() => {
                self.enter(Phase::Standing);
                self.animator.cross_fade("Idle", 0.4)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Where the hips are in the world.
    pub fn hips(&self) -> Vec3 {
        self.physics.body(0).0.translation
    }

    /// A blend turns each joint by its shortest way, which may lead through the floor.
    fn keep_limbs_above_the_floor(&mut self) {
        for limb in &self.limbs {
            let [root, _, end] = limb.joints().map(|joint| self.pose.model_position(joint));
            // The limb swings whole, and least where it points straight down and has no nearest way up.
            let lift = (0.04 - end.y).clamp(0.0, root.xz().distance(end.xz()));
            let target = root + (end + Vec3::Y * lift - root).normalize() * root.distance(end);
            limb.solve(&mut self.pose, target, Default::default());
        }
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.seconds = 0.0;
    }

    fn fall(&mut self) -> Result<(), Error> {
        for (body, target) in self.ragdoll.targets().iter().enumerate() {
            self.physics.release(body, target);
        }
        // It has missed the step, and topples backwards.
        self.physics
            .push(self.ragdoll.find("chest")?, Vec3::new(6.0, 0.0, -70.0));
        self.enter(Phase::Falling);
        self.animator.cross_fade("Idle", 0.3)
    }

    /// Places the character so that the clip starts where it lies, and blends into that.
    fn get_up(&mut self) -> Result<(), Error> {
        let landing = self.ragdoll.landing(self.physics.body(0).0.rotation);
        self.animator.play(if landing.is_face_up {
            FROM_BACK
        } else {
            FROM_FRONT
        })?;
        self.animator.evaluate(&mut self.pose);
        let heading = Quat::from_rotation_y(landing.forward.x.atan2(landing.forward.z));
        let start = heading * self.pose.model_position(self.ragdoll.bodies()[0].node);
        self.placement = Transform::new(stairs::ground(self.hips() - start), heading, Vec3::ONE);

        self.ragdoll.write(&mut self.pose, self.placement, |body| {
            self.physics.body(body)
        });
        self.animator.blend_from(&self.pose, 0.6);
        self.physics.recapture();
        self.enter(Phase::GettingUp);
        Ok(())
    }
}
