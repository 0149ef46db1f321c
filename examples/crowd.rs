//! 100,000 characters that each run the mannequin's graph, or as many as the argument says.
//!
//! Those within 15 m have their feet placed and watch the camera. The rest are posed on the GPU. Space makes some wave, and J makes
//! some jump.

mod window;

use sinew::detail::Tier;
use sinew::documents::GraphFile;
use sinew::glam::{Vec3, vec3};
use sinew::gpu::{Attachments, Camera, PassFormat, Renderer};
use sinew::rigging::GroundHit;
use sinew::{CharacterDef, Characters, Ray, Transform};
use window::KeyCode;

const GRAPH: &str = include_str!("../assets/mannequin.graph.json");
const EYE: Vec3 = vec3(0.9, 3.5, 0.0);
const SPACING: f32 = 1.8;

fn floor(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(ray.origin.with_y(0.0), Vec3::Y))
}

/// Each lane comes towards the camera at a pace of its own, or stands still.
fn parade(count: usize, lanes: usize, random: &mut fastrand::Rng) -> window::Result<Characters> {
    let definition = CharacterDef::builder(sinew::import::mannequin())
        .file(&GraphFile::from_json(GRAPH)?)
        .feet()
        .look_at(0.9)
        .detail([Tier::on_gpu(15.0)])
        .build()?;
    let shirts =
        Vec::from_iter((0..6).map(|_| vec3(random.f32(), random.f32(), random.f32()) * 0.8 + 0.3));
    let mut crowd = Characters::new();
    for index in 0..count {
        let (lane, row) = (index % lanes, index / lanes);
        let place = vec3(
            lane as f32 - (lanes / 2) as f32,
            0.0,
            -(row as f32) - 0.4 * random.f32(),
        );
        let id = crowd.spawn(&definition, Transform::from_translation(place * SPACING));
        crowd[id].look_at(EYE);
        crowd[id].set_tint(
            0..definition.model().parts().len(),
            shirts[random.usize(..shirts.len())],
        );
        let animator = crowd[id].animator_mut();
        animator.set_float("speed", [1.0, 1.3, 2.2, 1.1, 3.0][lane % 5])?;
        animator.set_bool("moving", lane % 4 != 0)?;
        animator.set_int("stance", i32::from(lane % 8 == 0))?;
        animator.advance(2.0 + 4.0 * random.f32());
    }
    Ok(crowd)
}

fn main() -> window::Result {
    let count: usize = std::env::args()
        .nth(1)
        .map_or(Ok(100_000), |count| count.parse())?;
    window::run("Space waves, J jumps", |gpu| {
        let pass_format = PassFormat::new(gpu.format);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, pass_format);
        let mut attachments = Attachments::new(&gpu.device, pass_format);
        let mut random = fastrand::Rng::with_seed(1);
        let lanes = count.isqrt().max(1);
        let length = count.div_ceil(lanes) as f32 * SPACING;
        let mut crowd = parade(count, lanes, &mut random)?;

        Ok(move |frame: window::Frame<'_>| {
            let keys = [(KeyCode::Space, "wave"), (KeyCode::KeyJ, "jump")];
            let trigger = keys
                .into_iter()
                .find(|(key, _)| frame.input.pressed.contains(key));
            for (_, character) in crowd.iter_mut() {
                if let Some((_, trigger)) = trigger.filter(|_| random.u8(..10) == 0) {
                    character.animator_mut().trigger(trigger)?;
                }
                let mut placement = character.placement();
                if placement.translation.z > EYE.z {
                    placement.translation.z -= length;
                    character.teleport(placement);
                }
            }
            let camera = Camera::looking_at(EYE, vec3(0.0, 1.0, -12.0), frame.aspect);
            crowd.update(frame.dt, &camera, floor);

            renderer.begin(&camera);
            renderer.add_characters(&crowd)?;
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
