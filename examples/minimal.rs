//! Plays a character in a window.

mod window;

use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, PassFormat, Renderer};
use sinew::{Character, CharacterDef, Transform};
use window::BACKGROUND;

fn main() -> window::Result {
    window::run("Minimal", |gpu| {
        let definition = CharacterDef::builder(sinew::import::mannequin()).build()?;
        let mut walker = Character::new(&definition, Transform::IDENTITY);
        walker.animator_mut().play("Walk")?;

        let format = PassFormat::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, format);
        let mut attachments = Attachments::new(&gpu.device, format);
        let model = renderer.upload(definition.model())?;

        Ok(move |frame: window::Frame<'_>| {
            walker.update(frame.dt, |_ray| None);

            let eye = Vec3::new(2.0, 1.6, 3.6);
            renderer.begin(&Camera::looking_at(eye, Vec3::Y * 0.9, frame.aspect));
            renderer.add(&model, &walker);
            renderer.prepare(frame.encoder)?;
            renderer.render(&mut attachments.begin_pass(frame.encoder, frame.output, BACKGROUND));
            Ok(())
        })
    })
}
