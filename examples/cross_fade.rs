//! Two ways to change clips: the left character cross-fades, and the right one inertializes.
//! Keys 1 to 5 choose the clip; press them as fast as you like.

mod window;

use sinew::glam::Vec3;
use sinew::gpu::Instance;
use sinew::{Animator, Graph, Pose, Transform};
use window::KeyCode::{Digit1, Digit2, Digit3, Digit4, Digit5};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("1 idle, 2 walk, 3 run, 4 jump, 5 wave", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let graph = Graph::from_clips(&model);
        let mut fading = Animator::new(&graph);
        let mut inertial = Animator::new(&graph);
        inertial.reserve_inertia();
        let mut pose = Pose::new(model.skeleton());
        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&model)?;

        Ok(move |frame: window::Frame<'_>| {
            for (key, clip) in [Digit1, Digit2, Digit3, Digit4, Digit5]
                .iter()
                .zip(model.clips())
            {
                if frame.input.pressed.contains(key) {
                    fading.cross_fade(clip.name(), 0.4)?;
                    inertial.inertialize(clip.name(), 0.4)?;
                }
            }
            fading.advance(frame.dt);
            inertial.advance(frame.dt);

            stage.draw(frame, Vec3::Y, Vec3::new(0.0, 0.7, 4.6), |renderer| {
                for (animator, x) in [(&fading, -0.7), (&inertial, 0.7)] {
                    animator.evaluate(&mut pose);
                    renderer.add(
                        &character,
                        Instance::new(&pose).at(Transform::from_translation(Vec3::X * x)),
                    );
                }
                Ok(())
            })
        })
    })
}
