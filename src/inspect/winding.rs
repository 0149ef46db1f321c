//! Meshes whose faces point inwards.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};

use super::body::label;
use super::finding::{Finding, INSIDE_OUT, PartVertex};
use super::islands::{Islands, triangles};
use crate::model::Model;

/// The least share of a mesh's area that counts. Less may be the inside of a mouth or a sleeve.
const LEAST_SHARE: f64 = 0.25;

/// Sums over the triangles of one connected piece, measured from one of its corners.
#[derive(Default)]
struct Shell {
    area: f64,
    /// Zero for a closed surface.
    opening: DVec3,
    volume: f64,
    reach: f64,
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
}

/// A node's parts are one surface, which its materials cut up. An outline is meant to face inwards.
pub(super) fn check(model: &Model) -> Vec<Finding> {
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
    let mut findings = Vec::from_iter(
        meshes
            .iter()
            .filter_map(|(&node, parts)| inside_out(model, node, parts)),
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

fn inside_out(model: &Model, node: usize, parts: &[usize]) -> Option<Finding> {
    let data = |part: usize| model.parts()[part].mesh.data();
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
    let area: f64 = shells.values().map(|shell| shell.area).sum();
    shells.retain(|_, shell| shell.is_inside_out());
    let inward: f64 = shells.values().map(|shell| shell.area).sum();
    if inward <= LEAST_SHARE * area {
        return None;
    }
    let vertices = parts.iter().zip(&welds).flat_map(|(&part, weld)| {
        weld.iter()
            .enumerate()
            .map(move |(vertex, &point)| (part, vertex, point))
    });
    let vertices = vertices.filter(|&(.., point)| shells.contains_key(&islands.of(point)));
    let name = label("node", node, model.skeleton().name(node));
    let message = format!(
        "{:.0}% of the surface of the mesh {name} faces inwards",
        100.0 * inward / area
    );
    let vertices = vertices
        .map(|(part, vertex, _)| PartVertex { part, vertex })
        .collect();
    Some(Finding {
        vertices,
        ..Finding::new(&INSIDE_OUT, inward as f32, message).at_node(node)
    })
}
