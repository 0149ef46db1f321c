//! 300 characters of three definitions, with feet on hills, look-at, hair and level of detail. The pointer moves the camera.

mod town;
#[path = "../window/mod.rs"]
mod window;

use sinew::glam::{Quat, Vec3};
use sinew::gpu::{Camera, Instance};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("The pointer moves the camera", |gpu| {
        let mut town = town::town()?;
        let mut stage = Stage::new(gpu);
        stage.shadow_reach = 9.0;
        let terrain = stage.scenery([window::hills::terrain(64)])?;

        Ok(move |frame: window::Frame<'_>| {
            let pointer = frame.input.pointer;
            let offset = Quat::from_rotation_y(-3.0 * pointer.x)
                * Vec3::new(0.0, 2.4 + 1.5 * pointer.y, 7.0);
            let camera = Camera::looking_at(Vec3::Y + offset, Vec3::Y, frame.aspect);
            town::frame(&mut town, frame.dt, &camera);
            stage.draw(frame, Vec3::Y, offset, |renderer| {
                renderer.add(&terrain, Instance::at_rest());
                Ok(renderer.add_characters(&town)?)
            })
        })
    })
}
