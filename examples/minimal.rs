//! Plays a character in a window.

mod window;

use sinew::animator::Graph;
use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, Renderer, Target};
use sinew::{Animator, Pose};
use window::{BACKGROUND, MANNEQUIN};

fn main() -> window::Result {
    window::run("Minimal", |gpu| {
        let model = sinew::import::load(MANNEQUIN)?.into_model();
        let mut pose = Pose::new(model.skeleton());
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play("Walk")?;

        let target = Target::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, target);
        let mut attachments = Attachments::new(&gpu.device, target);
        let character = renderer.upload(&model)?;

        Ok(move |frame: window::Frame<'_>| {
            animator.advance(frame.dt);
            animator.evaluate(&mut pose);

            let eye = Vec3::new(2.0, 1.6, 3.6);
            renderer.begin(&Camera::looking_at(eye, Vec3::Y * 0.9, frame.aspect));
            renderer.add(&character, &pose);
            renderer.prepare(frame.encoder)?;
            renderer.render(&mut attachments.begin_pass(frame.encoder, frame.output, BACKGROUND));
            Ok(())
        })
    })
}
