//! The ground and the speeds that the character is driven with, and how its feet fare.

use egui::{Slider, Ui};

use super::theme;
use crate::viewer::driving::Ground;
use crate::viewer::state::State;

const GROUNDS: [(Ground, &str); 4] = [
    (Ground::Flat, "Flat"),
    (Ground::Hills, "Hills"),
    (Ground::Stairs, "Stairs"),
    (Ground::Platform, "Platform"),
];

pub fn show(ui: &mut Ui, state: &mut State) {
    let driver = match state.driving.as_mut().map(|driving| &mut driving.driver) {
        Some(Ok(driver)) => driver,
        Some(Err(why)) => {
            ui.colored_label(theme::ERROR, why.as_str());
            return;
        }
        None => return,
    };
    ui.label("W, A, S and D or the arrows steer, and Shift runs.");
    ui.weak(&driver.source);

    theme::section(ui, "Ground");
    let mut ground = driver.track.ground;
    let outcome = if theme::choice(ui, &mut ground, &GROUNDS) {
        driver.set_ground(ground)
    } else {
        Ok(())
    };

    theme::section(ui, "Steering");
    for (speed, label) in driver.speeds.iter_mut().zip(["Walk", "Run"]) {
        ui.add(
            Slider::new(speed, 0.0..=6.0 * driver.unit)
                .suffix(" m/s")
                .max_decimals(2)
                .text(label),
        );
    }
    let mut strafes = driver.facing.is_some();
    if ui.checkbox(&mut strafes, "Keep facing this way").changed() {
        driver.facing = strafes.then(|| driver.heading());
    }
    ui.weak(format!(
        "It goes at {:.2} m/s.",
        driver.character.velocity().length()
    ));

    theme::section(ui, "Footfalls");
    let slides = || {
        driver
            .footfalls
            .0
            .iter()
            .map(|footfall| 100.0 * footfall.slide.length())
    };
    ui.label(format!(
        "The worst of the last {} slid {:.1} cm.",
        slides().len(),
        slides().fold(0.0, f32::max)
    ));
    ui.weak("A print turns red as its foot slides, and a line shows how far. The dots are where the character will be.");
    if let Err(error) = outcome {
        state.report(&error);
    }
}
