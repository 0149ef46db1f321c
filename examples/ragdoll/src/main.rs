//! The stunt in a window. Space strikes the blow, and then starts again.

#[path = "../../window/mod.rs"]
mod window;

use ragdoll::{Phase, STEP, Stunt, stairs};
use sinew::glam::Vec3;
use sinew::gpu::Instance;
use window::KeyCode::Space;
use window::shapes::{boxes, floor};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("Space hits the mannequin", |gpu| {
        let mut stunt = Stunt::new()?;
        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&stunt.model)?;
        let scenery = stage.scenery(
            floor(9)
                .into_iter()
                .chain([boxes([0.42, 0.33, 0.25], stairs::steps())]),
        )?;
        let mut focus = stunt.hips();
        let mut unplayed = 0.0;
        let mut has_fallen = false;

        Ok(move |frame: window::Frame<'_>| {
            if frame.input.pressed.contains(&Space) && stunt.phase == Phase::Standing {
                if std::mem::replace(&mut has_fallen, true) {
                    stunt = Stunt::new()?;
                }
                stunt.hit()?;
            }
            let dt = frame.dt.min(0.1);
            unplayed += dt;
            while unplayed >= STEP {
                stunt.step()?;
                unplayed -= STEP;
            }
            focus = focus.lerp(stunt.hips(), 1.0 - (-4.0 * dt).exp());
            stage.draw(frame, focus, Vec3::new(5.2, 1.6, -1.6), |renderer| {
                renderer.add(&scenery, Instance::at_rest());
                renderer.add(&character, Instance::new(&stunt.pose).at(stunt.placement));
                Ok(())
            })
        })
    })
}
