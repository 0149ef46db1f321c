//! The examples of `README.md`.

use sinew::gpu::{Attachments, Camera, PassFormat, Renderer};
use sinew::{Animator, Graph, Pose, glam::Vec3, wgpu};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

/// `output` is a texture with the `RENDER_ATTACHMENT` usage.
fn draw_a_walk(device: &wgpu::Device, queue: &wgpu::Queue, output: &wgpu::Texture) -> Result {
    let model = sinew::import::mannequin().into_model(); // or `import::load("knight.glb")?`
    let mut pose = Pose::new(model.skeleton());
    let mut animator = Animator::new(&Graph::from_clips(&model));
    animator.play("Walk")?;

    let format = PassFormat::new(output.format());
    let mut renderer = Renderer::new(device, queue, format);
    let mut attachments = Attachments::new(device, format);
    let character = renderer.upload(&model)?;
    let aspect = output.width() as f32 / output.height() as f32;

    for _frame in 0..60 {
        animator.advance(1.0 / 60.0);
        animator.evaluate(&mut pose);

        let mut encoder = device.create_command_encoder(&Default::default());
        let view = output.create_view(&Default::default());
        renderer.begin(&Camera::looking_at(
            Vec3::new(2.0, 1.6, 3.6),
            Vec3::Y * 0.9,
            aspect,
        ));
        renderer.add(&character, &pose);
        renderer.prepare(&mut encoder)?;
        renderer.render(&mut attachments.begin_pass(&mut encoder, &view, wgpu::Color::BLACK));
        queue.submit([encoder.finish()]);
    }
    Ok(())
}

#[test]
fn in_a_game() -> Result {
    let (device, queue) = crate::clients::device::open();
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let mut outcome = Ok(());
    let pixels: Vec<[u8; 4]> =
        crate::clients::device::picture(&device, &queue, format, [64; 2], |_, view| {
            outcome = draw_a_walk(&device, &queue, view.texture());
        });
    assert!(pixels.iter().filter(|pixel| pixel[0] > 50).count() > 100);
    outcome
}
