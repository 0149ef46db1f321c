//! Vertices that follow the wrong joint.

use std::collections::BTreeMap;

use glam::Vec3;

use super::body::Body;
use super::curves::Curves;
use super::finding::{Finding, PartVertex, STRAY_WEIGHTS, TORN_VERTICES};
use super::patches::{Patch, patches, vertices_of};
use super::sides::swapped_sides;
use crate::anatomy::words_of;
use crate::clip::Property;
use crate::math::Bounds;

/// How far a patch may be from the rest of its joint's flesh, as a share of the model's size.
const FARTHEST_PATCH: f32 = 0.15;

pub(super) fn check(body: &Body<'_>) -> Vec<Finding> {
    let mut flesh = patches(body);
    let mut findings = Vec::new();
    // Blender adds this joint for the vertices that have no weight, and nothing moves it.
    for (joint, patches) in flesh.extract_if(.., |&joint, _| {
        body.skeleton.name(joint).starts_with("neutral_bone")
    }) {
        let vertices = vertices_of(&patches);
        let message = format!(
            "{} vertices had no weight, and stay behind on {}",
            vertices.len(),
            body.name(joint)
        );
        findings.push(Finding {
            vertices,
            ..Finding::new(&TORN_VERTICES, patches.len() as f32, message).at_node(joint)
        });
    }
    findings.extend(left_on_the_root(body, &mut flesh));
    findings.extend(swapped_sides(body, &mut flesh));
    findings.extend(
        flesh
            .into_iter()
            .filter_map(|(joint, patches)| strays(body, joint, patches)),
    );
    findings
}

/// Flesh of a joint that is above the hips and far below them, and so stays behind when they move. What lies on the floor
/// in one piece of its own, as a shadow or a base does, is meant to. It is taken out of `flesh`.
fn left_on_the_root(body: &Body<'_>, flesh: &mut BTreeMap<usize, Vec<Patch>>) -> Option<Finding> {
    let skeleton = body.skeleton;
    let is_root = |joint: usize| match body.bone("hips") {
        Some(hips) => {
            skeleton.is_above(joint, hips)
                && body.at(hips).y - body.at(joint).y > 0.15 * body.bounds.size().y
        }
        None => {
            words_of(skeleton.name(joint)) == ["root"]
                && body.at(joint).y < body.bounds.min.y + 0.02 * body.size
                && leaves_its_parent(body, joint)
        }
    };
    let height = body.bounds.min.y + 0.15 * body.bounds.size().y;
    let (&root, patches) = flesh.iter_mut().find(|(joint, patches)| {
        is_root(**joint)
            && patches
                .iter()
                .any(|patch| patch.has_neighbours || patch.bounds.min.y > height)
    })?;
    let torn = Vec::from_iter(patches.extract_if(.., |patch| {
        patch.has_neighbours || patch.bounds.min.y > height
    }));
    let vertices = vertices_of(&torn);
    let message = format!(
        "{} vertices are weighted to the root {}, which stays behind when the body moves",
        vertices.len(),
        body.name(root)
    );
    Some(Finding {
        vertices,
        ..Finding::new(&TORN_VERTICES, torn.len() as f32, message).at_node(root)
    })
}

/// Whether a clip moves a child of this joint visibly away from it.
fn leaves_its_parent(body: &Body<'_>, joint: usize) -> bool {
    (0..body.model.clips().len().min(32)).any(|clip| {
        Curves::new(body, clip).all.iter().any(|curve| {
            let is_of_child = curve.channel.property == Property::Translation
                && body.skeleton.parent(curve.channel.node) == Some(joint);
            is_of_child && (1..=curve.last()).any(|key| curve.change(0, key) > 0.1)
        })
    })
}

/// A joint's home grows from its bone over each patch that is near, as long hair or a sword is.
fn strays(body: &Body<'_>, joint: usize, mut patches: Vec<Patch>) -> Option<Finding> {
    let bone: Bounds = [joint]
        .into_iter()
        .chain(body.skeleton.children(joint))
        .map(|node| body.at(node))
        .collect();
    patches.sort_by(|a, b| gap(a.bounds, bone).total_cmp(&gap(b.bounds, bone)));
    // A joint with no flesh near it is only an odd pivot.
    let mut home = Some(patches.first()?.bounds)
        .filter(|&first| gap(first, bone) < FARTHEST_PATCH * body.size)?
        .union(bone);
    patches.retain(|patch| {
        let is_far = gap(patch.bounds, home) > FARTHEST_PATCH * body.size;
        if !is_far {
            home = home.union(patch.bounds);
        }
        is_far
    });
    let distance = patches
        .iter()
        .map(|patch| gap(patch.bounds, home))
        .reduce(f32::max)?;
    let vertices = vertices_of(&patches);
    let PartVertex {
        part,
        vertex: first,
    } = vertices[0];
    let mesh = body.name(body.model.parts()[part].node);
    let message = format!(
        "{} moves {} vertices that are up to {distance:.2} units from the rest of its flesh, such as vertex {first} of {mesh}",
        body.name(joint),
        vertices.len()
    );
    Some(Finding {
        vertices,
        ..Finding::new(&STRAY_WEIGHTS, distance, message).at_node(joint)
    })
}

fn gap(a: Bounds, b: Bounds) -> f32 {
    (a.min - b.max).max(b.min - a.max).max(Vec3::ZERO).length()
}
