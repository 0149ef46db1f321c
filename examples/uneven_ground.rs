//! Feet on rolling ground, with the head following a lamp that the pointer moves.
//! Hold Space to see the clip alone.

mod window;

use sinew::animator::{Layer, RootMotionSource};
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Instance;
use sinew::{Character, CharacterDef, Transform};
use window::KeyCode::Space;
use window::hills;
use window::shapes::boxes;
use window::stage::Stage;

/// The character walks in a circle of this radius.
const RADIUS: f32 = 3.0;

fn main() -> window::Result {
    window::run("The pointer moves the lamp; Space turns IK off", |gpu| {
        let definition = CharacterDef::builder(sinew::import::mannequin())
            .graph(|graph| {
                graph
                    .layer(Layer::new("walk", "WalkTravel"))
                    .root_motion(RootMotionSource::new("root"))
                    .build()
            })
            .feet()
            .look_at(1.3)
            .build()?;
        let mut walker = Character::new(
            &definition,
            Transform::from_translation(Vec3::NEG_X * RADIUS),
        );

        let mut stage = Stage::new(gpu);
        let model = stage.renderer.upload(definition.model())?;
        let terrain = stage.scenery([hills::terrain(20)])?;
        let lamp = stage.scenery([boxes([1.0, 0.9, 0.4], [(Vec3::ZERO, Vec3::splat(0.09))])])?;

        Ok(move |frame: window::Frame<'_>| {
            let motion = walker.advance(frame.dt);
            let mut placement = walker.placement();
            placement.rotation *= Quat::from_rotation_y(motion.translation.z / RADIUS);
            placement.translation = hills::ground(placement.translation);
            walker.set_placement(placement);

            let has_ik = !frame.input.held.contains(&Space);
            let pointer = frame.input.pointer;
            let lamp_placement = placement
                * Transform::from_translation(Vec3::new(1.5 * pointer.x, 1.3 + pointer.y, 0.9));
            walker.set_foot_weight(has_ik.into());
            walker.look_at(has_ik.then_some(lamp_placement.translation));
            walker.evaluate(hills::cast);

            let view = placement.rotation * Vec3::new(-2.6, 0.7, 3.8);
            stage.draw(
                frame,
                placement.translation + Vec3::Y * 0.9,
                view,
                |renderer| {
                    renderer.add(&terrain, Instance::at_rest());
                    renderer.add(&lamp, Instance::at_rest().at(lamp_placement));
                    renderer.add(&model, &walker);
                    Ok(())
                },
            )
        })
    })
}
