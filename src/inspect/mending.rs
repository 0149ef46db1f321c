//! Taking a joint's weight off the vertices that it should not move.

use std::collections::{HashMap, HashSet, VecDeque};

use glam::Vec3;

use super::body::Body;
use super::finding::{Finding, STRAY_WEIGHTS, TORN_VERTICES};
use super::islands::triangles;
use crate::error::{Error, require};
use crate::mesh::{Influences, MeshData};
use crate::model::Model;

/// A vertex that keeps less of its weight than this takes its neighbours' instead.
const LEAST_KEPT: f32 = 0.02;

impl Finding {
    /// Whether [`mended`](Self::mended) takes it: a `stray-weights` or a `torn-vertices`.
    pub fn can_be_mended(&self) -> bool {
        [&STRAY_WEIGHTS, &TORN_VERTICES].contains(&self.kind)
    }

    /// The model that it was found in, with its joint's weight taken off its vertices. One that has no other joint takes the weights
    /// of the nearest sound vertex along the surface. A piece that has none follows the nearest bone as a whole.
    ///
    /// # Errors
    /// If it is of another kind, or of another model.
    pub fn mended(&self, model: &Model) -> Result<Model, Error> {
        let body = Body::new(model, None);
        let count = |part: usize| body.positions.get(part).map_or(0, Vec::len);
        require!(
            self.can_be_mended(),
            self.kind(),
            "only stray weights and torn vertices are mended"
        );
        require!(
            self.vertices.iter().all(|own| own.vertex < count(own.part)),
            self.kind(),
            "it is of another model"
        );
        let at_fault =
            HashSet::<_>::from_iter(self.vertices.iter().map(|own| (own.part, own.vertex)));
        let mut parts = 0..;
        model.with_edited_meshes(|part, mesh| {
            let Some((index, skin)) = parts
                .next()
                .zip(part.skin)
                .filter(|_| !mesh.influences.is_empty())
            else {
                return;
            };
            let joints = model.skins()[skin].joints();
            let is_culprit = |joint: u32| joints.get(joint as usize).copied() == self.node;
            let mut is_bare = vec![false; mesh.positions.len()];
            for vertex in (0..is_bare.len()).filter(|&vertex| at_fault.contains(&(index, vertex))) {
                is_bare[vertex] = !remove(mesh, vertex, is_culprit);
            }
            if !is_bare.contains(&true) {
                return;
            }
            let neighbours = neighbours(mesh);
            let sound = Vec::from_iter((0..is_bare.len()).filter(|&vertex| !is_bare[vertex]));
            spread(mesh, &neighbours, sound, &mut is_bare);
            for vertex in 0..is_bare.len() {
                if is_bare[vertex]
                    && let Some(joint) =
                        nearest_bone(&body, joints, body.positions[index][vertex], self.node)
                {
                    mesh.influences
                        .iter_mut()
                        .for_each(|set| set[vertex].weights = [0.0; 4]);
                    mesh.influences[0][vertex] = Influences {
                        joints: [joint as u32; 4],
                        weights: [1.0, 0.0, 0.0, 0.0],
                    };
                    is_bare[vertex] = false;
                    spread(mesh, &neighbours, vec![vertex], &mut is_bare);
                }
            }
        })
    }
}

/// Gives whether the vertex has other joints, among which its weight is then shared.
fn remove(mesh: &mut MeshData, vertex: usize, is_culprit: impl Fn(u32) -> bool) -> bool {
    let slots = mesh
        .influences
        .iter()
        .flat_map(|set| set[vertex].joints.into_iter().zip(set[vertex].weights));
    let kept = slots
        .filter(|&(joint, _)| !is_culprit(joint))
        .map(|(_, weight)| weight)
        .sum::<f32>();
    for own in mesh
        .influences
        .iter_mut()
        .map(|set| &mut set[vertex])
        .filter(|_| kept >= LEAST_KEPT)
    {
        for (&joint, weight) in own.joints.iter().zip(&mut own.weights) {
            *weight = if is_culprit(joint) {
                0.0
            } else {
                *weight / kept
            };
        }
    }
    kept >= LEAST_KEPT
}

/// By vertex. Those at one place, as along a texture's seam, are neighbours too, and come first.
fn neighbours(mesh: &MeshData) -> Vec<Vec<usize>> {
    let (mut all, mut first_at) = (vec![Vec::new(); mesh.positions.len()], HashMap::new());
    let twins = (mesh.positions.iter().enumerate()).map(|(vertex, at)| {
        [
            vertex,
            *first_at
                .entry(at.to_array().map(f32::to_bits))
                .or_insert(vertex),
        ]
    });
    for [a, b] in twins.chain(triangles(mesh).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])) {
        all[a].push(b);
        all[b].push(a);
    }
    all
}

/// Copies weights outwards from `sources` to the vertices that are bare. Those at one place get the same, so that no seam opens.
fn spread(
    mesh: &mut MeshData,
    neighbours: &[Vec<usize>],
    sources: Vec<usize>,
    is_bare: &mut [bool],
) {
    let mut waiting = VecDeque::from_iter(sources.into_iter().map(|vertex| [vertex; 2]));
    while let Some([from, vertex]) = waiting.pop_front() {
        if !std::mem::take(&mut is_bare[vertex]) && from != vertex {
            continue;
        }
        mesh.influences
            .iter_mut()
            .for_each(|set| set[vertex] = set[from]);
        for &next in neighbours[vertex].iter().filter(|&&next| is_bare[next]) {
            if mesh.positions[next] == mesh.positions[vertex] {
                waiting.push_front([vertex, next]);
            } else {
                waiting.push_back([vertex, next]);
            }
        }
    }
}

/// Among a skin's `joints`, the one whose bone is nearest. A joint without a child is only a point.
fn nearest_bone(
    body: &Body<'_>,
    joints: &[usize],
    point: Vec3,
    culprit: Option<usize>,
) -> Option<usize> {
    let distance = |&index: &usize| {
        let start = body.at(joints[index]);
        let bones = body
            .skeleton
            .children(joints[index])
            .map(|child| body.at(child) - start);
        let gaps = bones.map(|bone| {
            let share =
                ((point - start).dot(bone) / bone.length_squared().max(1e-12)).clamp(0.0, 0.9);
            point.distance(start + bone * share)
        });
        gaps.fold(point.distance(start), f32::min)
    };
    let candidates = (0..joints.len())
        .filter(|&index| Some(joints[index]) != culprit && body.shows[joints[index]]);
    candidates.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
