//! Left and right joints that move each other's flesh.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::body::Body;
use super::finding::{Finding, PartVertex, SIDES_SWAPPED};
use super::patches::{Patch, vertices_of};
use crate::anatomy::{side_of, words_of};

const MOST_NAMESAKES: usize = 64;

/// Pairs of joints that each move the flesh at the other. They are taken out of `flesh`.
pub(super) fn swapped_sides(
    body: &Body<'_>,
    flesh: &mut BTreeMap<usize, Vec<Patch>>,
) -> Option<Finding> {
    // Exporters number joints as they please, so a name only narrows down its opposite.
    let mut namesakes: BTreeMap<Vec<String>, [Vec<usize>; 2]> = BTreeMap::new();
    for &joint in flesh.keys() {
        let name = body.skeleton.name(joint);
        if let Some(side) = side_of(name) {
            namesakes.entry(words_of(name)).or_default()[side].push(joint);
        }
    }
    let spaces = Spaces::new(body);
    let centres: HashMap<usize, _> = flesh
        .iter()
        .map(|(&joint, patches)| (joint, spaces.centres(&vertices_of(patches))))
        .collect();
    let is_at = |own: usize, other: usize| {
        centres[&own].iter().any(|&(space, centre)| {
            let places = spaces.bone(space, own).zip(spaces.bone(space, other));
            places.is_some_and(|(own, other)| {
                (0..2)
                    .any(|place| centre.distance(other[place]) < 0.75 * centre.distance(own[place]))
            })
        })
    };
    let apart = |&[left, right]: &[usize; 2]| body.at(left).distance(body.at(right));
    let is_swapped = |pair @ &[left, right]: &[usize; 2]| {
        apart(pair) > 0.03 * body.size && is_at(left, right) && is_at(right, left)
    };
    let pairs = namesakes.values().flat_map(|[lefts, rights]| {
        lefts.iter().filter_map(|&left| {
            rights
                .iter()
                .take(MOST_NAMESAKES)
                .map(|&right| [left, right])
                .find(is_swapped)
        })
    });
    let swapped = Vec::from_iter(pairs);
    let &[left, right] = swapped
        .iter()
        .max_by(|a, b| apart(a).total_cmp(&apart(b)))?;
    let patches = swapped
        .as_flattened()
        .iter()
        .filter_map(|joint| flesh.remove(joint));
    let vertices = Vec::from_iter(patches.flat_map(|patches| vertices_of(&patches)));
    let more = if swapped.len() > 1 {
        format!(", and so do {} more pairs", swapped.len() - 1)
    } else {
        String::new()
    };
    let message = format!(
        "{} and {} each move the other's side{more}: {} vertices",
        body.name(left),
        body.name(right),
        vertices.len()
    );
    Some(Finding {
        vertices,
        ..Finding::new(&SIDES_SWAPPED, apart(&[left, right]), message).at_node(left)
    })
}

/// The rest pose, as `None`, and each skin's bind space. A file may rest in mid-stride, where wrong weights have already
/// moved the flesh.
struct Spaces<'a> {
    body: &'a Body<'a>,
    /// By skin and node.
    bound: HashMap<(usize, usize), Vec3>,
}

impl<'a> Spaces<'a> {
    fn new(body: &'a Body<'a>) -> Self {
        let skins = body.model.skins().iter().enumerate();
        let bound = skins.flat_map(|(index, skin)| {
            let joints = skin.joints().iter().enumerate();
            joints.map(move |(joint, &node)| {
                (
                    (index, node),
                    skin.offset(joint).inverse().translation.into(),
                )
            })
        });
        Self {
            body,
            bound: bound.collect(),
        }
    }

    /// At rest, and in the space of the first vertex's skin.
    fn centres(&self, vertices: &[PartVertex]) -> [(Option<usize>, Vec3); 2] {
        let parts = self.body.model.parts();
        let skin = vertices.first().and_then(|own| parts[own.part].skin);
        let mean = |points: Vec<Vec3>| points.iter().sum::<Vec3>() / points.len() as f32;
        let at_rest = vertices
            .iter()
            .map(|own| self.body.positions[own.part][own.vertex]);
        let of_skin = vertices.iter().filter(|own| parts[own.part].skin == skin);
        let as_bound = of_skin.map(|own| parts[own.part].mesh.data().positions[own.vertex]);
        [
            (None, mean(at_rest.collect())),
            (skin, mean(as_bound.collect())),
        ]
    }

    /// A joint's place, and the middle of its bone.
    fn bone(&self, space: Option<usize>, joint: usize) -> Option<[Vec3; 2]> {
        let at = |node: usize| match space {
            Some(skin) => self.bound.get(&(skin, node)).copied(),
            None => Some(self.body.at(node)),
        };
        let start = at(joint)?;
        let end = self.body.skeleton.children(joint).find_map(at);
        Some([start, start.midpoint(end.unwrap_or(start))])
    }
}
