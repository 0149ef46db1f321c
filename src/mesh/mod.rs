//! Vertices, morph targets and materials, and skinning them on the CPU.

mod appearance;
pub(crate) mod binds;
#[cfg(feature = "images")]
pub(crate) mod codec;
mod data;
mod dual_quaternion;
mod image;
mod kernel;
mod material;
mod mtoon;
mod skinning;
mod texture;
mod vertices;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

pub use appearance::Appearance;
pub use data::{Influences, MeshData, MorphDelta, MorphTarget, SkinningMethod, Topology};
pub use image::Image;
pub use material::{AlphaMode, Material};
pub use mtoon::MToon;
pub use texture::{Filter, Texture, Wrap};
pub use vertices::SkinnedVertices;

use crate::error::Error;
use crate::math::{Bounds, Matrix3x4};

/// Checked vertices with one material: what glTF calls a primitive. Clones share their data.
#[derive(Clone)]
pub struct Mesh(Arc<Shared>);

struct Shared {
    data: MeshData,
    /// For each joint in use, in rising order, the box of the vertices that it moves.
    joint_bounds: Vec<(u32, Bounds)>,
    /// For each morph target, the box of its position deltas and of zero.
    morph_bounds: Vec<Bounds>,
    /// The least weight that any vertex gives its heaviest joint.
    least_lead: f32,
    leading_joint: OnceLock<usize>,
    /// Made when the mesh is first skinned on the CPU, which most never are.
    groups: OnceLock<kernel::Groups>,
}

impl Mesh {
    /// Builds a mesh. Each vertex's weights are scaled to sum to 1, with negative ones dropped,
    /// and a vertex without weight follows its first joint. Indices past the last whole triangle
    /// or line are dropped.
    ///
    /// # Errors
    /// If a list has the wrong length, an index is out of range, or a number is not finite.
    pub fn new(mut data: MeshData) -> Result<Self, Error> {
        data.check()?;
        data.tidy_influences();
        if data.indices.is_empty() {
            data.indices = (0..data.positions.len() as u32).collect();
        }
        data.indices
            .truncate(data.indices.len() - data.indices.len() % data.topology.corners());
        let reach = |target: &MorphTarget| {
            target
                .deltas
                .iter()
                .map(|d| d.position)
                .chain([Vec3::ZERO])
                .collect()
        };
        let morph_bounds = data.morph_targets.iter().map(reach).collect();
        Ok(Self(Arc::new(Shared {
            joint_bounds: joint_bounds(&data),
            least_lead: data
                .influences
                .iter()
                .take(1)
                .flatten()
                .map(|four| four.weights[0])
                .fold(1.0, f32::min),
            morph_bounds,
            groups: OnceLock::new(),
            leading_joint: OnceLock::new(),
            data,
        })))
    }

    /// The vertices. Indices are filled in, and influences are sorted heaviest first.
    #[inline]
    pub fn data(&self) -> &MeshData {
        &self.0.data
    }

    /// A box that holds every vertex that [`skin`](Self::skin) would give, found from one box per
    /// joint without touching the vertices.
    ///
    /// # Panics
    /// If `palette` lacks a joint that the mesh uses.
    pub fn bounds(&self, palette: &[Matrix3x4], morph_weights: &[f32]) -> Bounds {
        self.widened(self.linear_bounds(palette, morph_weights))
    }

    /// The joint that is the heaviest influence on the most vertices. The mesh counts as mirrored if that one is.
    pub(crate) fn leading_joint(&self) -> usize {
        *self.0.leading_joint.get_or_init(|| {
            let mut votes = vec![0_usize; self.palette_length()];
            for influences in self.data().influences.first().into_iter().flatten() {
                votes[influences.joints[0] as usize] += 1;
            }
            self.joints().max_by_key(|&joint| votes[joint]).unwrap_or(0)
        })
    }

    /// Turns a box that holds where each joint alone would put each vertex into one that holds the
    /// blend. Dual quaternions swing out of it, by at most its radius over the heaviest weight.
    pub(crate) fn widened(&self, bounds: Bounds) -> Bounds {
        if self.data().skinning == SkinningMethod::Linear || bounds.is_empty() {
            return bounds;
        }
        let radius = 0.5 * bounds.size().length() / self.0.least_lead;
        Bounds {
            min: bounds.center() - radius,
            max: bounds.center() + radius,
        }
    }

    pub(crate) fn linear_bounds(&self, palette: &[Matrix3x4], morph_weights: &[f32]) -> Bounds {
        self.linear_bounds_of(self.joints().map(|joint| palette[joint]), morph_weights)
    }

    /// As [`linear_bounds`](Self::linear_bounds), from a matrix for each of [`joints`](Self::joints).
    pub(crate) fn linear_bounds_of(
        &self,
        matrices: impl Iterator<Item = Matrix3x4>,
        morph_weights: &[f32],
    ) -> Bounds {
        let mut low = Vec3::ZERO;
        let mut high = Vec3::ZERO;
        for (reach, &weight) in self.0.morph_bounds.iter().zip(morph_weights) {
            let a = reach.min * weight;
            let b = reach.max * weight;
            low += a.min(b);
            high += a.max(b);
        }
        let posed =
            self.0
                .joint_bounds
                .iter()
                .zip(matrices)
                .map(|(&(_, Bounds { min, max }), matrix)| {
                    Bounds {
                        min: min + low,
                        max: max + high,
                    }
                    .transformed(matrix.into())
                });
        posed.fold(Bounds::EMPTY, Bounds::union)
    }

    /// Each joint in use, and a box around its vertices for morph weights of up to these sizes.
    pub(crate) fn joint_reach(&self, weights: &[f32]) -> impl Iterator<Item = (usize, Bounds)> {
        let morphs = self.0.morph_bounds.iter().zip(weights);
        let reach: Vec3 = morphs
            .map(|(deltas, &weight)| deltas.max.max(-deltas.min) * weight)
            .sum();
        self.0
            .joint_bounds
            .iter()
            .map(move |&(joint, Bounds { min, max })| {
                (
                    joint as usize,
                    Bounds {
                        min: min - reach,
                        max: max + reach,
                    },
                )
            })
    }

    /// The joints in use, in rising order.
    pub(crate) fn joints(&self) -> impl Iterator<Item = usize> {
        self.0.joint_bounds.iter().map(|&(joint, _)| joint as usize)
    }

    /// The shortest palette that covers the joints in use.
    pub(crate) fn palette_length(&self) -> usize {
        self.0
            .joint_bounds
            .last()
            .map_or(0, |&(joint, _)| joint as usize + 1)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.data().positions.len())
            .field("material", &self.data().material.name)
            .finish_non_exhaustive()
    }
}

fn joint_bounds(data: &MeshData) -> Vec<(u32, Bounds)> {
    if data.influences.is_empty() {
        return vec![(0, data.positions.iter().copied().collect())];
    }
    let mut boxes: BTreeMap<u32, Bounds> = BTreeMap::new();
    for (influences, &position) in data
        .influences
        .iter()
        .flat_map(|set| set.iter().zip(&data.positions))
    {
        for (joint, weight) in influences.joints.into_iter().zip(influences.weights) {
            if weight > 0.0 {
                let bounds = boxes.entry(joint).or_default();
                *bounds = bounds.including(position);
            }
        }
    }
    boxes.into_iter().collect()
}
