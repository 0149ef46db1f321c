//! The list of springs, and the form for one with its colliders.

use egui::{Slider, SliderClamping, Ui};
use sinew::documents::{ColliderEntry, NodeEntry, SpringEntry};
use sinew::glam::Vec3;

use crate::viewer::graph::Picking;
use crate::viewer::panels::graph::node_words;
use crate::viewer::panels::{fields, theme};
use crate::viewer::rigging::{RigPart, colliders_for, tidy};
use crate::viewer::state::State;

pub fn show(ui: &mut Ui, state: &mut State) {
    theme::section(ui, "Springs");
    ui.horizontal(|ui| {
        let mut is_picking = state.picking == Picking::Spring;
        theme::latch(
            ui,
            &mut is_picking,
            "Click a chain",
            "Then click hair, a tail or a cape in the picture, and it swings",
        );
        state.picking = if is_picking {
            Picking::Spring
        } else {
            Picking::Nothing
        };
        if let Some(joint) = state.joint
            && ui
                .add(
                    egui::Button::new(format!("Swing {}", state.document.node_label(joint)))
                        .truncate(),
                )
                .clicked()
        {
            state.add_spring(joint);
        }
    });
    let (mut rig, mut removed) = (state.rig(), None);
    for (index, spring) in rig.springs.iter_mut().enumerate() {
        let is_selected = state.rigging.spring() == Some(index);
        let top = spring
            .joints
            .as_slice()
            .first()
            .map(node_words)
            .unwrap_or_default();
        ui.horizontal(|ui| {
            removed = fields::remove_button(ui, &format!("the spring {top}"))
                .then_some(index)
                .or(removed);
            if theme::row(ui, is_selected, &top, "spring").clicked() {
                state.rigging.selected = (!is_selected).then_some(RigPart::Spring(index));
            }
        });
        if is_selected {
            ui.indent(index, |ui| {
                tuning(ui, spring, state.size);
                colliders(ui, state, index, spring);
            });
        }
    }
    if let Some(spring) = removed.map(|index| rig.springs.remove(index)) {
        rig.ties
            .iter_mut()
            .for_each(|tie| tie.retain(|top| spring.joints.as_slice().first() != Some(top)));
        rig.ties.retain(|tie| tie.len() > 1);
        state.rigging.selected = None;
    }
    state.set_rig(rig);
}

fn tuning(ui: &mut Ui, spring: &mut SpringEntry, size: f32) {
    let unit = 10_f32.powf((size / 2.0).log10().round());
    let gravity = spring.gravity.map_or(Vec3::NEG_Y * 9.8, Vec3::from);
    let mut weight = Some(gravity.length());
    let sliders = [
        ("Stiffness", &mut spring.stiffness, 30.0, 150.0 * unit),
        ("Damping", &mut spring.damping, 10.0, 40.0),
        ("Gravity", &mut weight, 9.8, 30.0 * unit),
        ("Thickness", &mut spring.radius, 0.02, 0.15 * unit),
    ];
    for (label, value, usual, most) in sliders {
        let mut shown = value.unwrap_or(usual);
        let slider = Slider::new(&mut shown, 0.0..=most).clamping(SliderClamping::Edits);
        if ui.add(slider.max_decimals(3).text(label)).changed() {
            *value = Some(shown);
        }
    }
    if let Some(weight) = weight.filter(|&own| own != gravity.length()) {
        spring.gravity = Some(tidy(gravity.normalize_or(Vec3::NEG_Y) * weight));
    }
}

fn colliders(ui: &mut Ui, state: &mut State, index: usize, spring: &mut SpringEntry) {
    let mut removed = None;
    for (number, collider) in spring.colliders.iter_mut().enumerate() {
        let name = node_words(&collider.node);
        ui.horizontal(|ui| {
            removed = fields::remove_button(ui, &format!("collider {}", number + 1))
                .then_some(number)
                .or(removed);
            if let Some(radius) = &mut collider.radius {
                fields::number(
                    ui,
                    &format!("Radius of collider {}", number + 1),
                    radius,
                    0.0..=state.size,
                    0.001 * state.size,
                );
            }
            for (is_end, label) in [(false, "Start"), (true, "End")] {
                let part = Some(RigPart::Collider(index, number, is_end));
                let label = if collider.to.is_some() { label } else { "Move" };
                if (!is_end || collider.to.is_some())
                    && theme::named(
                        ui.selectable_label(state.rigging.selected == part, label),
                        &format!("{label} of collider {}", number + 1),
                    )
                    .clicked()
                {
                    state.rigging.selected = part;
                }
            }
            ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate());
        });
    }
    ui.horizontal(|ui| {
        if ui
            .button("Propose colliders")
            .on_hover_text("From the skin, in place of these")
            .clicked()
        {
            spring.colliders = colliders_for(&state.document, spring);
            state.rigging.selected = Some(RigPart::Spring(index));
        }
        let sphere = ui.add_enabled(state.joint.is_some(), egui::Button::new("Add a sphere"));
        if let Some(joint) = state.joint.filter(|_| sphere.clicked()) {
            let mut collider = ColliderEntry::new(NodeEntry::of(state.model.skeleton(), joint));
            collider.radius = Some(tidy(Vec3::splat(0.05 * state.size))[0]);
            state.rigging.selected = Some(RigPart::Collider(index, spring.colliders.len(), false));
            spring.colliders.push(collider);
        }
        sphere.on_disabled_hover_text("Select the joint that is to carry it");
    });
    if let Some(number) = removed {
        spring.colliders.remove(number);
        state.rigging.selected = Some(RigPart::Spring(index));
    }
}
