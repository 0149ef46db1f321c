//! Drawing the mannequin with Sinew's renderer.

use sinew::animator::*;
use sinew::glam::Vec3;
use sinew::gpu::*;
use sinew::*;

use super::device;
use crate::Outcome;

const SIDE: u32 = 64;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

struct Game {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    attachments: Attachments,
}

impl Game {
    fn new() -> Self {
        let (device, queue) = device::open();
        let format = PassFormat::new(FORMAT);
        let mut renderer = Renderer::new(&device, &queue, format);
        renderer.studio_mut().ground = None;
        let attachments = Attachments::new(&device, format);
        Self {
            device,
            queue,
            renderer,
            attachments,
        }
    }

    /// Draws a frame of what `add` adds, and returns the indices of the pixels that it covers.
    fn silhouette(
        &mut self,
        add: impl FnOnce(&mut Renderer, &mut wgpu::CommandEncoder),
    ) -> Vec<u32> {
        let camera = Camera::looking_at(Vec3::new(0.0, 1.0, 5.0), Vec3::Y, 1.0);
        let pixels: Vec<[u8; 4]> = device::picture(
            &self.device,
            &self.queue,
            FORMAT,
            [SIDE; 2],
            |encoder, view| {
                self.renderer.begin(&camera);
                add(&mut self.renderer, encoder);
                self.renderer.prepare(encoder).unwrap();
                let mut pass = self
                    .attachments
                    .begin_pass(encoder, view, wgpu::Color::TRANSPARENT);
                self.renderer.render(&mut pass);
            },
        );
        (0..SIDE * SIDE)
            .filter(|&index| pixels[index as usize][3] > 128)
            .collect()
    }
}

/// Allows for a few pixels on the outline.
fn is_alike(first: &[u32], second: &[u32]) -> bool {
    let shared = first.iter().filter(|pixel| second.contains(pixel)).count();
    first.len() + second.len() - 2 * shared < 8
}

#[test]
fn every_path_draws_the_same_character() -> Outcome {
    let model = import::mannequin().into_model();
    let mut animator = Animator::new(&Graph::from_clips(&model));
    animator.play("Wave")?;
    animator.set_repeat(Repeat::Once);
    animator.advance(1.0);
    let mut pose = Pose::new(model.skeleton());
    animator.evaluate(&mut pose);
    let placement = Transform::from_translation(Vec3::X * 0.7);

    let mut game = Game::new();
    let character = game.renderer.upload(&model)?;
    let instance = || Instance::new(&pose).at(placement);
    let single = game.silhouette(|renderer, _| renderer.add(&character, instance()));
    assert!(
        (150..600).contains(&single.len()),
        "{} pixels",
        single.len()
    );
    assert!(single.iter().all(|pixel| pixel % SIDE >= SIDE / 2));

    let unplaced = game.silhouette(|renderer, _| renderer.add(&character, &pose));
    assert!(unplaced.len() > 150 && !is_alike(&single, &unplaced));
    let meshes: Vec<usize> = model.parts().iter().map(|part| part.node).collect();
    let hidden =
        game.silhouette(|renderer, _| renderer.add(&character, instance().hiding(&meshes)));
    assert!(hidden.is_empty());

    let mut options = CrowdOptions::default();
    options.detail_error = 0.0;
    let mut crowd = Crowd::new(game.renderer.skinner(), &character, &options);
    let units = vec![(placement, animator)];
    let posed_on_cpu = game.silhouette(|renderer, _| {
        renderer
            .add_crowd(
                &mut crowd,
                &units,
                |unit| unit.0.into(),
                |unit, pose| unit.1.evaluate(pose),
            )
            .unwrap();
    });
    assert!(is_alike(&single, &posed_on_cpu));

    let wave = model.clips().iter().position(|clip| clip.name() == "Wave");
    let mut crowd = GpuCrowd::new(game.renderer.skinner(), &character, &options)?;
    let member = crowd.push(placement, Playback::new(0, 0.0));
    crowd.cross_fade(member, Playback::new(wave.ok_or("no wave")?, 0.0), 0.2);
    crowd.advance(1.0);
    let posed_on_gpu =
        game.silhouette(|renderer, encoder| renderer.add_gpu_crowd(&mut crowd, encoder));
    assert!(is_alike(&single, &posed_on_gpu));

    game.renderer.set_compute_skinning(true);
    let computed = game.silhouette(|renderer, _| renderer.add(&character, instance()));
    assert!(is_alike(&single, &computed));
    Ok(())
}
