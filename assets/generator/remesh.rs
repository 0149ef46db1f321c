//! Turns a dense contour into well-shaped triangles, smaller where the surface curves more.

use crate::field::{gradient, project};
use crate::mesh::Mesh;
use glam::Vec3;

type Field = fn(Vec3) -> f32;

/// How far a triangle may stray from the surface.
const TOLERANCE: f32 = 0.0015;
const SHORTEST_EDGE: f32 = 0.0095;
const PASSES: usize = 20;

/// `longest_edge` limits the size of the triangles about a point.
pub fn remesh(mesh: &mut Mesh, field: Field, longest_edge: Field) {
    for size in [0.003, 0.005, 0.007, 0.008] {
        collapse_short(mesh, &vec![size; mesh.positions.len()]);
        flip_thin(mesh);
    }
    for pass in 0..PASSES {
        relax(mesh, field, &sizes(mesh, field, longest_edge));
        // The last passes only even out what is there.
        if pass + 4 < PASSES {
            let mut sizes = sizes(mesh, field, longest_edge);
            split_long(mesh, field, &mut sizes);
            collapse_short(mesh, &sizes);
        }
        flip_thin(mesh);
    }
}

/// The edge length wanted at each vertex.
fn sizes(mesh: &Mesh, field: Field, longest_edge: Field) -> Vec<f32> {
    let normal = |&p: &Vec3| gradient(field, p, 0.002).normalize_or_zero();
    let normals: Vec<_> = mesh.positions.iter().map(normal).collect();
    let mut sizes: Vec<_> = (0..normals.len())
        .map(|a| {
            let bend = |b: usize| normals[a].distance(normals[b]) / mesh.length(a, b);
            let curvature = mesh.neighbours(a).map(bend).fold(1.0, f32::max);
            let size = (6.0 * TOLERANCE / curvature).sqrt();
            size.clamp(SHORTEST_EDGE, longest_edge(mesh.positions[a]))
        })
        .collect();
    for (a, b) in mesh.edges() {
        let growth = 0.4 * mesh.length(a, b);
        sizes[a] = sizes[a].min(sizes[b] + growth);
        sizes[b] = sizes[b].min(sizes[a] + growth);
    }
    sizes
}

fn midpoint(mesh: &Mesh, a: usize, b: usize) -> Vec3 {
    mesh.positions[a].midpoint(mesh.positions[b])
}

fn split_long(mesh: &mut Mesh, field: Field, sizes: &mut Vec<f32>) {
    for (a, b) in mesh.edges() {
        let size = sizes[a].midpoint(sizes[b]);
        if mesh.length(a, b) > 1.45 * size {
            mesh.split(a, b, project(field, midpoint(mesh, a, b)));
            sizes.push(size);
        }
    }
}

fn collapse_short(mesh: &mut Mesh, sizes: &[f32]) {
    let mut edges = mesh.edges();
    // Positive floats order as their bits do.
    edges.sort_by_cached_key(|&(a, b)| mesh.length(a, b).to_bits());
    for (a, b) in edges {
        let size = sizes[a].midpoint(sizes[b]);
        if mesh.wings(a, b).is_none() || mesh.length(a, b) > 0.78 * size {
            continue;
        }
        let middle = midpoint(mesh, a, b);
        let near = |v: usize| mesh.positions[v].distance(middle) < 1.45 * size;
        if mesh.neighbours(a).chain(mesh.neighbours(b)).all(near) {
            mesh.collapse(a, b, middle);
        }
    }
    mesh.compact();
}

/// Flips the edges that fail the Delaunay test.
fn flip_thin(mesh: &mut Mesh) {
    for (a, b) in mesh.edges() {
        let Some((c, d)) = mesh.wings(a, b) else {
            continue;
        };
        let [pa, pb, pc, pd] = [a, b, c, d].map(|v| mesh.positions[v]);
        let angle = |at: Vec3| (pa - at).angle_between(pb - at);
        if angle(pc) + angle(pd) > std::f32::consts::PI + 0.01 {
            mesh.flip(a, b);
        }
    }
}

/// Slides each vertex over the surface towards the middle of its neighbours.
fn relax(mesh: &mut Mesh, field: Field, sizes: &[f32]) {
    for v in 0..mesh.positions.len() {
        let p = mesh.positions[v];
        let mut pull = Vec3::ZERO;
        let mut total = 0.0;
        for other in mesh.neighbours(v) {
            let weight = mesh.length(v, other) / (sizes[v] + sizes[other]);
            pull += (mesh.positions[other] - p) * weight;
            total += weight;
        }
        let normal = gradient(field, p, 0.002).normalize_or_zero();
        let slide = (0.7 * pull / total).reject_from_normalized(normal);
        mesh.positions[v] = project(field, p + slide);
    }
}
