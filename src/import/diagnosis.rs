//! Looks through a loaded model for what is legal but likely to disappoint.

use std::collections::HashSet;

use glam::{Vec3, Vec4};

use super::Import;
use super::error::quoted;
use super::fault;
use super::gltf::extensions::is_supported;
use super::problem::{Problems, Subject, WHOLE_FILE};
use super::repair::shear::shear_of;
use crate::anatomy::is_control;
use crate::inspect;
use crate::math::Matrix3x4;
use crate::mesh::MeshData;
use crate::model::Model;
use crate::pose::{ModelPose, Pose};

const POSES_PER_CLIP: usize = 8;
/// Roughly the most nodes and vertices that are posed in all, which bounds the time taken.
const MOST_WORK: usize = 20_000_000;
/// The least that dropping influences must move a vertex, as a share of the model's size.
const VISIBLE_SHIFT: f32 = 0.001;
/// Where there is no clip to measure that in, the least weight that must be dropped.
const VISIBLE_WEIGHT: f32 = 0.03;
/// The cosine between axes that are half a degree from square.
const VISIBLE_SHEAR: f32 = 0.009;

pub(super) fn diagnose(import: &Import, model: &Model) -> Problems {
    let mut problems = import.warnings.clone();
    mistakes(import, model, &mut problems);
    ignored_extensions(import, &mut problems);
    many_influences(import, &mut problems);
    unused_joints(import.model(), &mut problems);
    shear(import, &mut problems);
    problems
}

fn mistakes(import: &Import, model: &Model, problems: &mut Problems) {
    // VRM 0.x faces -z by its own rule.
    let may_face_back = import.asset.faces_back() == Some(true);
    for finding in inspect::findings(model, import.humanoid().ok().as_ref()) {
        let place = match (finding.clip(), finding.vertices().first(), finding.node()) {
            (Some(clip), ..) => format!("animations[{clip}]"),
            (_, Some(first), _) => place_of_part(import, first.part),
            (.., node) => node.map_or(WHOLE_FILE.to_owned(), |node| format!("nodes[{node}]")),
        };
        if !(may_face_back && finding.kind() == inspect::FACING.name) {
            problems.add_finding(place, finding);
        }
    }
}

fn place_of_part(import: &Import, part: usize) -> String {
    let own = &import.model().parts()[part];
    match import.part_meshes.get(part) {
        Some(mesh) => format!("meshes[{mesh}].primitives[{}]", own.primitive),
        None => format!("mesh {}", quoted(import.model().skeleton().name(own.node))),
    }
}

fn ignored_extensions(import: &Import, problems: &mut Problems) {
    // The load has warned of those.
    let required = HashSet::<&String>::from_iter(&import.required_extensions);
    for (index, name) in import.extensions.iter().enumerate() {
        if !is_supported(name) && !required.contains(name) {
            let name = quoted(name);
            let place = format_args!("extensionsUsed[{index}]");
            let message = format_args!("the extension {name} is ignored, or only approximated");
            problems.add(&fault::IGNORED_EXTENSION, place, message);
        }
    }
}

/// The rest pose, then moments spread over the clips: as many as fit if each costs `work`.
fn sample_poses(
    model: &Model,
    work: usize,
) -> impl Iterator<Item = (Option<(usize, f32)>, ModelPose)> {
    let affordable = (MOST_WORK / (work + model.skeleton().node_count() + 1)).max(1);
    let total = model.clips().len() * POSES_PER_CLIP;
    let moments = (0..total)
        .step_by(total.div_ceil(affordable).max(1))
        .map(|at| {
            let clip = at / POSES_PER_CLIP;
            let share = (at % POSES_PER_CLIP + 1) as f32 / POSES_PER_CLIP as f32;
            Some((clip, share * model.clips()[clip].duration()))
        });
    let mut pose = Pose::new(model.skeleton());
    [None].into_iter().chain(moments).map(move |moment| {
        if let Some((clip, time)) = moment {
            model.clips()[clip].sample(time, &mut pose);
        }
        (moment, ModelPose::new(&pose))
    })
}

