//! Masks, springs, colliders and sockets, drawn over the character.

use std::f32::consts::TAU;

use sinew::glam::{Vec3, Vec4};

use super::graph::Picking;
use super::rigging::{RigPart, joints_of};
use super::state::State;
use crate::stage::overlay::Sketch;
use crate::stage::overlay::sketch::HIGHLIGHT;

const SPRING: Vec4 = Vec4::new(1.0, 0.25, 0.6, 1.0);
const COLLIDER: Vec4 = Vec4::new(0.2, 0.9, 0.5, 0.75);
const SIDES: u8 = 24;

pub fn draw(sketch: &mut Sketch, state: &State) {
    if let Picking::Mask(layer) = &state.picking {
        let weights = state.mask_weights(layer);
        for &node in state
            .document
            .joints
            .iter()
            .filter(|&&node| weights[node] > 0.0)
        {
            sketch.dot(state.position(node), 4.0 + 5.0 * weights[node], HIGHLIGHT);
        }
    }
    let Some(rig) = state
        .work
        .graph
        .rig
        .as_ref()
        .filter(|_| state.rigging.is_shown)
    else {
        return;
    };
    for (name, _) in &rig.sockets.entries {
        let place = state
            .definition()
            .and_then(|own| own.socket(name, &state.pose).ok());
        place
            .into_iter()
            .for_each(|own| sketch.dot(own.translation.into(), 6.0, COLLIDER));
    }
    for (index, spring) in rig.springs.iter().enumerate() {
        let joints = joints_of(&state.document, spring);
        let tip = (spring.tip.zip(joints.last())).map(|(tip, &last)| {
            state
                .pose
                .model_transform(last)
                .transform_point3(tip.into())
        });
        let points = Vec::from_iter(joints.iter().map(|&own| state.position(own)).chain(tip));
        points
            .array_windows()
            .for_each(|&ends| sketch.line(ends, 3.0, SPRING));
        points
            .iter()
            .for_each(|&point| sketch.dot(point, 5.0, SPRING));
        let colliders = spring
            .colliders
            .iter()
            .enumerate()
            .filter(|_| state.rigging.spring() == Some(index));
        for (number, collider) in colliders {
            let Some((frame, ends)) = state.collider_ends(collider) else {
                continue;
            };
            let is_selected = matches!(state.rigging.selected, Some(RigPart::Collider(_, own, _)) if own == number);
            let (ends, color) = (
                ends.map(|end| frame.transform_point3(end)),
                if is_selected { HIGHLIGHT } else { COLLIDER },
            );
            match collider.normal {
                Some(normal) => circle(
                    sketch,
                    ends[0],
                    frame.transform_vector3(normal.into()),
                    0.15 * state.size,
                    color,
                ),
                None => capsule(
                    sketch,
                    ends,
                    collider.radius.unwrap_or(0.0),
                    state.orbit.direction(),
                    color,
                ),
            }
        }
    }
}

fn circle(sketch: &mut Sketch, middle: Vec3, normal: Vec3, radius: f32, color: Vec4) {
    let normal = normal.normalize_or(Vec3::Y);
    let at = |side: u8| {
        middle
            + normal
                .any_orthonormal_vector()
                .rotate_axis(normal, TAU * f32::from(side) / f32::from(SIDES))
                * radius
    };
    (0..SIDES).for_each(|side| sketch.line([at(side), at(side + 1)], 1.3, color));
}

/// Its outline, as it is seen from the direction `eye`.
fn capsule(sketch: &mut Sketch, [start, end]: [Vec3; 2], radius: f32, eye: Vec3, color: Vec4) {
    let aside = (end - start)
        .cross(eye)
        .normalize_or(eye.any_orthonormal_vector())
        * radius;
    let half = |middle: Vec3, from: Vec3| {
        (0..=SIDES / 2).map(move |side| {
            middle + from.rotate_axis(eye, TAU * f32::from(side) / f32::from(SIDES))
        })
    };
    let outline = Vec::from_iter(
        half(end, aside)
            .chain(half(start, -aside))
            .chain([end + aside]),
    );
    outline
        .array_windows()
        .for_each(|&ends| sketch.line(ends, 1.5, color));
    [start, end]
        .into_iter()
        .for_each(|own| sketch.dot(own, 4.0, color));
}
