//! Meshes whose faces point inwards.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};

use super::body::Body;
use super::finding::{Finding, INSIDE_OUT, PartVertex};
use super::islands::{Islands, triangles};
use crate::math::Bounds;

/// The least share of a mesh's area that counts. Less may be the inside of a mouth or a sleeve.
const LEAST_SHARE: f64 = 0.25;

/// Only the largest of a model's outward shells are tried as the outside of a lining.
const MOST_OUTSIDES: usize = 64;

/// Sums over the triangles of one connected piece, measured from one of its corners.
#[derive(Default)]
struct Shell {
    area: f64,
    /// Zero for a closed surface.
    opening: DVec3,
    volume: f64,
    reach: f64,
    /// In model space, at rest.
    bounds: Bounds,
    vertices: Vec<PartVertex>,
}

impl Shell {
    fn add(&mut self, [a, b, c]: [DVec3; 3]) {
        let normal = (b - a).cross(c - a) / 2.0;
        self.area += normal.length();
        self.opening += normal;
        self.volume += a.dot(normal) / 3.0;
        self.reach = self.reach.max(a.length());
    }

    /// Its volume is negative by more than an opening, or a flat shape's rounding, can explain.
    fn is_inside_out(&self) -> bool {
        -self.volume > self.reach * (self.opening.length() / 3.0 + 0.005 * self.area)
    }

    /// Whether it lies just inside another of its shape, as a jacket's lining does.
    fn lines(&self, outside: &Self) -> bool {
        let slack = 0.01 * outside.bounds.size().max_element();
        let is_within = outside
            .bounds
            .union(self.bounds)
            .size()
            .cmple(outside.bounds.size() + slack)
            .all();
        is_within
            && self
                .bounds
                .size()
                .cmpge(0.75 * outside.bounds.size() - slack)
                .all()
            && (0.6..1.3).contains(&(self.area / outside.area))
    }
}

/// A node's parts are one surface, which its materials cut up. An outline is meant to face inwards.
pub(super) fn check(body: &Body<'_>) -> Vec<Finding> {
    let model = body.model;
    let mut meshes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let materials = model.distinct_materials();
    let is_outline = Vec::from_iter(
        materials
            .items
            .iter()
            .map(|material| material.name.to_lowercase().contains("outline")),
    );
    for (index, part) in model.parts().iter().enumerate() {
        if !is_outline[materials.index(&part.mesh.data().material)] {
            meshes.entry(part.node).or_default().push(index);
        }
    }
    let meshes = Vec::from_iter(
        meshes
            .iter()
            .map(|(&node, parts)| (node, shells(body, parts))),
    );
    let mut outsides = Vec::from_iter(
        meshes
            .iter()
            .flat_map(|(_, shells)| shells)
            .filter(|shell| shell.volume > 0.0),
    );
    outsides.sort_by(|a, b| b.area.total_cmp(&a.area));
    outsides.truncate(MOST_OUTSIDES);
    let mut findings = Vec::from_iter(
        meshes
            .iter()
            .filter_map(|(node, shells)| inside_out(body, *node, shells, &outsides)),
    );
    // One wrong export turns every mesh, and is one mistake.
    findings.sort_by(|a, b| b.amount.total_cmp(&a.amount));
    let others = findings.split_off(findings.len().min(1));
    if let Some(worst) = findings.first_mut().filter(|_| !others.is_empty()) {
        worst.message += &format!(", and so do faces of {} more", others.len());
        worst
            .vertices
            .extend(others.into_iter().flat_map(|other| other.vertices));
    }
    findings
}

/// The connected pieces of a mesh.
fn shells(body: &Body<'_>, parts: &[usize]) -> Vec<Shell> {
    let data = |part: usize| body.model.parts()[part].mesh.data();
    let (mut welded, mut points): (HashMap<[u32; 3], usize>, Vec<Vec3>) = Default::default();
    let mut weld = |&position: &Vec3| {
        *welded
            .entry((position + 0.0).to_array().map(f32::to_bits))
            .or_insert_with(|| {
                points.push(position);
                points.len() - 1
            })
    };
    let welds = Vec::from_iter(
        parts
            .iter()
            .map(|&part| Vec::from_iter(data(part).positions.iter().map(&mut weld))),
    );
    let faces = || {
        parts.iter().zip(&welds).flat_map(|(&part, weld)| {
            triangles(data(part)).map(|corners| corners.map(|corner| weld[corner]))
        })
    };
    let mut islands = Islands::new(points.len());
    for [a, b, c] in faces() {
        islands.join(a, b);
        islands.join(a, c);
    }
    let mut shells: BTreeMap<usize, Shell> = BTreeMap::new();
    for face in faces() {
        let island = islands.of(face[0]);
        shells
            .entry(island)
            .or_default()
            .add(face.map(|corner| (points[corner] - points[island]).as_dvec3()));
    }
    for (&part, weld) in parts.iter().zip(&welds) {
        for (vertex, &point) in weld.iter().enumerate() {
            if let Some(shell) = shells.get_mut(&islands.of(point)) {
                shell.bounds = shell.bounds.including(body.positions[part][vertex]);
                shell.vertices.push(PartVertex { part, vertex });
            }
        }
    }
    shells.into_values().collect()
}

fn inside_out(
    body: &Body<'_>,
    node: usize,
    shells: &[Shell],
    outsides: &[&Shell],
) -> Option<Finding> {
    let is_wrong = |shell: &&Shell| {
        shell.is_inside_out() && !outsides.iter().any(|outside| shell.lines(outside))
    };
    let wrong = Vec::from_iter(shells.iter().filter(is_wrong));
    let area: f64 = shells.iter().map(|shell| shell.area).sum();
    let inward: f64 = wrong.iter().map(|shell| shell.area).sum();
    if inward <= LEAST_SHARE * area {
        return None;
    }
    let message = format!(
        "{:.0}% of the surface of the mesh {} faces inwards",
        100.0 * inward / area,
        body.name(node)
    );
    Some(Finding {
        vertices: wrong
            .iter()
            .flat_map(|shell| &shell.vertices)
            .copied()
            .collect(),
        ..Finding::new(&INSIDE_OUT, inward as f32, message).at_node(node)
    })
}
