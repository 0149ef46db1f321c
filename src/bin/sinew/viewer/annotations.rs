//! What the viewer's settings draw over the character.

use std::collections::BTreeMap;

use sinew::glam::{Vec3, Vec4};
use sinew::{ModelPose, Pose};

use super::driving::{Driver, Footfall, Ground};
use super::mapping::BoneSlot;
use super::rig_sketch;
use super::state::{Base, State};
use crate::stage::framing;
use crate::stage::overlay::sketch::HIGHLIGHT;
use crate::stage::overlay::{Overlay, Sketch};

const AXES: [(Vec3, Vec4); 3] = [
    (Vec3::X, Vec4::new(0.9, 0.08, 0.1, 1.0)),
    (Vec3::Y, Vec4::new(0.15, 0.7, 0.1, 1.0)),
    (Vec3::Z, Vec4::new(0.08, 0.25, 1.0, 1.0)),
];
const SOURCE_BONE: Vec4 = Vec4::new(0.2, 0.8, 0.5, 1.0);
const CHOSEN_PATH: Vec4 = Vec4::new(0.1, 0.45, 1.0, 1.0);
const TRAIL_STEPS: u8 = 96;
const FAULT: Vec4 = Vec4::new(1.0, 0.05, 0.08, 1.0);
const PRINTS: [Vec4; 2] = [
    Vec4::new(0.1, 0.75, 0.45, 1.0),
    Vec4::new(0.15, 0.5, 1.0, 1.0),
];
/// In metres, a slide that any player would see.
const PLAIN_SLIDE: f32 = 0.03;
/// The most vertices that are marked for one finding.
const MOST_MARKS: usize = 300;

pub fn overlay(state: &State, pixels_per_point: f32) -> Overlay {
    let show = &state.show;
    let pose = ModelPose::new(&state.pose);
    let mut sketch = Sketch::default();
    if let Some(driver) = state.driver() {
        footfalls(&mut sketch, state, driver);
    } else if show.floor {
        let floor = state.document.floor;
        let center = state.stand();
        floor.grid(&mut sketch, center);
        floor.arrow(&mut sketch);
        floor.rule(&mut sketch, center, state.rightwards());
    }
    let mut ghosts = state.onion_skins();
    ghosts.extend(state.compared_ghost());
    for ghost in ghosts.iter().filter(|ghost| ghost.model.parts().is_empty()) {
        sketch.stick_figure(&ghost.model, |node| ghost.position(node), ghost.tint);
    }
    let source = state.shown_source();
    if let Some(source) = &source {
        sketch.stick_figure(&source.model, |node| source.position(node), SOURCE_BONE);
    }
    ghosts.extend(source);
    if show.bounds {
        sketch.frame_box(framing::pose_bounds(&state.model, &state.pose));
    }
    if let Some(joint) = state
        .joint
        .filter(|_| show.trail && state.base == Base::Animated && state.clip.is_some())
    {
        trail(&mut sketch, state, joint);
    }
    if state.shows_bones() || state.mapping.is_shown {
        sketch.skeleton(&state.model, &pose, state.drawn_joints(), state.joint);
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
    if show.findings {
        findings(&mut sketch, state);
    }
    if state.mapping.is_shown {
        mapped_bone(&mut sketch, state);
    }
    rig_sketch::draw(&mut sketch, state);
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
        ghosts,
        sketch,
        pixels_per_point,
    }
}

/// The prints that the driven character has left, and its path for the next second.
fn footfalls(sketch: &mut Sketch, state: &State, driver: &Driver) {
    let (terrain, unit) = (&driver.track.terrain, driver.unit);
    // A platform is seen to move only against something that does not.
    if driver.track.ground == Ground::Platform {
        let mut floor = state.document.floor;
        floor.rest.max = floor.rest.min + 2.0 * floor.rest.size();
        floor.grid(sketch, Vec3::ZERO);
    }
    let lift = terrain.offset + Vec3::Y * 0.01 * unit;
    for &Footfall {
        foot, ends, slide, ..
    } in driver
        .footfalls
        .0
        .iter()
        .filter(|_| driver.recording.is_live())
    {
        let [heel, tip] = ends.map(|end| end + lift);
        let color = PRINTS[foot % 2].lerp(FAULT, (slide.length() / (PLAIN_SLIDE * unit)).min(1.0));
        let aside = Vec3::Y.cross(tip - heel) * 0.17;
        let ball = heel.lerp(tip, 0.72);
        let outline = [
            heel + 0.6 * aside,
            ball + aside,
            tip,
            ball - aside,
            heel - 0.6 * aside,
            heel + 0.6 * aside,
        ];
        outline
            .array_windows()
            .for_each(|&ends| sketch.solid_line(ends, 2.0, color));
        sketch.solid_line([ball, ball + slide], 3.0, color);
    }
    if let Some(trace) = &driver.trace {
        for (path, color) in [(&trace.chosen, CHOSEN_PATH), (&trace.wanted, HIGHLIGHT)] {
            let on_ground = |at: Vec3| terrain.under(at).0 + Vec3::Y * 0.02 * unit;
            for [from, to] in path.array_windows() {
                sketch.solid_line([from.position, to.position].map(on_ground), 3.0, color);
            }
            for point in path.iter().step_by(3) {
                let ends = [0.0, 0.2 * unit].map(|length| point.position + point.facing * length);
                sketch.solid_line(ends.map(on_ground), 1.5, color);
                sketch.solid_line([on_ground(point.position); 2], 7.0, color);
            }
        }
        return;
    }
    for fifth in 1..=5_u8 {
        let place = driver.character.predict(0.2 * f32::from(fifth)).translation;
        sketch.solid_line(
            [terrain.under(place).0 + Vec3::Y * 0.02 * unit; 2],
            5.0,
            HIGHLIGHT,
        );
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

/// The vertices that are at fault, and the joints that are at this frame.
fn findings(sketch: &mut Sketch, state: &State) {
    let frames = &state.motion.frames;
    let mut skinned = BTreeMap::new();
    for finding in &state.document.findings {
        let all = finding.vertices();
        for &sinew::inspect::PartVertex { part, vertex, .. } in
            all.iter().step_by(all.len().div_ceil(MOST_MARKS).max(1))
        {
            if !state.hidden.contains(&state.model.parts()[part].node) {
                sketch.dot(
                    skinned.entry(part).or_insert_with(|| state.skinned(part))[vertex],
                    3.0,
                    FAULT,
                );
            }
        }
        let is_now = |time: f32| frames.at(time) == frames.at(state.playhead.time);
        let shows = finding.clip() == state.clip
            && finding.time().is_some_and(is_now)
            && !state.playhead.playing;
        if let Some(node) = finding.node().filter(|_| shows) {
            sketch.dot(state.position(node), 14.0, FAULT);
        }
    }
}

/// The joints that can be clicked, and the bone that the Retarget tab points at on both rigs.
fn mapped_bone(sketch: &mut Sketch, state: &State) {
    let mapping = &state.mapping;
    let bone = mapping
        .choosing
        .map(|slot| slot.bone)
        .or(mapping.pointed_at);
    for rig in [0].into_iter().chain(mapping.source) {
        let marked = bone.and_then(|bone| state.node_of(BoneSlot { rig, bone }));
        let is_chosen_from = mapping.choosing.is_some_and(|slot| slot.rig == rig);
        for (node, at) in state.placed_joints(rig) {
            if Some(node) == marked {
                sketch.dot(at, 11.0, HIGHLIGHT);
            } else if is_chosen_from {
                sketch.dot(at, 5.0, Vec4::ONE);
            }
        }
    }
}
