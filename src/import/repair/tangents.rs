//! Generates MikkTSpace tangents, one for each of the file's vertices.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};

use crate::mesh::{MeshData, Topology};

/// MikkTSpace takes quadratic time in the triangles around one point, so where more than this many
/// meet, they give their plain tangents.
const MOST_AROUND_A_POINT: u32 = 64;

/// Tangents for a mesh whose normal texture needs them, and otherwise none.
///
/// MikkTSpace gives each corner a tangent. Vertices are never split, so where a vertex's corners
/// differ it takes their mean, from the side that most of them are on.
pub(in crate::import) fn generate_tangents(data: &MeshData) -> Vec<Vec4> {
    let texture = data.material.normal_texture.as_ref();
    let uvs = texture.map_or(&[][..], |texture| &data.uvs[texture.uv_set]);
    if uvs.is_empty() || data.normals.is_empty() || data.topology != Topology::Triangles {
        return Vec::new();
    }
    let mut surface = Surface {
        data,
        uvs,
        triangles: Vec::new(),
        sums: vec![[Vec4::ZERO; 2]; data.positions.len()],
    };
    let point = |vertex: u32| {
        (data.positions[vertex as usize] + Vec3::ZERO)
            .to_array()
            .map(f32::to_bits)
    };
    let mut crowds: HashMap<[u32; 3], u32> = HashMap::new();
    for &vertex in &data.indices {
        *crowds.entry(point(vertex)).or_default() += 1;
    }
    for &triangle in data.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(point);
        if a == b || b == c || c == a {
            continue;
        }
        if [a, b, c].iter().all(|p| crowds[p] <= MOST_AROUND_A_POINT) {
            surface.triangles.push(triangle)
        } else {
            surface.add_plain(triangle)
        }
    }
    if !surface.triangles.is_empty() {
        // It has no way to fail, and a vertex that it misses still gets a tangent below.
        let _ = bevy_mikktspace::generate_tangents(&mut surface);
    }
    let sums = surface.sums.iter().zip(&data.normals);
    sums.map(|(&[right, left], normal)| {
        let (sum, side) = if right.w >= left.w {
            (right, 1.0)
        } else {
            (left, -1.0)
        };
        let normal = normal.normalize_or(Vec3::Y);
        let along = sum.truncate().reject_from_normalized(normal);
        along
            .normalize_or(normal.any_orthonormal_vector())
            .extend(side)
    })
    .collect()
}

struct Surface<'a> {
    data: &'a MeshData,
    uvs: &'a [Vec2],
    triangles: Vec<[u32; 3]>,
    /// For each vertex, the sum of its right-handed tangents and of its left-handed ones, each with
    /// their number in w.
    sums: Vec<[Vec4; 2]>,
}

impl Surface<'_> {
    /// glTF's v runs down the image, and a normal texture's green points up it.
    fn uv(&self, vertex: u32) -> Vec2 {
        self.uvs[vertex as usize] * Vec2::new(1.0, -1.0)
    }

    fn add(&mut self, vertex: u32, tangent: Vec3, right_handed: bool) {
        if let Some(tangent) = tangent.try_normalize() {
            self.sums[vertex as usize][usize::from(!right_handed)] += tangent.extend(1.0);
        }
    }

    fn add_plain(&mut self, triangle: [u32; 3]) {
        let [a, b, c] = triangle.map(|vertex| self.data.positions[vertex as usize]);
        let [s, t, u] = triangle.map(|vertex| self.uv(vertex));
        let area = (t - s).perp_dot(u - s);
        let tangent = ((b - a) * (u - s).y - (c - a) * (t - s).y) / area;
        for vertex in triangle {
            self.add(vertex, tangent, area > 0.0);
        }
    }
}

impl Geometry for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.positions[self.triangles[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let normal = self.data.normals[self.triangles[face][corner] as usize];
        normal.normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uv(self.triangles[face][corner]).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            let vertex = self.triangles[face][corner];
            self.add(
                vertex,
                space.tangent().into(),
                space.is_orientation_preserving(),
            );
        }
    }
}
