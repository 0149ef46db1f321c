//! Picking the posed mesh with a ray.

use glam::Vec3;

use super::Model;
use crate::math::{Bounds, Ray};
use crate::mesh::{SkinnedVertices, Topology};
use crate::pose::{ModelPose, Pose};

/// Where a ray meets a posed model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the ray it is, in model units.
    pub distance: f32,
    /// The index of the part.
    pub part: usize,
    /// The triangle's vertices in that part's mesh.
    pub vertices: [usize; 3],
    /// Each vertex's share in the point that was hit.
    pub shares: [f32; 3],
}

impl Model {
    /// The nearest triangle, front or back, that a ray in model space meets, leaving out the meshes
    /// of the `hidden` nodes and those that the pose hides. Parts whose bounds the ray meets are
    /// skinned, which allocates.
    ///
    /// # Panics
    /// If `pose` is for a skeleton of another shape.
    pub fn raycast(&self, pose: &Pose, ray: Ray, hidden: &[usize]) -> Option<RayHit> {
        let Ray {
            origin,
            direction,
            length,
        } = ray;
        let model_pose = ModelPose::new(pose);
        let palette = self.whole_skin().palette(&model_pose);
        let mut skinned = SkinnedVertices::default();
        let mut nearest = None::<RayHit>;
        for (index, part) in self.parts().iter().enumerate() {
            let palette = &palette[self.palette_range(index)];
            let weights = pose.morph_weights(part.node);
            let mesh = part.mesh.data();
            let is_solid = mesh.topology == Topology::Triangles
                && model_pose.is_visible(part.node)
                && !hidden.contains(&part.node);
            if !is_solid || misses(part.mesh.bounds(palette, weights), origin, direction) {
                continue;
            }
            part.mesh.skin(palette, weights, &mut skinned);
            for corners in mesh.indices.as_chunks::<3>().0 {
                let vertices = corners.map(|corner| corner as usize);
                let hit = meet(
                    vertices.map(|vertex| skinned.positions[vertex] - origin),
                    direction,
                );
                if let Some((distance, shares)) = hit.filter(|hit| {
                    hit.0 <= length && nearest.is_none_or(|nearest| hit.0 < nearest.distance)
                }) {
                    nearest = Some(RayHit {
                        distance,
                        part: index,
                        vertices,
                        shares,
                    });
                }
            }
        }
        nearest
    }
}

/// Tests the sphere around the box.
fn misses(bounds: Bounds, origin: Vec3, direction: Vec3) -> bool {
    (bounds.center() - origin).reject_from(direction).length() > 0.501 * bounds.size().length()
}

/// The distance and the corners' shares, for corners relative to the ray's origin.
fn meet([a, b, c]: [Vec3; 3], direction: Vec3) -> Option<(f32, [f32; 3])> {
    // Two triangles get opposite volumes from the edge that they share, so no ray slips between them.
    let volumes = [b.cross(c), c.cross(a), a.cross(b)].map(|normal| normal.dot(direction));
    let shares = volumes.map(|volume| volume / volumes.iter().sum::<f32>());
    let distance =
        (a * shares[0] + b * shares[1] + c * shares[2]).dot(direction) / direction.length_squared();
    (distance >= 0.0 && shares.iter().all(|&share| share >= 0.0)).then_some((distance, shares))
}
