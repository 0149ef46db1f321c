//! Two ways to change clips: the left character cross-fades, and the right one inertializes.
//! Keys 1 to 5 choose the clip; press them as fast as you like.

mod window;

use sinew::glam::Vec3;
use sinew::{CharacterDef, Characters, Transform};
use window::KeyCode::{Digit1, Digit2, Digit3, Digit4, Digit5};
use window::stage::Stage;

fn main() -> window::Result {
    window::run("1 idle, 2 walk, 3 run, 4 jump, 5 wave", |gpu| {
        let definition = CharacterDef::builder(sinew::import::mannequin()).build()?;
        let mut pair = Characters::new();
        let [fading, inertial] =
            [-0.7, 0.7].map(|x| pair.spawn(&definition, Transform::from_translation(Vec3::X * x)));
        let mut stage = Stage::new(gpu);

        Ok(move |frame: window::Frame<'_>| {
            for (key, clip) in [Digit1, Digit2, Digit3, Digit4, Digit5]
                .iter()
                .zip(definition.model().clips())
            {
                if frame.input.pressed.contains(key) {
                    pair[fading].animator_mut().cross_fade(clip.name(), 0.4)?;
                    pair[inertial]
                        .animator_mut()
                        .inertialize(clip.name(), 0.4)?;
                }
            }
            pair.update(frame.dt, Vec3::ZERO, |_| None);
            stage.draw(frame, Vec3::Y, Vec3::new(0.0, 0.7, 4.6), |renderer| {
                Ok(renderer.add_characters(&pair)?)
            })
        })
    })
}
