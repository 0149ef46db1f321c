//! Choosing a second clip, and how it is mixed in.

use egui::{Slider, Ui};

use super::theme;
use crate::viewer::mixing::Mode;
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some(clip) = state.clip else {
        ui.weak("No clip is playing, so there is nothing to mix.");
        return;
    };
    let mix = &mut state.mix;
    let character = &state.document.character;
    let modes = [
        (Mode::Off, "Off"),
        (Mode::CrossFade, "Cross-fade"),
        (Mode::Inertial, "Inertial"),
        (Mode::Blend, "Blend"),
        (Mode::Layer, "Layer"),
    ];
    theme::choice(ui, &mut mix.mode, &modes);
    let first = character.clip_label(clip);
    ui.weak(match (mix.mode, state.joint) {
        (Mode::Off, _) => format!("Preview {first} together with a second clip."),
        (Mode::CrossFade, _) => format!("{first} fades into the second clip."),
        (Mode::Inertial, _) => {
            format!("The second clip takes over, and what is left of {first} dies away.")
        }
        (Mode::Blend, _) => format!("{first} and the second clip play in step."),
        (Mode::Layer, Some(joint)) => format!(
            "The second clip plays from {} down.",
            state.document.node_label(joint)
        ),
        (Mode::Layer, None) => "Select the joint that the layer starts at.".into(),
    });
    if mix.mode == Mode::Off {
        return;
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        theme::drop_down(
            ui,
            "Second clip",
            190.0,
            &mut mix.other,
            character.model.clips().len(),
            |clip| character.clip_label(clip),
        );
        ui.label("Second clip");
    });
    if matches!(mix.mode, Mode::Blend | Mode::Layer) {
        ui.add(Slider::new(&mut mix.weight, 0.0..=1.0).text("Weight"));
    } else {
        ui.add(Slider::new(&mut mix.start, 0.0..=1.0).text("Start, in clip lengths"));
        ui.add(
            Slider::new(&mut mix.seconds, 0.0..=2.0)
                .suffix(" s")
                .text("Length"),
        );
    }
}
