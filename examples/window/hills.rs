//! Rolling ground.

use sinew::Ray;
use sinew::glam::Vec3;
use sinew::mesh::MeshData;
use sinew::rigging::GroundHit;

use super::shapes::boxes;

/// The ground above or below a point.
pub fn ground(point: Vec3) -> Vec3 {
    point.with_y(0.16 * (2.1 * point.x).sin() + 0.14 * (1.7 * point.z + point.x).cos())
}

fn normal(point: Vec3) -> Vec3 {
    let across = |step: Vec3| ground(point + step * 0.01) - ground(point - step * 0.01);
    across(Vec3::Z).cross(across(Vec3::X)).normalize()
}

/// A game would ask its physics engine. These rays all point straight down.
pub fn cast(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(ground(ray.origin), normal(ray.origin)))
}

/// A square around the origin, with a side of so many metres.
pub fn terrain(metres: u16) -> MeshData {
    const POINTS_A_METRE: u32 = 6;
    let side = POINTS_A_METRE * u32::from(metres);
    let mut mesh = boxes([0.16, 0.24, 0.15], []);
    for index in 0..side * side {
        let (x, z) = (index % side, index / side);
        let point =
            Vec3::new(x as f32, 0.0, z as f32) / POINTS_A_METRE as f32 - f32::from(metres) / 2.0;
        mesh.positions.push(ground(point));
        mesh.normals.push(normal(point));
        if x > 0 && z > 0 {
            mesh.indices
                .extend([side + 1, 1, 0, side + 1, 0, side].map(|back| index - back));
        }
    }
    mesh
}
