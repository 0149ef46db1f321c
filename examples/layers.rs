//! Layers over a walk: the pointer's height weighs a masked wave, and its distance to the right an
//! additive crouch.

mod window;

use sinew::animator::{Layer, Motion};
use sinew::glam::Vec3;
use sinew::{Character, CharacterDef, Pose, Transform};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("Move the pointer up to wave, right to crouch", |gpu| {
        let definition = CharacterDef::builder(sinew::import::mannequin()).graph(|graph| {
            // The crouch is one moment of the jump, less the stance that the jump starts from.
            let (jump, mut stance) = (
                graph.model().clip("Jump")?,
                Pose::new(graph.model().skeleton()),
            );
            jump.sample(0.0, &mut stance);
            let crouch = Motion::from(jump.additive(&stance)?).range(0.25..0.25);
            graph
                .float("crouch", 0.0)
                .float("wave", 0.0)
                .layer(Layer::new("walk", "Walk"))
                .layer(
                    Layer::new("crouch", crouch)
                        .additive()
                        .weight_from("crouch"),
                )
                .layer(
                    Layer::new("wave", "Wave")
                        .masked_to("rightShoulder", 1.0)
                        .weight_from("wave"),
                )
                .build()
        });
        let mut walker = Character::new(&definition.build()?, Transform::IDENTITY);
        let mut stage = Stage::new(gpu);
        let model = stage.renderer.upload(walker.definition().model())?;

        Ok(move |frame: window::Frame<'_>| {
            walker
                .animator_mut()
                .set_float("crouch", 1.5 * frame.input.pointer.x)?;
            walker
                .animator_mut()
                .set_float("wave", 1.5 * frame.input.pointer.y)?;
            walker.update(frame.dt, |_| None);
            stage.draw(frame, Vec3::Y, Vec3::new(-2.0, 0.6, 3.8), |renderer| {
                renderer.add(&model, &walker);
                Ok(())
            })
        })
    })
}
