//! A training dummy, which flinches and slides back when it is hit.

use std::f32::consts::PI;

use sinew::animator::{Action, ActionOptions, Graph, Layer, Motion};
use sinew::glam::{Quat, Vec3};
use sinew::{Animator, Model, MorphId, Pose, Transform};

use crate::window::Result;

pub struct Dummy {
    pub pose: Pose,
    pub placement: Transform,
    animator: Animator,
    flinch: Action,
    breath: MorphId,
    velocity: Vec3,
}

impl Dummy {
    pub fn new(model: &Model) -> Result<Self> {
        let hit = model.clip("Hit")?;
        let mut pose = Pose::new(model.skeleton());
        hit.sample(0.0, &mut pose);
        let graph = Graph::builder(model)
            .layer(Layer::new("body", "Idle"))
            .layer(Layer::new("flinch", Motion::none()).additive())
            .build()?;
        Ok(Self {
            flinch: Action::new(&graph, "flinch", &hit.additive(&pose)?)?,
            pose,
            placement: Transform::new(Vec3::Z * 2.5, Quat::from_rotation_y(PI), Vec3::ONE),
            animator: Animator::new(&graph),
            breath: model.morph_id("Breath")?,
            velocity: Vec3::ZERO,
        })
    }

    pub fn take_hit(&mut self, direction: Vec3) -> Result {
        self.velocity = direction * 1.5;
        let options = ActionOptions::default().with_blends(0.05, 0.1);
        Ok(self
            .animator
            .layer_mut("flinch")?
            .play_action(&self.flinch, options)?)
    }

    pub fn advance(&mut self, dt: f32) {
        const DRAG: f32 = 5.0;
        let lost = self.velocity * (1.0 - (-DRAG * dt).exp());
        self.placement.translation += lost / DRAG;
        self.velocity -= lost;
        self.animator.advance(dt);
        self.animator.evaluate(&mut self.pose);
        self.breath
            .set(&mut self.pose, self.velocity.length().min(1.0));
    }
}
