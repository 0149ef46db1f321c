//! A runner with a braid of spring bones, which `window/braid.rs` makes. The pointer turns the runner, and Space jumps.

mod window;

use sinew::animator::{Layer, Machine, Motion, Transition};
use sinew::glam::{Quat, Vec3};
use sinew::{Character, CharacterDef, Transform};
use window::KeyCode::Space;
use window::braid::braid;
use window::stage::Stage;

fn main() -> window::Result {
    window::run("The pointer turns the runner; Space jumps", |gpu| {
        let mannequin = sinew::import::mannequin();
        let dressed = mannequin
            .asset()
            .wearing([&braid(mannequin.model().skeleton())?])?;
        let body = Machine::new()
            .state("run", Motion::clip("Run"))
            .state("jump", Motion::clip("Jump").once())
            .transition(Transition::new("run", "jump").on("jump"))
            .transition(Transition::new("jump", "run"));
        let definition = CharacterDef::builder(dressed)
            .graph(|graph| {
                graph
                    .trigger("jump")
                    .layer(Layer::new("body", body))
                    .build()
            })
            .build()?;
        let mut runner = Character::new(&definition, Transform::IDENTITY);

        let mut stage = Stage::new(gpu);
        let model = stage.renderer.upload(definition.model())?;

        Ok(move |frame: window::Frame<'_>| {
            if frame.input.pressed.contains(&Space) {
                runner.animator_mut().trigger("jump")?;
            }
            runner.set_placement(Transform::from_rotation(Quat::from_rotation_y(
                3.0 * frame.input.pointer.x,
            )));
            runner.update(frame.dt, |_| None);

            stage.draw(
                frame,
                Vec3::Y * 1.05,
                Vec3::new(4.2, 0.6, -1.0),
                |renderer| {
                    renderer.add(&model, &runner);
                    Ok(())
                },
            )
        })
    })
}
