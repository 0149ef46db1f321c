//! What the character is driven with and over, how its feet fare, and the recording of that.

use egui::{Slider, Ui};

use super::strip::Strip;
use super::{matching, theme, timeline};
use crate::viewer::driving::{Ground, RECORDED_SECONDS};
use crate::viewer::state::State;

const GROUNDS: [(Ground, &str); 4] = [
    (Ground::Flat, "Flat"),
    (Ground::Hills, "Hills"),
    (Ground::Stairs, "Stairs"),
    (Ground::Platform, "Platform"),
];

pub fn show(ui: &mut Ui, state: &mut State) {
    if let Some(mut is_matching) = state.driving.as_ref().and_then(|own| own.is_matching)
        && theme::choice(
            ui,
            &mut is_matching,
            &[(false, "Gaits"), (true, "Matching")],
        )
    {
        state.drive_with(is_matching, ui.ctx());
    }
    if let Some(job) = state.driving.as_ref().and_then(|own| own.job.as_ref()) {
        let status = job.status();
        ui.add(egui::ProgressBar::new(status.share).text(status.text));
        ui.ctx().request_repaint();
    }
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

    matching::show(ui, driver);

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

pub fn recording(ui: &mut Ui, state: &mut State) {
    ui.horizontal(|ui| {
        timeline::play_and_step(ui, state);
        let Some(recording) = state.driver().map(|driver| &driver.recording) else {
            return;
        };
        let is_live = recording.is_live();
        ui.monospace(format!("{:7.2} s", recording.time()));
        ui.separator();
        timeline::speed(ui, &mut state.playhead.speed);
        if !is_live {
            ui.weak(
                "This is the recording. Playing drives on from here, and drops the rest of it.",
            );
        }
    });
    let Some(driver) = state.driver_mut() else {
        return;
    };
    let (moments, database) = (
        &driver.recording.moments,
        driver.character.definition().database(),
    );
    let names = Vec::from_iter(
        database
            .iter()
            .flat_map(|own| own.takes())
            .map(|take| take.name),
    );
    let bands = moments.iter().enumerate().filter_map(|(index, moment)| {
        let (take, _) = moment.take.filter(|&(_, is_jump)| is_jump || index == 0)?;
        Some((moment.time, *names.get(take)?))
    });
    let strip = Strip {
        first: moments.front().map_or(0.0, |own| own.time),
        last: moments.back().map_or(0.0, |own| own.time),
        present: driver.recording.time(),
        seconds: RECORDED_SECONDS,
        bands: bands.collect(),
        ticks: Vec::new(),
    };
    if let Some(time) = strip.show(ui) {
        driver.show_moment(driver.recording.index_at(time));
        state.playhead.playing = false;
    }
}
