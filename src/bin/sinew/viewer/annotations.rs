//! What the viewer's settings draw over the character.

use sinew::glam::{Vec3, Vec4};
use sinew::{ModelPose, Pose};

use super::state::{Base, State};
use crate::overlay::sketch::HIGHLIGHT;
use crate::overlay::{Overlay, Sketch};
use crate::staging;

const AXES: [(Vec3, Vec4); 3] = [
    (Vec3::X, Vec4::new(0.9, 0.08, 0.1, 1.0)),
    (Vec3::Y, Vec4::new(0.15, 0.7, 0.1, 1.0)),
    (Vec3::Z, Vec4::new(0.08, 0.25, 1.0, 1.0)),
];
const TRAIL_STEPS: u8 = 96;
const GRID_REACH: i8 = 8;

pub fn overlay(state: &State, pixels_per_point: f32) -> Overlay {
    let (show, pose, mut sketch) = (&state.show, ModelPose::new(&state.pose), Sketch::default());
    if state.motion.travel.is_some() || state.player().is_some() {
        grid(&mut sketch, state);
    }
    if show.bounds {
        sketch.frame_box(staging::pose_bounds(&state.model, &state.pose));
    }
    if let Some(joint) = state
        .joint
        .filter(|_| show.trail && state.base == Base::Animated && state.clip.is_some())
    {
        trail(&mut sketch, state, joint);
    }
    if show.bones {
        sketch.skeleton(&state.model, &pose, &state.document.joints, state.joint);
    }
    let all = if show.axes {
        &state.document.joints[..]
    } else {
        &[]
    };
    for (node, length) in all
        .iter()
        .map(|&node| (node, 0.025))
        .chain(state.joint.map(|node| (node, 0.06)))
    {
        let transform = pose.transform(node);
        let origin = Vec3::from(transform.translation);
        for (axis, color) in AXES {
            let tip = origin
                + transform.transform_vector3(axis).normalize_or_zero() * length * state.size;
            sketch.line([origin, tip], 1.5, color);
        }
    }
    if let Some(joint) = state.joint {
        sketch.dot(state.position(joint), 8.0, HIGHLIGHT);
    }
    if let Some(vertex) = state.vertex {
        sketch.dot(
            state.vertex_position(vertex),
            7.0,
            Vec4::new(1.0, 0.2, 0.8, 1.0),
        );
    }
    Overlay {
        weights: state.joint.filter(|_| show.weights),
        wireframe: show.wireframe,
        normals: show.normals,
        sketch,
        pixels_per_point,
    }
}

/// The joint's path over the whole preview.
fn trail(sketch: &mut Sketch, state: &State, joint: usize) {
    let mut pose = Pose::new(state.model.skeleton());
    let at = |step| {
        state.pose_at(
            state.duration() * f32::from(step) / f32::from(TRAIL_STEPS),
            &mut pose,
        );
        Vec3::from(pose.model_transform(joint).translation)
    };
    for ends in (0..=TRAIL_STEPS).map(at).collect::<Vec<_>>().windows(2) {
        sketch.line([ends[0], ends[1]], 2.0, Vec4::new(0.1, 0.8, 0.7, 1.0));
    }
}

/// Lines on the ground about the character, without which a following camera hides the travel.
fn grid(sketch: &mut Sketch, state: &State) {
    let (spacing, center) = (state.size / 4.0, state.travelled());
    let origin = ((center / spacing).round() * spacing).with_y(staging::ground_under(state.bounds));
    for row in -GRID_REACH..GRID_REACH {
        for column in -GRID_REACH..GRID_REACH {
            let corner = origin + Vec3::new(row.into(), 0.0, column.into()) * spacing;
            let nearness =
                1.0 - (corner - center).with_y(0.0).length() / (f32::from(GRID_REACH) * spacing);
            for along in [Vec3::X, Vec3::Z] {
                sketch.hairline(
                    [corner, corner + along * spacing],
                    Vec3::ONE.extend(0.15 * nearness.max(0.0)),
                );
            }
        }
    }
}
