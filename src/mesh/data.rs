use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::material::Material;
use crate::error::{Error, require};

/// The vertices from which a [`Mesh`](crate::Mesh) is built.
///
/// Each list after `positions` is either empty or has one entry for each position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshData {
    /// What the indices draw.
    pub topology: Topology,
    /// Vertex indices. If there are none, the vertices are drawn in order.
    pub indices: Vec<u32>,
    /// Where each vertex is in the bind pose.
    pub positions: Vec<Vec3>,
    /// Without them, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// The direction of rising u, and in w the side (±1) that the bitangent is on.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear colour and alpha, which multiply the material's.
    pub colors: Vec<Vec4>,
    /// Any number of sets of four influences. A rigid mesh has none.
    pub influences: Vec<Vec<Influences>>,
    /// How a vertex's joints are blended.
    pub skinning: SkinningMethod,
    /// Blend shapes, weighted by the node that holds the mesh.
    pub morph_targets: Vec<MorphTarget>,
    /// Meshes that share an `Arc` share one copy on the GPU.
    pub material: Arc<Material>,
}

/// What a mesh's indices draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// One index each.
    Points,
    /// Two indices each.
    Lines,
    /// Three indices each, anticlockwise seen from the front.
    #[default]
    Triangles,
}

impl Topology {
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}

/// How the matrices of a vertex's joints are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkinningMethod {
    /// As glTF specifies. It is the fastest, but a joint that twists far pinches its limb.
    #[default]
    Linear,
    /// Keeps a limb's thickness when it twists, and bulges a little where it bends.
    DualQuaternion,
    /// The same until joints are scaled. Scale then stretches about the mesh's origin, as it does in Maya, and not about
    /// each vertex. Meshes from FBX have it.
    MayaDualQuaternion,
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into the skin's joints. One whose weight is 0 may be anything.
    pub joints: [u32; 4],
    /// Each joint's share.
    pub weights: [f32; 4],
}

/// A blend shape: how far some vertices move at weight 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// May be empty.
    pub name: String,
    /// The vertices that move, in rising order.
    pub deltas: Vec<MorphDelta>,
}

impl MorphTarget {
    /// A target that moves the vertices in `deltas`.
    pub fn new(name: impl Into<String>, deltas: impl IntoIterator<Item = MorphDelta>) -> Self {
        Self {
            name: name.into(),
            deltas: deltas.into_iter().collect(),
        }
    }
}

/// What a morph target adds to one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphDelta {
    /// The vertex's index.
    pub vertex: u32,
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
    /// Added to its tangent.
    pub tangent: Vec3,
}

impl MorphDelta {
    /// Moves a vertex, and leaves its normal and tangent.
    pub fn new(vertex: u32, position: Vec3) -> Self {
        Self {
            vertex,
            position,
            ..Self::default()
        }
    }
}

impl MeshData {
    /// Triangles with nothing but positions.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self {
            positions,
            indices,
            ..Self::default()
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let count = self.positions.len();
        let attributes: [(&str, usize, &[f32]); 6] = [
            ("positions", count, bytemuck::cast_slice(&self.positions)),
            (
                "normals",
                self.normals.len(),
                bytemuck::cast_slice(&self.normals),
            ),
            (
                "tangents",
                self.tangents.len(),
                bytemuck::cast_slice(&self.tangents),
            ),
            (
                "uvs[0]",
                self.uvs[0].len(),
                bytemuck::cast_slice(&self.uvs[0]),
            ),
            (
                "uvs[1]",
                self.uvs[1].len(),
                bytemuck::cast_slice(&self.uvs[1]),
            ),
            (
                "colors",
                self.colors.len(),
                bytemuck::cast_slice(&self.colors),
            ),
        ];
        for (place, length, numbers) in attributes {
            require!(
                length == 0 || length == count,
                place,
                "{length} entries for {count} vertices"
            );
            require!(
                numbers.iter().all(|x| x.is_finite()),
                place,
                "a number is not finite"
            );
        }
        if let Some(at) = self
            .indices
            .iter()
            .position(|&index| index as usize >= count)
        {
            let reason = format!("there is no vertex {} among {count}", self.indices[at]);
            return Err(Error::invalid(format!("indices[{at}]"), reason));
        }
        for (index, set) in self.influences.iter().enumerate() {
            let place = || format!("influences[{index}]");
            require!(
                set.len() == count,
                place(),
                "{} entries for {count} vertices",
                set.len()
            );
            let finite = set
                .iter()
                .all(|vertex| Vec4::from(vertex.weights).is_finite());
            require!(finite, place(), "a weight is not finite");
        }
        for (index, MorphTarget { deltas, .. }) in self.morph_targets.iter().enumerate() {
            let place = || format!("morph_targets[{index}]");
            require!(
                deltas.is_sorted_by(|a, b| a.vertex < b.vertex),
                place(),
                "the vertices do not rise"
            );
            let exist = deltas
                .last()
                .is_none_or(|delta| (delta.vertex as usize) < count);
            require!(exist, place(), "a vertex is not among the mesh's {count}");
            let finite = |d: &MorphDelta| {
                d.position.is_finite() && d.normal.is_finite() && d.tangent.is_finite()
            };
            require!(deltas.iter().all(finite), place(), "a number is not finite");
        }
        Ok(())
    }

    /// Sorts each vertex's influences, heaviest first, scales them to sum to 1, and drops the sets
    /// that no vertex needs. Unused places repeat the heaviest joint, so every index can be read.
    pub(super) fn tidy_influences(&mut self) {
        if self.influences.is_empty() {
            return;
        }
        let mut used: Vec<(u32, f32)> = Vec::new();
        let mut most_used = 1;
        for vertex in 0..self.positions.len() {
            used.clear();
            for set in &self.influences {
                let Influences { joints, weights } = set[vertex];
                used.extend(
                    joints
                        .into_iter()
                        .zip(weights)
                        .filter(|&(_, weight)| weight > 0.0),
                );
            }
            if used.is_empty() {
                used.push((self.influences[0][vertex].joints[0], 1.0));
            }
            used.sort_by(|a, b| b.1.total_cmp(&a.1));
            let total: f64 = used.iter().map(|&(_, weight)| f64::from(weight)).sum();
            // A joint without weight gets no place in a palette, so no index may be left for it.
            used.retain(|&(_, weight)| (f64::from(weight) / total) as f32 > 0.0);
            most_used = most_used.max(used.len());
            for (index, set) in self.influences.iter_mut().enumerate() {
                let four = [0, 1, 2, 3]
                    .map(|i| used.get(4 * index + i).copied().unwrap_or((used[0].0, 0.0)));
                set[vertex] = Influences {
                    joints: four.map(|(joint, _)| joint),
                    weights: four.map(|(_, weight)| (f64::from(weight) / total) as f32),
                };
            }
        }
        self.influences.truncate(most_used.div_ceil(4));
    }
}
