//! A walk over rolling ground, with the head following a lamp that the pointer moves.
//! It goes in a circle until W, A, S or D steers it. Shift runs.

mod window;

use sinew::glam::Vec3;
use sinew::gpu::Instance;
use sinew::{Character, CharacterDef, Transform};
use window::KeyCode::*;
use window::hills;
use window::shapes::boxes;
use window::stage::Stage;

/// Of the circle, and from the middle to the edge of the ground.
const RADIUS: f32 = 3.0;
const EDGE: u16 = 15;

fn main() -> window::Result {
    window::run(
        "WASD steer, Shift runs, and the pointer moves the lamp",
        |gpu| {
            let definition = CharacterDef::builder(sinew::import::mannequin())
                .gaits(["Idle", "Walk", "Run"])
                .look_at(1.3)
                .build()?;
            let start = hills::ground(Vec3::NEG_X * RADIUS);
            let mut walker = Character::new(&definition, Transform::from_translation(start));
            let mut is_steered = false;

            let mut stage = Stage::new(gpu);
            let model = stage.renderer.upload(definition.model())?;
            let terrain = stage.scenery([hills::terrain(2 * EDGE)])?;
            let lamp =
                stage.scenery([boxes([1.0, 0.9, 0.4], [(Vec3::ZERO, Vec3::splat(0.09))])])?;

            Ok(move |frame: window::Frame<'_>| {
                let (input, placement) = (frame.input, walker.placement());
                let stick = Vec3::new(
                    input.axis([KeyA, ArrowLeft], [KeyD, ArrowRight]),
                    0.0,
                    input.axis([KeyW, ArrowUp], [KeyS, ArrowDown]),
                );
                is_steered |= stick != Vec3::ZERO;
                let out = placement.translation.with_y(0.0);
                let way = if out.length() > f32::from(EDGE - 2) {
                    -out
                } else if is_steered {
                    stick
                } else {
                    Vec3::Y.cross(out) + out * (RADIUS - out.length())
                };
                let speed = if input.held.contains(&ShiftLeft) {
                    3.2
                } else {
                    1.2
                };
                let lamp_placement = placement
                    * Transform::from_translation(Vec3::new(
                        1.5 * input.pointer.x,
                        1.3 + input.pointer.y,
                        0.9,
                    ));

                walker.steer(way.normalize_or_zero() * speed, None);
                walker.look_at(lamp_placement.translation);
                walker.update(frame.dt, hills::cast);

                let focus = walker.placement().translation + Vec3::Y * 0.9;
                stage.draw(frame, focus, Vec3::new(0.0, 1.2, 4.6), |renderer| {
                    renderer.add(&terrain, Instance::at_rest());
                    renderer.add(&lamp, Instance::at_rest().at(lamp_placement));
                    renderer.add(&model, &walker);
                    Ok(())
                })
            })
        },
    )
}
