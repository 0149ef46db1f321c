//! Vertices that follow the wrong joint.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::body::Body;
use super::curves::Curves;
use super::finding::{Finding, PartVertex, SIDES_SWAPPED, STRAY_WEIGHTS, TORN_VERTICES};
use super::islands::{Islands, triangles};
use crate::clip::Property;
use crate::math::Bounds;
use crate::retarget::{side_of, words_of};

/// The least weight that visibly pulls a vertex.
const VISIBLE_WEIGHT: f32 = 0.05;
/// How far a patch may be from the rest of its joint's flesh, as a share of the model's size.
const FARTHEST_PATCH: f32 = 0.15;
const MOST_NAMESAKES: usize = 64;

/// Connected vertices that one joint moves.
#[derive(Default)]
struct Patch {
    bounds: Bounds,
    /// Those that it moves visibly, with their parts.
    vertices: Vec<PartVertex>,
    /// Whether other joints move any of its vertices, or any that are joined to them.
    has_neighbours: bool,
}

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

/// Each joint's patches, by the heaviest four influences of each vertex.
fn patches(body: &Body<'_>) -> BTreeMap<usize, Vec<Patch>> {
    let mut flesh: BTreeMap<usize, Vec<Patch>> = BTreeMap::new();
    for (index, part) in body.model.parts().iter().enumerate() {
        let data = part.mesh.data();
        let Some((skin, sets)) = part.skin.zip(data.influences.first()) else {
            continue;
        };
        let slots = |vertex: usize| (0..4).filter(move |&slot| sets[vertex].weights[slot] > 0.0);
        let mut islands = Islands::new(4 * sets.len());
        let mut is_border = vec![false; sets.len()];
        for (from, to) in triangles(data).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
            is_border[from] |=
                sets[from].joints[0] != sets[to].joints[0] || sets[from].weights[1] > 0.0;
            for slot in slots(from) {
                if let Some(same) =
                    slots(to).find(|&other| sets[to].joints[other] == sets[from].joints[slot])
                {
                    islands.join(4 * from + slot, 4 * to + same);
                }
            }
        }
        let mut found: BTreeMap<usize, Patch> = BTreeMap::new();
        for (vertex, slot) in
            (0..sets.len()).flat_map(|vertex| slots(vertex).map(move |slot| (vertex, slot)))
        {
            let patch = found.entry(islands.of(4 * vertex + slot)).or_default();
            patch.bounds = patch.bounds.including(body.positions[index][vertex]);
            patch.has_neighbours |= is_border[vertex];
            if sets[vertex].weights[slot] >= VISIBLE_WEIGHT {
                patch.vertices.push(PartVertex {
                    part: index,
                    vertex,
                });
            }
        }
        for (slot, patch) in found
            .into_iter()
            .filter(|(_, patch)| !patch.vertices.is_empty())
        {
            let joint = body.model.skins()[skin].joints()[sets[slot / 4].joints[slot % 4] as usize];
            flesh.entry(joint).or_default().push(patch);
        }
    }
    flesh
}

fn vertices_of(patches: &[Patch]) -> Vec<PartVertex> {
    patches
        .iter()
        .flat_map(|patch| &patch.vertices)
        .copied()
        .collect()
}

/// Pairs of joints that each move the flesh at the other. They are taken out of `flesh`.
fn swapped_sides(body: &Body<'_>, flesh: &mut BTreeMap<usize, Vec<Patch>>) -> Option<Finding> {
    // Exporters number joints as they please, so a name only narrows down its opposite.
    let mut namesakes: BTreeMap<Vec<String>, [Vec<usize>; 2]> = BTreeMap::new();
    for &joint in flesh.keys() {
        let name = body.skeleton.name(joint);
        if let Some(side) = side_of(name) {
            namesakes.entry(words_of(name)).or_default()[side].push(joint);
        }
    }
    let centres: HashMap<usize, Vec3> = flesh
        .iter()
        .map(|(&joint, patches)| {
            let vertices = vertices_of(patches);
            (
                joint,
                vertices
                    .iter()
                    .map(|own| body.positions[own.part][own.vertex])
                    .sum::<Vec3>()
                    / vertices.len() as f32,
            )
        })
        .collect();
    let is_at = |own: usize, other: usize| {
        centres[&own].distance(body.at(other)) < 0.75 * centres[&own].distance(body.at(own))
    };
    let apart = |&[left, right]: &[usize; 2]| body.at(left).distance(body.at(right));
    let is_swapped = |pair @ &[left, right]: &[usize; 2]| {
        apart(pair) > 0.03 * body.size && is_at(left, right) && is_at(right, left)
    };
    let pairs = namesakes.values().flat_map(|[lefts, rights]| {
        lefts.iter().filter_map(|&left| {
            rights
                .iter()
                .take(MOST_NAMESAKES)
                .map(|&right| [left, right])
                .find(is_swapped)
        })
    });
    let swapped = Vec::from_iter(pairs);
    let &[left, right] = swapped
        .iter()
        .max_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    let patches = swapped
        .as_flattened()
        .iter()
        .filter_map(|joint| flesh.remove(joint));
    let vertices = Vec::from_iter(patches.flat_map(|patches| vertices_of(&patches)));
    let more = if swapped.len() > 1 {
        format!(", and so do {} more pairs", swapped.len() - 1)
    } else {
        String::new()
    };
    let message = format!(
        "{} and {} each move the other's side{more}: {} vertices",
        body.name(left),
        body.name(right),
        vertices.len()
    );
    Some(Finding {
        vertices,
        ..Finding::new(&SIDES_SWAPPED, apart(&[left, right]), message).at_node(left)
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
