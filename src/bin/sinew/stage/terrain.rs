//! Ground whose height depends on z alone, and which may move as a whole.

use std::sync::Arc;

use sinew::glam::{Vec2, Vec3};
use sinew::mesh::MeshData;
use sinew::rigging::GroundHit;
use sinew::{Character, Error, Mesh, Model, Node, Part, Ray, Skeleton, Transform};

const TILE_COLORS: [Vec3; 2] = [Vec3::new(0.14, 0.16, 0.19), Vec3::new(0.18, 0.2, 0.235)];

#[derive(Clone, Default)]
pub struct Terrain {
    /// Points of z and height, by rising z. It is level beyond both ends.
    pub profile: Vec<Vec2>,
    pub velocity: Vec3,
    /// How far it has moved.
    pub offset: Vec3,
}

impl Terrain {
    pub fn new(profile: Vec<Vec2>, velocity: Vec3) -> Self {
        Self {
            profile,
            velocity,
            offset: Vec3::ZERO,
        }
    }

    /// The point of it above or below another, and its normal there.
    pub fn under(&self, point: Vec3) -> (Vec3, Vec3) {
        let z = point.z - self.offset.z;
        let passed = self.profile.partition_point(|own| own.x <= z);
        let (height, slope) = match (
            self.profile.get(passed.wrapping_sub(1)),
            self.profile.get(passed),
        ) {
            (Some(&from), Some(&to)) => {
                let slope = (to.y - from.y) / (to.x - from.x);
                (from.y + slope * (z - from.x), slope)
            }
            (from, to) => (from.or(to).map_or(0.0, |end| end.y), 0.0),
        };
        (
            point.with_y(height + self.offset.y),
            Vec3::new(0.0, 1.0, -slope),
        )
    }

    /// For a ray straight down.
    pub fn cast(&self, ray: Ray) -> Option<GroundHit> {
        let (point, normal) = self.under(ray.origin);
        (0.0..=ray.length)
            .contains(&(ray.origin.y - point.y))
            .then(|| GroundHit::new(point, normal))
    }

    /// Its surface from end to end, chequered, and so many tiles to each side of x = 0.
    pub fn model(&self, tile: f32, tiles_aside: i16) -> Result<Model, Error> {
        let mut meshes = TILE_COLORS.map(|color| {
            let mut mesh = MeshData::default();
            let material = Arc::make_mut(&mut mesh.material);
            (material.base_color, material.roughness) = (color.extend(1.0), 0.9);
            mesh
        });
        for &[from, to] in self.profile.array_windows() {
            let row = (from.x.midpoint(to.x) / tile).floor() as i16;
            for column in -tiles_aside..tiles_aside {
                let mesh = &mut meshes[usize::from((row ^ column) & 1 == 1)];
                let first = mesh.positions.len() as u32;
                let corners = [
                    (column, from),
                    (column, to),
                    (column + 1, to),
                    (column + 1, from),
                ];
                mesh.positions
                    .extend(corners.map(|(x, end)| Vec3::new(f32::from(x) * tile, end.y, end.x)));
                mesh.indices
                    .extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
            }
        }
        let parts = meshes
            .into_iter()
            .map(|mesh| Ok(Part::rigid(0, Mesh::new(mesh)?)));
        Model::new(
            &Skeleton::new([Node::default()])?,
            Vec::new(),
            parts.collect::<Result<_, Error>>()?,
        )
    }

    /// Moves on, with a character on it, which then makes its frame.
    pub fn advance(&mut self, character: &mut Character, dt: f32) {
        if self.velocity != Vec3::ZERO {
            let before = self.offset;
            self.offset += self.velocity * dt;
            character.carry(Transform::from_translation(self.offset - before));
        }
        character.update(dt, |ray| self.cast(ray));
    }
}
