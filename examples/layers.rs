//! Layers over a walk: the pointer's height weighs a masked wave, and its distance to the right an
//! additive crouch.

mod window;

use sinew::animator::{Graph, Layer, Motion};
use sinew::glam::Vec3;
use sinew::{Animator, Mask, Pose};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("Move the pointer up to wave, right to crouch", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let mut pose = Pose::new(model.skeleton());

        // The crouch is one moment of the jump, less the stance that the jump starts from.
        let jump = model.clip("Jump")?;
        jump.sample(0.0, &mut pose);
        let crouch = Motion::from(&jump.additive(&pose)?).range(0.25..0.25);
        let right_arm = Mask::none(model.skeleton()).with_subtree("shoulder.R", 1.0)?;
        let graph = Graph::builder(&model)
            .layer(Layer::new("walk", "Walk"))
            .layer(Layer::new("crouch", crouch).additive())
            .layer(Layer::new("wave", "Wave").masked(right_arm))
            .build()?;
        let mut animator = Animator::new(&graph);
        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&model)?;

        Ok(move |frame: window::Frame<'_>| {
            animator
                .layer_mut("crouch")?
                .set_weight(1.5 * frame.input.pointer.x);
            animator
                .layer_mut("wave")?
                .set_weight(1.5 * frame.input.pointer.y);
            animator.advance(frame.dt);
            animator.evaluate(&mut pose);
            stage.draw(frame, Vec3::Y, Vec3::new(-2.0, 0.6, 3.8), |renderer| {
                renderer.add(&character, &pose);
                Ok(())
            })
        })
    })
}
