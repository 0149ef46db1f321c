//! Plays a character in a window.

mod window;

use sinew::Pose;
use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, Renderer, Target};
use window::{BACKGROUND, MANNEQUIN};

fn main() -> window::Result {
    window::run("Minimal", |gpu| {
        let model = sinew::import::load(MANNEQUIN)?.into_model();
        let walk = model.clip("Walk")?.clone();
        let (mut pose, mut time) = (Pose::new(model.skeleton()), 0.0);

        let target = Target::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, target);
        let mut attachments = Attachments::new(&gpu.device, target);
        let character = renderer.upload(&model)?;

        Ok(move |frame: window::Frame<'_>| {
            time = (time + frame.dt) % walk.duration();
            walk.sample(time, &mut pose);

            renderer.begin(&Camera::looking_at(
                Vec3::new(2.0, 1.6, 3.6),
                Vec3::Y * 0.9,
                frame.aspect,
            ));
            renderer.add(&character, &pose);
            renderer.prepare(frame.encoder)?;
            renderer.render(&mut attachments.begin_pass(frame.encoder, frame.output, BACKGROUND));
            Ok(())
        })
    })
}
