//! Root motion, the trail, the clip's measurements, and the crowd.

use egui::{Slider, Ui};

use super::theme;
use crate::viewer::state::{State, TravelMode};

/// A larger crowd can be typed in on the command line.
const LARGEST_CROWD: u32 = 100_000;

pub fn show(ui: &mut Ui, state: &mut State) {
    if state.clip.is_none() {
        ui.weak("No clip is playing, so there is nothing to measure.");
        return;
    }
    ui.checkbox(&mut state.show.trail, "Trail of the selected joint");
    if state.show.trail && state.joint.is_none() {
        ui.weak("Click the character to select one.");
    }
    root_motion(ui, state);

    theme::section(ui, "Loop seam");
    ui.weak("The largest jump from the clip's end to its start.");
    if let (Some((turned, radians)), Some((moved, distance))) =
        (state.motion.seam_turn, state.motion.seam_gap)
    {
        readout(ui, state, turned, &format!("{:.1}°", radians.to_degrees()));
        readout(ui, state, moved, &centimetres(distance));
    }

    theme::section(ui, "Foot slide");
    ui.weak(if state.motion.slides.is_empty() {
        "No foot is planted in this clip."
    } else {
        "The furthest that a planted foot slips."
    });
    for (foot, distance) in state.motion.slides.clone() {
        readout(
            ui,
            state,
            foot,
            &distance.map_or("none".to_owned(), centimetres),
        );
    }

    theme::section(ui, "Crowd");
    crowd(ui, state);
}

fn centimetres(metres: f32) -> String {
    format!("{:.1} cm", 100.0 * metres)
}

fn readout(ui: &mut Ui, state: &mut State, node: usize, value: &str) {
    if theme::row(ui, false, &state.document.node_label(node), value).clicked() {
        state.joint = Some(node);
    }
}

fn root_motion(ui: &mut Ui, state: &mut State) {
    theme::section(ui, "Root motion");
    let Some(travel) = state.motion.travel else {
        ui.weak("This clip stays in place.");
        return;
    };
    ui.weak(format!(
        "{} travels {:.2} m in each loop.",
        state.document.node_label(travel.root),
        travel.per_lap.length()
    ));
    let modes = [
        (TravelMode::AsMade, "As made"),
        (TravelMode::InPlace, "In place"),
        (TravelMode::Travelling, "Travelling"),
    ];
    if theme::choice(ui, &mut state.root_motion, &modes)
        | ui.checkbox(&mut state.follow, "Camera follows").changed()
    {
        state.frame();
    }
}

fn crowd(ui: &mut Ui, state: &mut State) {
    let mut count = state.crowd.as_ref().map_or(1, |crowd| crowd.count);
    let slider = Slider::new(&mut count, 1..=LARGEST_CROWD)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Edits);
    if ui.add(slider.text("Characters")).changed() {
        state.set_crowd_size(count);
    }
    let meshes = state.model.parts().iter().map(|part| part.mesh.data());
    let triangles: usize = meshes
        .filter(|mesh| mesh.topology == sinew::mesh::Topology::Triangles)
        .map(|mesh| mesh.indices.len() / 3)
        .sum();
    let in_all = |each: usize| each as u64 * u64::from(count);
    ui.weak(format!(
        "{} joints, {} triangles at full detail",
        in_all(state.document.joints.len()),
        in_all(triangles)
    ));
    if state.is_moving() {
        let times = &state.frame_times;
        ui.weak(format!(
            "{:.1} ms a frame, {:.1} ms of it to pose and submit",
            1e3 * times.interval,
            1e3 * times.work
        ));
    }
}
