//! Plays a character in a window.

mod window;

use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, PassFormat, Renderer};
use sinew::{Animator, Graph, Pose};
use window::BACKGROUND;

fn main() -> window::Result {
    window::run("Minimal", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let mut pose = Pose::new(model.skeleton());
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play("Walk")?;

        let format = PassFormat::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, format);
        let mut attachments = Attachments::new(&gpu.device, format);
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