fn many_influences(import: &Import, problems: &mut Problems) {
    let model = import.model();
    let mut crowded = Vec::new();
    for (part, data) in model
        .parts()
        .iter()
        .map(|part| part.mesh.data())
        .enumerate()
    {
        let fifths = data.influences.get(1).into_iter().flatten().enumerate();
        crowded.extend(
            fifths
                .filter(|(_, set)| set.weights[0] > 0.0)
                .map(|(vertex, _)| (part, vertex)),
        );
    }
    let Some(&first) = crowded.first() else {
        return;
    };
    let sets = |part: usize| model.parts()[part].mesh.data().influences.len();
    let work = crowded.iter().map(|&(part, _)| sets(part)).sum::<usize>();
    let mut farthest = 0.0;
    let mut worst = first;
    let mut when = None;
    for (moment, pose) in sample_poses(model, work + model.whole_skin().joints().len()) {
        let palette = model.whole_skin().palette(&pose);
        for &(part, vertex) in &crowded {
            let data = model.parts()[part].mesh.data();
            let posed = |sets| posed_with(data, vertex, sets, &palette[model.palette_range(part)]);
            let distance = posed(1).distance(posed(usize::MAX));
            if distance > farthest {
                farthest = distance;
                worst = (part, vertex);
                when = moment;
            }
        }
    }
    let (part, vertex) = worst;
    let influences = model.parts()[part].mesh.data().influences.iter();
    let weights = influences.flat_map(|set| set[vertex].weights);
    let count = weights.filter(|&weight| weight > 0.0).count();
    let size = model
        .exact_bounds(&Pose::new(model.skeleton()))
        .size()
        .max_element();
    let dropped = |&(part, vertex): &(usize, usize)| -> f32 {
        let sets = model.parts()[part].mesh.data().influences.iter().skip(1);
        sets.flat_map(|set| set[vertex].weights).sum()
    };
    let may_move =
        model.clips().is_empty() && crowded.iter().any(|own| dropped(own) > VISIBLE_WEIGHT);
    if farthest < VISIBLE_SHIFT * size && !may_move {
        return;
    }
    let message = format!(
        "vertex {vertex} has {count} influences; an engine that keeps four would move it by \
         {farthest:.4} units ({:.2}% of the model's size) {}, the most of any",
        100.0 * farthest / size.max(f32::MIN_POSITIVE),
        describe(model, when),
    );
    let place = place_of_part(import, part);
    let subject = Subject::Vertex { part, vertex };
    problems.add_about(
        subject,
        crowded.len(),
        &fault::MANY_INFLUENCES,
        place,
        message,
    );
}

/// Where a vertex goes under its heaviest `sets` of four influences, renormalised.
fn posed_with(data: &MeshData, vertex: usize, sets: usize, palette: &[Matrix3x4]) -> Vec3 {
    let mut sum = Vec4::ZERO;
    for set in data.influences.iter().take(sets) {
        for (joint, weight) in set[vertex].joints.into_iter().zip(set[vertex].weights) {
            let matrix = glam::Affine3A::from(palette[joint as usize]);
            sum += matrix.transform_point3(data.positions[vertex]).extend(1.0) * weight;
        }
    }
    sum.truncate() / sum.w
}

/// Joints that move no vertex, by their own weights or through anything below them.
fn unused_joints(model: &Model, problems: &mut Problems) {
    let skeleton = model.skeleton();
    let mut moves = inspect::showing_nodes(model);
    // A game's IK aims at controls, and what is above or below them is part of them.
    let mut is_control = Vec::from_iter(
        (0..moves.len()).map(|node| !moves[node] && is_control(skeleton.name(node))),
    );
    let links = || {
        skeleton
            .depth_first()
            .filter_map(|node| Some((node, skeleton.parent(node)?)))
    };
    links().for_each(|(node, parent)| is_control[node] |= is_control[parent]);
    for node in skeleton.depth_first().rev() {
        moves[node] |= is_control[node];
        if let Some(parent) = skeleton.parent(node) {
            moves[parent] |= moves[node];
        }
    }
    let mut in_use = vec![false; model.skins().len()];
    model
        .parts()
        .iter()
        .filter_map(|part| part.skin)
        .for_each(|skin| in_use[skin] = true);
    for (index, skin) in model
        .skins()
        .iter()
        .enumerate()
        .filter(|&(index, _)| in_use[index])
    {
        for (joint, &node) in skin.joints().iter().enumerate() {
            if !std::mem::replace(&mut moves[node], true) {
                let place = format_args!("skins[{index}].joints[{joint}]");
                let message = format!(
                    "the joint {} is unused: it moves no vertex",
                    quoted(skeleton.name(node))
                );
                problems.add_about(
                    Subject::Node(node),
                    1,
                    &fault::UNUSED_JOINTS,
                    place,
                    message,
                );
            }
        }
    }
}

/// Nodes whose axes an uneven scale above them pulls out of square.
fn shear(import: &Import, problems: &mut Problems) {
    let model = import.model();
    let mut square = import.scene_nodes().to_vec();
    for (moment, pose) in sample_poses(model, 0) {
        square.retain(|&node| {
            let cosine = shear_of(pose.transform(node).matrix3);
            if cosine > VISIBLE_SHEAR {
                let message = format!(
                    "{} has {:.1} degrees of shear {}, which engines that keep only translation, \
                     rotation and scale will lose",
                    quoted(model.skeleton().name(node)),
                    libm::asinf(cosine.min(1.0)).to_degrees(),
                    describe(model, moment),
                );
                let subject = moment.map_or(Subject::Node(node), |(clip, time)| Subject::Key {
                    clip,
                    node,
                    time,
                });
                problems.add_about(
                    subject,
                    1,
                    &fault::SHEAR,
                    format_args!("nodes[{node}]"),
                    message,
                );
            }
            cosine <= VISIBLE_SHEAR
        });
    }
}

fn describe(model: &Model, moment: Option<(usize, f32)>) -> String {
    moment.map_or("in the rest pose".to_owned(), |(clip, time)| {
        format!(
            "at {time:.2} s of clip {clip} {}",
            quoted(model.clips()[clip].name())
        )
    })
}
