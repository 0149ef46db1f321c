//! The text in the viewport: joints' names, and the stage's measures.

use egui::{Align2, Color32, FontId, Painter, Rect, vec2};
use sinew::glam::{Vec2, Vec3};

use super::theme;
use crate::viewer::lighting::Backdrop;
use crate::viewer::rig::node_label;
use crate::viewer::state::State;

pub fn show(painter: &Painter, viewport: Rect, state: &State, pointer: Option<Vec2>) {
    if state.show.floor && state.driver().is_none() {
        measures(painter, viewport, state);
    }
    names(painter, viewport, state, pointer);
}

fn length(metres: f32) -> String {
    match metres {
        ..0.01 => format!("{:.1} mm", 1e3 * metres),
        ..0.4 => format!("{:.1} cm", 100.0 * metres),
        _ => format!("{metres:.2} m"),
    }
}

fn measures(painter: &Painter, viewport: Rect, state: &State) {
    let floor = state.document.floor;
    let font = FontId::proportional(12.0);
    let is_light = state.lighting.backdrop() == Backdrop::Light;
    let ink = |color: Color32| {
        if is_light {
            color * Color32::from_gray(60)
        } else {
            color
        }
    };
    let write = |point: Vec3, anchor: Align2, text: &str, color: Color32| {
        if let Some(at) = state.project(point) {
            let margin = -10.0 * anchor.to_sign();
            let text = painter.layout_no_wrap(text.to_owned(), font.clone(), ink(color));
            let place = anchor.anchor_size(viewport.min + vec2(at.x, at.y) + margin, text.size());
            if viewport.contains_rect(place) {
                painter.galley(place.min, text, color);
            }
        }
    };
    let [_, top] = floor.rule_ends(state.stand(), state.rightwards());
    write(
        top,
        Align2::LEFT_CENTER,
        &length(floor.height()),
        Color32::from_gray(215),
    );
    let forward = if floor.forward.z > 0.0 {
        "forward, +z"
    } else {
        "forward, -z"
    };
    write(
        floor.arrow_tip(),
        Align2::CENTER_TOP,
        forward,
        Color32::from_rgb(160, 200, 255),
    );
    let squares = format!("Each square is {} m", floor.spacing());
    painter.text(
        viewport.left_bottom() + vec2(10.0, -8.0),
        Align2::LEFT_BOTTOM,
        squares,
        font,
        ink(Color32::from_gray(170)),
    );
}

/// Names the selected and the hovered joint, and then any other whose name has room.
fn names(painter: &Painter, viewport: Rect, state: &State, pointer: Option<Vec2>) {
    let plain = Color32::from_gray(235);
    let own = |node: usize, color: Color32| {
        (state.position(node), state.document.node_label(node), color)
    };
    let hovered = pointer.and_then(|at| match state.mapping.choosing {
        Some(slot) => {
            let skeleton = state.document.rigs[slot.rig].model.skeleton();
            state
                .candidate_at(at)
                .map(|(node, point)| (point, node_label(skeleton, node), plain))
        }
        None => state.joint_at(at).map(|node| own(node, plain)),
    });
    let others = state
        .document
        .joints
        .iter()
        .filter(|_| state.show.names)
        .map(|&node| own(node, plain));
    let mut taken: Vec<Rect> = Vec::new();
    for (point, name, color) in state
        .joint
        .map(|node| own(node, theme::KEY))
        .into_iter()
        .chain(hovered)
        .chain(others)
    {
        let Some(at) = state.project(point) else {
            continue;
        };
        let text = painter.layout_no_wrap(name, FontId::proportional(11.0), color);
        let place = Rect::from_min_size(viewport.min + vec2(at.x + 10.0, at.y - 7.0), text.size());
        let plate = place.expand2(vec2(3.0, 1.0));
        if !taken.iter().any(|other| other.intersects(plate)) {
            painter.rect_filled(plate, 3.0, Color32::from_black_alpha(150));
            painter.galley(place.min, text, color);
            taken.push(plate);
        }
    }
}
