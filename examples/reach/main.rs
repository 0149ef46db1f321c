//! A two-handed sword, a hand on a ledge of any height, and a handshake of a tall and a short character.
//! The pointer moves the camera, and holding Space stops the time.

#[path = "../window/mod.rs"]
mod window;

mod clips;
mod scene;

use scene::Scene;
use sinew::Transform;
use sinew::glam::Vec3;
use sinew::gpu::Instance;
use window::shapes::{boxes, floor};
use window::stage::Stage;

fn main() -> window::Result {
    window::run(
        "The pointer moves the camera, and Space stops the time",
        |gpu| {
            let mut scene =
                Scene::new(&clips::with_clips(sinew::import::mannequin().into_model())?)?;

            let mut stage = Stage::new(gpu);
            stage.shadow_reach = 4.0;
            let ground = stage.scenery(floor(8))?;
            let wall = stage.scenery([boxes(
                [0.5, 0.42, 0.33],
                [(Vec3::new(0.15, -1.0, -0.2), Vec3::new(0.45, 2.0, 0.8))],
            )])?;
            let sword = stage.scenery([
                boxes(
                    [0.8, 0.82, 0.86],
                    [(Vec3::Z * 0.58, Vec3::new(0.012, 0.055, 1.0))],
                ),
                boxes(
                    [0.3, 0.18, 0.08],
                    [
                        (Vec3::Z * -0.06, Vec3::new(0.03, 0.03, 0.28)),
                        (Vec3::Z * 0.08, Vec3::new(0.03, 0.24, 0.03)),
                    ],
                ),
            ])?;

            Ok(move |frame: window::Frame<'_>| {
                if !frame.input.held.contains(&window::KeyCode::Space) {
                    scene.update(frame.dt.min(0.1))?;
                }
                let grip = scene.cast[scene.swordsman].socket("grip")?;
                let offset = Vec3::new(0.0, 0.9, 7.6).rotate_y(0.5 * frame.input.pointer.x);
                stage.draw(frame, Vec3::new(0.1, 1.0, 0.0), offset, |renderer| {
                    renderer.add(&ground, Instance::at_rest());
                    renderer.add(
                        &wall,
                        Instance::at_rest().at(Transform::from_translation(scene.ledge)),
                    );
                    renderer.add(&sword, Instance::at_rest().at(grip));
                    Ok(renderer.add_characters(&scene.cast)?)
                })
            })
        },
    )
}
