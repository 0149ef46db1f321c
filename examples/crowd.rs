//! A crowd posed on the GPU. The argument is its size; Space makes some of it change clips.

mod window;

use sinew::Transform;
use sinew::glam::Vec3;
use sinew::gpu::{Attachments, Camera, CrowdOptions, GpuCrowd, PassFormat, Playback, Renderer};

/// Idle, Walk, Run, Jump and Wave.
const CLIPS: usize = 5;

fn main() -> window::Result {
    let count: usize = std::env::args()
        .nth(1)
        .map_or(Ok(400), |count| count.parse())?;
    window::run("Space changes clips", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let pass_format = PassFormat::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, pass_format);
        let mut attachments = Attachments::new(&gpu.device, pass_format);

        let mannequin = renderer.upload(&model)?;
        let mut crowd = GpuCrowd::new(renderer.skinner(), &mannequin, &CrowdOptions::default())?;
        let mut random = fastrand::Rng::with_seed(1);
        let columns = count.isqrt().max(1);
        for index in 0..count {
            let place = Vec3::new(
                (index % columns) as f32 - columns as f32 / 2.0,
                0.0,
                -((index / columns) as f32),
            );
            crowd.push(
                Transform::from_translation(place * 1.4),
                Playback::new(random.usize(..CLIPS), 4.0 * random.f32()),
            );
        }

        Ok(move |frame: window::Frame<'_>| {
            if frame.input.pressed.contains(&window::KeyCode::Space) {
                let clip = random.usize(..CLIPS);
                for character in (0..crowd.len()).filter(|_| random.bool()) {
                    crowd.cross_fade(character, Playback::new(clip, 0.0), 0.5);
                }
            }
            crowd.advance(frame.dt);

            renderer.begin(&Camera::looking_at(
                Vec3::new(1.0, 3.5, 7.0),
                Vec3::new(0.0, 1.0, -4.0),
                frame.aspect,
            ));
            renderer.add_gpu_crowd(&mut crowd, frame.encoder);
            renderer.prepare(frame.encoder)?;
            renderer.render(&mut attachments.begin_pass(
                frame.encoder,
                frame.output,
                window::BACKGROUND,
            ));
            Ok(())
        })
    })
}
