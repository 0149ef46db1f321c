//! Marching tetrahedra: a dense mesh of a field's surface that is always closed and manifold.

use crate::mesh::Mesh;
use glam::{IVec3, Vec3, ivec3};
use std::collections::HashMap;

/// Six tetrahedra around a cube's diagonal, all wound alike. A corner's bits are its X, Y and Z.
const TETRAHEDRA: [[usize; 4]; 6] = [
    [0, 1, 3, 7],
    [0, 3, 2, 7],
    [0, 2, 6, 7],
    [0, 6, 4, 7],
    [0, 4, 5, 7],
    [0, 5, 1, 7],
];

/// Cells along the side of a block, which is skipped whole when far from the surface.
const BLOCK: i32 = 4;

#[derive(Clone, Copy)]
struct Sample {
    cell: IVec3,
    position: Vec3,
    value: f32,
}

#[derive(Default)]
struct Builder {
    mesh: Mesh,
    crossings: HashMap<(IVec3, IVec3), usize>,
}

pub fn contour(field: fn(Vec3) -> f32, [low, high]: [Vec3; 2], spacing: f32) -> Mesh {
    let sample = |cell: IVec3| {
        let position = low + cell.as_vec3() * spacing;
        Sample {
            cell,
            position,
            value: field(position),
        }
    };
    let block_size = spacing * BLOCK as f32;
    let mut builder = Builder::default();
    for block in grid(((high - low) / block_size).ceil().as_ivec3()) {
        // The margin is generous because the field only approximates distance.
        if sample(block * BLOCK + BLOCK / 2).value.abs() > 2.0 * block_size {
            continue;
        }
        let side = BLOCK + 1;
        let samples: Vec<_> = grid(IVec3::splat(side))
            .map(|cell| sample(block * BLOCK + cell))
            .collect();
        for cell in grid(IVec3::splat(BLOCK)) {
            let corner = |bits: usize| {
                let c = cell + (ivec3(bits as i32, bits as i32 >> 1, bits as i32 >> 2) & 1);
                samples[(c.x + side * (c.y + side * c.z)) as usize]
            };
            for corners in TETRAHEDRA {
                builder.tetrahedron(corners.map(corner));
            }
        }
    }
    builder.mesh
}

fn grid(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.element_product())
        .map(move |i| ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y)))
}

impl Builder {
    fn tetrahedron(&mut self, mut corners: [Sample; 4]) {
        // Move the inner corners to the front; each swap reverses the winding.
        let mut inside = 0;
        let mut reversed = false;
        for i in 0..4 {
            if corners[i].value < 0.0 {
                corners.swap(i, inside);
                reversed ^= i != inside;
                inside += 1;
            }
        }
        let triangles: &[[(usize, usize); 3]] = match inside {
            1 => &[[(0, 1), (0, 2), (0, 3)]],
            2 => &[[(0, 2), (0, 3), (1, 3)], [(0, 2), (1, 3), (1, 2)]],
            3 => &[[(0, 3), (1, 3), (2, 3)]],
            _ => &[],
        };
        for edges in triangles {
            let [a, b, c] = edges.map(|(i, o)| self.crossing(corners[i], corners[o]));
            self.mesh
                .add_triangle(if reversed { [a, c, b] } else { [a, b, c] });
        }
    }

    fn crossing(&mut self, inner: Sample, outer: Sample) -> usize {
        let entry = self.crossings.entry((inner.cell, outer.cell));
        *entry.or_insert_with(|| {
            let t = (inner.value / (inner.value - outer.value)).clamp(0.05, 0.95);
            self.mesh.add_vertex(inner.position.lerp(outer.position, t))
        })
    }
}
