//! Each joint's flesh, in connected pieces.

use std::collections::BTreeMap;

use super::body::Body;
use super::finding::PartVertex;
use super::islands::{Islands, triangles};
use crate::math::Bounds;

/// The least weight that visibly pulls a vertex.
const VISIBLE_WEIGHT: f32 = 0.05;

/// Connected vertices that one joint moves.
#[derive(Default)]
pub(super) struct Patch {
    pub bounds: Bounds,
    /// Those that it moves visibly, with their parts.
    pub vertices: Vec<PartVertex>,
    /// Whether other joints move any of its vertices, or any that are joined to them.
    pub has_neighbours: bool,
}

/// Each joint's patches, by the heaviest four influences of each vertex.
pub(super) fn patches(body: &Body<'_>) -> BTreeMap<usize, Vec<Patch>> {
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

pub(super) fn vertices_of(patches: &[Patch]) -> Vec<PartVertex> {
    patches
        .iter()
        .flat_map(|patch| &patch.vertices)
        .copied()
        .collect()
}
